//! A verification as plain data, which every front end serialises alike.

use argus_runtime::{Bone, State};
use serde::Serialize;

use super::{Counterexample, Verification};

/// A [`Verification`] in numbers and words. `R` is how a front end replays a failing start.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Summary<R> {
    /// How many starts the exercise has.
    pub starts: u32,
    /// How many of them passed.
    pub passed: u32,
    /// How many were left when the budget ran out.
    pub unrun: u32,
    /// Steps taken, over all starts.
    #[cfg_attr(feature = "ts", ts(type = "number"))]
    pub steps: u64,
    /// The points earned.
    pub points: f64,
    /// The points of a pass.
    pub out_of: f64,
    /// The goal, in order.
    pub requirements: Vec<RequirementSummary>,
    /// One for each cause, that with the simplest start first.
    pub failures: Vec<FailureSummary<R>>,
    /// Branches that no start takes.
    pub untaken: Vec<UntakenBranch>,
}

/// How a program did on one requirement.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RequirementSummary {
    /// The requirement as a sentence.
    pub text: String,
    /// The starts from which the program finished and met it.
    pub met: u32,
    /// The points earned.
    pub points: f64,
    /// The points that it is worth.
    pub out_of: f64,
}

/// The starts that fail for one cause, and the simplest of them.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct FailureSummary<R> {
    /// How many starts fail for this cause.
    pub count: u32,
    /// How the run ended.
    pub outcome: String,
    /// Where, unless it finished.
    pub line: Option<u32>,
    /// What is wrong.
    pub reason: String,
    /// The index of the start's layout.
    pub layout: usize,
    /// The start.
    pub start: StartSummary,
    /// What replays the run.
    pub replay: R,
}

/// A state, with the size of its world.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct StartSummary {
    size: [u16; 2],
    at: [u16; 2],
    facing: String,
    bone: BoneSummary,
    door: String,
}

/// Where the bone is.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum BoneSummary {
    /// Its cell.
    At([u16; 2]),
    /// The word `held`.
    Held(String),
}

/// A condition that was asked, and never gave one of its answers.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct UntakenBranch {
    line: u32,
    never: bool,
}

impl Verification<'_> {
    /// The result as plain data. Counts of starts fit in 32 bits, by the limit on exercises.
    pub fn summary<R>(&self, mut replay: impl FnMut(&Counterexample) -> R) -> Summary<R> {
        let failure = |failure: &Counterexample| {
            let (State { at, facing, bone, door }, size) = (failure.start, failure.world.size());
            FailureSummary {
                count: failure.count as u32,
                outcome: failure.report.outcome().name().into(),
                line: failure.report.stop.as_ref().map(|stop| stop.place.line),
                reason: self.reason(failure),
                layout: failure.layout,
                start: StartSummary {
                    size: [size.width(), size.height()],
                    at: [at.x, at.y],
                    facing: facing.to_string(),
                    bone: match bone {
                        Bone::At(cell) => BoneSummary::At([cell.x, cell.y]),
                        Bone::Held => BoneSummary::Held(bone.to_string()),
                    },
                    door: door.to_string(),
                },
                replay: replay(failure),
            }
        };
        let requirements =
            self.exercise.goal.iter().zip(&self.scores).map(|(requirement, score)| {
                RequirementSummary {
                    text: requirement.sentence(),
                    met: score.met as u32,
                    points: score.points,
                    out_of: requirement.points,
                }
            });
        let untaken =
            self.untaken.iter().map(|&(place, never)| UntakenBranch { line: place.line, never });
        Summary {
            starts: self.starts as u32,
            passed: self.passed as u32,
            unrun: self.unrun as u32,
            steps: self.steps,
            points: self.points(),
            out_of: self.exercise.out_of(),
            requirements: requirements.collect(),
            failures: self.failures.iter().map(failure).collect(),
            untaken: untaken.collect(),
        }
    }
}
