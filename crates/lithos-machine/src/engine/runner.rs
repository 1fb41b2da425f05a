//! Runs genomes on one thread, passing each run between compiled code and the interpreter.

use std::sync::atomic::Ordering;

use super::lockstep::{Inputs, LARGEST_MEMORY, Lockstep};
use super::memo::{Footprint, Remembered};
use super::scratch::Scratch;
use super::tiered::Tiered;
use super::{Engine, Input, Work};
use crate::compile::Frame;
use crate::interpret::{Halt, Machine, Output, Registers};

/// After this many runs in a row that were not worth remembering, a genome's are not looked up.
const LOOKUP_CREDIT: u8 = 16;

/// One thread's means to run an engine's genomes. It learns about them, so keep it for many runs.
pub struct Runner<'a> {
    engine: &'a Engine,
    scratch: Scratch<i32>,
    /// Made when first needed.
    lockstep: Option<Lockstep>,
    frame: Box<Frame>,
    genomes: Vec<Tiered>,
    lookup_credits: Vec<u8>,
    work: Work,
}

impl<'a> Runner<'a> {
    pub(super) fn new(engine: &'a Engine) -> Self {
        let lookup_credit = u8::from(engine.policy.remember_from.is_some());
        Self {
            engine,
            scratch: Scratch::new(engine.limits.memory()),
            lockstep: None,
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

    /// What [`Runner::run`] gives for each of `inputs`.
    pub fn run_each(&mut self, index: usize, inputs: &Inputs, key: u64) -> Vec<Output> {
        let (engine, mut words) = (self.engine, Vec::new());
        let cost = engine.policy.lockstep_cost.filter(|_| engine.limits.memory() <= LARGEST_MEMORY);
        let mut lockstep =
            self.lockstep.take().or_else(|| Some(Lockstep::new(engine.limits, cost?)));
        self.work.lockstep_runs += inputs.count() as u64;
        let alone = |input| {
            self.work.lockstep_runs -= 1;
            inputs.read(input, &mut words);
            self.run(index, (&words).into(), key)
        };
        let outputs = match &mut lockstep {
            Some(lockstep) => lockstep.run(engine.program(index), inputs, key, alone),
            None => (0..inputs.count()).map(alone).collect(),
        };
        self.lockstep = lockstep;
        outputs
    }

    /// As [`Runner::run`], but gives the whole final state, which is never remembered.
    pub fn run_whole(&mut self, index: usize, input: &[i32], key: u64) -> Halt {
        let program = self.engine.program(index);
        self.execute(index, input, key).halt(program)
    }

    #[inline]
    fn execute(&mut self, index: usize, input: &[i32], key: u64) -> Machine<'_> {
        let (engine, member) = (self.engine, &self.engine.members[index]);
        self.work.executed_runs += 1;
        self.scratch.run(input, key, |machine| {
            if engine.isa.is_some() {
                self.genomes[index].run(machine, &mut self.frame, engine, member, &mut self.work);
            } else {
                machine.run_while(&member.program, engine.limits.time(), |_, _| true);
                self.work.interpreted_steps += u64::from(machine.registers.steps);
            }
        })
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.engine.runs_since_load.fetch_add(self.work.executed_runs, Ordering::Relaxed);
    }
}
