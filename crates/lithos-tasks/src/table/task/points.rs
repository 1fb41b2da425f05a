//! The points that a genome gets on each row.

use std::sync::Arc;

use lithos_evolve::Trial;
use lithos_evolve::formula::term_count;

use super::{FormulaSearch, Table};
use crate::table::cases::Rows;
use crate::table::formula;
use crate::table::measure::TOLERANCE;
use crate::table::program::ProgramRows;
use crate::table::target::Range;

impl Table {
    /// The points of a right answer: 1 for a lone target with two classes, and otherwise 0.
    pub(super) fn best_points(&self) -> i64 {
        matches!(&self.targets[..], [only] if only.is_boolean()).into()
    }

    /// The points of the program in seat 0 on each of `rows`.
    pub(super) fn program_points(&self, rows: &ProgramRows, trial: &mut Trial) -> Vec<i64> {
        if self.is_classic {
            return rows.classic_results(&self.targets[0], self.best_points(), trial);
        }
        let mut points = rows.results(&self.targets, self.best_points(), trial);
        let count = points.len() / self.targets.len();
        let others = points.split_off(count);
        others.iter().enumerate().for_each(|(place, result)| points[place % count] += result);
        points
    }

    /// The points of the formula in seat 0 on the training rows, and then on the held-out ones.
    pub(super) fn formula_points(&self, search: &FormulaSearch, trial: &mut Trial) -> Arc<[i64]> {
        let (genome, known) =
            (trial.genome(0), || search.known.lock().expect("no thread panicked"));
        if let Some((_, points)) = known().iter().find(|it| it.0 == *genome) {
            return points.clone();
        }
        let (terms, mut points) = (
            term_count(genome),
            vec![self.best_points(); self.training.len() + self.held_out.len()],
        );
        let answers = trial.answer_each(0, search.training.inputs(), terms);
        let sums = search.training.sums(answers, terms);
        let (training, held_out) = points.split_at_mut(self.training.len());
        self.charge(training, formula::values(&self.targets, &sums, answers), &self.training);
        let answers = trial.answer_each(0, &search.held_out, terms);
        self.charge(held_out, formula::values(&self.targets, &sums, answers), &self.held_out);
        let (points, mut known) = (Arc::<[i64]>::from(points), known());
        known.insert(0, (genome.clone(), points.clone()));
        known.truncate(4);
        points
    }

    /// Takes the errors of a formula's `values` from `points`. A number's is in whole units beside
    /// programs, and otherwise in multiples of what is tolerated.
    fn charge(&self, points: &mut [i64], values: Vec<Vec<f64>>, rows: &Rows) {
        for (place, values) in values.into_iter().enumerate() {
            let (per_unit, rounding, most) = match self.targets[place].range {
                Range::Numbers if self.programs.is_some() => (1.0, 0.5, i32::MAX.into()),
                Range::Numbers => {
                    (1.0 / (self.constants[place].spread * TOLERANCE), 0.0, i32::MAX.into())
                }
                _ => (1.0, 0.0, 1.0),
            };
            for ((points, value), wanted) in
                points.iter_mut().zip(values).zip(rows.targets[place].numbers())
            {
                *points -=
                    i64::from(((value - wanted).abs() * per_unit + rounding).min(most) as i32);
            }
        }
    }
}
