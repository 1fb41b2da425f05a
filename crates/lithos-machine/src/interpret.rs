//! The reference interpreter: the definition of the machine.

use std::fmt;
use std::hint::{cold_path, select_unpredictable};

use crate::arithmetic::{apply, match_arithmetic};
use crate::random::derive;
use crate::{Input, Instruction, Limits, MAX_NESTING, Opcode, Program, VARIABLES};

/// How many words at the top of the stack an `END` leaves there.
pub(crate) const KEPT_WORDS: usize = 3;

/// The state that every instruction uses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Registers {
    /// The index of the next instruction.
    pub pc: usize,
    /// The address of the top of the stack.
    pub sp: usize,
    /// How many instructions have run.
    pub steps: u32,
    /// How many times `RANDOM` ran.
    pub draws: u32,
}

/// The state that only structured instructions use. Compiled code knows its layout.
#[derive(Debug, Clone, Default)]
#[repr(C)]
pub(crate) struct Locals {
    pub variables: [i32; VARIABLES],
    /// For each depth of nesting, how many turns its loop has finished.
    pub turns: [i32; MAX_NESTING + 1],
    /// How many it is to make, if it is a `TIMES` or an `EACH`.
    pub counts: [i32; MAX_NESTING + 1],
}

/// What a task reads when a run ends: the top two words of the stack.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Output {
    /// The top word.
    pub top: i32,
    /// The one beneath it.
    pub second: i32,
}

/// The whole state at the end of a run, which every engine must reproduce.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Halt {
    /// The top word of the stack.
    pub top: i32,
    /// The one beneath it.
    pub second: i32,
    /// The address of the top word.
    pub sp: usize,
    /// How many instructions ran.
    pub steps: u32,
    /// Whether Max Time ended the run.
    pub timed_out: bool,
    /// How many times `RANDOM` ran.
    pub draws: u32,
    /// What `GET` would give.
    pub variables: [i32; VARIABLES],
    /// Every word.
    pub memory: Vec<i32>,
}

impl Halt {
    /// The top of the stack and then the variables, unless the run timed out.
    pub fn answers(&self) -> Option<impl Iterator<Item = i32> + use<>> {
        (!self.timed_out).then_some([self.top].into_iter().chain(self.variables))
    }
}

impl fmt::Display for Halt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { top, second, sp, steps, draws, variables, .. } = self;
        let ending = if self.timed_out { "timed out" } else { "halted" };
        write!(
            formatter,
            "{ending}: top {top}, second {second}, sp {sp}, steps {steps}, draws {draws}"
        )?;
        let mut set = variables.iter().enumerate().filter(|&(_, &word)| word != 0);
        set.try_for_each(|(number, word)| write!(formatter, ", variable {number} is {word}"))
    }
}

/// A run in progress.
pub struct Machine<'a> {
    /// Where it has got to.
    pub registers: Registers,
    /// The input's words, and the stack.
    pub memory: &'a mut [i32],
    pub(crate) locals: &'a mut Locals,
    pub(crate) input: Input<'a>,
    /// Fixes the bits that `RANDOM` gives.
    pub(crate) key: u64,
}

/// Runs `program` on `input`, whose words must fit in memory.
pub fn run<'a>(program: &Program, limits: Limits, input: impl Into<Input<'a>>, key: u64) -> Halt {
    run_observed(program, limits, input, key, |_, _| {})
}

/// As [`run`], and after each step shows `observer` the index that ran and the state that it left.
pub fn run_observed<'a>(
    program: &Program,
    limits: Limits,
    input: impl Into<Input<'a>>,
    key: u64,
    mut observer: impl FnMut(usize, &Machine),
) -> Halt {
    let input = input.into();
    let (memory, locals) = (&mut initial_memory(limits, input), &mut Locals::default());
    let mut machine = Machine::new(memory, locals, input, key);
    while let Some(instruction) = machine.next(program, limits.time()) {
        let index = machine.registers.pc;
        machine.step(instruction.opcode, instruction, program.len());
        observer(index, &machine);
    }
    machine.halt(program)
}

/// The input's words, and zeros above them.
pub(crate) fn initial_memory(limits: Limits, input: Input) -> Vec<i32> {
    let mut memory = vec![0; limits.memory()];
    memory[..input.words().len()].copy_from_slice(input.words());
    memory
}

impl<'a> Machine<'a> {
    /// The start of a run, given its initial memory and clear locals.
    #[inline(always)]
    pub(crate) fn new(
        memory: &'a mut [i32],
        locals: &'a mut Locals,
        input: Input<'a>,
        key: u64,
    ) -> Self {
        Self { registers: Registers::default(), memory, locals, input, key }
    }

    /// The instruction to run next, unless the run has ended.
    #[inline(always)]
    pub(crate) fn next(&self, program: &[Instruction], max_time: u32) -> Option<Instruction> {
        program.get(self.registers.pc).copied().filter(|_| self.registers.steps < max_time)
    }

    /// Runs the instruction at `pc` of a program of this length. Its opcode comes apart from it, so
    /// that a caller who knows it gets only that opcode's code.
    #[inline(always)]
    pub(crate) fn step(&mut self, opcode: Opcode, instruction: Instruction, length: usize) {
        let Instruction { target, operand, counter, .. } = instruction;
        self.registers.pc += 1;
        self.registers.steps += 1;
        match_arithmetic!(opcode, {
            OPCODE => {
                let y = if OPCODE.pops() == 2 { self.pop() } else { 0 };
                self.memory[self.registers.sp] = apply(OPCODE, self.top(), y);
            },
            Opcode::Const0 => self.push(0),
            Opcode::Const1 => self.push(1),
            Opcode::Random => {
                self.push(random_bit(self.key, self.registers.draws));
                self.registers.draws += 1;
            }
            Opcode::Label0 | Opcode::Label1 => {}
            Opcode::Jmp => self.registers.pc = target as usize,
            Opcode::Jt => {
                let is_true = self.pop() != 0;
                self.jump_if(is_true, target);
            }
            Opcode::Jf | Opcode::If => {
                let is_false = self.pop() == 0;
                self.jump_if(is_false, target);
            }
            Opcode::Call => {
                self.push(self.registers.pc as i32);
                self.registers.pc = target as usize;
            }
            Opcode::Ret => {
                let address = address(self.pop());
                if address <= length {
                    self.registers.pc = address;
                }
            }
            Opcode::Dup => self.push(self.top()),
            Opcode::Swap => {
                let (y, x) = (self.pop(), self.pop());
                self.push(y);
                self.push(x);
            }
            Opcode::Pop => _ = self.pop(),
            Opcode::Load => {
                // Whether the address is inside is often a coin toss, so this avoids a branch.
                let (sp, address) = (self.registers.sp, address(self.pop()));
                let is_inside = address < self.memory.len();
                self.memory[sp] = self.memory[select_unpredictable(is_inside, address, sp)];
                self.registers.sp = select_unpredictable(is_inside, sp, self.registers.sp);
            }
            Opcode::Store => {
                let (value, address) = (self.pop(), address(self.pop()));
                if let Some(word) = self.memory.get_mut(address) {
                    *word = value;
                }
            }

            Opcode::Integer | Opcode::Float => self.push(operand),
            Opcode::In => self.push(self.input.word(operand)),
            Opcode::Get => self.push(self.locals.variables[operand as usize]),
            Opcode::Set => self.locals.variables[operand as usize] = self.pop(),
            Opcode::Over => self.push(self.output().second),
            Opcode::Select => {
                let (condition, y, x) = (self.pop(), self.pop(), self.pop());
                self.push(if condition != 0 { y } else { x });
            }
            Opcode::While => {
                self.locals.turns[usize::from(counter)] = 0;
                self.jump_if(self.top() == 0, target);
            }
            Opcode::Times => {
                let count = self.pop();
                self.start_counting(instruction, count);
            }
            Opcode::Each => self.start_counting(instruction, self.input.list(operand).len() as i32),
            Opcode::End => self.end_block(instruction),
            Opcode::Index => self.push(self.locals.turns[usize::from(counter)]),
            Opcode::Item => self.push_item(operand, self.locals.turns[usize::from(counter)]),
            Opcode::At => {
                let index = self.pop();
                self.push_item(operand, index);
            }
            Opcode::Has => {
                let wanted = self.pop();
                self.push(-i32::from(self.input.list(operand).contains(&wanted)));
            }
            Opcode::ReturnIf | Opcode::ReturnUnless => {
                let (value, is_true) = (self.pop(), self.pop() != 0);
                if is_true == (opcode == Opcode::ReturnIf) {
                    self.push(value);
                    self.registers.pc = length;
                }
            }
        })
    }

    #[inline(always)]
    fn start_counting(&mut self, Instruction { target, counter, .. }: Instruction, count: i32) {
        self.locals.turns[usize::from(counter)] = 0;
        self.locals.counts[usize::from(counter)] = count;
        self.jump_if(count <= 0, target);
    }

    /// Puts the stack back at the depth where the block's body began, by dropping words from beneath
    /// the top three or adding zeros there. So each instruction always meets the same depth, and a
    /// genome can be written with variables in place of a stack. Then a loop may turn again.
    #[inline(always)]
    fn end_block(&mut self, end: Instruction) {
        let Instruction { target, operand: growth, counter, opener, .. } = end;
        if growth != 0 {
            let kept = [(); KEPT_WORDS].map(|()| self.pop());
            (0..growth).for_each(|_| _ = self.pop());
            (growth..0).for_each(|_| self.push(0));
            kept.into_iter().rev().for_each(|word| self.push(word));
        }
        if matches!(opener, Opcode::While | Opcode::Times | Opcode::Each) {
            let counter = usize::from(counter);
            self.locals.turns[counter] += 1;
            let has_turns_left = self.locals.turns[counter] < self.locals.counts[counter];
            let repeats = if opener == Opcode::While { self.top() != 0 } else { has_turns_left };
            self.jump_if(repeats, target);
        }
    }

    #[inline(always)]
    fn push_item(&mut self, list: i32, index: i32) {
        self.push(self.input.list(list).get(address(index)).copied().unwrap_or(0));
    }

    #[inline(always)]
    fn jump_if(&mut self, jumps: bool, target: u32) {
        // Most evolved branches have no destination. Saying so keeps `pc` from waiting on the data.
        if jumps & (target as usize != self.registers.pc) {
            cold_path();
            self.registers.pc = target as usize;
        }
    }

    #[inline(always)]
    fn push(&mut self, value: i32) {
        self.registers.sp = below(self.registers.sp, self.memory.len());
        self.memory[self.registers.sp] = value;
    }

    #[inline(always)]
    fn pop(&mut self) -> i32 {
        let value = self.top();
        self.registers.sp = above(self.registers.sp, self.memory.len());
        value
    }

    #[inline(always)]
    pub(crate) fn top(&self) -> i32 {
        self.memory[self.registers.sp]
    }

    /// The top two words of the stack.
    #[inline(always)]
    pub fn output(&self) -> Output {
        Output { top: self.top(), second: self.memory[above(self.registers.sp, self.memory.len())] }
    }

    /// The state of a run of `program` that has ended.
    pub(crate) fn halt(&self, program: &Program) -> Halt {
        Halt { memory: self.memory.to_vec(), ..self.halt_without_memory(program) }
    }

    pub(crate) fn halt_without_memory(&self, program: &Program) -> Halt {
        let Registers { pc, sp, steps, draws } = self.registers;
        let (Output { top, second }, variables) = (self.output(), self.locals.variables);
        let (timed_out, memory) = (pc < program.len(), Vec::new());
        Halt { top, second, sp, steps, timed_out, draws, variables, memory }
    }
}

/// What `RANDOM` gives on draw number `draw` of the run with this key.
#[inline(always)]
pub(crate) fn random_bit(key: u64, draw: u32) -> i32 {
    (derive(key, (draw / 64).into()) >> (draw % 64) & 1) as i32
}

/// A negative word comes out above every limit on memory and length.
#[inline(always)]
pub(crate) fn address(word: i32) -> usize {
    word as u32 as usize
}

/// Where a pop moves `sp`, in a memory of this many words.
#[inline(always)]
pub(crate) fn above(sp: usize, words: usize) -> usize {
    if sp + 1 < words {
        return sp + 1;
    }
    cold_path();
    0
}

/// Where a push moves `sp`.
#[inline(always)]
pub(crate) fn below(sp: usize, words: usize) -> usize {
    if sp > 0 {
        return sp - 1;
    }
    cold_path();
    words - 1
}
