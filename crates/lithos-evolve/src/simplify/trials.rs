//! Compares genomes by how they do in a task's own trials.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use lithos_machine::engine::{Engine, Runner};
use lithos_machine::random::derive;
use rayon::prelude::*;
use rustc_hash::FxHasher;

use super::{Comparison, Sample, Sampling};
use crate::{Format, Task, Trial};

/// A sample goes round a task's few cases until it has this many trials, as their luck may matter.
const FEWEST_TRIALS: u64 = 10_000;

/// The sample that any task has: every case in turn, held-out ones too, or games against the original
/// genome from each seat in turn. Each trial has its own key.
pub struct Trials<'a, T: ?Sized> {
    /// The task whose trials these are.
    pub task: &'a T,
    /// Their seed, and how many games make a sample.
    pub sampling: Sampling,
}

/// A trial, and how it went for the original genome.
pub struct Played {
    number: u64,
    result: u64,
}

impl<T: Task + ?Sized> Trials<'_, T> {
    /// The points on a case. For a game, a hash of the points and of all that both players were shown.
    fn result(&self, runner: &mut Runner, genome: usize, number: u64) -> u64 {
        let key = derive(self.sampling.seed, number);
        if let Format::Cases(count) = self.task.format() {
            let mut trial = Trial::new(runner, [genome; 2], key);
            trial.case = number as usize % (count + self.task.held_out());
            return self.task.play(&mut trial)[0] as u64;
        }
        let seats = if number.is_multiple_of(2) { [genome, 0] } else { [0, genome] };
        let mut course = FxHasher::default();
        let points = Trial::new(runner, seats, key)
            .observed(|trial| self.task.play(trial), &mut |seat, input, _, _| {
                (seat, input.words(), input.lists()).hash(&mut course)
            });
        points.hash(&mut course);
        course.finish()
    }
}

impl<T: Task + ?Sized> Sample for Trials<'_, T> {
    type Witness = Played;

    fn size(&self) -> u64 {
        match self.task.format() {
            Format::Game => self.sampling.games,
            Format::Cases(n) => FEWEST_TRIALS.next_multiple_of((n + self.task.held_out()) as u64),
        }
    }

    fn compare(&self, engine: &Engine, numbers: Range<u64>) -> Comparison<Played> {
        let compare = |runner: &mut Runner, number| {
            let [result, other] = [0, 1].map(|genome| self.result(runner, genome, number));
            let mut comparison = Comparison::NONE;
            comparison.count(other != result, || Played { number, result });
            comparison
        };
        Comparison::sum(numbers.into_par_iter().map_init(|| engine.runner(), compare))
    }

    fn first_difference(&self, engine: &Engine, witnesses: &mut [Played]) -> Option<usize> {
        let mut runner = engine.runner();
        witnesses.iter().position(|trial| self.result(&mut runner, 1, trial.number) != trial.result)
    }

    fn evidence(&self, sampled: u64, agreeing: u64, fresh: u64) -> String {
        match self.task.format() {
            Format::Game => format!(
                "The play is the same in all {sampled} sampled games, and in {agreeing} of {fresh} fresh ones"
            ),
            Format::Cases(_) => format!(
                "The score is the same in all {sampled} trials of the task's cases, and in {agreeing} of {fresh} with fresh random bits"
            ),
        }
    }
}
