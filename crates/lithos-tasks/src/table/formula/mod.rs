//! A table as a formula meets it: floats in, and a weighted sum of terms out.

mod fit;
mod lanes;

use lithos_evolve::formula::{Interval, term_count};
use lithos_machine::engine::{Answers, Inputs, Runner};
use lithos_machine::source::Sum;
use lithos_machine::word_float;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64Mcg;

pub use self::fit::Fit;
use self::fit::{Goal, Goals, Score};
pub use self::lanes::LANES;
use self::lanes::padded;
use super::cases::Rows;
use super::encoding::Feature;
use super::measure::Constant;
use super::model::formula_inputs;
use super::number;
use super::target::Target;

/// The most rows that a generation is scored on, and that are kept to choose the champion.
const MOST_ROWS: usize = 4096;
/// A smaller table cannot spare rows to choose the champion on.
const FEWEST_TO_SPLIT: usize = 20;

/// The training rows.
pub struct FormulaRows {
    inputs: Inputs,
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
pub struct Sample {
    pub inputs: Inputs,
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
            inputs,
            targets,
            selection,
            fitting,
        }
    }

    /// The values that each input takes.
    pub fn intervals(&self) -> Vec<Interval> {
        let interval = |input| {
            let values = || self.inputs.column(input).iter().copied().map(word_float);
            Interval {
                least: values().fold(f32::MAX, f32::min),
                most: values().fold(f32::MIN, f32::max),
            }
        };
        (0..self.inputs.width()).map(interval).collect()
    }

    /// The rows for the generation with this key, unless it has the same as every other.
    pub fn draw(&self, key: u64) -> Option<Sample> {
        let random = &mut Pcg64Mcg::seed_from_u64(key);
        (self.selection.len() > MOST_ROWS).then(|| {
            Sample::new(
                &self.inputs,
                &self.targets,
                self.selection.sample(random, MOST_ROWS).copied().collect(),
            )
        })
    }

    pub fn fitting(&self) -> &Sample {
        &self.fitting
    }

    /// The mean errors of the genome at `index` on the rows that it is fitted to, and on those kept from selection.
    pub fn losses(&self, runner: &mut Runner, index: usize) -> Option<[f64; 2]> {
        let (fit, terms) = (&mut Fit::default(), term_count(runner.engine().genome(index)));
        let fitted = self.fitting.errors(
            runner.answer_each(index, &self.fitting.inputs, terms),
            terms,
            fit,
        )?;
        let answers = runner.answer_each(index, &self.validation.inputs, terms);
        let columns: Vec<_> = (0..terms).map(|term| answers.column(term)).collect();
        let kept = fit.errors_on(&columns, &self.validation.goals)?.0;
        let mean = |errors: [f32; LANES], sample: &Sample| {
            errors.map(f64::from).iter().sum::<f64>() / sample.goals.rows as f64
        };
        Some([mean(fitted, &self.fitting), mean(kept, &self.validation)])
    }

    /// The weights of the runner's first genome, fitted to every training row.
    pub fn sums(&self, runner: &mut Runner) -> Vec<Vec<Sum>> {
        let (all, fit) = (
            Sample::new(&self.inputs, &self.targets, (0..self.inputs.count()).collect()),
            &mut Fit::default(),
        );
        let terms = term_count(runner.engine().genome(0));
        if all.errors(runner.answer_each(0, &all.inputs, terms), terms, fit).is_none() {
            // With no terms, the fit is the best constant.
            fit.fit([].into_iter(), &all.goals);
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
        let (present, targets) =
            (padded(rows.iter().map(|_| 1.0)), targets.iter().map(|it| it.goal(&rows)).collect());
        Self { inputs: inputs.select(&rows), goals: Goals { rows: rows.len(), targets, present } }
    }

    /// Fits the first `terms` answers, and gives the errors in each lane. A formula that
    /// is not finite has none.
    pub fn errors(&self, answers: &Answers, terms: usize, fit: &mut Fit) -> Option<[f32; LANES]> {
        Some(fit.fit((0..terms).map(|term| answers.column(term)), &self.goals)?.0)
    }
}
