//! Memory for one run after another, of which only the used part is cleared.

use std::ops::Range;

use crate::cell::Cell;
use crate::interpret::{Machine, Registers};

pub struct Scratch<C> {
    memory: Vec<C>,
    /// The last run left only zeros in this range.
    clean: Range<usize>,
}

impl<C: Cell> Scratch<C> {
    pub fn new(words: usize) -> Self {
        Self { memory: vec![C::all(0); words], clean: 0..words }
    }

    /// Gives `run` a fresh machine, and then gives the machine as that left it.
    #[inline(always)]
    pub fn run(
        &mut self,
        input: &[C],
        key: u64,
        run: impl FnOnce(&mut Machine<C>),
    ) -> Machine<'_, C> {
        self.set_up(input);
        let mut machine = Machine::new(&mut self.memory, key);
        run(&mut machine);
        let Registers { steps, highest_store, .. } = machine.registers;
        // A step moves `sp` at most one word down or two up.
        let low = (2 * steps as usize + 1).max(highest_store as usize + 1).max(input.len());
        self.clean = low..machine.memory.len().saturating_sub(steps as usize);
        machine
    }

    /// Writes the input, and clears whatever else the last run may have written.
    #[inline]
    fn set_up(&mut self, input: &[C]) {
        let (start, rest) = self.memory.split_at_mut(input.len());
        start.copy_from_slice(input);
        if self.clean.is_empty() {
            return rest.fill(C::all(0));
        }
        let in_rest = |address: usize| address.saturating_sub(input.len());
        rest[..in_rest(self.clean.start)].fill(C::all(0));
        rest[in_rest(self.clean.end)..].fill(C::all(0));
    }
}
