//! Compares genomes by their scores on a task's cases.

use std::ops::Range;

use rayon::prelude::*;

use super::{Comparison, Sample};
use crate::lithos::engine::{Engine, Runner};
use crate::lithos::random::derive;
use crate::lithos::{Format, Task, Trial};

/// A sample goes round a task's few cases until it has this many trials, as their luck may matter.
const FEWEST_TRIALS: u64 = 10_000;

/// Trials of every case in turn, held-out ones too, each with its own key.
pub struct Cases<'a> {
    task: &'a dyn Task,
    count: u64,
    seed: u64,
}

pub struct Score {
    number: u64,
    points: i64,
}

impl<'a> Cases<'a> {
    /// Gives nothing for a task of games.
    pub fn new(task: &'a dyn Task, seed: u64) -> Option<Self> {
        let Format::Cases(count) = task.format() else { return None };
        Some(Self { task, count: (count + task.held_out()) as u64, seed })
    }

    fn points(&self, runner: &mut Runner, genome: usize, number: u64) -> i64 {
        let mut trial = Trial::new(runner, [genome; 2], derive(self.seed, number));
        trial.case = (number % self.count) as usize;
        self.task.play(&mut trial)[0]
    }
}

impl Sample for Cases<'_> {
    type Witness = Score;

    fn size(&self) -> u64 {
        FEWEST_TRIALS.next_multiple_of(self.count)
    }

    fn compare(&self, engine: &Engine, numbers: Range<u64>) -> Comparison<Score> {
        let compare = |runner: &mut Runner, number| {
            let [points, other] = [0, 1].map(|genome| self.points(runner, genome, number));
            let mut comparison = Comparison::NONE;
            comparison.count(other != points, || Score { number, points });
            comparison
        };
        Comparison::sum(numbers.into_par_iter().map_init(|| engine.runner(), compare))
    }

    fn objector(&self, engine: &Engine, witnesses: &mut [Score]) -> Option<usize> {
        let mut runner = engine.runner();
        witnesses.iter().position(|score| self.points(&mut runner, 0, score.number) != score.points)
    }
}
