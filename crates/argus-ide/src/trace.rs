//! A run as numbered frames, which the page can show in any order.
//!
//! A run depends on nothing but its program and its start, so any stretch of it can be had by running
//! it again. That is all there is to Step back.

use std::ops::ControlFlow::{Break, Continue};

use serde::{Deserialize, Serialize};

use crate::program::Draft;
use crate::world::{self, Pose};
use crate::{Answer, Session};
use argus_core::runtime::{Cause, DEFAULT_MAX_STEPS, Outcome, Place, State, World};
use argus_core::{Event, Exercise, Interpreter, Judge, Program};
use text::printable;

/// How far a run is followed, in statements and tests.
const MAX_WORK: u64 = 200_000_000;
/// The most frames in one answer.
const MAX_FRAMES: usize = 500;
/// The most calls that a frame lists.
const MAX_CALLS: usize = 100;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TraceRequest"))]
pub struct Request {
    program: Draft,
    world: String,
    from: u64,
    count: usize,
}

/// Consecutive frames. If the run ends before the first that was asked for, this is its last frame.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trace {
    from: u64,
    frames: Vec<Frame>,
    names: Vec<String>,
}

/// The moment before a statement is carried out, or the end of the run.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Frame {
    pose: Pose,
    actions: u64,
    /// The procedure and line of the statement, then of each call in progress, the latest first.
    stack: Vec<(u32, u32)>,
    /// How long the stack is in full.
    depth: usize,
    statement: Option<String>,
    /// What the statement's condition is about to give.
    answer: Option<bool>,
    ending: Option<Ending>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Ending {
    outcome: &'static str,
    headline: &'static str,
    reason: String,
    /// The requirements that the run did not meet. Null unless it finished, from a start of an exercise.
    missed: Option<Vec<String>>,
}

impl Ending {
    fn new(cause: Option<Cause>, missed: Option<Vec<String>>) -> Self {
        Self {
            missed: missed.filter(|_| cause.is_none()),
            outcome: cause.map_or(Outcome::Finished, Cause::outcome).name(),
            headline: cause.map_or("finished", Cause::headline),
            reason: match cause {
                None => String::new(),
                Some(Cause::StepLimit) => format!(
                    "this page follows a run for {} million statements and tests; \
                     `argusc run` goes further",
                    MAX_WORK / 1_000_000
                ),
                Some(cause) => cause.to_string(),
            },
        }
    }
}

pub fn trace(session: &Session, request: Request) -> Answer<Trace> {
    let (program, scene) = (request.program.program(session)?, world::read(&request.world)?);
    let exercise = request.program.exercise(session)?;
    let mut player = Player::new(&program, scene.world(), scene.state(), exercise);
    let from = player.skip(request.from);
    let frames = player.take(request.count.clamp(1, MAX_FRAMES)).collect();
    Ok(Trace { from, frames, names: program.names().into() })
}

/// Gives the frames of a run. A return is not a statement of the source, so it has no frame.
struct Player<'a> {
    program: &'a Program,
    world: &'a World,
    run: Interpreter<'a>,
    phase: Phase,
    /// A goal says nothing about starts other than its exercise's.
    judged: Option<(&'a Exercise, Judge<'a>)>,
}

#[derive(Clone, Copy)]
enum Phase {
    Running,
    /// Only the last frame is left.
    Ended(Option<Cause>),
    Done,
}

impl<'a> Player<'a> {
    fn new(
        program: &'a Program,
        world: &'a World,
        state: State,
        exercise: Option<&'a Exercise>,
    ) -> Self {
        let mut run = Interpreter::new(program, world, state, DEFAULT_MAX_STEPS);
        // Nothing in the source calls the first `main`.
        _ = run.step();
        let judged = (exercise.filter(|exercise| exercise.layout_of(world, state).is_some()))
            .map(|exercise| (exercise, exercise.judge(world, state).with_program(program)));
        Self { program, world, run, phase: Phase::Running, judged }
    }

    fn missed(&self) -> Option<Vec<String>> {
        let (exercise, judge) = self.judged.as_ref()?;
        let missed = exercise.goal.iter().filter(|requirement| !judge.meets(requirement));
        let words = missed.map(|requirement| match judge.shortfall(requirement) {
            Some(shortfall) => format!("{} ({shortfall})", requirement.sentence()),
            None => requirement.sentence(),
        });
        Some(words.collect())
    }

    /// Carries out a statement, and gives its place and what it did. One that fails does nothing.
    #[inline(always)]
    fn advance(&mut self) -> Option<(Place, Option<Event>)> {
        loop {
            let cause = match self.run.step() {
                Continue(step) if step.event == Event::Returned => continue,
                Continue(step) => {
                    if let (Event::Acted(_), Some((_, judge))) = (step.event, &mut self.judged) {
                        judge.observe(step.state);
                    }
                    if self.run.work() > MAX_WORK {
                        self.phase = Phase::Ended(Some(Cause::StepLimit));
                    }
                    return Some((step.place, Some(step.event)));
                }
                Break(cause) => cause,
            };
            self.phase = Phase::Ended(cause);
            return self.run.report(cause).stop.map(|stop| (stop.place, None));
        }
    }

    /// Passes over frames, but never the last, and says how many.
    fn skip(&mut self, count: u64) -> u64 {
        let mut skipped = 0;
        while skipped < count && matches!(self.phase, Phase::Running) && self.advance().is_some() {
            skipped += 1;
        }
        skipped
    }

    /// The frame of a statement, given that the run is `entered` calls deeper by now.
    fn frame(&self, pose: Pose, actions: u64, place: Option<Place>, entered: usize) -> Frame {
        let calls = self.run.calls().skip(entered);
        let statement = |place: Place| printable(self.program.source().slice(place.into()), 60);
        Frame {
            pose,
            actions,
            depth: usize::from(place.is_some()) + calls.len(),
            stack: (place.into_iter().chain(calls).take(MAX_CALLS))
                .map(|place| (place.procedure, place.line))
                .collect(),
            statement: place.map(statement),
            answer: None,
            ending: None,
        }
    }

    fn take(mut self, count: usize) -> impl Iterator<Item = Frame> {
        std::iter::from_fn(move || self.next_frame()).take(count)
    }

    fn next_frame(&mut self) -> Option<Frame> {
        let (pose, actions) = (Pose::new(self.world, self.run.state()), self.run.actions());
        if let Phase::Running = self.phase
            && let Some((place, event)) = self.advance()
        {
            let entered = usize::from(matches!(event, Some(Event::Called(_))));
            let answer = if let Some(Event::Tested(answer)) = event { Some(answer) } else { None };
            return Some(Frame { answer, ..self.frame(pose, actions, Some(place), entered) });
        }
        let Phase::Ended(cause) = std::mem::replace(&mut self.phase, Phase::Done) else {
            return None;
        };
        let place = self.run.report(cause).stop.map(|stop| stop.place);
        Some(Frame {
            ending: Some(Ending::new(cause, self.missed())),
            ..self.frame(pose, actions, place, 0)
        })
    }
}
