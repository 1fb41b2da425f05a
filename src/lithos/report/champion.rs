//! The part of the page about a run's latest champion: what it does, and its listing.

use super::html::{escape, figure};
use super::replay::replay;
use super::study::{Effort, Study, yardstick_games};
use crate::lithos::arena::{BuiltIn, Evolved, Match, Player, Record, Seat};
use crate::lithos::engine::Engine;
use crate::lithos::interpret::run_observed;
use crate::lithos::listing::{Line, lines};
use crate::lithos::random::derive;
use crate::lithos::tasks::go::Colour;
use crate::lithos::{Format, Outcome, Task, Trial};

/// The most cases in which the champion's instructions are counted.
const COUNTED_CASES: usize = 2000;
/// A listing is split into columns only when it has more lines than this.
const SHORTEST_COLUMN: usize = 20;

pub fn champion(study: &Study, of: &str) -> String {
    let run = study.best();
    let Some(latest) = &run.latest else { return String::new() };
    let mut engine = Engine::new(study.effort.engine, latest.params.check().unwrap_or_default());
    engine.load(&[latest.champion.clone(), latest.runner_up.clone()]);
    // A task from another crate cannot be built, and its champion is only listed.
    let task = run.settings.task.build(&latest.params, run.settings.seed).ok();

    let (generation, seed) = (latest.row.generation, run.settings.seed);
    let among = if study.runs.len() > 1 { ", the best of the runs" } else { "" };
    let mut html = format!(
        "<h2>Champion{of}</h2>\n<p>From generation {generation} with seed {seed}{among}.</p>\n"
    );
    if let Some(player) = &run.player {
        html += &games(player, &engine, latest.key, study.effort);
    } else if let Some(task) = &task {
        let picture = task.picture(&mut Trial::new(&mut engine.runner(), [0, 1], latest.key));
        if !picture.is_empty() {
            html += &figure("What it does", "", &format!("<pre>{}</pre>", escape(picture)));
        }
    }
    html + &listing(&engine, task.map(|task| count_steps(&*task, &engine, latest)))
}

fn games(player: &Evolved, engine: &Engine, key: u64, effort: Effort) -> String {
    let shown = |title: &str, record: &Record, colour: Colour| {
        let ([black, white], result) = (record.score, record.result());
        let note = format!("The champion is {colour}. Points: {black} to {white}, {result}.");
        figure(title, &note, &replay(record))
    };
    let [mut black, mut white] =
        [0, 1].map(|index| Seat::Own(Player::genome(player.style, engine, index)));
    let contest = Match { side: player.side, max_moves: player.max_moves, seed: 0 };
    let logged = contest.game_with_key([&mut black, &mut white], key);
    let mut html = shown("Against the runner-up", &logged, Colour::Black);

    let lead = |(record, colour): &(Record, Colour)| {
        record.score[*colour as usize] - record.score[colour.other() as usize]
    };
    let opponent = BuiltIn::MostLiberties;
    if let Some((best, colour)) =
        yardstick_games(player, engine, 0, opponent, effort.games).max_by_key(lead)
    {
        html += &shown(&format!("Best of {} against {opponent}", effort.games), &best, colour);
    }
    format!("<div class=pairs>{html}</div>\n")
}

/// How often each of the champion's instructions runs in its logged game, or on the task's cases.
fn count_steps(task: &dyn Task, engine: &Engine, latest: &Outcome) -> (String, Vec<u64>) {
    let (occasion, cases) = match task.format() {
        Format::Game => ("in the game against the runner-up".into(), 1),
        Format::Cases(count) => {
            (format!("on {} cases", count.min(COUNTED_CASES)), count.min(COUNTED_CASES))
        }
    };
    let (mut runner, mut counts) = (engine.runner(), vec![0; latest.champion.len()]);
    for case in 0..cases {
        let key = if case == 0 { latest.key } else { derive(latest.key, case as u64) };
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

fn listing(engine: &Engine, counts: Option<(String, Vec<u64>)>) -> String {
    let lines = lines(engine.program(0));
    if lines.is_empty() {
        return "<p>It is the empty genome, which echoes its input.</p>\n".into();
    }
    let mut note =
        format!("Length {}. A <code>&gt;</code> marks where a branch goes.", lines.len());
    if let Some((occasion, counts)) = &counts {
        let ran = counts.iter().filter(|&&count| count > 0).count();
        note +=
            &format!(" In blue is how often each instruction ran {occasion}; {ran} of them did.");
    }
    let row = |line: &Line| match counts.as_ref().map(|(_, counts)| counts[line.index]) {
        None => format!("<div>{}</div>", escape(line)),
        Some(0) => format!("<div class=idle>{}</div>", escape(line)),
        Some(count) => format!("<div>{} <small>{count}</small></div>", escape(line)),
    };
    let (rows, columns) =
        (lines.iter().map(row).collect::<String>(), lines.len().div_ceil(SHORTEST_COLUMN));
    figure("Listing", &note, &format!("<div class=listing style=--columns:{columns}>{rows}</div>"))
}
