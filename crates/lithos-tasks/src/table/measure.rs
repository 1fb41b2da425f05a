//! How well a model does on some rows, beside the best constant.

use lithos_machine::engine::EngineKind;
use rustc_hash::FxHashMap;
use text::excerpt;

use super::Model;
use super::cases::Rows;
use super::number::{rounded, spell};
use super::target::{Range, Target};

/// A formula gives a number exactly if it is within this share of the target's standard deviation.
pub const TOLERANCE: f64 = 1e-4;

/// What a model must beat on one target: the same answer for every row.
#[derive(Debug, Clone, Copy)]
pub struct Constant {
    /// The mean of the training rows, or their commonest class.
    pub value: f64,
    /// Their standard deviation, or 1 if that is 0.
    pub spread: f64,
}

impl Constant {
    pub fn of(target: &Target, training: &[f64]) -> Self {
        if target.range == Range::Numbers {
            let value = mean(training.iter().copied());
            // Squares of the values themselves may overflow or vanish.
            let size = training.iter().fold(0.0, |size, it| (it - value).abs().max(size));
            let spread = size * mean(training.iter().map(|it| square((it - value) / size))).sqrt();
            return Self { value, spread: if spread.is_normal() { spread } else { 1.0 } };
        }
        let mut counts = FxHashMap::default();
        training.iter().for_each(|&value| *counts.entry(value as i32).or_insert(0) += 1);
        let commonest = counts.into_iter().max_by_key(|&(value, count)| (count, value));
        Self { value: commonest.map_or(0, |it| it.0).into(), spread: 1.0 }
    }
}

/// A model's results on some rows.
pub struct Measures {
    pub rows: usize,
    /// How many have the right answer for every target.
    pub right: usize,
    /// For each target, the name of its measure, the model's figure, and a phrase about it.
    pub targets: Vec<(&'static str, f64, String)>,
    /// Whether right answers are to be expected, as they are not from a formula for a number.
    pub counts_rows: bool,
}

impl Measures {
    pub fn of(model: &Model, rows: &Rows, constants: &[Constant]) -> Self {
        let (mut is_right, mut targets) = (vec![true; rows.len()], Vec::new());
        let all_values = model.values(&rows.inputs, EngineKind::Auto);
        for (place, values) in all_values.iter().enumerate() {
            let (truth, constant) = (rows.targets[place].numbers(), constants[place]);
            let is_number = model.targets[place].range == Range::Numbers;
            let tolerance =
                if is_number && !model.sums.is_empty() { constant.spread * TOLERANCE } else { 0.0 };
            for (row, is_right) in is_right.iter_mut().enumerate() {
                *is_right &= (values[row] - truth[row]).abs() <= tolerance;
            }
            targets.push(if is_number {
                explained(values, truth, constant)
            } else {
                accuracy(values, truth, constant)
            });
        }
        let right = is_right.into_iter().filter(|&is_right| is_right).count();
        let counts_rows = model.sums.is_empty()
            || right == rows.len()
            || targets.iter().all(|it| it.0 == "accuracy");
        Self { rows: rows.len(), right, targets, counts_rows }
    }

    /// Lines that start with `title`.
    pub fn describe(&self, title: &str, targets: &[Target]) -> String {
        let count = self.counts_rows.then(|| format!("{} of {} right", self.right, self.rows));
        let named = |(target, measure): (&Target, &(_, _, String))| {
            format!("\n  `{}`: {}", excerpt(&target.name), measure.2)
        };
        match (count, &self.targets[..]) {
            (Some(count), _) if self.right == self.rows => format!("{title}: {count}\n"),
            (Some(count), [only]) => format!("{title}: {count}, {}\n", only.2),
            (None, [only]) => format!("{title}: {}\n", only.2),
            (count, all) => {
                let lines: String = targets.iter().zip(all).map(named).collect();
                format!(
                    "{title}:{}{lines}\n",
                    count.map_or_else(String::new, |it| format!(" {it}"))
                )
            }
        }
    }
}

fn accuracy(values: &[f64], truth: &[f64], constant: Constant) -> (&'static str, f64, String) {
    let ours = mean(values.iter().zip(truth).map(|(value, truth)| (value == truth).into()));
    let theirs = mean(truth.iter().map(|&truth| (truth == constant.value).into()));
    ("accuracy", ours, format!("accuracy {ours:.3} (a constant: {theirs:.3})"))
}

/// R². A row with no answer counts as if it had the constant's.
fn explained(values: &[f64], truth: &[f64], constant: Constant) -> (&'static str, f64, String) {
    let answers = || {
        values.iter().map(|&value| if value.is_nan() { constant.value } else { value }).zip(truth)
    };
    let squared = |(value, truth): (f64, &f64)| square((value - truth) / constant.spread);
    let from = |value| mean(truth.iter().map(|truth| squared((value, truth))));
    let variance = from(mean(truth.iter().copied()));
    let share =
        |error: f64| if variance > 0.0 { 1.0 - error / variance } else { (error == 0.0).into() };
    let (ours, theirs) = (share(mean(answers().map(squared))), share(from(constant.value)));
    let error = spell(rounded(mean(answers().map(|(value, truth)| (value - truth).abs())), 4));
    let mut text = format!("mean error {error}, R² {ours:.4} (a constant: {theirs:.4})");
    match values.iter().filter(|value| value.is_nan()).count() {
        0 => {}
        count => text += &format!(", with no answer for {count}"),
    }
    ("R²", ours, text)
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

fn square(value: f64) -> f64 {
    value * value
}
