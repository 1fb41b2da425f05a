//! Shrinks a genome while it behaves the same on a sample.
//!
//! Deleting an instruction moves `RET` targets, changes the step count and can change where a
//! branch goes, so nothing is assumed dead: every deletion is tried. To be quick it is tried only on
//! the few *witnesses* that have told genomes apart before. The result then faces the whole sample,
//! and whatever it fails there becomes a witness too.

mod trials;

use std::ops::Range;

use lithos_machine::Genome;
use lithos_machine::engine::Engine;
use rayon::prelude::*;

pub use trials::Trials;

/// How often a result may fail on a fresh sample, which then joins the first, before we give up.
const MAX_ROUNDS: u64 = 8;
/// The most witnesses to take from one comparison.
const ENOUGH_WITNESSES: usize = 16;
/// Every stretch up to this length is tried at every place. Longer ones overlap by half.
const SHORT_STRETCH: usize = 6;

/// Which sample to take.
#[derive(Debug, Clone, Copy)]
pub struct Sampling {
    /// Fixes the sample.
    pub seed: u64,
    /// How many games make a sample, for a task that has games.
    pub games: u64,
}

/// An endless, numbered supply of games or trials on which to compare genomes.
pub trait Sample: Sync {
    /// A situation, and what the original genome does in it.
    type Witness: Send;

    /// How many of them make one sample.
    fn size(&self) -> u64;

    /// Compares the second loaded genome with the first, the original.
    fn compare(&self, engine: &Engine, numbers: Range<u64>) -> Comparison<Self::Witness>;

    /// The first witness on which the second loaded genome does something else.
    fn first_difference(&self, engine: &Engine, witnesses: &mut [Self::Witness]) -> Option<usize>;

    /// A sentence, with no full stop, on what was the same in all `sampled` situations, and in
    /// `agreeing` of the `fresh` ones.
    fn evidence(&self, sampled: u64, agreeing: u64, fresh: u64) -> String;
}

/// How two genomes compare in some situations.
pub struct Comparison<W> {
    situations: u64,
    differing: u64,
    /// The first few differences.
    witnesses: Vec<W>,
}

impl<W> Comparison<W> {
    /// The comparison in no situation.
    pub const NONE: Self = Self { situations: 0, differing: 0, witnesses: Vec::new() };

    /// Adds a situation.
    pub fn count(&mut self, differs: bool, witness: impl FnOnce() -> W) {
        self.situations += 1;
        self.differing += u64::from(differs);
        if differs && self.witnesses.is_empty() {
            self.witnesses.push(witness());
        }
    }
}

impl<W: Send> Comparison<W> {
    /// The comparison in all the situations of `parts`.
    pub fn sum(parts: impl ParallelIterator<Item = Self>) -> Self {
        parts.reduce(
            || Self::NONE,
            |mut all, more| {
                all.situations += more.situations;
                all.differing += more.differing;
                all.witnesses.extend(more.witnesses);
                all.witnesses.truncate(ENOUGH_WITNESSES);
                all
            },
        )
    }
}

/// What [`simplify`] found.
#[derive(Debug)]
pub struct Simplified {
    /// The shorter genome.
    pub genome: Genome,
    /// In how many situations that played no part in the work it differs from the original.
    pub differing: u64,
    /// What [`Sample::evidence`] says.
    pub evidence: String,
}

/// Finds a shorter genome that does what `original` does throughout a sample.
pub fn simplify(original: &Genome, sample: &impl Sample, engine: &mut Engine) -> Simplified {
    let mut trail = vec![original.clone()];
    let mut witnesses = Vec::new();
    let mut round = 1;
    loop {
        let mut accept = |genome: &Genome| {
            engine.load(&[original.clone(), genome.clone()]);
            // A witness that shows a difference is likely to show the next one too, so it goes first.
            let difference = sample.first_difference(engine, &mut witnesses);
            difference.inspect(|&index| witnesses[..=index].rotate_right(1)).is_none()
        };
        while trail.len() > 1 && trail.pop_if(|genome| !accept(genome)).is_some() {}
        shrink(&mut trail, accept);

        let genome = trail[trail.len() - 1].clone();
        engine.load(&[original.clone(), genome.clone()]);
        let seen = sample.compare(engine, 0..round * sample.size());
        if seen.differing > 0 {
            witnesses.extend(seen.witnesses);
            continue;
        }
        let fresh = sample.compare(engine, round * sample.size()..(round + 1) * sample.size());
        if fresh.differing == 0 || round == MAX_ROUNDS {
            let Comparison { situations: fresh, differing, .. } = fresh;
            let evidence = sample.evidence(seen.situations, fresh - differing, fresh);
            return Simplified { genome, differing, evidence };
        }
        witnesses.extend(fresh.witnesses);
        round += 1;
    }
}

/// Deletes stretches of the last genome of `trail`, longest first, until `accept` allows no more.
/// Each genome on the way is added to `trail`.
fn shrink(trail: &mut Vec<Genome>, mut accept: impl FnMut(&Genome) -> bool) {
    let Some(mut genome) = trail.last().cloned() else { return };
    loop {
        let length_before = genome.len();
        let mut stretch = length_before;
        while stretch > 0 {
            let is_short = stretch <= SHORT_STRETCH;
            // From the end, since deleting there moves the fewest targets.
            let mut end = genome.len();
            while end >= stretch {
                let (head, tail) = (&genome[..end - stretch], &genome[end..]);
                let candidate: Genome = head.iter().chain(tail).copied().collect();
                if accept(&candidate) {
                    trail.push(candidate.clone());
                    genome = candidate;
                    end -= stretch;
                } else {
                    end -= if is_short { 1 } else { stretch / 2 };
                }
            }
            stretch = if is_short { stretch - 1 } else { (stretch / 2).max(SHORT_STRETCH) };
        }
        if genome.len() == length_before {
            return;
        }
    }
}
