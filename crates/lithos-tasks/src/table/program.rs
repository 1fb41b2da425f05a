//! A table as a program meets it: whole numbers and lists in, and exact answers out.

use lithos_evolve::Trial;
use lithos_evolve::breed::Vocabulary;
use lithos_machine::engine::Inputs;

use super::cases::Rows;
use super::encoding::{Feature, Form};
use super::model::program_inputs;
use super::target::{Range, Target};

/// The error of a run that times out, which is more than any answer can have.
const NO_ANSWER: i64 = 1 << 32;
/// The error of any wrong label, and the most for a number in the same column.
const WRONG_LABEL: u32 = 1000;
/// How many cells of each column may become literals.
const SAMPLES: usize = 16;

/// Some rows, as words.
pub struct ProgramRows {
    inputs: Inputs,
    /// For each target, its value in each row.
    wanted: Vec<Vec<i32>>,
}

impl ProgramRows {
    pub fn new(features: &[Feature], rows: &Rows) -> Self {
        let wanted = rows
            .targets
            .iter()
            .map(|values| values.numbers().iter().map(|&it| it as i32).collect());
        Self { inputs: program_inputs(features, &rows.inputs), wanted: wanted.collect() }
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let pick = |values: &Vec<i32>| rows.iter().map(|&row| values[row]).collect();
        Self { inputs: self.inputs.select(rows), wanted: self.wanted.iter().map(pick).collect() }
    }

    /// `best` less the error of the genome in seat 0, for each row of each target in turn.
    pub fn results(&self, targets: &[Target], best: i64, trial: &mut Trial) -> Vec<i64> {
        let mut results = Vec::with_capacity(self.inputs.count() * targets.len());
        let answers = trial.answer_each(0, &self.inputs, targets.len());
        for (place, (target, wanted)) in targets.iter().zip(&self.wanted).enumerate() {
            let rows = answers.column(place).iter().zip(wanted).zip(answers.timed_out());
            let result = |error: u32, timed_out: i32| {
                best - if timed_out == 0 { error.into() } else { NO_ANSWER }
            };
            // Numbers and truths are common enough for loops of their own.
            match target.range {
                Range::Numbers => results.extend(
                    rows.map(|((word, &wanted), &late)| result(word.abs_diff(wanted), late)),
                ),
                _ if target.is_boolean() => {
                    results.extend(rows.map(|((&word, &wanted), &late)| {
                        result((i32::from(word != 0) != wanted).into(), late)
                    }))
                }
                _ => results.extend(
                    rows.map(|((&word, &wanted), &late)| result(error(target, word, wanted), late)),
                ),
            }
        }
        results
    }

    /// The same for a classic run, which has one target and answers even when it times out.
    pub fn classic_results(&self, target: &Target, best: i64, trial: &mut Trial) -> Vec<i64> {
        let rows = trial.run_each(0, &self.inputs, 0).into_iter().zip(&self.wanted[0]);
        match target.range {
            Range::Numbers => rows
                .map(|(output, &wanted)| best - i64::from(output.top.abs_diff(wanted)))
                .collect(),
            _ => rows
                .map(|(output, &wanted)| best - i64::from(error(target, output.top, wanted)))
                .collect(),
        }
    }

    pub fn vocabulary(&self, features: &[Feature], targets: &[Target]) -> Vocabulary {
        let is_list = |&input: &usize| features[input].form == Form::List;
        let columns =
            (0..features.len()).filter(|it| !is_list(it)).map(|input| self.inputs.column(input));
        let columns = columns.chain(self.wanted.iter().map(Vec::as_slice));
        let labels = |target: &Target| match target.range {
            Range::Mixed(_) => target.labels().into_iter().map(|(word, _)| word).collect(),
            _ => target.classes(),
        };
        Vocabulary {
            inputs: features.len(),
            lists: (0..features.len()).filter(is_list).collect(),
            labels: targets.iter().flat_map(labels).collect(),
            samples: columns
                .flat_map(|words| words.iter().step_by(words.len().div_ceil(SAMPLES)))
                .copied()
                .collect(),
            more_answers: targets.len() - 1,
            ..Vocabulary::default()
        }
    }

    /// The steps that a simple solution may need: a short loop, or a few instructions for each item.
    pub fn steps(&self, features: &[Feature]) -> u32 {
        let lists = (0..features.len()).filter(|&input| features[input].form == Form::List);
        400 + 20
            * lists
                .flat_map(|input| self.inputs.column(input))
                .max()
                .map_or(0, |&longest| longest as u32)
    }
}

#[inline]
fn error(target: &Target, word: i32, wanted: i32) -> u32 {
    let value = target.decode(word);
    match target.range {
        Range::Numbers | Range::NumberedClasses(_) => value.abs_diff(wanted),
        Range::NamedClasses(_) => (value != wanted).into(),
        Range::Mixed(_) if value != wanted && target.is_label(wanted) => WRONG_LABEL,
        Range::Mixed(_) => value.abs_diff(wanted).min(WRONG_LABEL),
    }
}
