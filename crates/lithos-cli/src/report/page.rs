//! Lays out the page, and draws its plots.

use lithos_evolve::statistics::wilson_interval;
use lithos_evolve::{Content, Row};
use maud::{Markup, PreEscaped, html};

use super::champion::Portrait;
use super::chart;
use super::html::figure;
use super::overview::{keys, overview, percent, seeds};
use super::series::{Series, Spot, summarise};
use super::study::{Run, Study, distinct};

/// How every report starts.
pub const SIGNATURE: &str =
    "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=generator content=lithos>\n";
/// A plot is too narrow to show more.
const MOST_SPOTS: usize = 500;
/// A young population's few instructions would otherwise make the rest of the map of opcodes pale.
const DARKEST_SHARE: f64 = 0.2;

/// The report on `studies`, overlaid.
pub fn page(studies: &[Study]) -> String {
    let names: Vec<_> = studies.iter().map(|study| study.name.as_str()).collect();
    let title = format!("Lithos: {}", names.join(", "));
    let portraits: Vec<_> = studies.iter().map(Portrait::of).collect();
    let figures = portraits.iter().flatten().flat_map(|portrait| &portrait.figures);
    let assets = distinct(figures.filter_map(|figure| match figure.content {
        Content::Markup { style, script, .. } => Some((style, script)),
        _ => None,
    }));
    let page = html! {
        (PreEscaped(SIGNATURE))
        meta name="viewport" content="width=device-width";
        title { (title) }
        style {
            (PreEscaped(include_str!("style.css")))
            @for (style, _) in &assets { (PreEscaped(style)) }
        }
        h1 { (title) }
        (overview(studies)) (strength(studies)) (log(studies))
        @for (study, portrait) in studies.iter().zip(&portraits) {
            @let of = if studies.len() > 1 { format!(" of {}", study.name) } else { String::new() };
            @if study.runs.len() > 1 { h2 { "Seeds" (of) } (seeds(study)) }
            @if let Some(plot) = opcode_use(study.best()) { h2 { "Opcode use" (of) } (plot) }
            @if let Some(portrait) = portrait { h2 { "Champion" (of) } (portrait) }
        }
        footer { "Made by lithos " (env!("CARGO_PKG_VERSION")) "." }
        @for (_, script) in &assets { script type="module" { (PreEscaped(script)) } }
        "\n"
    };
    page.into_string()
}

fn legend(studies: &[Study]) -> Markup {
    html! {
        @if studies.iter().any(|study| study.runs.len() > 1) {
            p {
                "For a folder of seeds the line is the median, and the band holds the middle half of "
                "the runs. A solved run keeps its last value."
            }
        }
        @if studies.len() > 1 { p.legend { @for key in keys(studies) { (key) } } }
    }
}

/// A study's line, from the `values` of each of its runs.
fn line(study: &Study, values: impl Fn(&Run) -> Vec<(u64, f64)>) -> Vec<Spot> {
    let series = |run: &Run| Series { values: values(run), is_final: run.is_solved() };
    summarise(&study.runs.iter().map(series).collect::<Vec<_>>(), MOST_SPOTS)
}

fn strength(studies: &[Study]) -> Markup {
    let played = studies.iter().flat_map(|study| &study.runs).filter(|run| run.row().is_some());
    let opponents = distinct(played.flat_map(Run::opponents));
    let plot = |opponent: &str| {
        let line = |study: &Study| match &study.runs[..] {
            [run] => (run.wins_against(opponent).into_iter())
                .map(|(generation, wins)| {
                    let interval = wilson_interval(wins, study.effort.games as u64);
                    let [low, high] = interval.map(|rate| rate * 100.0);
                    Spot { generation, low, middle: percent(study, wins), high }
                })
                .collect(),
            _ => line(study, |run| {
                run.wins_against(opponent).iter().map(|at| (at.0, percent(study, at.1))).collect()
            }),
        };
        let chart = chart::lines(&studies.iter().map(line).collect::<Vec<_>>(), Some(0.0..100.0));
        figure(&format!("Against {opponent}"), "Percent of games won.", chart)
    };
    html! {
        @if !opponents.is_empty() {
            h2 { "Strength" }
            p {
                "Scores against a population that is itself changing cannot show progress, so stored "
                "champions each played " (studies[0].effort.games) " games against each fixed opponent. "
                "For a single run the band is the 95% confidence interval."
            }
            (legend(studies))
            div.pairs { @for opponent in opponents { (plot(opponent)) } }
        }
    }
}

fn log(studies: &[Study]) -> Markup {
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
        let has_points = lines.iter().any(|line| !line.is_empty());
        has_points.then(|| figure(title, note, chart::lines(&lines, None)))
    };
    let plots: Vec<_> = COLUMNS.into_iter().filter_map(plot).collect();
    html! {
        h2 { "Log" }
        @if plots.is_empty() {
            p { "No generation has been saved yet." }
        } @else {
            (legend(studies))
            div.pairs { @for plot in plots { (plot) } }
        }
    }
}

fn opcode_use(run: &Run) -> Option<Markup> {
    let shares = run.opcode_shares.iter().flat_map(|column| &column.1);
    let darkest = shares.copied().fold(0.0, f64::max).min(DARKEST_SHARE);
    let (first, last) = (run.opcode_shares.first()?.0, run.opcode_shares.last()?.0);
    (darkest > 0.0).then(|| {
        html! {
            p {
                "Each opcode's share of the population's instructions in generations " (first) " to "
                (last) ", with seed " (run.data.settings.seed) ". The darkest is "
                ((darkest * 100.0).round()) "% or more."
            }
            (chart::heat_map(&run.opcode_shares, darkest))
        }
    })
}
