//! Runs a genome on many inputs at once, one in each lane of the processor's vectors.
//!
//! A pass follows one input's path through the genome, and settles every input that shares it. The
//! others get further passes, for as long as those settle enough to pay.

use super::scratch::Scratch;
use crate::bits::bits_of;
use crate::interpret::Output;
use crate::{Limits, Program};

const LANES: usize = 32;
type Lanes = [i32; LANES];
/// A bit for each lane.
type LaneSet = u64;

/// With more words than this, a memory for all the lanes would not stay in the cache.
pub const LARGEST_MEMORY: usize = 4096;
/// A pass gives up this many steps past the genome's length. Loops do better compiled or skipped.
const LOOP_STEPS: u32 = 250;
/// What settling one input in a pass is worth. Running one alone earns 1, so passes are tried again.
const SETTLED: i32 = 32;
/// Passes start with this credit, and can save no more.
const FULL_CREDIT: i32 = 8 * SETTLED;

/// Inputs that are all run with one key, laid out so that they can be run together.
pub struct Inputs {
    count: usize,
    width: usize,
    /// The memory that each batch of inputs starts with, end to end.
    cells: Vec<Lanes>,
}

impl Inputs {
    pub fn new(inputs: &[impl AsRef<[i32]>]) -> Self {
        let width = inputs.iter().map(|input| input.as_ref().len()).max().unwrap_or(0);
        let mut cells = vec![[0; LANES]; inputs.len().div_ceil(LANES) * width];
        for (index, input) in inputs.iter().enumerate() {
            let batch = cells[index / LANES * width..].iter_mut();
            batch.zip(input.as_ref()).for_each(|(cell, &word)| cell[index % LANES] = word);
        }
        Self { count: inputs.len(), width, cells }
    }

    /// Puts input number `index` in `words`.
    pub fn read(&self, index: usize, words: &mut Vec<i32>) {
        words.clear();
        words.extend(self.batch_of(index).iter().map(|cell| cell[index % LANES]));
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    fn batch_of(&self, index: usize) -> &[Lanes] {
        &self.cells[index / LANES * self.width..][..self.width]
    }
}

/// One thread's means to make passes.
pub struct Lockstep {
    scratch: Scratch<Lanes>,
    max_time: u32,
    /// How many inputs a pass must settle to pay for itself.
    cost: i32,
}

impl Lockstep {
    pub fn new(limits: Limits, cost: i32) -> Self {
        Self { scratch: Scratch::new(limits.memory()), max_time: limits.time(), cost }
    }

    /// The output for each input. `alone` gives it for the index of one that no pass settles.
    pub fn run(
        &mut self,
        program: &Program,
        inputs: &Inputs,
        key: u64,
        mut alone: impl FnMut(usize) -> Output,
    ) -> Vec<Output> {
        let mut outputs = vec![Output { top: 0, second: 0 }; inputs.count];
        let mut credit = FULL_CREDIT;
        for (first, outputs) in (0..).step_by(LANES).zip(outputs.chunks_mut(LANES)) {
            let mut unsettled = (1 << outputs.len()) - 1;
            while let Some(leader) = bits_of(unsettled).next() {
                let pass = (credit > 0).then(|| {
                    credit -= self.cost * SETTLED;
                    self.pass(program, inputs.batch_of(first), key, leader)
                });
                if let Some((followers, Output { top, second })) = pass.flatten() {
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

    /// The lanes that share the leader's path, and their outputs, unless the path is too long.
    fn pass(
        &mut self,
        program: &Program,
        input: &[Lanes],
        key: u64,
        leader: usize,
    ) -> Option<(LaneSet, Output<Lanes>)> {
        let until = self.max_time.min(program.len() as u32 + LOOP_STEPS);
        let machine = self.scratch.run(input, key, |machine| {
            machine.leader = leader;
            machine.run_while(program, until, |_, _| true);
        });
        let has_ended = machine.registers.pc == program.len() || until == self.max_time;
        let followers = (0..LANES).map(|lane| u32::from(machine.strayed[lane] == 0) << lane);
        has_ended.then(|| (followers.sum::<u32>().into(), machine.output()))
    }
}
