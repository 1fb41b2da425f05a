//! A table as a formula meets it: floats in, and a weighted sum of terms out.

mod fit;
mod lanes;

use std::cell::RefCell;

use lithos_evolve::formula::{Interval, term_count};
use lithos_evolve::{Scorer, Trial};
use lithos_machine::engine::{Answers, Inputs};
use lithos_machine::source::Sum;
use lithos_machine::word_float;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64Mcg;

use self::fit::{Fit, Goal, Goals, Score};
use self::lanes::{LANES, padded};
use super::cases::Rows;
use super::encoding::Feature;
use super::measure::{Constant, TOLERANCE};
use super::model::formula_inputs;
use super::number;
use super::target::Target;

/// The most rows that a generation is scored on, and that are kept to choose the champion.
const MOST_ROWS: usize = 4096;
/// A smaller table cannot spare rows to choose the champion on.
const FEWEST_TO_SPLIT: usize = 20;
/// The share by which each instruction raises a formula's errors in selection.
const PARSIMONY: f32 = 0.002;
/// How much the rows kept from selection count in choosing the champion. Alone, they are too few to trust.
const VALIDATION_SHARE: f64 = 0.6;

/// What each instruction adds to a classifier's total error, in which a wrong row counts for about 2.
/// Its error can reach 0, and then a charge in proportion would let it grow unchecked.
const CLASS_CHARGE: f32 = 0.2;

/// The training rows.
pub struct FormulaRows {
    /// In their own order.
    all: Sample,
    targets: Vec<Wanted>,
    /// The rows that selection sees.
    selection: Vec<usize>,
    /// All of those, or as many as a generation is scored on.
    fitting: Sample,
    /// The rows that are kept from selection.
    validation: Sample,
}

/// One target in each training row.
enum Wanted {
    /// In standard deviations from the mean.
    Number(Vec<f32>, Constant),
    /// The place of each row's class, and how many classes there are.
    Classes(Vec<usize>, usize),
}

/// Some rows, in the order of their lanes.
struct Sample {
    inputs: Inputs,
    goals: Goals,
}

impl FormulaRows {
    /// `key` chooses the rows to keep from selection.
    pub fn new(
        features: &[Feature],
        targets: &[Target],
        constants: &[Constant],
        rows: &Rows,
        key: u64,
    ) -> Self {
        let wanted = |place: usize| {
            let (values, classes, constant) =
                (rows.targets[place].numbers().iter(), targets[place].classes(), constants[place]);
            match classes.len() {
                0 => Wanted::Number(
                    values.map(|it| ((it - constant.value) / constant.spread) as f32).collect(),
                    constant,
                ),
                count => Wanted::Classes(
                    values
                        .map(|&it| classes.partition_point(|&class| f64::from(class) < it))
                        .collect(),
                    count,
                ),
            }
        };
        let (inputs, targets) = (
            formula_inputs(features, &rows.inputs),
            Vec::from_iter((0..targets.len()).map(wanted)),
        );
        let mut selection: Vec<_> = (0..rows.len()).collect();
        selection.shuffle(&mut Pcg64Mcg::seed_from_u64(key));
        let mut validation = selection.clone();
        if rows.len() >= FEWEST_TO_SPLIT {
            // Every fourth row in the target's order gives each class and range its share.
            validation.truncate(4 * MOST_ROWS);
            targets[0].sort(&mut validation);
            selection.splice(
                ..validation.len(),
                validation.iter().enumerate().filter(|it| it.0 % 4 != 1).map(|it| *it.1),
            );
            validation = validation.into_iter().skip(1).step_by(4).collect();
            selection.shuffle(&mut Pcg64Mcg::seed_from_u64(key));
        }
        let fitting =
            Sample::new(&inputs, &targets, selection[..selection.len().min(MOST_ROWS)].to_vec());
        Self {
            validation: Sample::new(&inputs, &targets, validation),
            all: Sample::in_order(&inputs, &targets, &Vec::from_iter(0..rows.len())),
            targets,
            selection,
            fitting,
        }
    }

    /// The values that each input takes.
    pub fn intervals(&self) -> Vec<Interval> {
        let interval = |input| {
            let values = || self.all.inputs.column(input).iter().copied().map(word_float);
            Interval {
                least: values().fold(f32::MAX, f32::min),
                most: values().fold(f32::MIN, f32::max),
            }
        };
        (0..self.all.inputs.width()).map(interval).collect()
    }

    /// Gives a formula's results on the rows of the generation with this key: one for each lane.
    pub fn scorer(&self, key: u64) -> Scorer<'_> {
        thread_local! {
            static FIT: RefCell<Fit> = RefCell::default();
        }
        let drawn = (self.selection.len() > MOST_ROWS).then(|| {
            let rows = self.selection.sample(&mut Pcg64Mcg::seed_from_u64(key), MOST_ROWS);
            Sample::new(&self.all.inputs, &self.targets, rows.copied().collect())
        });
        let charge = self.charge() / LANES as f32;
        Box::new(move |trial| {
            let sample = drawn.as_ref().unwrap_or(&self.fitting);
            let errors =
                FIT.with_borrow_mut(|fit| sample.errors(trial, fit)).unwrap_or([f32::MAX; LANES]);
            // The unit is the error of rows that are all just right, and so pass.
            let unit = (TOLERANCE * TOLERANCE) as f32 * sample.goals.present.len() as f32;
            let length = trial.genome(0).len() as f32;
            let scale = (1.0 + PARSIMONY * length) / unit;
            errors
                .iter()
                .map(|error| -(((error + charge * length) * scale).min(1e15) as i64))
                .collect()
        })
    }

    /// The error that the formula in seat 0 can be expected to have on new rows: for a number, a share
    /// of its standard deviation, and for classes, about the share of wrong answers.
    pub fn loss(&self, trial: &mut Trial) -> Option<f64> {
        let (fit, genome) = (&mut Fit::default(), trial.genome(0));
        let fitted = self.fitting.errors(trial, fit)?;
        let answers = trial.answer_each(0, &self.validation.inputs, term_count(genome));
        let kept = fit.errors_on(answers, &self.validation.goals)?.0;
        let mean = |errors: [f32; LANES], sample: &Sample| {
            errors.map(f64::from).iter().sum::<f64>()
                / (sample.goals.rows * self.targets.len()) as f64
        };
        let error = VALIDATION_SHARE * mean(kept, &self.validation)
            + (1.0 - VALIDATION_SHARE) * mean(fitted, &self.fitting);
        // Akaike's charge, as if each instruction were a parameter.
        let error =
            error * (1.0 + 2.0 * genome.len() as f64 / self.all.goals.rows.min(MOST_ROWS) as f64);
        let error =
            error + f64::from(self.charge()) * genome.len() as f64 / self.fitting.goals.rows as f64;
        Some(match self.targets[0] {
            // The mean size of normal errors.
            Wanted::Number(..) => 0.8 * error.sqrt(),
            Wanted::Classes(..) => 0.4 * error,
        })
    }

    fn charge(&self) -> f32 {
        if matches!(self.targets[0], Wanted::Classes(..)) { CLASS_CHARGE } else { 0.0 }
    }

    /// What a formula is given for the training rows.
    pub fn inputs(&self) -> &Inputs {
        &self.all.inputs
    }

    /// The weights of a formula that gave these answers to [`FormulaRows::inputs`].
    pub fn sums(&self, answers: &Answers, terms: usize) -> Vec<Vec<Sum>> {
        let fit = &mut Fit::default();
        if fit.fit(answers, terms, &self.all.goals).is_none() {
            // With no terms, the fit is the best constant.
            fit.fit(answers, 0, &self.all.goals);
        }
        let mut scores = fit.scores.iter();
        let sums = |wanted: &Wanted| match *wanted {
            Wanted::Number(_, constant) => scores
                .by_ref()
                .take(1)
                .map(|&score| plain_sum(score, fit, terms, constant))
                .collect(),
            Wanted::Classes(_, count) => {
                // Only differences between the scores matter, so the first becomes 0.
                let scores: Vec<_> = scores.by_ref().take(count).collect();
                let relative = |score: &&Score| Score {
                    offset: score.offset - scores[0].offset,
                    weights: std::array::from_fn(|term| {
                        score.weights[term] - scores[0].weights[term]
                    }),
                };
                scores
                    .iter()
                    .map(|it| {
                        plain_sum(relative(it), fit, terms, Constant { value: 0.0, spread: 1.0 })
                    })
                    .collect()
            }
        };
        self.targets.iter().map(sums).collect()
    }
}

/// A score in the target's own units, with no more digits than floats can support.
fn plain_sum(score: Score, fit: &Fit, terms: usize, Constant { value, spread }: Constant) -> Sum {
    let weights: Vec<_> =
        score.weights[..terms].iter().map(|weight| number::rounded(weight * spread, 6)).collect();
    let at_means: f64 = weights
        .iter()
        .zip(fit.means)
        .filter(|it| *it.0 != 0.0)
        .map(|(weight, mean)| weight * f64::from(mean))
        .sum();
    let (offset, step) =
        (value + score.offset * spread - at_means, number::power_of_ten(spread) * 1e-5);
    Sum { offset: number::rounded((offset / step).round() * step, 15) + 0.0, weights }
}

impl Wanted {
    fn sort(&self, rows: &mut [usize]) {
        match self {
            Self::Number(values, _) => rows.sort_by(|&a, &b| values[a].total_cmp(&values[b])),
            Self::Classes(classes, _) => rows.sort_by_key(|&row| classes[row]),
        }
    }

    fn goal(&self, rows: &[usize]) -> Goal {
        match self {
            Self::Number(values, _) => {
                let mean =
                    rows.iter().map(|&row| f64::from(values[row])).sum::<f64>() / rows.len() as f64;
                Goal::Number { values: padded(rows.iter().map(|&row| values[row])), mean }
            }
            Self::Classes(classes, count) => {
                let members = |class| rows.iter().map(move |&row| classes[row] == class);
                let goal = |class| {
                    (padded(members(class).map(f32::from)), members(class).filter(|&it| it).count())
                };
                Goal::Classes((0..*count).map(goal).collect())
            }
        }
    }
}

impl Sample {
    /// Each lane gets rows with like targets, so that lexicase selection can favour a formula that
    /// does well on one class or one end of the range.
    fn new(inputs: &Inputs, targets: &[Wanted], mut sorted: Vec<usize>) -> Self {
        targets[0].sort(&mut sorted);
        let mut rows = vec![0; sorted.len()];
        let places = (0..LANES).flat_map(|lane| (lane..sorted.len()).step_by(LANES));
        places.zip(&sorted).for_each(|(place, &row)| rows[place] = row);
        Self::in_order(inputs, targets, &rows)
    }

    fn in_order(inputs: &Inputs, targets: &[Wanted], rows: &[usize]) -> Self {
        let (present, targets) =
            (padded(rows.iter().map(|_| 1.0)), targets.iter().map(|it| it.goal(rows)).collect());
        Self { inputs: inputs.select(rows), goals: Goals { rows: rows.len(), targets, present } }
    }

    /// Fits the formula in seat 0, and gives the errors in each lane, unless they are not finite.
    fn errors(&self, trial: &mut Trial, fit: &mut Fit) -> Option<[f32; LANES]> {
        let terms = term_count(trial.genome(0));
        let answers = trial.answer_each(0, &self.inputs, terms);
        Some(fit.fit(answers, terms, &self.goals)?.0)
    }
}

/// For each target, a formula's value in each row, or NaN where it has none.
pub fn values(targets: &[Target], sums: &[Vec<Sum>], answers: &Answers) -> Vec<Vec<f64>> {
    let timed_out = answers.timed_out();
    let scores = |sum: &Sum| {
        let mut scores = vec![sum.offset; timed_out.len()];
        for (term, weight) in sum.terms() {
            for (score, &word) in scores.iter_mut().zip(answers.column(term)) {
                *score += weight * f64::from(word_float(word));
            }
        }
        scores
    };
    let values = |(target, sums): (&Target, &Vec<Sum>)| {
        let (mut highest, classes) = (scores(&sums[0]), target.classes());
        let mut chosen = Vec::from_iter(
            classes.first().into_iter().flat_map(|&first| vec![f64::from(first); highest.len()]),
        );
        for (sum, &class) in sums.iter().zip(&classes).skip(1) {
            for ((highest, chosen), score) in highest.iter_mut().zip(&mut chosen).zip(scores(sum)) {
                (*highest, *chosen) =
                    if score > *highest { (score, class.into()) } else { (*highest, *chosen) };
            }
        }
        let values = if classes.is_empty() { highest } else { chosen }.into_iter().zip(timed_out);
        values
            .map(|(value, &late)| if late == 0 && value.is_finite() { value } else { f64::NAN })
            .collect()
    };
    targets.iter().zip(sums).map(values).collect()
}
