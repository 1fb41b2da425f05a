//! The keys from which all chance in a run comes.

use lithos_machine::random::derive;

/// The uses of chance beside the trials. Their numbers are beyond any genome, case or move.
#[derive(Clone, Copy)]
pub enum Stream {
    /// Selection and variation.
    Breeding = 1,
    /// Who meets whom.
    Opponents,
    /// Which champions are kept.
    PastChampions,
    /// A random first generation.
    RandomStart,
    /// Which trials the interpreter repeats.
    Checks,
    /// Which cases a task holds out.
    Holdout,
    /// Which cases a generation is tried on.
    Sample,
    /// The search for a shorter solution.
    Shortening,
}

impl Stream {
    /// This stream's key, under that of a run or a generation.
    pub fn under(self, key: u64) -> u64 {
        derive(key, (self as u64).wrapping_neg())
    }
}

/// The key of the game between two genomes, under the key of their generation.
pub(crate) fn game_key(generation_key: u64, [first, second]: [usize; 2]) -> u64 {
    derive(derive(generation_key, first as u64), second as u64)
}
