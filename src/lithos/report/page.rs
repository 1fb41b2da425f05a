//! Lays out the page.

use plotters::style::RGBColor;

use super::champion::champion;
use super::chart;
use super::html::{escape, figure, row, table};
use super::series::{Series, Spot, summarise};
use super::study::{Run, Study};
use crate::lithos::arena::BuiltIn;
use crate::lithos::statistics::{quartiles, wilson_interval};
use crate::lithos::{Opcode, Row};

/// How every report starts.
pub const SIGNATURE: &str =
    "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=generator content=lithos>\n";
/// A plot is too narrow to show more.
const MOST_SPOTS: usize = 500;

/// The report on `studies`, overlaid.
pub fn page(studies: &[Study]) -> String {
    let names: Vec<_> = studies.iter().map(|study| escape(&study.name)).collect();
    let title = format!("Lithos: {}", names.join(", "));
    let (style, script) = (include_str!("style.css"), include_str!("replay.js"));
    let mut html = format!(
        "{SIGNATURE}<meta name=viewport content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>\n"
    );
    html += &overview(studies);
    html += &strength(studies);
    html += &log(studies);
    for (study, name) in studies.iter().zip(&names) {
        let of = if studies.len() > 1 { format!(" of {name}") } else { String::new() };
        html += &seeds(study, &of);
        html += &opcode_use(study, &of);
        html += &champion(study, &of);
    }
    let version = env!("CARGO_PKG_VERSION");
    html + &format!(
        "<footer>Made by lithos {version}.</footer>\n<script type=module>\n{script}</script>\n"
    )
}

/// Each study's name, beside the colour of its lines.
fn keys(studies: &[Study]) -> impl Iterator<Item = String> {
    studies.iter().enumerate().map(|(index, study)| {
        let RGBColor(red, green, blue) = chart::colour(index, studies.len());
        let name = escape(&study.name);
        format!(
            "<span><i class=key style=\"background:rgb({red},{green},{blue})\"></i>{name}</span>"
        )
    })
}

fn legend(studies: &[Study]) -> String {
    let mut html = String::new();
    if studies.iter().any(|study| study.runs.len() > 1) {
        html += "<p>For a folder of seeds the line is the median, and the band holds the middle half of \
                 the runs. A solved run keeps its last value.</p>\n";
    }
    if studies.len() > 1 {
        html += &format!("<p class=legend>{}</p>\n", keys(studies).collect::<String>());
    }
    html
}

/// The figures that a run ended with, where it has them.
type Measure = (&'static str, fn(&Study, &Run) -> Option<f64>);
const RESULTS: [Measure; 6] = [
    (
        "Generations",
        |_, run| Some(run.latest.as_ref().map_or(0, |at| at.row.generation + 1) as f64),
    ),
    ("Score", |_, run| Some(run.latest.as_ref()?.row.score as f64)),
    ("Held-out cases passed", |_, run| Some(run.latest.as_ref()?.row.holdout? as f64)),
    ("Champion's length", |_, run| Some(run.latest.as_ref()?.row.complexity as f64)),
    ("% won against random", |study, run| Some(percent(study, run.strength.last()?.1[0]))),
    ("% won against most-liberties", |study, run| Some(percent(study, run.strength.last()?.1[1]))),
];

fn percent(study: &Study, wins: u64) -> f64 {
    wins as f64 * 100.0 / study.effort.games as f64
}

fn rounded(value: f64) -> String {
    ((value * 10.0).round() / 10.0).to_string()
}

fn overview(studies: &[Study]) -> String {
    // A cell lists the distinct values of a study's runs.
    let cells = |value: &dyn Fn(&Run) -> String| -> Vec<String> {
        let cell = |study: &Study| {
            let mut values: Vec<_> = study.runs.iter().map(value).collect();
            values.dedup();
            escape(values.join(", "))
        };
        studies.iter().map(cell).collect()
    };
    let mut results = row("Task", cells(&|run| run.settings.task.to_string()));
    results += &row("Seed", cells(&|run| run.settings.seed.to_string()));
    if studies.iter().flat_map(|study| &study.runs).any(Run::can_be_solved) {
        results += &row("Solved", studies.iter().map(solved));
    }
    for (name, measure) in RESULTS {
        let cell = |study| spread(study, measure).unwrap_or_default();
        if studies.iter().any(|study| !cell(study).is_empty()) {
            results += &row(name, studies.iter().map(cell));
        }
    }

    let mut parameters = String::new();
    for (index, (name, _)) in studies[0].runs[0].settings.params.entries().into_iter().enumerate() {
        let values = cells(&|run| run.settings.params.entries().swap_remove(index).1);
        let differ = values.iter().any(|value| *value != values[0]);
        let mark = |value| if differ { format!("<mark>{value}</mark>") } else { value };
        parameters += &row(name, values.into_iter().map(mark));
    }
    let titled = |title: &str, rows| table([title.into()].into_iter().chain(keys(studies)), rows);
    let layout = if studies.len() <= 2 { " class=pairs" } else { "" };
    let (results, parameters) = (titled("Result", &results), titled("Parameter", &parameters));
    format!("<div{layout}>{results}{parameters}</div>\n")
}

fn solved(study: &Study) -> String {
    let solved = study.runs.iter().filter(|run| run.is_solved()).count();
    match study.runs.len() {
        _ if !study.runs.iter().any(Run::can_be_solved) => String::new(),
        1 => ["no", "yes"][solved].into(),
        runs => {
            let [low, high] = wilson_interval(solved as u64, runs as u64).map(|rate| rate * 100.0);
            format!("{solved} of {runs} (95% interval {low:.0}% to {high:.0}%)")
        }
    }
}

/// The median of a study's runs, and the quartiles if they differ.
fn spread(study: &Study, measure: fn(&Study, &Run) -> Option<f64>) -> Option<String> {
    let mut values: Vec<_> = study.runs.iter().filter_map(|run| measure(study, run)).collect();
    let [low, median, high] = (!values.is_empty()).then(|| quartiles(&mut values).map(rounded))?;
    Some(if low == high { median } else { format!("{median} (quartiles {low} and {high})") })
}

/// A study's line, from the `values` of each of its runs.
fn line(study: &Study, values: impl Fn(&Run) -> Vec<(u64, f64)>) -> Vec<Spot> {
    let series = |run: &Run| Series { values: values(run), is_final: run.is_solved() };
    summarise(&study.runs.iter().map(series).collect::<Vec<_>>(), MOST_SPOTS)
}

fn strength(studies: &[Study]) -> String {
    if studies.iter().flat_map(|study| &study.runs).all(|run| run.strength.is_empty()) {
        return String::new();
    }
    let plot = |(index, opponent): (usize, BuiltIn)| {
        let line = |study: &Study| match &study.runs[..] {
            [run] => (run.strength.iter())
                .map(|&(generation, wins)| {
                    let interval = wilson_interval(wins[index], study.effort.games as u64);
                    let [low, high] = interval.map(|rate| rate * 100.0);
                    Spot { generation, low, middle: percent(study, wins[index]), high }
                })
                .collect(),
            _ => line(study, |run| {
                run.strength.iter().map(|at| (at.0, percent(study, at.1[index]))).collect()
            }),
        };
        let chart = chart::lines(&studies.iter().map(line).collect::<Vec<_>>(), Some(0.0..100.0));
        figure(&format!("Against {opponent}"), "Percent of games won.", &chart)
    };
    let plots: String = BuiltIn::ALL.into_iter().enumerate().map(plot).collect();
    let (games, legend) = (studies[0].effort.games, legend(studies));
    format!(
        "<h2>Strength</h2>\n<p>Scores against a population that is itself changing cannot show progress, \
         so stored champions each played {games} games against two fixed opponents, with each colour in \
         turn. For a single run the band is the 95% confidence interval.</p>\n\
         {legend}<div class=pairs>{plots}</div>\n"
    )
}

fn log(studies: &[Study]) -> String {
    type Column = (&'static str, &'static str, fn(&Row) -> Option<f64>);
    const COLUMNS: [Column; 6] = [
        ("Score", "The champion's points.", |row| Some(row.score as f64)),
        ("Wins", "Its games won, or cases passed.", |row| Some(row.wins as f64)),
        ("Holdout", "Held-out cases that it passed.", |row| Some(row.holdout? as f64)),
        ("Complexity", "The champion's length.", |row| Some(row.complexity as f64)),
        ("Mean length", "Of the whole population.", |row| Some(row.mean_length as f64)),
        ("Diversity", "Distinct pairs of first and last opcode.", |row| Some(row.diversity as f64)),
    ];
    let plot = |(title, note, value): Column| {
        let values = |run: &Run| {
            run.log.iter().filter_map(|row| Some((row.generation, value(row)?))).collect()
        };
        let lines: Vec<_> = studies.iter().map(|study| line(study, values)).collect();
        lines
            .iter()
            .any(|line| !line.is_empty())
            .then(|| figure(title, note, &chart::lines(&lines, None)))
    };
    match COLUMNS.into_iter().filter_map(plot).collect::<String>().as_str() {
        "" => "<h2>Log</h2>\n<p>No generation has been saved yet.</p>\n".into(),
        plots => format!("<h2>Log</h2>\n{}<div class=pairs>{plots}</div>\n", legend(studies)),
    }
}

fn seeds(study: &Study, of: &str) -> String {
    if study.runs.len() == 1 {
        return String::new();
    }
    let known = |(_, measure): &Measure| study.runs.iter().any(|run| measure(study, run).is_some());
    let measures: Vec<_> = RESULTS.into_iter().filter(known).collect();
    let run_row = |run: &Run| {
        let seed =
            format!("{}{}", run.settings.seed, if run.is_solved() { " (solved)" } else { "" });
        row(&seed, measures.iter().map(|at| at.1(study, run).map(rounded).unwrap_or_default()))
    };
    let headings = ["Seed"].into_iter().chain(measures.iter().map(|at| at.0)).map(String::from);
    format!(
        "<h2>Seeds{of}</h2>\n{}",
        table(headings, &study.runs.iter().map(run_row).collect::<String>())
    )
}

fn opcode_use(study: &Study, of: &str) -> String {
    let run = study.best();
    let darkest = run.opcode_shares.iter().flat_map(|column| column.1).fold(0.0, f64::max);
    if darkest == 0.0 {
        return String::new();
    }
    // A young population's few instructions would otherwise make the rest of the map pale.
    let darkest = darkest.min(6.0 / Opcode::ALL.len() as f64);
    let note = format!(
        "Each opcode's share of the population's instructions, with seed {}. The darkest is {:.0}% or more.",
        run.settings.seed,
        darkest * 100.0
    );
    format!(
        "<h2>Opcode use{of}</h2>\n<p>{note}</p>\n{}",
        chart::heat_map(&run.opcode_shares, darkest)
    )
}
