//! Runs the interpreter's own classic steps two at a time.
//!
//! Choosing what to do next is most of an interpreter's time, and this halves it. It serves young
//! genomes, which halt too soon to repay compiling, and the gaps in compiled code.

use seq_macro::seq;

use crate::compile::{Entries, ends_segment};
use crate::footprint::Footprint;
use crate::interpret::Machine;
use crate::{Instruction, Opcode, Program};

const OPCODES: usize = Opcode::CLASSIC.len();

/// For each index, its instruction and, unless that ends a segment, the one after.
pub struct Pairs(Box<[Pair]>);

#[derive(Clone, Copy)]
struct Pair {
    /// `first * OPCODES + last`, where `first` is `OPCODES` for a lone instruction.
    number: u16,
    /// The target of the last instruction.
    target: u32,
}

impl Pairs {
    pub fn of(program: &Program) -> Self {
        let pair = |(index, &instruction): (usize, &Instruction)| {
            let (first, last) = match program.get(index + 1) {
                Some(&next) if !ends_segment(index, instruction) => {
                    (instruction.opcode as usize, next)
                }
                _ => (OPCODES, instruction),
            };
            Pair { number: (first * OPCODES + last.opcode as usize) as u16, target: last.target }
        };
        Self(program.iter().enumerate().map(pair).collect())
    }

    /// Takes at least one step of a run that has not ended, and stops at step `until` or at one of
    /// `entries`. Gives an index no lower than any that ran.
    #[inline(never)]
    pub fn run(
        &self,
        outer: &mut Machine,
        footprint: &mut Footprint,
        program: &Program,
        until: u32,
        entries: Entries,
    ) -> usize {
        // A local copy lets the optimiser keep the registers out of memory.
        let mut machine =
            Machine { memory: &mut *outer.memory, locals: &mut *outer.locals, ..*outer };
        let mut noted = *footprint;
        let mut highest = 0;
        while let Some(&Pair { number, target }) = self.0.get(machine.registers.pc) {
            highest = highest.max(machine.registers.pc);
            if machine.registers.steps + 1 >= until {
                noted.run_while(&mut machine, program, until, |_, _| true);
                break;
            }
            // One check here spares the optimiser one in each instruction.
            assert!(machine.registers.sp < machine.memory.len());
            seq!(NUMBER in 0..930 {
                match number {
                    #(NUMBER => step_pair::<NUMBER>(&mut machine, &mut noted, target, self.0.len()),)*
                    _ => unreachable!(),
                }
            });
            if entries.has(machine.registers.pc) {
                break;
            }
        }
        (outer.registers, *footprint) = (machine.registers, noted);
        (highest + 1).min(self.0.len() - 1)
    }
}

#[inline(always)]
fn step_pair<const NUMBER: usize>(
    machine: &mut Machine,
    footprint: &mut Footprint,
    target: u32,
    length: usize,
) {
    if const { NUMBER < OPCODES * OPCODES } {
        let (first, next) = (
            const { Opcode::CLASSIC[NUMBER / OPCODES % OPCODES] },
            machine.registers.pc as u32 + 1,
        );
        footprint.step(machine, first, Instruction::plain(first, next), length);
    }
    let last = const { Opcode::CLASSIC[NUMBER % OPCODES] };
    footprint.step(machine, last, Instruction::plain(last, target), length);
}
