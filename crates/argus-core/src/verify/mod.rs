//! Proves a program against an exercise, by running it from every start.

mod score;
mod summary;

use std::collections::hash_map::Entry;
use std::ops::ControlFlow::{Break, Continue};

use argus_runtime::{Cause, Place, Report, State, World};
use rustc_hash::FxHashMap;
pub use score::Score;
use score::Scorer;
pub use summary::{
    BoneSummary, FailureSummary, RequirementSummary, StartSummary, Summary, UntakenBranch,
};

use crate::bytecode::Op;
use crate::exercise::total;
use crate::{Event, Exercise, Interpreter, Judge, Program};

/// A step can stand for any amount of straight-line code, so the interpreter's work is bounded too,
/// at a level that only a program built to stall would reach. The bound holds for all starts together
/// against the budget, and for each against the steps that it has taken.
const WORK_PER_STEP: u64 = 32;
const LEAST_WORK: u64 = 100_000_000;

/// What became of all the starts.
#[derive(Debug, Clone)]
pub struct Verification<'a> {
    /// What was run.
    pub program: &'a Program,
    /// What it was held against.
    pub exercise: &'a Exercise,
    /// How many starts the exercise has.
    pub starts: u64,
    /// How many of them passed.
    pub passed: u64,
    /// How many were left when the budget ran out. They count as failed.
    pub unrun: u64,
    /// Steps taken, over all starts.
    pub steps: u64,
    /// One for each requirement of the goal.
    pub scores: Vec<Score>,
    /// One for each cause, that with the simplest start first.
    pub failures: Vec<Counterexample<'a>>,
    /// Conditions that were asked, with an answer that they never gave.
    pub untaken: Vec<(Place, bool)>,
}

/// The simplest of the starts that fail for one cause.
#[derive(Debug, Clone)]
pub struct Counterexample<'a> {
    /// The cause.
    pub fault: Fault,
    /// How many starts fail for it.
    pub count: u64,
    /// The index of the start's layout.
    pub layout: usize,
    /// The world of that layout.
    pub world: &'a World,
    /// The start.
    pub start: State,
    /// How the run from it ended.
    pub report: Report,
    judge: Judge<'a>,
}

/// Why a start fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fault {
    /// The run did not finish.
    Stopped(Cause, Place),
    /// The run finished, but missed the requirement of the goal with this index.
    Missed(usize),
    /// The budget ran out during this start or an earlier one.
    OverBudget,
}

/// Runs every start. This takes the interpreter: on runs so short it is done before a compiler has begun.
pub fn verify<'a>(program: &'a Program, exercise: &'a Exercise) -> Verification<'a> {
    let (mut passed, mut unrun, mut steps) = (0, 0, 0);
    let mut work_left = exercise.budget.saturating_mul(WORK_PER_STEP).max(LEAST_WORK);
    let mut answers = vec![[false; 2]; program.code.ops.len()];
    let mut failures = FxHashMap::<Fault, Counterexample>::default();
    let mut scorer = Scorer::new(&exercise.goal);
    let mut is_over_budget = false;

    let layouts = exercise.layouts().iter().enumerate();
    let starts = layouts
        .flat_map(|(index, each)| each.starts().map(move |start| (index, each.world(), start)));
    for (layout, world, start) in starts {
        let mut judge = exercise.judge(world, start).with_program(program);
        scorer.begin(&judge);
        if is_over_budget {
            unrun += 1;
            continue;
        }
        let mut run = Interpreter::new(program, world, start, exercise.budget - steps);
        let cause = follow(&mut run, &mut judge, &mut answers, work_left);
        let report = run.report(cause);
        steps += report.steps;
        work_left = work_left.saturating_sub(run.work());

        let fault = match &report.stop {
            None => {
                scorer.finish(&judge);
                judge.first_miss().map(Fault::Missed)
            }
            Some(stop) if stop.cause == Cause::StepLimit => Some(Fault::OverBudget),
            Some(stop) => Some(Fault::Stopped(stop.cause, stop.place)),
        };
        let Some(fault) = fault else {
            passed += 1;
            continue;
        };
        is_over_budget = fault == Fault::OverBudget;
        let failure = Counterexample { fault, count: 1, layout, world, start, report, judge };
        match failures.entry(fault) {
            Entry::Vacant(entry) => _ = entry.insert(failure),
            Entry::Occupied(mut earlier) => earlier.get_mut().add(failure),
        }
    }

    if let Some(failure) = failures.get_mut(&Fault::OverBudget) {
        failure.count += unrun;
        // With starts left unrun, nothing is known about branches.
        answers.clear();
    }
    let mut failures: Vec<_> = failures.into_values().collect();
    failures.sort_by_key(Counterexample::complexity);
    let (starts, untaken) = (exercise.start_count(), untaken(program, &answers));
    let scores = scorer.scores(starts, failures.is_empty());
    Verification { program, exercise, starts, passed, unrun, steps, scores, failures, untaken }
}

/// Takes a run to its end, showing its actions to the judge and noting the answers of its conditions.
fn follow(
    run: &mut Interpreter,
    judge: &mut Judge,
    answers: &mut [[bool; 2]],
    work_left: u64,
) -> Option<Cause> {
    let mut allowed = work_left.min(LEAST_WORK);
    loop {
        match run.step() {
            Break(cause) => return cause,
            Continue(step) => match step.event {
                Event::Acted(_) => judge.observe(step.state),
                Event::Tested(answer) => answers[step.address][usize::from(answer)] = true,
                Event::Called(_) | Event::Returned => {}
            },
        }
        if run.work() > allowed {
            allowed = work_left.min(run.steps().saturating_mul(WORK_PER_STEP));
            if run.work() > allowed {
                return Some(Cause::StepLimit);
            }
        }
    }
}

impl Verification<'_> {
    /// Whether every start passed.
    pub fn is_proved(&self) -> bool {
        self.failures.is_empty()
    }

    /// The points earned, out of [`Exercise::out_of`].
    pub fn points(&self) -> f64 {
        total(self.scores.iter().map(|score| score.points))
    }

    /// One line that says what is wrong with these starts.
    pub fn reason(&self, failure: &Counterexample) -> String {
        match failure.fault {
            Fault::Stopped(cause, place) => {
                format!("{} at line {}: {cause}", cause.headline(), place.line)
            }
            Fault::Missed(index) => {
                let requirement = &self.exercise.goal[index];
                let subject = if requirement.is_about_program() { "the program" } else { "Argus" };
                let shortfall =
                    failure.judge.shortfall(requirement).map(|words| format!("; {words}"));
                format!(
                    "missed the goal: {subject} must {requirement}{}",
                    shortfall.unwrap_or_default()
                )
            }
            Fault::OverBudget => {
                format!("ran out of the budget of {} steps for all starts", self.exercise.budget)
            }
        }
    }
}

impl Counterexample<'_> {
    /// Counts another start with the same fault, and keeps the simpler.
    fn add(&mut self, other: Self) {
        let count = self.count + 1;
        if other.complexity() < self.complexity() {
            *self = other;
        }
        self.count = count;
    }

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
            (size.width(), start, self.layout),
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
