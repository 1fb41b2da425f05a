//! The reference interpreter: the definition of what an Argus program does.
//!
//! Tracing, stepping, branch coverage and goals about a run's history all watch this one machine.

use std::ops::ControlFlow::{self, Break, Continue};

use argus_runtime::{Cause, Command, MAX_DEPTH, Place, Report, State, Stop, World};

use crate::Program;
use crate::ast::Condition;
use crate::bytecode::{Address, Bytecode, Op};

/// What a statement did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// A command was carried out.
    Acted(Command),
    /// The condition of an `if`, `while` or `assert` gave this answer.
    Tested(bool),
    /// The procedure with this index was entered.
    Called(usize),
    /// A procedure returned.
    Returned,
}

/// One statement carried out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// What it did.
    pub event: Event,
    /// The statement; for a return, and for the call of `main`, the name in the procedure's heading.
    pub place: Place,
    /// The state afterwards.
    pub state: State,
    pub(crate) address: Address,
}

/// A run in progress. A clone is a snapshot of it.
#[derive(Debug, Clone)]
pub struct Interpreter<'a> {
    code: &'a Bytecode,
    world: &'a World,
    state: State,
    next: Address,
    calls: Vec<Frame>,
    loops: Vec<Activation>,
    actions: u64,
    steps: u64,
    max_steps: u64,
    work: u64,
}

/// A call in progress.
#[derive(Debug, Clone, Copy)]
struct Frame {
    call: Address,
    procedure: usize,
    entered_in: State,
}

/// A loop in progress. By Brent's method, it remembers the state of rounds 1, 2, 4, 8 and so on.
#[derive(Debug, Clone, Copy, Default)]
struct Activation {
    rounds: u64,
    remembered: Option<State>,
}

impl<'a> Interpreter<'a> {
    /// A run that is about to call `main`. The state must lie within the world.
    pub fn new(program: &'a Program, world: &'a World, state: State, max_steps: u64) -> Self {
        Self {
            code: &program.code,
            world,
            state,
            next: 0,
            calls: Vec::with_capacity(8),
            loops: Vec::with_capacity(8),
            actions: 0,
            steps: 0,
            max_steps,
            work: 0,
        }
    }

    /// Runs to the end, showing each step to `observe`.
    pub fn run(mut self, mut observe: impl FnMut(Step)) -> Report {
        loop {
            match self.step() {
                Continue(step) => observe(step),
                Break(cause) => return self.report(cause),
            }
        }
    }

    /// Carries out one statement, or else breaks with what to hand to [`Interpreter::report`].
    #[inline(always)]
    pub fn step(&mut self) -> ControlFlow<Option<Cause>, Step> {
        loop {
            let address = self.next;
            let (event, next) = match &self.code.ops[address] {
                Op::Command(command) => {
                    if let Err(crash) = self.world.apply(*command, &mut self.state) {
                        return Break(Some(Cause::Crash(crash)));
                    }
                    self.actions += 1;
                    (Event::Acted(*command), address + 1)
                }
                Op::Assert(condition) if self.test(condition) => (Event::Tested(true), address + 1),
                Op::Assert(_) => return Break(Some(Cause::Assertion)),
                Op::If(condition, _) if self.test(condition) => (Event::Tested(true), address + 1),
                Op::If(_, otherwise) => (Event::Tested(false), *otherwise),
                Op::While(condition, _) if self.test(condition) => {
                    self.enter_loop_body()?;
                    (Event::Tested(true), address + 1)
                }
                Op::While(_, after) => {
                    self.loops.pop();
                    (Event::Tested(false), *after)
                }
                Op::Call(procedure) => {
                    self.call(*procedure)?;
                    (Event::Called(*procedure), self.code.entries[*procedure])
                }
                Op::Return => (Event::Returned, self.calls.pop().expect("a call").call + 1),
                Op::Finish => return Break(None),
                Op::BeginLoop => {
                    self.loops.push(Activation::default());
                    self.next += 1;
                    continue;
                }
                Op::Jump(target) => {
                    self.next = *target;
                    self.work += 1;
                    continue;
                }
            };
            self.next = next;
            self.work += 1;
            let place = self.code.places[address];
            return Continue(Step { event, place, state: self.state, address });
        }
    }

    #[inline(always)]
    fn test(&mut self, condition: &Condition) -> bool {
        self.work += u64::from(condition.shape.nodes);
        condition.holds(self.world.senses(&self.state))
    }

    #[inline]
    fn enter_loop_body(&mut self) -> ControlFlow<Option<Cause>> {
        let activation = self.loops.last_mut().expect("a loop has begun");
        if activation.remembered == Some(self.state) {
            return Break(Some(Cause::EndlessLoop));
        } else if self.steps == self.max_steps {
            return Break(Some(Cause::StepLimit));
        }
        activation.rounds += 1;
        if activation.rounds.is_power_of_two() {
            activation.remembered = Some(self.state);
        }
        self.steps += 1;
        Continue(())
    }

    #[inline]
    fn call(&mut self, procedure: usize) -> ControlFlow<Option<Cause>> {
        // Brent's method again, along the stack: compare with the 1st, 2nd, 4th or 8th call in progress.
        let earlier = self.calls.len().checked_ilog2().map(|log| self.calls[(1 << log) - 1]);
        if earlier
            .is_some_and(|frame| frame.procedure == procedure && frame.entered_in == self.state)
        {
            return Break(Some(Cause::EndlessRecursion));
        } else if self.calls.len() == MAX_DEPTH {
            return Break(Some(Cause::DepthLimit));
        } else if self.steps == self.max_steps {
            return Break(Some(Cause::StepLimit));
        }
        self.calls.push(Frame { call: self.next, procedure, entered_in: self.state });
        self.steps += 1;
        Continue(())
    }

    /// The state now.
    pub fn state(&self) -> State {
        self.state
    }

    /// The commands carried out so far.
    pub fn actions(&self) -> u64 {
        self.actions
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    /// The call statements of the calls in progress, the latest first. Nothing in the source calls
    /// the first `main`, so that one is left out.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = Place> + ExactSizeIterator {
        self.calls.iter().skip(1).rev().map(|frame| self.code.places[frame.call])
    }

    /// A count of the statements and tests so far. Unlike steps, it bounds the time taken.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The report of a run that ends here: finished, or stopped at the next statement for a cause.
    pub fn report(&self, cause: Option<Cause>) -> Report {
        let place = self.code.places[self.next];
        let stop = cause.map(|cause| Stop { cause, place, calls: self.calls().collect() });
        Report { state: self.state, actions: self.actions, steps: self.steps, stop }
    }
}
