//! Ends a generation on errors that were measured elsewhere, for an ask-and-tell loop.

use lithos_machine::random::derive;
use rand::SeedableRng;
use rand::seq::index;
use rayon::prelude::*;

use super::{Evolution, Generation};
use crate::breed::Random;
use crate::evaluate::Standing;
use crate::params::Selection;
use crate::search::add_to_front;
use crate::select::{Results, rank};
use crate::{Format, State, Stream, TaskError};

/// Selection looks at a fresh sample of at most this many cases. The ranking is by all of them.
const SAMPLE: usize = 64;
/// The log holds whole numbers, so its Score counts the mean error in units of one over this.
const SCORE_UNITS: f64 = 1e6;

impl Evolution<'_> {
    /// As [`Evolution::step`], but runs no genome and asks the task for no score.
    ///
    /// `errors` has the same number for each of [`State::population`] in turn, and less is better. The
    /// champion is the genome with the least mean error so far. A refusal leaves the state as it was.
    pub fn tell(&mut self, errors: &[f32]) -> Result<Generation, TaskError> {
        let genomes = self.state.population.clone();
        let cases = errors.len() / genomes.len();
        if cases == 0 || cases * genomes.len() != errors.len() {
            return Err(TaskError::new("each genome needs an error on the same one or more cases"));
        }
        let means: Vec<f64> = errors.par_chunks(cases).with_min_len(64).map(mean).collect();
        if let Some(genome) = means.iter().position(|&mean| !is_allowed(mean)) {
            let row = &errors[genome * cases..][..cases];
            let case = row.iter().position(|&error| !is_allowed(error.into())).unwrap_or(0);
            return Err(TaskError(format!(
                "the error of genome {genome} on case {case} is {}",
                row[case]
            )));
        }
        let standings: Vec<_> =
            means.iter().map(|&mean| Standing { wins: 0, points: merit(mean) }).collect();
        let ranking = rank(Format::Cases(cases), &genomes, &standings);

        let state = &mut self.state;
        // An error holds only under the limits that it was measured with.
        if state.latest.as_ref().is_some_and(|it| it.params.limits() != self.params.limits()) {
            (state.by_size, state.attempt.merit) = Default::default();
        }
        for &index in &ranking {
            add_to_front(&mut state.by_size, &genomes[index], standings[index].points);
        }
        let (best, attempt) = (Some(standings[ranking[0]].points), &mut state.attempt);
        attempt.idle = if best > attempt.merit { 0 } else { attempt.idle + 1 };
        attempt.merit = attempt.merit.max(best);

        let sampled = match self.params.selection {
            Selection::Lexicase => sample(errors, cases, derive(self.seed, state.generation)),
            Selection::Tournament => Vec::new(),
        };
        let results = Results {
            genomes: &genomes,
            standings: &standings,
            ranking: &ranking,
            cases: &sampled,
            attempt: state.attempt.number,
        };
        let champion = state.by_size.last().expect("a genome was just offered");
        let standing =
            Standing { wins: 0, points: (-error_of(champion.merit) * SCORE_UNITS) as i64 };
        let finalists = [champion.genome.clone(), genomes[ranking[1]].clone()];
        let outcome = self.outcome(finalists, standing, None, 0);
        Ok(self.advance(&results, outcome, String::new()))
    }
}

impl State {
    /// The champion's mean error, in a run that is [told](Evolution::tell) its errors.
    pub fn told_error(&self) -> Option<f64> {
        self.by_size.last().map(|best| error_of(best.merit))
    }
}

fn is_allowed(error: f64) -> bool {
    error > f64::NEG_INFINITY
}

/// Eight running sums let the compiler use vectors, and give the same result on every processor.
fn mean(errors: &[f32]) -> f64 {
    let mut sums = [0.0; 8];
    let (whole, rest) = errors.as_chunks::<8>();
    for chunk in whole.iter().map(|chunk| &chunk[..]).chain([rest]) {
        sums.iter_mut().zip(chunk).for_each(|(sum, &error)| *sum += f64::from(error));
    }
    sums.iter().sum::<f64>() / errors.len() as f64
}

/// A whole number that rises as the error falls, and from which [`error_of`] gets it back exactly.
fn merit(error: f64) -> i64 {
    let size = error.abs().to_bits() as i64;
    if error > 0.0 { -size } else { size }
}

fn error_of(merit: i64) -> f64 {
    let size = f64::from_bits(merit.unsigned_abs());
    if merit > 0 { -size } else { size }
}

/// Each genome's points on a sample of the cases. Selection never compares two cases, so each is scaled
/// by its own median error, which keeps the precision of whole numbers where it matters.
fn sample(errors: &[f32], cases: usize, generation_key: u64) -> Vec<Vec<i64>> {
    let random = &mut Random::seed_from_u64(Stream::Sample.under(generation_key));
    let rows = || errors.chunks(cases);
    let with_scale = |case: usize| {
        let some = rows().step_by(rows().len().div_ceil(32));
        let mut sizes: Vec<_> =
            some.map(|row| row[case].abs()).filter(|it| it.is_normal()).collect();
        sizes.sort_unstable_by(f32::total_cmp);
        (case, f64::from(-1 << 30) / f64::from(sizes.get(sizes.len() / 2).copied().unwrap_or(1.0)))
    };
    let chosen: Vec<_> =
        index::sample(random, cases, cases.min(SAMPLE)).into_iter().map(with_scale).collect();
    let points = |row: &[f32]| {
        chosen.iter().map(|&(case, scale)| (f64::from(row[case]) * scale) as i64).collect()
    };
    rows().map(points).collect()
}
