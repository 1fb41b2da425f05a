//! Runs genomes on one thread, passing each run between compiled code and the interpreter.

use std::sync::atomic::Ordering;

use super::memo::{Footprint, Remembered};
use super::tiered::Tiered;
use super::{Engine, Input, Work};
use crate::lithos::compile::Frame;
use crate::lithos::interpret::{Halt, Machine, Output, Registers};

/// After this many runs in a row that were not worth remembering, a genome's are not looked up.
const LOOKUP_CREDIT: u8 = 16;

/// One thread's means to run an engine's genomes. It learns about them, so keep it for many runs.
pub struct Runner<'a> {
    engine: &'a Engine,
    memory: Vec<i32>,
    /// The last run left only zeros in this range.
    clean: std::ops::Range<usize>,
    frame: Box<Frame>,
    genomes: Vec<Tiered>,
    lookup_credits: Vec<u8>,
    work: Work,
}

impl<'a> Runner<'a> {
    pub(super) fn new(engine: &'a Engine) -> Self {
        let words = engine.limits.memory();
        let lookup_credit = u8::from(engine.policy.remember_from.is_some());
        Self {
            engine,
            memory: vec![0; words],
            clean: 0..words,
            frame: Box::default(),
            genomes: engine.members.iter().map(|_| Tiered::default()).collect(),
            lookup_credits: vec![lookup_credit; engine.members.len()],
            work: Work::default(),
        }
    }

    pub fn engine(&self) -> &'a Engine {
        self.engine
    }

    pub fn work(&self) -> Work {
        self.work
    }

    /// Runs the genome at `index`.
    ///
    /// # Panics
    /// If the input does not fit in memory.
    pub fn run(&mut self, index: usize, input: Input, key: u64) -> Output {
        let (engine, member) = (self.engine, &self.engine.members[index]);
        if self.lookup_credits[index] > 0
            && let Some(Remembered { output, steps }) = engine.memo.recall(member, input.identity)
        {
            self.lookup_credits[index] = LOOKUP_CREDIT;
            self.work.remembered_runs += 1;
            self.work.remembered_steps += u64::from(steps);
            return output;
        }
        let machine = self.execute(index, input.words, key);
        let (output, Registers { steps, draws, overshoot, .. }) =
            (machine.output(), machine.registers);
        let credit = &mut self.lookup_credits[index];
        *credit = credit.saturating_sub(1);
        if draws == 0 && engine.policy.remember_from.is_some_and(|least| steps >= least) {
            *credit = LOOKUP_CREDIT;
            let remembered = Remembered { output, steps };
            engine.memo.remember(
                member,
                input.identity,
                Footprint { extent: self.frame.extent, overshoot },
                remembered,
            );
        }
        output
    }

    /// As [`Runner::run`], but gives the whole final state, which is never remembered.
    pub fn run_whole(&mut self, index: usize, input: &[i32], key: u64) -> Halt {
        let program = self.engine.program(index);
        self.execute(index, input, key).halt(program)
    }

    #[inline]
    fn execute(&mut self, index: usize, input: &[i32], key: u64) -> Machine<'_> {
        let (engine, member) = (self.engine, &self.engine.members[index]);
        self.set_up(input);
        let mut machine = Machine::new(&mut self.memory, key);
        if engine.isa.is_some() {
            self.genomes[index].run(&mut machine, &mut self.frame, engine, member, &mut self.work);
        } else {
            machine.run_while(&member.program, engine.limits.time(), |_, _| true);
            self.work.interpreted_steps += u64::from(machine.registers.steps);
        }

        let Registers { steps, highest_store, .. } = machine.registers;
        self.work.executed_runs += 1;
        // A step moves `sp` at most one word down or two up.
        let low = (2 * steps as usize + 1).max(highest_store as usize + 1).max(input.len());
        self.clean = low..machine.memory.len().saturating_sub(steps as usize);
        machine
    }

    /// Writes the input, and clears whatever else the last run may have written.
    #[inline]
    fn set_up(&mut self, input: &[i32]) {
        let (start, rest) = self.memory.split_at_mut(input.len());
        start.copy_from_slice(input);
        if self.clean.is_empty() {
            return rest.fill(0);
        }
        let in_rest = |address: usize| address.saturating_sub(input.len());
        rest[..in_rest(self.clean.start)].fill(0);
        rest[in_rest(self.clean.end)..].fill(0);
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.engine.runs_since_load.fetch_add(self.work.executed_runs, Ordering::Relaxed);
    }
}
