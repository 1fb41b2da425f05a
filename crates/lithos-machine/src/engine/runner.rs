//! Runs genomes on one thread, by whichever of the engine's means suits each.

use std::sync::atomic::Ordering;

use super::inputs::{Answers, Inputs};
use super::lanes::Lanes;
use super::lockstep::{LARGEST_MEMORY, Lockstep};
use super::memo::Remembered;
use super::prefixes::Member;
use super::scratch::Scratch;
use super::tiered::Tiered;
use super::{Engine, Work};
use crate::compile::Frame;
use crate::flow::{Place, Translator};
use crate::footprint::{Footprint, SMALL_MEMORY};
use crate::interpret::{Halt, Locals, Machine, Output, Registers};
use crate::{Input, Limits};

/// After this many runs in a row that were not worth remembering, a genome's are not looked up.
const LOOKUP_CREDIT: u8 = 16;

/// One thread's means to run an engine's genomes. It learns about them, so keep it for many runs.
pub struct Runner<'a> {
    engine: &'a Engine,
    /// This and the next are made when first needed.
    single: Option<Single<'a>>,
    lockstep: Option<Lockstep>,
    translator: Translator,
    lanes: Lanes,
    answers: Answers,
    work: Work,
}

/// The means to run one input at a time.
struct Single<'a> {
    engine: &'a Engine,
    members: &'a [std::sync::Arc<Member>],
    scratch: Scratch<i32>,
    locals: Locals,
    frame: Box<Frame>,
    genomes: Vec<Tiered>,
    lookup_credits: Vec<u8>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(engine: &'a Engine) -> Self {
        Self {
            engine,
            single: None,
            lockstep: None,
            translator: Translator::default(),
            lanes: Lanes::default(),
            answers: Answers::default(),
            work: Work::default(),
        }
    }

    /// The engine whose genomes it runs.
    pub fn engine(&self) -> &'a Engine {
        self.engine
    }

    /// What it has done so far.
    pub fn work(&self) -> Work {
        self.work
    }

    /// Runs the genome at `index`.
    ///
    /// # Panics
    /// If the input does not fit in memory.
    pub fn run(&mut self, index: usize, input: Input, key: u64) -> Output {
        let single = self.single.get_or_insert_with(|| Single::new(self.engine));
        single.recall_or_run(index, input, key, &mut self.work)
    }

    /// As [`Runner::run`], but gives the whole final state, which is never remembered.
    pub fn run_whole<'i>(&mut self, index: usize, input: impl Into<Input<'i>>, key: u64) -> Halt {
        let single = self.single.get_or_insert_with(|| Single::new(self.engine));
        let program = self.engine.program(index);
        single.execute(index, input.into(), key, &mut self.work, |machine| machine.halt(program))
    }

    /// The same with its memory left empty, as copying a large one takes far longer than most runs.
    pub fn run_without_memory(&mut self, index: usize, input: Input, key: u64) -> Halt {
        let single = self.single.get_or_insert_with(|| Single::new(self.engine));
        let program = self.engine.program(index);
        single.execute(index, input, key, &mut self.work, |it| it.halt_without_memory(program))
    }

    /// What [`Runner::run`] gives for each of `inputs`.
    pub fn run_each(&mut self, index: usize, inputs: &Inputs, key: u64) -> Vec<Output> {
        let (engine, mut words) = (self.engine, Vec::new());
        let mut outputs = vec![Output::default(); inputs.count()];
        let is_classic = engine.genome(index).is_classic();
        let in_lanes =
            !is_classic && self.run_in_lanes(index, inputs, &[Place::Top, Place::Second]);
        let cost = engine.policy.lockstep_cost.filter(|_| engine.limits.memory() <= LARGEST_MEMORY);
        if let Some(cost) = cost.filter(|_| is_classic) {
            let mut lockstep =
                self.lockstep.take().unwrap_or_else(|| Lockstep::new(engine.limits, cost));
            self.work.lockstep_runs += inputs.count() as u64;
            outputs = lockstep.run(engine.program(index), inputs, key, |input| {
                self.work.lockstep_runs -= 1;
                self.run(index, inputs.get(input, &mut words), key)
            });
            self.lockstep = Some(lockstep);
            return outputs;
        }
        for (input, output) in outputs.iter_mut().enumerate() {
            // The lanes do not know what was on the stack when a run timed out.
            *output = if in_lanes && self.answers.timed_out()[input] == 0 {
                Output { top: self.answers.column(0)[input], second: self.answers.column(1)[input] }
            } else {
                self.run(index, inputs.get(input, &mut words), key)
            };
        }
        outputs
    }

    /// The first `outputs` of the genome's [answers](Halt::answers) to each of `inputs`, with key 0.
    /// This is the quickest way to run a structured genome.
    pub fn answer_each(&mut self, index: usize, inputs: &Inputs, outputs: usize) -> &Answers {
        if !self.run_in_lanes(index, inputs, &Place::ANSWERS[..outputs]) {
            let single = self.single.get_or_insert_with(|| Single::new(self.engine));
            let (answers, length, mut words) =
                (&mut self.answers, self.engine.program(index).len(), Vec::new());
            answers.reshape(inputs.count(), outputs);
            for input in 0..inputs.count() {
                single.execute(
                    index,
                    inputs.get(input, &mut words),
                    0,
                    &mut self.work,
                    |machine| {
                        let timed_out = machine.registers.pc < length;
                        let all = [machine.top()].into_iter().chain(machine.locals.variables);
                        for (column, word) in all.take(outputs).enumerate() {
                            *answers.lanes(column, input) = [if timed_out { 0 } else { word }];
                        }
                        *answers.lanes(outputs, input) = [-i32::from(timed_out)];
                    },
                );
            }
        }
        &self.answers
    }

    /// Fills `self.answers`, if the engine uses lanes and the genome has a flow.
    fn run_in_lanes(&mut self, index: usize, inputs: &Inputs, places: &[Place]) -> bool {
        let Engine { limits, policy, .. } = *self.engine;
        assert!(inputs.width() <= limits.memory(), "the input fits in memory");
        let genome = self.engine.genome(index);
        if !policy.uses_lanes {
            return false;
        }
        let Some(flow) = self.translator.translate(genome, limits, inputs.width(), places) else {
            return false;
        };
        self.answers.reshape(inputs.count(), places.len());
        self.lanes.run(flow, inputs, &mut self.answers);
        self.work.vector_runs += inputs.count() as u64;
        true
    }
}

impl<'a> Single<'a> {
    #[cold]
    fn new(engine: &'a Engine) -> Self {
        let (members, remembers) = (engine.members(), engine.policy.remember_from.is_some());
        Self {
            engine,
            members,
            scratch: Scratch::new(engine.limits.memory(), 0),
            locals: Locals::default(),
            frame: Box::default(),
            genomes: members.iter().map(|_| Tiered::default()).collect(),
            lookup_credits: vec![remembers.into(); members.len()],
        }
    }

    #[inline]
    fn recall_or_run(&mut self, index: usize, input: Input, key: u64, work: &mut Work) -> Output {
        let (engine, member) = (self.engine, &self.members[index]);
        if self.lookup_credits[index] > 0
            && let Some(Remembered { output, steps }) = engine.memo.recall(member, input)
        {
            self.lookup_credits[index] = LOOKUP_CREDIT;
            work.remembered_runs += 1;
            work.remembered_steps += u64::from(steps);
            return output;
        }
        let (output, Registers { steps, draws, .. }) =
            self.execute(index, input, key, work, |machine| (machine.output(), machine.registers));
        let credit = &mut self.lookup_credits[index];
        *credit = credit.saturating_sub(1);
        if draws == 0 && engine.policy.remember_from.is_some_and(|least| steps >= least) {
            *credit = LOOKUP_CREDIT;
            engine.memo.remember(member, input, self.frame.footprint, Remembered { output, steps });
        }
        output
    }

    /// Runs a genome to its end, and gives what `read` makes of the machine.
    #[inline(always)]
    fn execute<T>(
        &mut self,
        index: usize,
        input: Input,
        key: u64,
        work: &mut Work,
        read: impl FnOnce(&Machine) -> T,
    ) -> T {
        let (engine, member) = (self.engine, &self.members[index]);
        if self.genomes[index].promotion.wants_profile(engine) {
            self.compile_first(index, input, key, work);
        }
        work.executed_runs += 1;
        let mut machine =
            Machine::new(self.scratch.start(input.words()), &mut self.locals, input, key);
        self.frame.start_run();
        if engine.isa.is_some() {
            self.genomes[index].run(&mut machine, &mut self.frame, engine, member, work);
        } else {
            interpret(&mut machine, &mut self.frame.footprint, member, engine.limits);
            work.interpreted_steps += u64::from(machine.registers.steps);
        }
        let (result, steps) = (read(&machine), machine.registers.steps);
        self.finish(member, steps, input, self.frame.footprint);
        result
    }

    /// Profiles a genome on a rehearsal of its first run, and compiles it.
    #[cold]
    fn compile_first(&mut self, index: usize, input: Input, key: u64, work: &mut Work) {
        let (member, mut footprint) = (&self.members[index], Footprint::default());
        let mut machine =
            Machine::new(self.scratch.start(input.words()), &mut self.locals, input, key);
        self.genomes[index].promotion.compile_first(
            &mut machine,
            &mut footprint,
            self.engine,
            member,
            work,
        );
        let steps = machine.registers.steps;
        self.finish(member, steps, input, footprint);
    }

    #[inline(always)]
    fn finish(&mut self, member: &Member, steps: u32, input: Input, footprint: Footprint) {
        let mut steps = steps as usize;
        if member.program.is_structured() {
            self.locals = Locals::default();
            // Blocks keep the stack within the genome's length, unless a jump cuts into one.
            steps =
                if member.jumps { *Limits::MEMORY.end() as usize } else { member.program.len() };
        }
        self.scratch.finish(steps, input.words().len().max(footprint.highest_store as usize));
    }
}

/// Runs a fresh machine to its end on the reference interpreter alone.
#[inline(never)]
fn interpret(outer: &mut Machine, footprint: &mut Footprint, member: &Member, limits: Limits) {
    let program = &member.program[..];
    if member.stores && limits.memory() > SMALL_MEMORY {
        return footprint.run_while(outer, program, limits.time(), |_, _| true);
    }

    footprint.highest_store = if member.stores { limits.memory() as u32 } else { 0 };
    let mut machine = Machine { memory: &mut *outer.memory, locals: &mut *outer.locals, ..*outer };
    while let Some(instruction) = machine.next(program, limits.time()) {
        machine.step(instruction.opcode, instruction, program.len());
    }
    outer.registers = machine.registers;
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.engine.runs_since_load.fetch_add(self.work.executed_runs, Ordering::Relaxed);
    }
}
