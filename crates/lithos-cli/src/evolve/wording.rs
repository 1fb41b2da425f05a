//! How a run's progress and its end are put into words.

use lithos_evolve::{Row, State};

use super::args::Args;

/// `text`, ending in a line end unless it is empty.
pub fn lines(text: &str) -> String {
    text.lines().flat_map(|line| [line, "\n"]).collect()
}

pub fn figures(row: &Row) -> String {
    let Row { generation, complexity, diversity, score, wins, holdout, .. } = row;
    let holdout = holdout.map(|passed| format!(", holdout {passed}")).unwrap_or_default();
    format!(
        "generation {generation}: score {score}, wins {wins}{holdout}, size {complexity}, diversity {diversity}"
    )
}

/// Why a run is not going on, and where it stands.
pub fn ending(state: &State, args: &Args) -> String {
    let why = match args.generations {
        _ if state.is_solved() => "solved",
        Some(end) if state.generation >= end => "finished",
        _ => "saved and stopped",
    };
    match &state.latest {
        Some(latest) => format!("{why} after {}", figures(&latest.row)),
        None => format!("{why} before generation 0"),
    }
}
