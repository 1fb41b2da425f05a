//! Plays a generation, on all threads.

mod round;
mod scores;
mod worker;

use std::sync::atomic::{AtomicUsize, Ordering};

use lithos_machine::engine::Engine;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::round::Schedule;
pub use self::round::{MAX_LEXICASE_RESULTS, Round};
pub use self::scores::{Scores, Standing};
use self::worker::Worker;
use crate::{Control, Disagreement};

/// Why a generation was not finished.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
pub enum Interruption {
    /// Somebody asked for that.
    #[error("stopped on request")]
    Stopped,
    /// The engine and the reference interpreter differ.
    #[error(transparent)]
    Disagreement(#[from] Box<Disagreement>),
    /// The task called [`Trial::fail`](crate::Trial::fail).
    #[error("the task failed: {0}")]
    Failed(String),
}

/// Plays a generation in some way: in this process, or shared among several.
pub trait Evaluator {
    /// Loads the round's genomes into `engine`, and gives the results of the whole round.
    fn evaluate(&mut self, round: &Round, engine: &mut Engine) -> Result<Scores, Interruption>;
}

/// Plays generations on this process's threads.
#[derive(Clone, Copy)]
pub struct Threads<'a> {
    /// Pauses or stops them, and hears how far they are.
    pub control: &'a Control,
    /// The fraction of trials to repeat on the reference interpreter.
    pub check: f64,
}

impl Default for Threads<'_> {
    fn default() -> Self {
        static UNATTENDED: std::sync::LazyLock<Control> =
            std::sync::LazyLock::new(Control::default);
        Self { control: &UNATTENDED, check: 0.0 }
    }
}

impl Evaluator for Threads<'_> {
    fn evaluate(&mut self, round: &Round, engine: &mut Engine) -> Result<Scores, Interruption> {
        self.evaluate_part(round, engine, 0, 1)
    }
}

impl Threads<'_> {
    /// Plays number `part` of `parts` equal shares. Their scores merge to that of the whole round.
    pub fn evaluate_part(
        self,
        round: &Round,
        engine: &mut Engine,
        part: usize,
        parts: usize,
    ) -> Result<Scores, Interruption> {
        round.sample.inspect(|sample| engine.set_limits(sample.limits));
        engine.load(round.genomes);
        let scorer = round.sample.and_then(|sample| round.task.scorer(sample));
        let schedule = Schedule::new(round);
        let share: Vec<usize> = schedule.order.iter().copied().skip(part).step_by(parts).collect();
        let (engine, next, threads) = (&*engine, AtomicUsize::new(0), rayon::current_num_threads());
        let play_rows = |thread| {
            let mut worker = None;
            loop {
                let position = next.fetch_add(1, Ordering::Relaxed);
                let Some(&genome) = share.get(position) else { break };
                self.control.set_progress(position, share.len());
                let worker = worker.get_or_insert_with(|| Worker {
                    round,
                    schedule: &schedule,
                    scorer: scorer.as_ref(),
                    threads: self,
                    // Threads that all began with one opponent would all wait for its compiling.
                    first_opponent: thread * round.population() / threads,
                    runner: engine.runner(),
                    scores: Scores {
                        standings: vec![Standing::default(); round.population()],
                        ..Scores::default()
                    },
                });
                worker
                    .play_row(genome)
                    .inspect_err(|_| next.store(share.len(), Ordering::Relaxed))?;
            }
            Ok(worker.map_or_else(Scores::default, |done| Scores {
                work: done.runner.work(),
                ..done.scores
            }))
        };
        let shares = (0..threads).into_par_iter().with_max_len(1).map(play_rows);
        shares.try_reduce(Scores::default, |one, other| Ok(one.merge(other)))
    }
}
