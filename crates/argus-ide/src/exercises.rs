//! Exercises as the page shows them, and Verify.

use serde::Deserialize;
use serde_json::{Value, json};

use super::program::Draft;
use super::{Answer, Refusal, Session, world};
use argus_core::runtime::{Scene, State, World};
use argus_core::{Counterexample, Exercise, Recursion, verify};

/// The steps that Verify may take when no exercise sets a budget.
const FREE_BUDGET: u64 = 10_000_000;
/// The most causes of failure in one answer, since each comes with a whole world.
const MAX_FAILURES: usize = 20;

#[derive(Deserialize)]
pub struct Request {
    program: Draft,
    /// With no exercise, the program must finish from every state of this world.
    world: String,
}

pub fn describe(exercise: &Exercise) -> Value {
    // The usual start is the easiest to think about, so it is shown if it is among the first few.
    let usual = exercise.starts().take(10_000).find(|(world, state)| *state == world.reset());
    let (world, state) = usual.or(exercise.starts().next()).expect("an exercise has a start");
    json!({
        "name": exercise.name,
        "statement": exercise.statement,
        "goal": exercise.goal.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "starts": exercise.start_count(),
        "recursion": exercise.recursion == Recursion::Allowed,
        "world": start_view(world, state),
    })
}

pub fn prove(session: &Session, request: Request) -> Answer {
    let program = request.program.program(session)?;
    let exercise = match &request.program.exercise {
        Some(name) => session.exercise(name)?,
        None => &finishing(&request.world, request.program.recursion(session)?)?,
    };
    let result = verify(&program, exercise);
    let failure = |failure: &Counterexample| {
        let world = start_view(failure.world, failure.start);
        json!({ "count": failure.count, "reason": result.reason(failure), "world": world })
    };
    let untaken =
        result.untaken.iter().map(|(place, answer)| json!({ "line": place.line, "never": answer }));
    Ok(json!({
        "starts": result.starts,
        "passed": result.passed,
        "steps": result.steps,
        "causes": result.failures.len(),
        "failures": result.failures.iter().take(MAX_FAILURES).map(failure).collect::<Vec<_>>(),
        "untaken": untaken.collect::<Vec<_>>(),
    }))
}

fn finishing(world: &str, recursion: Recursion) -> Answer<Exercise> {
    let mut exercise = Exercise::finishing("", world::read(world)?.world().clone(), recursion)
        .map_err(|error| Refusal(format!("{}; use a smaller world", error.message)))?;
    exercise.budget = FREE_BUDGET;
    Ok(exercise)
}

fn start_view(world: &World, state: State) -> Value {
    world::view(&Scene::new(world.clone(), state).expect("a start lies within its world"))
}
