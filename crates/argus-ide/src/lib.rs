//! The Argus environment: a page for the browser, and the server that answers its questions.
//!
//! The page knows neither the language nor the rules of the world. The server remembers nothing:
//! each request carries the program and the world that it is about, so a reload, a second tab or a
//! restart cannot leave the two out of step.

mod exercises;
mod listing;
mod program;
mod server;
mod trace;
mod world;

use serde_json::{Value, json};
pub use server::Server;

use argus_core::runtime::Start;
use argus_core::{Exercise, Source};
use native::TARGETS;

/// The largest program that the editor takes, in bytes.
pub const MAX_PROGRAM_BYTES: u64 = 256 << 10;

/// What the page opens with.
pub struct Session {
    program: Option<Source>,
    exercises: Vec<Exercise>,
    chosen: Option<String>,
}

/// Why a request cannot be answered, in words for the user.
struct Refusal(String);

type Answer<T = Value> = Result<T, Refusal>;

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl Session {
    /// The built-in exercises are always on offer. `exercise` is chosen, and joins them if it is new.
    pub fn new(program: Option<Source>, exercise: Option<Exercise>) -> Self {
        let chosen = exercise.as_ref().map(|exercise| exercise.name.clone());
        let own = exercise.filter(|exercise| Exercise::names().all(|name| name != exercise.name));
        let built_in = Exercise::names().filter_map(Exercise::built_in);
        Self { program, exercises: own.into_iter().chain(built_in).collect(), chosen }
    }

    /// One of the exercises on offer. A request's name is never taken for a path.
    fn exercise(&self, name: &str) -> Answer<&Exercise> {
        (self.exercises.iter().find(|exercise| exercise.name == name))
            .ok_or_else(|| Refusal("that exercise is not on offer; reload the page".into()))
    }

    fn setup(&self) -> Value {
        let file = |source: &Source| json!({ "name": source.name(), "text": source.text() });
        json!({
            "file": self.program.as_ref().map(file),
            "exercise": self.chosen,
            "exercises": self.exercises.iter().map(exercises::describe).collect::<Vec<_>>(),
            "world": world::view(&Default::default()),
            "targets": TARGETS,
            "architecture": std::env::consts::ARCH,
            "limits": { "program": MAX_PROGRAM_BYTES, "world": Start::FILE_LIMIT },
        })
    }
}
