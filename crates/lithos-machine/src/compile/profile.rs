//! Where a program spends its time, counted in segments.
//!
//! A segment runs from any index to the first instruction at which control or stack depth can go two
//! ways. Segments may overlap: `RET` can land anywhere, and each landing starts a segment of its own.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::footprint::Footprint;
use crate::interpret::{Machine, Registers};
use crate::{Instruction, Opcode, Program};

/// Straight code is cut at multiples of this, so that no segment is longer.
pub const LONGEST_SEGMENT: usize = 32;

#[inline(always)]
pub fn ends_segment(index: usize, Instruction { opcode, target, .. }: Instruction) -> bool {
    matches!(opcode, Opcode::Ret | Opcode::Load | Opcode::ReturnIf | Opcode::ReturnUnless)
        | (target as usize != index + 1)
        | (index % LONGEST_SEGMENT == LONGEST_SEGMENT - 1)
}

/// Whether the opcode decides between its target and the next instruction, with the same stack either way.
pub fn is_conditional(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Jt | Opcode::Jf | Opcode::End) || opcode.opens_block()
}

/// The index of the last instruction of the segment that begins at `start`.
pub fn segment_end(program: &Program, start: usize) -> usize {
    let mut indices = start..program.len();
    indices.find(|&index| ends_segment(index, program[index])).unwrap_or(program.len() - 1)
}

/// How a segment ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Exit {
    /// The index that ran next.
    pub to: u32,
    /// Whether it ended in a `LOAD` or `RET` with an address out of range.
    pub out_of_range: bool,
}

/// Counts of the segments that the interpreter ran.
#[derive(Debug, Default)]
pub struct Profiler {
    pub runs: u64,
    counts: FxHashMap<(u32, Exit), Count>,
}

#[derive(Debug, Default)]
struct Count {
    all: u64,
    wrapped: u64,
}

impl Profiler {
    /// Runs a fresh machine, to its end unless that is very far, and counts its segments.
    pub fn of_run(
        machine: &mut Machine,
        footprint: &mut Footprint,
        program: &Program,
        max_time: u32,
    ) -> Self {
        let mut profiler = Self::default();
        while machine.registers.pc < program.len()
            && machine.registers.steps < max_time.min(100_000)
        {
            profiler.run_segment(machine, footprint, program, u32::MAX);
        }
        profiler
    }

    /// Interprets and counts one segment of a run that has not ended. Gives the last index that ran.
    #[inline(never)]
    pub fn run_segment(
        &mut self,
        machine: &mut Machine,
        footprint: &mut Footprint,
        program: &Program,
        max_time: u32,
    ) -> usize {
        let Registers { pc: start, mut sp, .. } = machine.registers;
        let (mut last, mut sp_before_last, mut wrapped) = (start, sp, false);
        footprint.run_while(machine, program, max_time, |index, machine| {
            (last, sp_before_last, sp) = (index, sp, machine.registers.sp);
            wrapped |= sp.abs_diff(sp_before_last) > 2;
            !ends_segment(index, program[index])
        });
        let out_of_range = match program[last].opcode {
            Opcode::Load => sp != sp_before_last,
            Opcode::Ret => machine.memory[sp_before_last] as u32 as usize > program.len(),
            _ => false,
        };
        // A segment that the timeout cut short has no exit.
        if ends_segment(last, program[last]) || last + 1 == program.len() {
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
            let segment = profile.entry(start).or_default();
            segment.rate += per_run(count.all);
            segment.wrap_rate += per_run(count.wrapped);
            segment.exits.push((exit, per_run(count.all)));
        }
        for segment in profile.values_mut() {
            segment
                .exits
                .sort_by(|left, right| right.1.total_cmp(&left.1).then(left.0.cmp(&right.0)));
        }
        profile
    }
}

/// Segments by their first index.
pub type Profile = BTreeMap<u32, Segment>;

/// Rates are in times a run.
#[derive(Debug, Clone, Default)]
pub struct Segment {
    pub rate: f32,
    /// How often the stack wraps in it.
    pub wrap_rate: f32,
    /// The commonest first.
    pub exits: Vec<(Exit, f32)>,
}
