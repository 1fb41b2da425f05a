//! Shrinks a genome while it behaves the same on a sample.
//!
//! Deleting an instruction moves `RET` targets, changes the step count and can change where a
//! branch goes, so nothing is assumed dead: every deletion is tried. To be quick it is tried only on
//! the few *witnesses* that have told genomes apart before. The result then faces the whole sample,
//! and whatever it fails there becomes a witness too.

mod cases;
mod games;

use std::ops::Range;

use rayon::prelude::*;

pub use cases::Cases;
pub use games::Games;

use super::Genome;
use super::engine::Engine;

/// How often a result may fail on a fresh sample, which then joins the first, before we give up.
const MAX_ROUNDS: u64 = 8;
/// The most witnesses to take from one comparison.
const ENOUGH_WITNESSES: usize = 16;
/// Every stretch up to this length is tried at every place. Longer ones overlap by half.
const SHORT_STRETCH: usize = 6;

/// An endless, numbered supply of games or trials on which to compare genomes.
pub trait Sample: Sync {
    /// A situation, and what the original genome does in it.
    type Witness: Send;

    /// How many of them make one sample.
    fn size(&self) -> u64;

    /// Compares the second loaded genome with the first, the original.
    fn compare(&self, engine: &Engine, numbers: Range<u64>) -> Comparison<Self::Witness>;

    /// The first witness on which the first loaded genome does something else.
    fn objector(&self, engine: &Engine, witnesses: &mut [Self::Witness]) -> Option<usize>;
}

pub struct Comparison<W> {
    situations: u64,
    differing: u64,
    /// The first few differences.
    witnesses: Vec<W>,
}

impl<W> Comparison<W> {
    const NONE: Self = Self { situations: 0, differing: 0, witnesses: Vec::new() };

    fn count(&mut self, differs: bool, witness: impl FnOnce() -> W) {
        self.situations += 1;
        self.differing += u64::from(differs);
        if differs && self.witnesses.is_empty() {
            self.witnesses.push(witness());
        }
    }
}

impl<W: Send> Comparison<W> {
    fn sum(parts: impl ParallelIterator<Item = Self>) -> Self {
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

#[derive(Debug)]
pub struct Simplified {
    pub genome: Genome,
    /// Situations that guided the work. The genomes agree in all.
    pub sampled: u64,
    /// Situations that played no part in it.
    pub fresh: u64,
    /// Fresh situations in which the genomes differ.
    pub differing: u64,
}

/// Finds a shorter genome that does what `original` does throughout a sample.
pub fn simplify(original: &Genome, sample: &impl Sample, engine: &mut Engine) -> Simplified {
    let mut trail = vec![original.clone()];
    let mut witnesses = Vec::new();
    let mut round = 1;
    loop {
        let mut accept = |genome: &Genome| {
            engine.load(std::slice::from_ref(genome));
            // A witness that objects is likely to object again, so it goes first.
            let objector = sample.objector(engine, &mut witnesses);
            objector.inspect(|&index| witnesses[..=index].rotate_right(1)).is_none()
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
            return Simplified { genome, sampled: seen.situations, fresh, differing };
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
