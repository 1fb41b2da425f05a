//! The reference interpreter: the definition of the machine.

use std::fmt;
use std::hint::{cold_path, select_unpredictable};

pub use super::cell::Cell;
use super::random::derive;
use super::{Instruction, Limits, Opcode, Program};

/// All of the machine's state but its memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Registers {
    pub pc: usize,
    pub sp: usize,
    pub steps: u32,
    /// How many times `RANDOM` ran.
    pub draws: u32,
    /// No `STORE` wrote above this address, so a large memory need not be cleared in full.
    pub highest_store: u32,
    /// The least `RET` address that was past the end. A genome this long would have gone there.
    pub overshoot: u32,
}

/// What a task reads when a run ends: the top two words of the stack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Output<C = i32> {
    pub top: C,
    pub second: C,
}

/// The whole state at the end of a run, which every engine must reproduce.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Halt {
    pub top: i32,
    pub second: i32,
    pub sp: usize,
    pub steps: u32,
    pub timed_out: bool,
    pub draws: u32,
    pub memory: Vec<i32>,
}

impl fmt::Display for Halt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { top, second, sp, steps, draws, .. } = self;
        let ending = if self.timed_out { "timed out" } else { "halted" };
        write!(
            formatter,
            "{ending}: top {top}, second {second}, sp {sp}, steps {steps}, draws {draws}"
        )
    }
}

/// A run in progress.
///
/// With wider cells it is a run in each lane. They share the registers, so they all go the way of
/// one leader, and only those that would have gone that way alone come out right.
pub struct Machine<'a, C = i32> {
    pub registers: Registers,
    pub memory: &'a mut [C],
    /// Fixes the bits that `RANDOM` gives.
    pub key: u64,
    pub(super) leader: usize,
    /// Not 0 in each lane that would have gone another way than the leader.
    pub(super) strayed: C,
}

/// Runs `program` on `input`, which must fit in memory.
pub fn run(program: &Program, limits: Limits, input: &[i32], key: u64) -> Halt {
    run_observed(program, limits, input, key, |_, _| {})
}

/// As [`run`], and after each step shows `observer` the index that ran and the state that it left.
pub fn run_observed(
    program: &Program,
    limits: Limits,
    input: &[i32],
    key: u64,
    mut observer: impl FnMut(usize, &Machine),
) -> Halt {
    let mut memory = initial_memory(limits, input);
    let mut machine = Machine::new(&mut memory, key);
    machine.run_while(program, limits.time(), |index, machine| {
        observer(index, machine);
        true
    });
    machine.halt(program)
}

/// The input, and zeros above it.
pub fn initial_memory(limits: Limits, input: &[i32]) -> Vec<i32> {
    let mut memory = vec![0; limits.memory()];
    memory[..input.len()].copy_from_slice(input);
    memory
}

impl<'a, C: Cell> Machine<'a, C> {
    #[inline]
    pub fn new(memory: &'a mut [C], key: u64) -> Self {
        let registers =
            Registers { pc: 0, sp: 0, steps: 0, draws: 0, highest_store: 0, overshoot: u32::MAX };
        Self { registers, memory, key, leader: 0, strayed: C::all(0) }
    }

    /// Steps until the run ends or `go_on`, given the index that just ran, says to stop.
    #[inline(always)]
    pub fn run_while(
        &mut self,
        program: &[Instruction],
        max_time: u32,
        mut go_on: impl FnMut(usize, &Machine<C>) -> bool,
    ) {
        // A local copy lets the optimiser keep the registers out of memory.
        let mut machine = Machine { memory: &mut *self.memory, ..*self };
        while machine.registers.steps < max_time {
            let index = machine.registers.pc;
            let Some(&instruction) = program.get(index) else { break };
            machine.step(instruction, program.len());
            if !go_on(index, &machine) {
                break;
            }
        }
        (self.registers, self.strayed) = (machine.registers, machine.strayed);
    }

    /// Runs the instruction at `pc` of a program of this length.
    #[inline(always)]
    pub(super) fn step(&mut self, Instruction { opcode, target }: Instruction, length: usize) {
        let truth = |holds: bool| -i32::from(holds);
        self.registers.pc += 1;
        self.registers.steps += 1;
        match opcode {
            Opcode::Const0 => self.push(C::all(0)),
            Opcode::Const1 => self.push(C::all(1)),
            Opcode::Random => {
                let draw = u64::from(self.registers.draws);
                self.registers.draws += 1;
                self.push(C::all((derive(self.key, draw / 64) >> (draw % 64) & 1) as i32));
            }
            Opcode::Inc => self.unary(|x| x.wrapping_add(1)),
            Opcode::Dec => self.unary(|x| x.wrapping_sub(1)),
            Opcode::Not => self.unary(|x| !x),
            Opcode::Add => self.binary(i32::wrapping_add),
            Opcode::Sub => self.binary(i32::wrapping_sub),
            Opcode::Mul => self.binary(i32::wrapping_mul),
            Opcode::Div => self.binary(|x, y| x.checked_div(y).unwrap_or(x)),
            Opcode::Eq => self.binary(|x, y| truth(x == y)),
            Opcode::Ne => self.binary(|x, y| truth(x != y)),
            Opcode::Lt => self.binary(|x, y| truth(x < y)),
            Opcode::Gt => self.binary(|x, y| truth(x > y)),
            Opcode::Le => self.binary(|x, y| truth(x <= y)),
            Opcode::Ge => self.binary(|x, y| truth(x >= y)),
            Opcode::And => self.binary(|x, y| x & y),
            Opcode::Or => self.binary(|x, y| x | y),
            Opcode::Label0 | Opcode::Label1 => {}
            Opcode::Jmp => self.registers.pc = target as usize,
            Opcode::Jt => self.jump_if(|x| x != 0, target),
            Opcode::Jf => self.jump_if(|x| x == 0, target),
            Opcode::Call => {
                self.push(C::all(self.registers.pc as i32));
                self.registers.pc = target as usize;
            }
            Opcode::Ret => {
                let cell = self.pop();
                let address =
                    address(self.follow(cell, |word| (word as u32).min(length as u32 + 1)));
                if address <= length {
                    self.registers.pc = address;
                } else {
                    self.registers.overshoot = self.registers.overshoot.min(address as u32);
                }
            }
            Opcode::Dup => self.push(self.memory[self.registers.sp]),
            Opcode::Swap => {
                let (y, x) = (self.pop(), self.pop());
                self.push(y);
                self.push(x);
            }
            Opcode::Pop => _ = self.pop(),
            Opcode::Load => {
                // Whether the address is inside is often a coin toss, so this avoids a branch.
                let (sp, words) = (self.registers.sp, self.memory.len());
                let is_inside = |word| address(word) < words;
                let cell = self.pop();
                for lane in 0..C::LANES {
                    let word = cell.get(lane);
                    let source = select_unpredictable(is_inside(word), address(word), sp);
                    let loaded = self.memory[source].get(lane);
                    self.memory[sp].set(lane, loaded);
                }
                let pushes = is_inside(self.follow(cell, |word| is_inside(word).into()));
                self.registers.sp = select_unpredictable(pushes, sp, self.registers.sp);
            }
            Opcode::Store => {
                let (values, addresses) = (self.pop(), self.pop());
                for lane in 0..C::LANES {
                    let address = address(addresses.get(lane));
                    if let Some(cell) = self.memory.get_mut(address) {
                        cell.set(lane, values.get(lane));
                        self.registers.highest_store =
                            self.registers.highest_store.max(address as u32);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn jump_if(&mut self, test: impl Fn(i32) -> bool, target: u32) {
        // Most evolved branches have no destination. Saying so keeps `pc` from waiting on the data.
        let has_destination = target as usize != self.registers.pc;
        let (cell, jumps) = (self.pop(), |word| test(word) & has_destination);
        if jumps(self.follow(cell, |word| jumps(word).into())) {
            cold_path();
            self.registers.pc = target as usize;
        }
    }

    /// The leader's word of `cell`, which decides among the ways that `way` numbers.
    #[inline(always)]
    fn follow(&mut self, cell: C, way: impl Fn(i32) -> u32) -> i32 {
        let word = cell.get(self.leader);
        let strays = |lane| (way(cell.get(lane)) ^ way(word)) as i32;
        self.strayed = C::from_fn(|lane| self.strayed.get(lane) | strays(lane));
        word
    }

    #[inline(always)]
    fn push(&mut self, value: C) {
        if self.registers.sp == 0 {
            cold_path();
            self.registers.sp = self.memory.len();
        }
        self.registers.sp -= 1;
        self.memory[self.registers.sp] = value;
    }

    #[inline(always)]
    fn pop(&mut self) -> C {
        let value = self.memory[self.registers.sp];
        self.registers.sp = self.above(self.registers.sp);
        value
    }

    #[inline(always)]
    fn unary(&mut self, operation: impl Fn(i32) -> i32) {
        let top = &mut self.memory[self.registers.sp];
        *top = C::from_fn(|lane| operation(top.get(lane)));
    }

    #[inline(always)]
    fn binary(&mut self, operation: impl Fn(i32, i32) -> i32) {
        let y = self.pop();
        let top = &mut self.memory[self.registers.sp];
        *top = C::from_fn(|lane| operation(top.get(lane), y.get(lane)));
    }

    #[inline(always)]
    fn above(&self, address: usize) -> usize {
        if address + 1 < self.memory.len() {
            return address + 1;
        }
        cold_path();
        0
    }

    #[inline]
    pub fn output(&self) -> Output<C> {
        let sp = self.registers.sp;
        Output { top: self.memory[sp], second: self.memory[self.above(sp)] }
    }
}

/// A negative word comes out above every limit on memory and length.
#[inline(always)]
fn address(word: i32) -> usize {
    word as u32 as usize
}

impl Machine<'_> {
    /// The state of a run of `program` that has ended.
    pub fn halt(&self, program: &Program) -> Halt {
        let Registers { pc, sp, steps, draws, .. } = self.registers;
        let Output { top, second } = self.output();
        let (timed_out, memory) = (pc < program.len(), self.memory.to_vec());
        Halt { top, second, sp, steps, timed_out, draws, memory }
    }
}
