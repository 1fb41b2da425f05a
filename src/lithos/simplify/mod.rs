//! Shrinks a genome while it behaves the same on a sample.
//!
//! Deleting an instruction moves `RET` targets, changes the step count and can change where a
//! branch goes, so nothing is assumed dead: every deletion is tried.

mod go;

pub use go::{Sample, Simplified, simplify_player};

use super::Genome;

/// Every stretch up to this length is tried at every place. Longer ones are tried in halves.
const SHORT_STRETCH: usize = 6;

/// Deletes stretches of the last genome of `trail`, longest first, until `accept` allows no more.
/// Each genome on the way is added to `trail`.
pub fn shrink(trail: &mut Vec<Genome>, mut accept: impl FnMut(&Genome) -> bool) {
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
