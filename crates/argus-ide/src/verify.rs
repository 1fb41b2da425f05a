//! Verify.

use argus_core::{Counterexample, Exercise, Fault, Summary, verify};
use serde::{Deserialize, Serialize};

use crate::program::Draft;
use crate::world::{self, SceneView};
use crate::{Answer, Session, exercises};

/// The steps that Verify may take when no exercise sets a budget.
const FREE_BUDGET: u64 = 10_000_000;
/// The most causes of failure in one reply, since each comes with a whole world.
const MAX_FAILURES: usize = 20;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "VerifyRequest"))]
pub struct Request {
    program: Draft,
    /// With no exercise, the program must finish from every state of this world.
    world: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Verification {
    verdict: Verdict,
    /// Of the exercise, if there is one.
    version: Option<String>,
    /// Null if the world has too many starts to begin on.
    summary: Option<Summary<SceneView>>,
    /// How many causes of failure there are, listed or not.
    causes: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Verdict {
    Verified,
    Failed,
    /// No start failed, but the page's own budget did not reach to all of them.
    Unfinished,
}

pub fn prove(session: &Session, request: Request) -> Answer<Verification> {
    let program = request.program.program(session)?;
    let chosen = request.program.exercise(session)?;
    let finishing;
    let exercise = match chosen {
        Some(exercise) => exercise,
        None => {
            let world = world::read(&request.world)?.world().clone();
            let Ok(mut all) = Exercise::finishing("", world, request.program.recursion(session)?)
            else {
                let verdict = Verdict::Unfinished;
                return Ok(Verification { verdict, version: None, summary: None, causes: 0 });
            };
            all.budget = FREE_BUDGET;
            finishing = all;
            &finishing
        }
    };

    let mut result = verify(&program, exercise);
    let is_proved = result.is_proved();
    // An exercise's budget is part of its goal. Ours says nothing about the program.
    let is_ours =
        |failure: &mut Counterexample| chosen.is_none() && failure.fault == Fault::OverBudget;
    if let Some(cut_short) = result.failures.extract_if(.., is_ours).next() {
        result.unrun = cut_short.count;
    }
    let causes = result.failures.len();
    result.failures.truncate(MAX_FAILURES);
    Ok(Verification {
        verdict: match (is_proved, causes) {
            (true, _) => Verdict::Verified,
            (false, 0) => Verdict::Unfinished,
            (false, _) => Verdict::Failed,
        },
        version: chosen.map(exercises::version),
        summary: Some(result.summary(|failure| SceneView::of_start(failure.world, failure.start))),
        causes,
    })
}
