//! Sums up the runs of several seeds.

use lithos_evolve::folder::Experiment;
use lithos_evolve::statistics::{quartiles, wilson_interval};
use lithos_evolve::{Assessment, Champion, Row};
use lithos_machine::engine::EngineKind;

use crate::failure::Failure;

/// Where a run stands.
pub struct Final {
    /// How many generations it has played.
    generations: u64,
    /// Its champion's figures.
    row: Row,
    /// Nothing, if the task has no pass mark.
    solved: Option<bool>,
    assessment: Assessment,
}

impl Final {
    /// Gives nothing for a seed that has played no generation.
    pub fn read(
        experiment: &Experiment,
        seed: u64,
        engine: EngineKind,
    ) -> Result<Option<Self>, Failure> {
        let Some(data) = experiment.data(seed)? else { return Ok(None) };
        let Some(champion) = Champion::of(&data.state, engine) else { return Ok(None) };
        let task = experiment.setup.build(&champion.outcome.params, seed)?;
        Ok(Some(Self {
            generations: data.state.generation,
            row: champion.outcome.row,
            solved: task.pass_mark().map(|_| data.state.is_solved()),
            assessment: task.assess(&champion),
        }))
    }
}

/// `seeds` runs were asked for, up to generation `end`.
pub fn summary(runs: &[Final], seeds: usize, end: Option<u64>) -> String {
    let Some(first) = runs.first() else { return String::new() };
    let is_solved = |run: &Final| run.solved == Some(true);
    let is_over = |run: &&Final| is_solved(run) || end.is_some_and(|end| run.generations >= end);
    let (begun, over) = (runs.len(), runs.iter().filter(is_over).count());
    let mut text = match over == seeds {
        true => format!("runs: {begun}\n"),
        false => format!(
            "runs: {begun} of {seeds} begun and {over} ended, so these figures are provisional\n"
        ),
    };
    let each = |figure: &dyn Fn(&Final) -> Option<f64>| runs.iter().filter_map(figure).collect();
    text += &rate("solved", runs.iter().filter_map(|run| run.solved).collect());
    let tested = runs.iter().filter_map(|run| run.assessment.passes_tests);
    text += &rate("passed every test case", tested.collect());
    let solved_in = each(&|run| is_solved(run).then_some(run.row.generation as f64));
    text += &spread("solved in generation", solved_in);
    text += &spread("final score", each(&|run| Some(run.row.score as f64)));
    text += &spread("final wins", each(&|run| Some(run.row.wins as f64)));
    text += &spread("final holdout", each(&|run| Some(run.row.holdout? as f64)));
    text += &spread("final size", each(&|run| Some(run.row.complexity as f64)));
    for (name, _) in &first.assessment.measures {
        text += &spread(name, each(&|run| run.assessment.measure(name)));
    }
    text
}

fn rate(name: &str, results: Vec<bool>) -> String {
    if results.is_empty() {
        return String::new();
    }
    let (count, runs) = (results.iter().filter(|&&result| result).count(), results.len());
    let [low, high] = wilson_interval(count as u64, runs as u64).map(|rate| rate * 100.0);
    let rate = count as f64 / runs as f64 * 100.0;
    format!("{name}: {count} of {runs}, {rate:.0}% (95% interval {low:.0}% to {high:.0}%)\n")
}

fn spread(name: &str, mut values: Vec<f64>) -> String {
    if values.is_empty() {
        return String::new();
    }
    let [lower, median, upper] = quartiles(&mut values);
    let [lower, median, upper, least, most] =
        [lower, median, upper, values[0], values[values.len() - 1]].map(crate::number);
    format!("{name}: median {median}, quartiles {lower} to {upper}, range {least} to {most}\n")
}
