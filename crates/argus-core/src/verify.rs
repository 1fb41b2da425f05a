//! Proves a program against an exercise, by running it from every start.

use std::ops::ControlFlow::{Break, Continue};

use argus_runtime::{Cause, Place, Report, State, World};
use rustc_hash::FxHashMap;

use crate::code::Op;
use crate::{Event, Exercise, Interpreter, Program};

/// A step can stand for any amount of straight-line code, so the budget also bounds the interpreter's
/// work, at a level that only a program built to stall would reach.
const WORK_PER_STEP: u64 = 32;
const LEAST_WORK: u64 = 100_000_000;

/// What became of all the starts.
#[derive(Debug, Clone)]
pub struct Verification<'a> {
    pub program: &'a Program,
    pub exercise: &'a Exercise,
    pub starts: u64,
    pub passed: u64,
    /// Steps taken, over all starts.
    pub steps: u64,
    /// One for each cause, that with the simplest start first.
    pub failures: Vec<Failure<'a>>,
    /// Conditions that were asked, with an answer that they never gave.
    pub untaken: Vec<(Place, bool)>,
}

/// The starts that fail for one cause.
#[derive(Debug, Clone)]
pub struct Failure<'a> {
    pub fault: Fault,
    pub count: u64,
    /// The simplest of them, and its run.
    pub world: &'a World,
    pub start: State,
    pub report: Report,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fault {
    Stopped(Cause, Place),
    /// The run finished, but missed the requirement of the goal with this index.
    Missed(usize),
    /// The budget ran out during this start or an earlier one.
    OverBudget,
}

/// Runs every start. This takes the interpreter: on runs so short it is done before a compiler has begun.
pub fn verify<'a>(program: &'a Program, exercise: &'a Exercise) -> Verification<'a> {
    let starts = exercise.start_count();
    let (mut passed, mut steps) = (0, 0);
    let mut work_left = exercise.budget.saturating_mul(WORK_PER_STEP).max(LEAST_WORK);
    let mut answers = vec![[false; 2]; program.code.ops.len()];
    let mut failures = FxHashMap::<Fault, Failure>::default();

    for (done, (world, start)) in exercise.starts().enumerate() {
        let mut judge = exercise.judge(world, start);
        let mut run = Interpreter::new(program, world, start, exercise.budget - steps);
        let cause = loop {
            match run.step() {
                Break(cause) => break cause,
                Continue(_) if run.work() > work_left => break Some(Cause::StepLimit),
                Continue(step) => match step.event {
                    Event::Acted(_) => judge.observe(step.state),
                    Event::Tested(answer) => answers[step.address][usize::from(answer)] = true,
                    Event::Called(_) | Event::Returned => {}
                },
            }
        };
        let report = run.report(cause);
        steps += report.steps;
        work_left = work_left.saturating_sub(run.work());

        let (fault, count) = match (&report.stop, judge.first_miss()) {
            (None, None) => {
                passed += 1;
                continue;
            }
            (None, Some(requirement)) => (Fault::Missed(requirement), 1),
            (Some(stop), _) if stop.cause == Cause::StepLimit => {
                (Fault::OverBudget, starts - done as u64)
            }
            (Some(stop), _) => (Fault::Stopped(stop.cause, stop.place), 1),
        };
        let mut failure = Failure { fault, count, world, start, report };
        if let Some(earlier) = failures.remove(&fault) {
            let count = earlier.count + count;
            failure =
                Failure { count, ..std::cmp::min_by_key(earlier, failure, Failure::complexity) };
        }
        failures.insert(fault, failure);
        if fault == Fault::OverBudget {
            // With starts left unrun, nothing is known about branches.
            answers.clear();
            break;
        }
    }

    let mut failures: Vec<_> = failures.into_values().collect();
    failures.sort_by_key(Failure::complexity);
    let untaken = untaken(program, &answers);
    Verification { program, exercise, starts, passed, steps, failures, untaken }
}

impl Verification<'_> {
    /// One line that says what is wrong with these starts.
    pub fn reason(&self, failure: &Failure) -> String {
        match failure.fault {
            Fault::Stopped(cause, place) => {
                format!("{} at line {}: {cause}", cause.headline(), place.line)
            }
            Fault::Missed(index) => {
                format!("missed the goal: Argus must {}", self.exercise.goal[index])
            }
            Fault::OverBudget => {
                format!("ran out of the budget of {} steps for all starts", self.exercise.budget)
            }
        }
    }

    pub fn is_proved(&self) -> bool {
        self.failures.is_empty()
    }
}

impl Failure<'_> {
    /// A start is simpler in a smaller world, then nearer to the reset state, then with a shorter run.
    fn complexity(&self) -> impl Ord + use<> {
        let (size, start, reset) = (self.world.size(), self.start, self.world.reset());
        let changes = [
            start.at != reset.at,
            start.facing != reset.facing,
            start.bone != reset.bone,
            start.door != reset.door,
        ];
        (
            self.fault == Fault::OverBudget,
            u32::from(size.width()) * u32::from(size.height()),
            changes.into_iter().filter(|&changed| changed).count(),
            self.report.actions,
            (size.width(), start),
        )
    }
}

fn untaken(program: &Program, answers: &[[bool; 2]]) -> Vec<(Place, bool)> {
    let code = &program.code;
    let never_given = |((op, &place), answers): ((&Op, &Place), &[bool; 2])| match (op, answers) {
        (Op::If(..) | Op::While(..), [true, false]) => Some((place, true)),
        (Op::If(..), [false, true]) => Some((place, false)),
        _ => None,
    };
    code.ops.iter().zip(&code.places).zip(answers).filter_map(never_given).collect()
}
