//! Skips the turns of a loop that only repeat the last one.
//!
//! A turn reads and writes a window of the stack, and leaves `sp` moved by some stride. If the
//! window one stride on now holds what this one held before the turn, the next turn is the same turn
//! shifted. So is each after it, for as long as the memory ahead repeats with that stride.

use std::ops::Range;

use crate::footprint::Footprint;
use crate::interpret::{Machine, Output, Registers};
use crate::{Opcode, Program};

/// The most steps in a turn.
const LONGEST_TURN: u32 = 200;
/// How far from its start a turn may move `sp`.
const REACH: usize = 128;

#[derive(Default)]
pub struct Attempt {
    pub skipped_steps: u32,
}

/// Interprets a classic run that has not ended for a while, and skips ahead if it is seen to repeat.
pub fn fast_forward(
    machine: &mut Machine,
    footprint: &mut Footprint,
    program: &Program,
    max_time: u32,
) -> Attempt {
    let (start, words) = (machine.registers, machine.memory.len());
    let watched = start.sp.saturating_sub(REACH)..words.min(start.sp + REACH);
    let before = machine.memory[watched.clone()].to_vec();
    let mut window = start.sp..start.sp;
    // Addresses round the start that no `LOAD` or `STORE` of the turn names.
    let mut unnamed = 0..words;
    let mut attempt = Attempt::default();

    while let Registers { pc, sp, steps, draws, .. } = machine.registers
        && draws == start.draws
        && pc < program.len()
        && steps < max_time.min(start.steps + LONGEST_TURN)
    {
        // An instruction reaches one word past the top, and that word may be at the other end.
        window =
            if sp + 1 == words { 0..words } else { window.start.min(sp)..window.end.max(sp + 2) };
        if window.start < watched.start || window.end > watched.end {
            break;
        }
        if pc == start.pc && steps > start.steps {
            let stride = sp as isize - start.sp as isize;
            let turn = Turn { window: window.clone(), stride };
            let held = &before[window.start - watched.start..][..window.len()];
            let room = if stride == 0 { 0..words } else { unnamed.clone() };
            let length = steps - start.steps;
            let turns =
                turn.repeats(machine.memory, held, room, ((max_time - steps) / length) as usize);
            // A few repeats may be chance, inside a longer turn that is worth more.
            if turns > 2 {
                turn.skip(machine, turns);
                attempt.skipped_steps = turns as u32 * length;
                machine.registers.steps += attempt.skipped_steps;
                break;
            }
        }

        let Output { top, second } = machine.output();
        let opcode = program[pc].opcode;
        let address = if opcode == Opcode::Store { second } else { top } as u32 as usize;
        if matches!(opcode, Opcode::Load | Opcode::Store) && address < words {
            if opcode == Opcode::Store && machine.memory[address] != top {
                break;
            }
            match address < start.sp {
                true => unnamed.start = unnamed.start.max(address + 1),
                false => unnamed.end = unnamed.end.min(address),
            }
        }
        footprint.reach(pc);
        footprint.step(machine, opcode, program[pc], program.len());
    }
    attempt
}

/// The turn that just ran, which is number 0.
struct Turn {
    window: Range<usize>,
    stride: isize,
}

impl Turn {
    /// How many of the next `most` turns are this one again, with windows inside `room`.
    fn repeats(&self, memory: &[i32], held: &[i32], room: Range<usize>, most: usize) -> usize {
        let (Some(below), Some(above)) =
            (self.window.start.checked_sub(room.start), room.end.checked_sub(self.window.end))
        else {
            return 0;
        };
        let (ahead, period) =
            (if self.stride < 0 { below } else { above }, self.stride.unsigned_abs());
        let most = ahead.checked_div(period).map_or(most, |fit| fit.min(most));
        if most == 0 || memory[self.shifted(1)] != *held {
            return 0;
        }
        let (mut known, mut ruled_out) = (1, most + 1);
        while known + 1 < ruled_out {
            let guess = known.midpoint(ruled_out);
            let fresh = &memory[self.edges(known..guess + 1, self.stride > 0)];
            if fresh[period..] == fresh[..fresh.len() - period] {
                known = guess;
            } else {
                ruled_out = guess;
            }
        }
        known
    }

    /// Leaves memory and `sp` as `turns` more turns would.
    fn skip(&self, machine: &mut Machine, turns: usize) {
        let after = machine.memory[self.window.clone()].to_vec();
        let (pattern, trail) =
            (self.edges(0..1, self.stride < 0), self.edges(0..turns, self.stride < 0));
        let mut filled = pattern.len();
        machine.memory.copy_within(pattern, trail.start);
        let trail = &mut machine.memory[trail];
        while filled < trail.len() {
            trail.copy_within(..filled.min(trail.len() - filled), filled);
            filled *= 2;
        }
        machine.memory[self.shifted(turns)].copy_from_slice(&after);
        machine.registers.sp = machine.registers.sp.strict_add_signed(self.stride * turns as isize);
    }

    /// The window of turn `number`.
    fn shifted(&self, number: usize) -> Range<usize> {
        let start = self.window.start.strict_add_signed(self.stride * number as isize);
        start..start + self.window.len()
    }

    /// The highest or lowest stride's worth of the window of each of `turns`. These lie end to end.
    fn edges(&self, turns: Range<usize>, highest: bool) -> Range<usize> {
        let period = self.stride.unsigned_abs();
        let lowest_window = self.shifted(if self.stride < 0 { turns.end - 1 } else { turns.start });
        let start = if highest { lowest_window.end - period } else { lowest_window.start };
        start..start + period * turns.len()
    }
}

/// How readily attempts are made.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    /// The steps that an attempt must skip to pay for itself.
    pub cost: u32,
    /// The fewest steps between attempts.
    pub shortest_wait: u32,
}

/// Spaces one genome's attempts, so that failures cost a small share of the time that it runs.
#[derive(Default)]
pub struct Pacing {
    /// Steps until the next attempt, beyond the shortest wait.
    pub delay: u32,
    /// The cost of recent attempts, less the steps that they skipped.
    debt: u32,
}

impl Pacing {
    /// How many attempts may fail in a row at no penalty.
    const GRACE: u32 = 4;
    /// After that, each failure is followed by this many times its cost in ordinary running.
    const RESTRAINT: u32 = 100;

    pub fn note(&mut self, attempt: &Attempt, pace: Pace) {
        let debt = (self.debt + pace.cost).saturating_sub(attempt.skipped_steps);
        self.debt = debt.min(Self::GRACE * pace.cost);
        self.delay = (debt - self.debt) * Self::RESTRAINT;
    }
}
