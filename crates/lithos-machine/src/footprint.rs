//! What the shortcuts need to know of a run. It watches the interpreter from outside.

use crate::interpret::{Machine, address};
use crate::{Instruction, Opcode};

/// A memory of this many words is quicker to clear in full than to watch.
pub(crate) const SMALL_MEMORY: usize = 1024;

/// How much of its genome and its memory a run has touched. Compiled code knows its layout.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub(crate) struct Footprint {
    /// No instruction at this index or above has run. The end of the genome counts as one.
    pub extent: u32,
    /// The least `RET` address that was past the end. A genome this long would have gone there.
    pub overshoot: u32,
    /// No `STORE` wrote above this address, so a large memory need not be cleared in full.
    pub highest_store: u32,
}

impl Default for Footprint {
    fn default() -> Self {
        Self { extent: 0, overshoot: u32::MAX, highest_store: 0 }
    }
}

impl Footprint {
    /// Notes that the instruction at `index` ran.
    #[inline]
    pub fn reach(&mut self, index: usize) {
        self.extent = self.extent.max(index as u32 + 1);
    }

    /// Has the interpreter run one instruction, and notes the address that it names, if any.
    #[inline(always)]
    pub fn step(
        &mut self,
        machine: &mut Machine,
        opcode: Opcode,
        instruction: Instruction,
        length: usize,
    ) {
        match opcode {
            Opcode::Ret if address(machine.top()) > length => {
                self.overshoot = self.overshoot.min(machine.top() as u32);
            }
            Opcode::Store if address(machine.output().second) < machine.memory.len() => {
                self.highest_store = self.highest_store.max(machine.output().second as u32);
            }
            _ => {}
        }
        machine.step(opcode, instruction, length);
    }

    /// Steps until the run ends, has taken `until` steps, or `go_on` says to stop. That is given
    /// the index that just ran.
    #[inline(always)]
    pub fn run_while(
        &mut self,
        outer: &mut Machine,
        program: &[Instruction],
        until: u32,
        mut go_on: impl FnMut(usize, &Machine) -> bool,
    ) {
        // A local copy lets the optimiser keep the registers out of memory.
        let mut machine =
            Machine { memory: &mut *outer.memory, locals: &mut *outer.locals, ..*outer };
        while let Some(instruction) = machine.next(program, until) {
            let index = machine.registers.pc;
            self.step(&mut machine, instruction.opcode, instruction, program.len());
            if !go_on(index, &machine) {
                break;
            }
        }
        outer.registers = machine.registers;
    }
}
