//! Memory for one run after another, of which only the used part is cleared.

use std::ops::Range;

use crate::interpret::KEPT_WORDS;

pub struct Scratch<W> {
    pub memory: Vec<W>,
    zero: W,
    /// The last run left only zeros in this range.
    clean: Range<usize>,
}

impl<W: Copy> Scratch<W> {
    pub fn new(words: usize, zero: W) -> Self {
        Self { memory: vec![zero; words], zero, clean: 0..words }
    }

    /// Writes the input, and clears whatever else the last run may have written.
    #[inline]
    pub fn start(&mut self, input: &[W]) -> &mut [W] {
        let (start, rest) = self.memory.split_at_mut(input.len());
        start.copy_from_slice(input);
        let clean = std::mem::take(&mut self.clean);
        let in_rest = |address: usize| address.saturating_sub(input.len());
        if clean.is_empty() {
            rest.fill(self.zero);
        } else {
            rest[..in_rest(clean.start)].fill(self.zero);
            rest[in_rest(clean.end)..].fill(self.zero);
        }
        &mut self.memory
    }

    /// Notes that the stack went no further than it can in `steps`, and that no other word above
    /// `highest` was written. Without this, the next run clears everything.
    #[inline]
    pub fn finish(&mut self, steps: usize, highest: usize) {
        // A step moves `sp` at most one word down or two up.
        let low = (2 * steps + KEPT_WORDS).max(highest + 1);
        self.clean = low..self.memory.len().saturating_sub(steps);
    }
}
