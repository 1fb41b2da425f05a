//! Runs a classic genome on many inputs at once, one in each lane of the processor's vectors.
//!
//! Its jumps can go anywhere, so the lanes cannot be kept together as those of a flow are. A pass
//! follows one input's path through the genome, and settles every input that shares it. The others
//! get further passes, for as long as those settle enough to pay.

use std::array::from_fn;

use super::inputs::{Inputs, NARROW};
use super::scratch::Scratch;
use crate::arithmetic::{apply, match_arithmetic};
use crate::bits::bits_of;
use crate::interpret::{Output, Registers, above, address, below, random_bit};
use crate::{Instruction, Limits, Opcode, Program};

type Lanes = [i32; NARROW];

/// With more words than this, a memory for all the lanes would not stay in the cache.
pub const LARGEST_MEMORY: usize = 4096;
/// A pass gives up this many steps past the genome's length. Loops do better compiled or skipped.
const LOOP_STEPS: u32 = 250;
/// What settling one input in a pass is worth. Running one alone earns 1, so passes are tried again.
const SETTLED: i32 = 32;
/// Passes start with this credit, and can save no more.
const FULL_CREDIT: i32 = 8 * SETTLED;

/// One thread's means to make passes.
pub struct Lockstep {
    scratch: Scratch<Lanes>,
    max_time: u32,
    /// How many inputs a pass must settle to pay for itself.
    cost: i32,
}

impl Lockstep {
    pub fn new(limits: Limits, cost: i32) -> Self {
        Self { scratch: Scratch::new(limits.memory(), [0; NARROW]), max_time: limits.time(), cost }
    }

    /// The output for each input. `alone` gives it for the index of one that no pass settles.
    pub fn run(
        &mut self,
        program: &Program,
        inputs: &Inputs,
        key: u64,
        mut alone: impl FnMut(usize) -> Output,
    ) -> Vec<Output> {
        let mut outputs = vec![Output::default(); inputs.count()];
        let (mut credit, mut batch) = (FULL_CREDIT, Vec::new());
        for (first, outputs) in (0..).step_by(NARROW).zip(outputs.chunks_mut(NARROW)) {
            batch.clear();
            batch.extend((0..inputs.width()).map(|number| *inputs.lanes(number, first)));
            let mut unsettled = (1 << outputs.len()) - 1;
            while let Some(leader) = bits_of(unsettled).next() {
                let pass = (credit > 0).then(|| {
                    credit -= self.cost * SETTLED;
                    self.pass(program, &batch, key, leader)
                });
                if let Some((followers, [top, second])) = pass.flatten() {
                    for lane in bits_of(unsettled & followers) {
                        outputs[lane] = Output { top: top[lane], second: second[lane] };
                        credit += SETTLED;
                    }
                    credit = credit.min(FULL_CREDIT);
                    unsettled &= !followers;
                } else {
                    outputs[leader] = alone(first + leader);
                    credit += 1;
                    unsettled ^= 1 << leader;
                }
            }
        }
        outputs
    }

    /// A bit for each lane that shares the leader's path, and the top two words, unless the path is too long.
    fn pass(
        &mut self,
        program: &Program,
        input: &[Lanes],
        key: u64,
        leader: usize,
    ) -> Option<(u64, [Lanes; 2])> {
        let until = self.max_time.min(program.len() as u32 + LOOP_STEPS);
        let (memory, registers) = (self.scratch.start(input), Registers::default());
        let mut pass = Pass { memory, registers, leader, strayed: [0; NARROW], highest_store: 0 };
        while let Some(&instruction) = program.get(pass.registers.pc)
            && pass.registers.steps < until
        {
            pass.step(instruction, program.len(), key);
        }
        let (top_two, Pass { registers, strayed, highest_store, .. }) =
            ([pass.pop(), pass.pop()], pass);
        self.scratch.finish(registers.steps as usize, highest_store.max(input.len()));
        let followers = (0..NARROW).map(|lane| u32::from(strayed[lane] == 0) << lane);
        let has_ended = registers.pc == program.len() || until == self.max_time;
        has_ended.then(|| (followers.sum::<u32>().into(), top_two))
    }
}

/// A run in each lane. They share the registers, so they all go the way of one leader, and only
/// those that would have gone that way alone come out right.
struct Pass<'a> {
    memory: &'a mut [Lanes],
    registers: Registers,
    leader: usize,
    /// Not 0 in each lane that would have gone another way than the leader.
    strayed: Lanes,
    highest_store: usize,
}

impl Pass<'_> {
    #[inline(always)]
    fn step(&mut self, Instruction { opcode, target, .. }: Instruction, length: usize, key: u64) {
        let (next, words) = (self.registers.pc + 1, self.memory.len());
        self.registers.pc = target as usize;
        self.registers.steps += 1;
        match_arithmetic!(opcode, {
            OPCODE => if const { OPCODE as usize <= Opcode::Store as usize } {
                let y = if OPCODE.pops() == 2 { self.pop() } else { [0; NARROW] };
                let top = &mut self.memory[self.registers.sp];
                *top = from_fn(|lane| apply(OPCODE, top[lane], y[lane]));
            },
            Opcode::Const0 | Opcode::Const1 => self.push([(opcode == Opcode::Const1).into(); NARROW]),
            Opcode::Call => self.push([next as i32; NARROW]),
            Opcode::Random => {
                self.push([random_bit(key, self.registers.draws); NARROW]);
                self.registers.draws += 1;
            }
            Opcode::Jt | Opcode::Jf => {
                let jumps = |word| (word != 0) == (opcode == Opcode::Jt);
                self.registers.pc = self.follow(|word| if jumps(word) { target } else { next as u32 });
            }
            Opcode::Ret => {
                let is_inside = |word| address(word) <= length;
                self.registers.pc = self.follow(|word| if is_inside(word) { word as u32 } else { target });
            }
            Opcode::Dup => self.push(self.memory[self.registers.sp]),
            Opcode::Swap => {
                let (y, x) = (self.pop(), self.pop());
                self.push(y);
                self.push(x);
            }
            Opcode::Pop => _ = self.pop(),
            Opcode::Load => {
                let addresses = self.memory[self.registers.sp];
                if self.follow(|word| (address(word) < words).into()) == 1 {
                    let load = |lane| self.memory.get(address(addresses[lane])).map_or(0, |it: &Lanes| it[lane]);
                    self.push(from_fn(load));
                }
            }
            Opcode::Store => {
                let (values, addresses) = (self.pop(), self.pop().map(address));
                for lane in (0..NARROW).filter(|&lane| addresses[lane] < words) {
                    self.memory[addresses[lane]][lane] = values[lane];
                    self.highest_store = self.highest_store.max(addresses[lane]);
                }
            }
            _ => {}
        })
    }

    /// Pops a word that decides among the ways that `way` numbers, and gives the leader's way.
    #[inline(always)]
    fn follow(&mut self, way: impl Fn(i32) -> u32) -> usize {
        let words = self.pop();
        let taken = way(words[self.leader]);
        self.strayed = from_fn(|lane| self.strayed[lane] | (way(words[lane]) ^ taken) as i32);
        taken as usize
    }

    #[inline(always)]
    fn push(&mut self, words: Lanes) {
        self.registers.sp = below(self.registers.sp, self.memory.len());
        self.memory[self.registers.sp] = words;
    }

    #[inline(always)]
    fn pop(&mut self) -> Lanes {
        let words = self.memory[self.registers.sp];
        self.registers.sp = above(self.registers.sp, self.memory.len());
        words
    }
}
