//! Where a program spends its time, counted in legs.
//!
//! A leg runs from any index to the first instruction at which control or stack depth can go two
//! ways. Legs may overlap: `RET` can land anywhere, and each landing starts a leg of its own.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::interpret::{Machine, Registers};
use crate::{Instruction, Opcode, Program};

/// Straight code is cut at multiples of this, so that no leg is longer.
pub const LONGEST_LEG: usize = 32;

#[inline(always)]
pub fn ends_leg(index: usize, Instruction { opcode, target }: Instruction) -> bool {
    matches!(opcode, Opcode::Ret | Opcode::Load)
        | (target as usize != index + 1)
        | (index % LONGEST_LEG == LONGEST_LEG - 1)
}

/// The index of the last instruction of the leg that begins at `start`.
pub fn leg_end(program: &Program, start: usize) -> usize {
    let mut indices = start..program.len();
    indices.find(|&index| ends_leg(index, program[index])).unwrap_or(program.len() - 1)
}

/// How a leg ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Exit {
    /// The index that ran next.
    pub to: u32,
    /// Whether it ended in a `LOAD` or `RET` with an address out of range.
    pub out_of_range: bool,
}

/// Counts of the legs that the interpreter ran.
#[derive(Debug, Default)]
pub struct Tally {
    pub runs: u64,
    counts: FxHashMap<(u32, Exit), Count>,
}

#[derive(Debug, Default)]
struct Count {
    all: u64,
    wrapped: u64,
}

impl Tally {
    /// The legs of a run from `start`, or the first of them if it is very long.
    pub fn of_run(start: &Machine, program: &Program, max_time: u32) -> Self {
        let mut machine = Machine { memory: &mut start.memory.to_vec(), ..*start };
        let mut tally = Self::default();
        while machine.registers.pc < program.len()
            && machine.registers.steps < max_time.min(100_000)
        {
            tally.run_leg(&mut machine, program, u32::MAX);
        }
        tally
    }

    /// Interprets and counts one leg of a run that has not ended. Gives the last index that ran.
    #[inline(never)]
    pub fn run_leg(&mut self, machine: &mut Machine, program: &Program, max_time: u32) -> usize {
        let Registers { pc: start, mut sp, .. } = machine.registers;
        let (mut last, mut sp_before_last, mut wrapped) = (start, sp, false);
        machine.run_while(program, max_time, |index, machine| {
            (last, sp_before_last, sp) = (index, sp, machine.registers.sp);
            wrapped |= sp.abs_diff(sp_before_last) > 2;
            !ends_leg(index, program[index])
        });
        let out_of_range = match program[last].opcode {
            Opcode::Load => sp != sp_before_last,
            Opcode::Ret => machine.memory[sp_before_last] as u32 as usize > program.len(),
            _ => false,
        };
        // A leg that the timeout cut short has no exit.
        if ends_leg(last, program[last]) || last + 1 == program.len() {
            let exit = Exit { to: machine.registers.pc as u32, out_of_range };
            let count = self.counts.entry((start as u32, exit)).or_default();
            count.all += 1;
            count.wrapped += u64::from(wrapped);
        }
        last
    }

    pub fn profile(&self) -> Profile {
        let mut profile = Profile::new();
        let per_run = |count: u64| count as f32 / self.runs.max(1) as f32;
        for (&(start, exit), count) in &self.counts {
            let leg = profile.entry(start).or_default();
            leg.rate += per_run(count.all);
            leg.wrap_rate += per_run(count.wrapped);
            leg.exits.push((exit, per_run(count.all)));
        }
        for leg in profile.values_mut() {
            leg.exits.sort_by(|left, right| right.1.total_cmp(&left.1).then(left.0.cmp(&right.0)));
        }
        profile
    }
}

/// Legs by their first index.
pub type Profile = BTreeMap<u32, Leg>;

/// Rates are in times a run.
#[derive(Debug, Clone, Default)]
pub struct Leg {
    pub rate: f32,
    /// How often the stack wraps in it.
    pub wrap_rate: f32,
    /// The commonest first.
    pub exits: Vec<(Exit, f32)>,
}
