//! The tables of the page: results, parameters and seeds.

use lithos_evolve::statistics::{quartiles, wilson_interval};
use maud::{Markup, html};
use plotters::style::RGBColor;

use super::chart;
use super::html::{row, table};
use super::study::{Run, Study, distinct};
use crate::number;

/// Each study's name, beside the colour of its lines.
pub fn keys(studies: &[Study]) -> impl Iterator<Item = Markup> {
    studies.iter().enumerate().map(|(index, study)| {
        let RGBColor(red, green, blue) = chart::colour(index, studies.len());
        html! { span { i.key style=(format!("background:rgb({red},{green},{blue})")) {} (study.name) } }
    })
}

pub fn percent(study: &Study, wins: u64) -> f64 {
    wins as f64 * 100.0 / study.effort.games as f64
}

/// The figures that a run ended with, by name.
fn results(study: &Study, run: &Run) -> Vec<(String, f64)> {
    let mut results = vec![("Generations".into(), run.data.state.generation as f64)];
    if let Some(row) = run.row() {
        results.push(("Score".into(), row.score as f64));
        results.extend(row.holdout.map(|passed| ("Held-out cases passed".into(), passed as f64)));
        results.push(("Champion's length".into(), row.complexity as f64));
    }
    results.extend(run.opponents().into_iter().filter_map(|opponent| {
        let &(_, wins) = run.wins_against(opponent).last()?;
        Some((format!("% won against {opponent}"), percent(study, wins)))
    }));
    results.extend(run.assessment.measures.iter().cloned());
    results
}

fn result_names(studies: &[Study]) -> Vec<String> {
    let runs = studies.iter().flat_map(|study| study.runs.iter().map(move |run| (study, run)));
    distinct(runs.flat_map(|(study, run)| results(study, run)).map(|(name, _)| name))
}

fn result(study: &Study, run: &Run, name: &str) -> Option<f64> {
    results(study, run).into_iter().find(|(known, _)| known == name).map(|(_, value)| value)
}

pub fn overview(studies: &[Study]) -> Markup {
    // A cell lists the distinct values of a study's runs.
    let cells = |value: &dyn Fn(&Run) -> Option<String>| -> Vec<String> {
        let cell = |study: &Study| {
            let mut values: Vec<_> = study.runs.iter().filter_map(value).collect();
            values.dedup();
            values.join(", ")
        };
        studies.iter().map(cell).collect()
    };
    let each = |cell: &dyn Fn(&Study) -> String| studies.iter().map(cell).collect::<Vec<_>>();
    let mut results = vec![
        ("Task".into(), cells(&|run| Some(run.title.clone()))),
        ("Seed".into(), cells(&|run| Some(run.data.settings.seed.to_string()))),
        ("Solved".into(), each(&|study| rate(study, Run::solved))),
        ("Passed every test case".into(), each(&|it| rate(it, |run| run.assessment.passes_tests))),
    ];
    for name in result_names(studies) {
        let cells = each(&|study| spread(study, &name));
        results.push((name, cells));
    }
    results.retain(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));

    let entries = studies.iter().flat_map(|study| &study.runs).flat_map(|run| run.params.entries());
    let parameters = distinct(entries.map(|(name, _)| name)).into_iter().map(|name| {
        let values =
            cells(&|run| Some(run.params.entries().into_iter().find(|it| it.0 == name)?.1));
        let differ = values.iter().any(|value| *value != values[0]);
        row(
            name,
            values.iter().map(|value| html! { @if differ { mark { (value) } } @else { (value) } }),
        )
    });
    let headings = |title: &str| [html! { (title) }].into_iter().chain(keys(studies));
    html! {
        div.pairs[studies.len() <= 2] {
            (table(headings("Result"), results.into_iter().map(|(name, cells)| row(name, cells))))
            (table(headings("Parameter"), parameters))
        }
    }
}

/// How many of a study's runs have a yes for `answer`, of those that have any.
fn rate(study: &Study, answer: fn(&Run) -> Option<bool>) -> String {
    let answers: Vec<_> = study.runs.iter().filter_map(answer).collect();
    let count = answers.iter().filter(|&&answer| answer).count();
    match answers.len() {
        0 => String::new(),
        1 => ["no", "yes"][count].into(),
        runs => {
            let [low, high] = wilson_interval(count as u64, runs as u64).map(|rate| rate * 100.0);
            format!("{count} of {runs} (95% interval {low:.0}% to {high:.0}%)")
        }
    }
}

/// The median of a study's runs, and the quartiles if they differ.
fn spread(study: &Study, name: &str) -> String {
    let mut values: Vec<_> = study.runs.iter().filter_map(|run| result(study, run, name)).collect();
    match (!values.is_empty()).then(|| quartiles(&mut values).map(number)) {
        Some([low, median, high]) if low != high => {
            format!("{median} (quartiles {low} and {high})")
        }
        Some([_, median, _]) => median,
        None => String::new(),
    }
}

/// A row for each run of a folder of seeds.
pub fn seeds(study: &Study) -> Markup {
    let names = result_names(std::slice::from_ref(study));
    let run_row = |run: &Run| {
        let solved = if run.is_solved() { " (solved)" } else { "" };
        let cells =
            names.iter().map(|name| result(study, run, name).map(number).unwrap_or_default());
        row(format!("{}{solved}", run.data.settings.seed), cells)
    };
    table(
        ["Seed"].into_iter().chain(names.iter().map(String::as_str)),
        study.runs.iter().map(run_row),
    )
}
