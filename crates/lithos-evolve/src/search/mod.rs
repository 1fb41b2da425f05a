//! The search for a structured program that passes a task's cases.
//!
//! Each generation is tried on a small sample of the cases, under a small budget, so that many can be
//! bred. Only its best are judged on all cases, under the run's own limits. A population that stops
//! gaining is given up for a fresh one, and the best genome of all these attempts is the champion.

mod judge;
mod shorten;

use lithos_machine::{Genome, Limits};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, index};
use serde::{Deserialize, Serialize};

pub(crate) use self::judge::{Judge, Verdict};
pub(crate) use self::shorten::shorten;
use crate::Stream;
use crate::breed::Random;

/// The usual size of a sample, which fills the lanes of one batch.
const SAMPLE: usize = 32;
/// The usual patience, in generations.
const PATIENCE: u64 = 40;

/// How to go about one attempt. See [`Task::plan`](crate::Task::plan).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Plan {
    /// How many cases each generation is tried on.
    pub sample: usize,
    /// The steps that a run gets there, if Max Time allows as many.
    pub steps: u32,
    /// How many generations with no gain end the attempt.
    pub patience: u64,
}

impl Plan {
    /// The plan for attempt number `attempt`, when a simple solution would take at most `steps`.
    ///
    /// Nobody knows how long an attempt needs, or how many steps. So most are cheap, and ever rarer
    /// ones get ever more of both, in the proportions of Luby, Sinclair and Zuckerman's restarts.
    pub fn usual(attempt: u32, steps: u32) -> Self {
        let boost = luby(attempt / 2 + 1);
        let patience = PATIENCE * u64::from(boost);
        Self { sample: SAMPLE, steps: steps.saturating_mul(boost), patience }
    }
}

/// Term number `n`, from 1, of 1 1 2 1 1 2 4 1 1 2 1 1 2 4 8 ...
fn luby(n: u32) -> u32 {
    let half = 1 << n.ilog2();
    if n - half == half - 1 { half } else { luby(n - half + 1) }
}

/// How the current population is getting on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// How many came before it.
    pub number: u32,
    /// The greatest merit of its genomes so far.
    pub merit: Option<i64>,
    /// How many generations have passed with no gain. A gain forgives only some, so that a population
    /// which merely learns the cases one by one is given up too.
    pub idle: u64,
    /// Some of the cases that its latest best genome fails.
    pub failures: Vec<usize>,
}

impl Attempt {
    /// Notes the verdict on a generation's best genome.
    pub(crate) fn note(&mut self, verdict: &Verdict) {
        self.idle = if Some(verdict.merit) > self.merit {
            self.idle.saturating_sub(PATIENCE / 2)
        } else {
            self.idle + 1
        };
        self.merit = self.merit.max(Some(verdict.merit));
        self.failures.clone_from(&verdict.failures);
    }

    /// What a generation is tried on, of `count` cases. Up to half are ones that the best genome
    /// fails, since those are often too rare for a uniform sample to hold.
    pub(crate) fn sample(&self, plan: Plan, count: usize, limits: Limits, key: u64) -> Sample {
        let random = &mut Random::seed_from_u64(Stream::Sample.under(key));
        let mut cases: Vec<usize> = (0..count.min(plan.sample)).collect();
        if count > plan.sample {
            let failed: Vec<_> = self.failures.sample(random, plan.sample / 2).copied().collect();
            let any = index::sample(random, count, plan.sample).into_iter();
            let others = any.filter(|case| !failed.contains(case));
            cases = failed.iter().copied().chain(others).take(plan.sample).collect();
        }
        let steps = plan.steps.clamp(1, limits.time());
        let limits =
            Limits::new(limits.memory() as u64, steps.into()).expect("within the run's own");
        Sample { cases, limits, attempt: self.number, key: Stream::Sample.under(key) }
    }
}

/// What one generation is tried on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// The numbers of the cases.
    pub cases: Vec<usize>,
    /// The size of the machine.
    pub limits: Limits,
    /// The number of the attempt.
    pub attempt: u32,
    /// For a task that draws rows of its own.
    pub key: u64,
}

/// A genome that has more merit than any other as short that the run has judged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BestOfSize {
    /// The genome.
    pub genome: Genome,
    /// Its [merit](crate::Task::merit).
    pub merit: i64,
}

/// Adds a genome to `front`, which is in order of length, unless one as short is as good.
pub(crate) fn add_to_front(front: &mut Vec<BestOfSize>, genome: &Genome, merit: i64) {
    if !front.iter().any(|known| known.genome.len() <= genome.len() && known.merit >= merit) {
        front.retain(|known| known.genome.len() < genome.len() || known.merit > merit);
        let place = front.partition_point(|known| known.genome.len() < genome.len());
        front.insert(place, BestOfSize { genome: genome.clone(), merit });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boosts_follow_the_restart_sequence() {
        assert_eq!(
            (1..=15).map(luby).collect::<Vec<_>>(),
            [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]
        );
    }

    #[test]
    fn the_front_keeps_only_genomes_that_none_as_short_matches() {
        let mut front = Vec::new();
        for (length, merit) in [(3, 5), (5, 9), (4, 5), (1, 0), (2, 6), (5, 10), (6, 10)] {
            add_to_front(&mut front, &"DUP ".repeat(length).parse().unwrap(), merit);
        }
        let kept: Vec<_> = front.iter().map(|it| (it.genome.len(), it.merit)).collect();
        assert_eq!(kept, [(1, 0), (2, 6), (5, 10)]);
    }
}
