//! The reference interpreter: the definition of the machine.

use std::fmt;
use std::hint::{cold_path, select_unpredictable};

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
pub struct Output {
    pub top: i32,
    pub second: i32,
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
pub struct Machine<'a> {
    pub registers: Registers,
    pub memory: &'a mut [i32],
    /// Fixes the bits that `RANDOM` gives.
    pub key: u64,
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

impl<'a> Machine<'a> {
    #[inline]
    pub fn new(memory: &'a mut [i32], key: u64) -> Self {
        let registers =
            Registers { pc: 0, sp: 0, steps: 0, draws: 0, highest_store: 0, overshoot: u32::MAX };
        Self { registers, memory, key }
    }

    /// Steps until the run ends or `go_on`, given the index that just ran, says to stop.
    #[inline(always)]
    pub fn run_while(
        &mut self,
        program: &[Instruction],
        max_time: u32,
        mut go_on: impl FnMut(usize, &Machine) -> bool,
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
        self.registers = machine.registers;
    }

    /// Runs the instruction at `pc` of a program of this length.
    #[inline(always)]
    pub(super) fn step(&mut self, Instruction { opcode, target }: Instruction, length: usize) {
        let truth = |holds: bool| -i32::from(holds);
        self.registers.pc += 1;
        self.registers.steps += 1;
        match opcode {
            Opcode::Const0 => self.push(0),
            Opcode::Const1 => self.push(1),
            Opcode::Random => {
                let draw = u64::from(self.registers.draws);
                self.registers.draws += 1;
                self.push((derive(self.key, draw / 64) >> (draw % 64) & 1) as i32);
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
                self.push(self.registers.pc as i32);
                self.registers.pc = target as usize;
            }
            Opcode::Ret => {
                let address = self.pop_address();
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
                let sp = self.registers.sp;
                let address = self.pop_address();
                let is_inside = address < self.memory.len();
                self.memory[sp] = self.memory[select_unpredictable(is_inside, address, sp)];
                self.registers.sp = select_unpredictable(is_inside, sp, self.registers.sp);
            }
            Opcode::Store => {
                let (value, address) = (self.pop(), self.pop_address());
                if let Some(word) = self.memory.get_mut(address) {
                    *word = value;
                    self.registers.highest_store = self.registers.highest_store.max(address as u32);
                }
            }
        }
    }

    #[inline(always)]
    fn jump_if(&mut self, test: impl Fn(i32) -> bool, target: u32) {
        // Most evolved branches have no destination. Saying so keeps `pc` from waiting on the data.
        if test(self.pop()) & (target as usize != self.registers.pc) {
            cold_path();
            self.registers.pc = target as usize;
        }
    }

    #[inline(always)]
    fn push(&mut self, value: i32) {
        if self.registers.sp == 0 {
            cold_path();
            self.registers.sp = self.memory.len();
        }
        self.registers.sp -= 1;
        self.memory[self.registers.sp] = value;
    }

    #[inline(always)]
    fn pop(&mut self) -> i32 {
        let value = self.memory[self.registers.sp];
        self.registers.sp = self.above(self.registers.sp);
        value
    }

    /// A negative word comes out above every limit on memory and length.
    #[inline(always)]
    fn pop_address(&mut self) -> usize {
        self.pop() as u32 as usize
    }

    #[inline(always)]
    fn unary(&mut self, operation: impl Fn(i32) -> i32) {
        let top = &mut self.memory[self.registers.sp];
        *top = operation(*top);
    }

    #[inline(always)]
    fn binary(&mut self, operation: impl Fn(i32, i32) -> i32) {
        let y = self.pop();
        self.unary(|x| operation(x, y));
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
    pub fn output(&self) -> Output {
        let sp = self.registers.sp;
        Output { top: self.memory[sp], second: self.memory[self.above(sp)] }
    }

    /// The state of a run of `program` that has ended.
    pub fn halt(&self, program: &Program) -> Halt {
        let Registers { pc, sp, steps, draws, .. } = self.registers;
        let Output { top, second } = self.output();
        let (timed_out, memory) = (pc < program.len(), self.memory.to_vec());
        Halt { top, second, sp, steps, timed_out, draws, memory }
    }
}
