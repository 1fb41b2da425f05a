//! The part of the page about a run's champion: what it does, its source code and its listing.

use lithos_evolve::{Champion, Content, Figure, Format, Outcome, Task, Trial};
use lithos_machine::engine::Engine;
use lithos_machine::interpret::run_observed;
use lithos_machine::listing::lines;
use lithos_machine::random::derive;
use maud::{Markup, PreEscaped, Render, html};

use super::html::{figure, table};
use super::study::Study;

/// The most cases in which the champion's instructions are counted.
const COUNTED_CASES: usize = 2000;
/// A listing is split into columns only when it has more lines than this.
const SHORTEST_COLUMN: usize = 20;

pub struct Portrait {
    origin: String,
    pub figures: Vec<Figure>,
    listing: Markup,
}

impl Portrait {
    /// That of the study's best run, unless it has played no generation.
    pub fn of(study: &Study) -> Option<Self> {
        let run = study.best();
        let champion = Champion::of(&run.data.state, study.effort.engine)?;
        let (generation, seed) = (champion.outcome.row.generation, run.data.settings.seed);
        let among = if study.runs.len() > 1 { ", the best of the runs" } else { "" };
        let origin = format!("From generation {generation} with seed {seed}{among}.");

        let mut figures = match &run.task {
            Some(task) => task.figures(&champion, study.effort.games),
            None => Vec::from_iter(Figure::of_picture(run.data.picture.clone())),
        };
        let source = run.task.as_ref().and_then(|task| {
            Some(task.source(&champion, task.languages().first()?).unwrap_or_else(|error| error.0))
        });
        let texts = [
            ("Source code", source.unwrap_or_default()),
            ("How good it is", run.assessment.text.clone()),
        ];
        for (title, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
            figures.push(Figure {
                title: title.into(),
                note: String::new(),
                content: Content::Text(text),
            });
        }
        let counts =
            run.task.as_ref().map(|task| count_steps(&**task, champion.engine(), champion.outcome));
        Some(Self { origin, figures, listing: listing(champion.engine(), counts) })
    }
}

impl Render for Portrait {
    fn render(&self) -> Markup {
        let is_drawn = |figure: &&Figure| matches!(figure.content, Content::Markup { .. });
        let (drawn, written): (Vec<_>, Vec<_>) = self.figures.iter().partition(is_drawn);
        html! {
            p { (self.origin) }
            div.pairs { @for figure in drawn { (show(figure)) } }
            @for figure in written { (show(figure)) }
            (self.listing)
        }
    }
}

fn show(Figure { title, note, content }: &Figure) -> Markup {
    let content = match content {
        Content::Text(text) => html! { pre { (text) } },
        Content::Table(rows) => {
            let row = |cells: &Vec<String>| html! { tr { @for cell in cells { td { (cell) } } } };
            table(rows.first().into_iter().flatten(), rows.iter().skip(1).map(row))
        }
        Content::Markup { html, .. } => PreEscaped(html.clone()),
    };
    figure(title, note, content)
}

/// How often each of the champion's instructions runs in its logged game, or on the task's cases.
fn count_steps(task: &dyn Task, engine: &Engine, outcome: &Outcome) -> (String, Vec<u64>) {
    let (occasion, cases) = match task.format() {
        Format::Game => ("in the game against the runner-up".into(), 1),
        Format::Cases(count) => {
            (format!("on {} cases", count.min(COUNTED_CASES)), count.min(COUNTED_CASES))
        }
    };
    let (mut runner, mut counts) = (engine.runner(), vec![0; engine.program(0).len()]);
    for case in 0..cases {
        let key = if case == 0 { outcome.key } else { derive(outcome.key, case as u64) };
        let mut trial = Trial::new(&mut runner, [0, 1], key);
        trial.case = case;
        trial.observed(|trial| task.play(trial), &mut |seat, input, key, _| {
            if seat == 0 {
                run_observed(engine.program(0), engine.limits(), input, key, |index, _| {
                    counts[index] += 1
                });
            }
        });
    }
    (occasion, counts)
}

fn listing(engine: &Engine, counts: Option<(String, Vec<u64>)>) -> Markup {
    let lines = lines(engine.program(0));
    if lines.is_empty() {
        return html! { p { "It is the empty genome, which echoes its input." } };
    }
    let note = html! {
        "Length " (lines.len()) ". A " code { ">" } " marks where a branch goes."
        @if let Some((occasion, counts)) = &counts {
            " In blue is how often each instruction ran " (occasion) "; "
            (counts.iter().filter(|&&count| count > 0).count()) " of them did."
        }
    };
    let rows = html! {
        div.listing style=(format!("--columns:{}", lines.len().div_ceil(SHORTEST_COLUMN))) {
            @for line in &lines {
                @match counts.as_ref().map(|(_, counts)| counts[line.index]) {
                    None => div { (line) },
                    Some(0) => div.idle { (line) },
                    Some(count) => div { (line) " " small { (count) } },
                }
            }
        }
    };
    figure("Listing", note, rows)
}
