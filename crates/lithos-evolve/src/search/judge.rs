//! Tries single genomes on all of a task's cases, to find the run's champion.

use std::cmp::Reverse;

use lithos_machine::Genome;
use lithos_machine::engine::Engine;
use lithos_machine::random::derive;
use rustc_hash::FxHashMap;

use crate::evaluate::{Interruption, Standing};
use crate::{Task, Trial};

/// The most failed cases that a verdict lists.
const MOST_FAILURES: usize = 256;
/// The most verdicts that are remembered.
const MOST_VERDICTS: usize = 1000;

/// How a genome does on all the cases.
#[derive(Debug, Clone)]
pub(crate) struct Verdict {
    pub genome: Genome,
    pub standing: Standing,
    pub solved: bool,
    /// The task's, or else the number of cases passed.
    pub merit: i64,
    /// Spread evenly over all that it fails.
    pub failures: Vec<usize>,
}

impl Verdict {
    /// More is better.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.solved, self.merit, self.standing.points, Reverse(self.genome.len()))
    }
}

/// Its trials have the same keys in every generation, so that verdicts can be compared and remembered.
pub(crate) struct Judge<'a> {
    pub task: &'a dyn Task,
    pub engine: Engine,
    cases: usize,
    verdicts: FxHashMap<Genome, Verdict>,
}

impl<'a> Judge<'a> {
    pub fn new(task: &'a dyn Task, cases: usize, engine: Engine) -> Self {
        Self { task, engine, cases, verdicts: FxHashMap::default() }
    }

    pub fn cases(&self) -> usize {
        self.cases
    }

    pub fn judge(&mut self, genome: &Genome) -> Result<Verdict, Interruption> {
        if let Some(known) = self.verdicts.get(genome) {
            return Ok(known.clone());
        }
        let task = self.task;
        self.engine.load(std::slice::from_ref(genome));
        let mut runner = self.engine.runner();
        let mut trial = Trial::new(&mut runner, [0; 2], 0);
        let results = play_every_case(task, self.cases, &mut trial);
        let standing = Standing::of(&results, task.pass_mark());
        let merit = task.merit(&mut trial, &results).unwrap_or(standing.wins as i64);
        trial.take_failure().map_or(Ok(()), |reason| Err(Interruption::Failed(reason)))?;

        let fails = |&case: &usize| task.pass_mark().is_some_and(|mark| results[case] < mark);
        let spacing = (self.cases - standing.wins as usize).div_ceil(MOST_FAILURES).max(1);
        let failures = (0..self.cases).filter(fails).step_by(spacing).collect();
        let solved = standing.wins == self.cases as u64 && task.can_solve(genome);
        let verdict = Verdict { genome: genome.clone(), standing, solved, merit, failures };
        if self.verdicts.len() == MOST_VERDICTS {
            self.verdicts.clear();
        }
        self.verdicts.insert(genome.clone(), verdict.clone());
        Ok(verdict)
    }
}

pub(super) fn play_every_case(task: &dyn Task, cases: usize, trial: &mut Trial) -> Vec<i64> {
    task.play_all(trial)
        .unwrap_or_else(|| (0..cases).map(|case| play_case(task, case, trial)).collect())
}

pub(super) fn play_case(task: &dyn Task, case: usize, trial: &mut Trial) -> i64 {
    (trial.case, trial.key) = (case, derive(0, case as u64));
    task.play(trial)[0]
}
