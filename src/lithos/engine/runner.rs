//! Runs genomes on one thread, passing each run between compiled code and the interpreter.

use std::sync::atomic::Ordering;

use super::lineage::Member;
use super::memo::Remembered;
use super::tier::{Tier, compile};
use super::{Engine, Input, Work};
use crate::lithos::Program;
use crate::lithos::compile::{Frame, Tally};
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
    genomes: Vec<GenomeState>,
    work: Work,
}

#[derive(Default)]
struct GenomeState {
    tier: Tier,
    lookup_credit: u8,
    last_draws: u32,
}

impl<'a> Runner<'a> {
    pub(super) fn new(engine: &'a Engine) -> Self {
        let words = engine.limits.memory();
        let lookup_credit = u8::from(engine.policy.remember_from.is_some());
        let state = |_| GenomeState { lookup_credit, ..GenomeState::default() };
        Self {
            engine,
            memory: vec![0; words],
            clean: 0..words,
            frame: Box::default(),
            genomes: engine.members.iter().map(state).collect(),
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
        if self.genomes[index].lookup_credit > 0
            && let Some(Remembered { output, steps }) = engine.memo.recall(member, input.identity)
        {
            self.genomes[index].lookup_credit = LOOKUP_CREDIT;
            self.work.remembered_runs += 1;
            self.work.remembered_steps += u64::from(steps);
            return output;
        }
        let machine = self.execute(index, input.words, key);
        let (output, Registers { steps, draws, .. }) = (machine.output(), machine.registers);
        let credit = &mut self.genomes[index].lookup_credit;
        *credit = credit.saturating_sub(1);
        if draws == 0 && engine.policy.remember_from.is_some_and(|least| steps >= least) {
            *credit = LOOKUP_CREDIT;
            let remembered = Remembered { output, steps };
            engine.memo.remember(member, input.identity, self.frame.footprint, remembered);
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
        let (program, max_time) = (&*member.program, engine.limits.time());
        if engine.policy.compile_at_once && self.genomes[index].tier.runs == 0 {
            self.compile_for(index, input, key);
        }
        self.set_up(input);
        self.frame.start_run();
        let mut machine = Machine::new(&mut self.memory, key);
        let state = &mut self.genomes[index];
        state.tier.runs += 1;
        if engine.isa.is_some() {
            run_tiered(&mut machine, &mut self.frame, state, engine, member, &mut self.work);
        } else {
            self.work.interpreted_steps += u64::from(interpret(&mut machine, program, max_time));
        }

        let Registers { pc, steps, draws, highest_store, .. } = machine.registers;
        if pc == program.len() {
            self.frame.footprint.extent = pc as u32 + 1;
        }
        state.last_draws = draws;
        self.work.executed_runs += 1;
        self.work.executed_steps += u64::from(steps);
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

    /// Compiles every leg that a trial run on this input meets, unless the genome has code already.
    #[cold]
    fn compile_for(&mut self, index: usize, input: &[i32], key: u64) {
        let (engine, member) = (self.engine, &self.engine.members[index]);
        if engine.library.best(member).is_none() {
            let tally = Tally::of_run(&member.program, engine.limits, input, key);
            compile(engine, member, None, &tally, f32::MAX, &mut self.work);
        }
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.engine.runs_since_load.fetch_add(self.work.executed_runs, Ordering::Relaxed);
    }
}

fn run_tiered(
    machine: &mut Machine,
    frame: &mut Frame,
    GenomeState { tier, last_draws, .. }: &mut GenomeState,
    engine: &Engine,
    member: &Member,
    work: &mut Work,
) {
    let (program, max_time) = (&*member.program, engine.limits.time());
    let is_running = |machine: &Machine| {
        machine.registers.pc < program.len() && machine.registers.steps < max_time
    };
    if let Some(tally) = &mut tier.tally {
        tally.runs += 1;
    }
    while is_running(machine) {
        if tier.patience == 0 {
            tier.review(engine, member, work);
        }
        if let Some(edition) = &tier.edition
            && edition.code.has_trace(machine.registers.pc)
        {
            edition.code.run(machine, frame, program.len(), max_time, *last_draws);
            if !is_running(machine) {
                break;
            }
        }
        let steps = match &mut tier.tally {
            Some(tally) => tally.run_leg(machine, program, max_time, &mut frame.footprint),
            None => {
                frame.footprint.extent = program.len() as u32 + 1;
                let until = machine.registers.steps.saturating_add(tier.patience);
                interpret(machine, program, until.min(max_time))
            }
        };
        tier.patience = tier.patience.saturating_sub(steps);
        work.interpreted_steps += u64::from(steps);
    }
}

/// Interprets until step `until`, and gives the number of steps taken.
#[inline(never)]
fn interpret(machine: &mut Machine, program: &Program, until: u32) -> u32 {
    let before = machine.registers.steps;
    machine.run_while(program, until, |_, _| true);
    machine.registers.steps - before
}
