//! Argus: a teaching language that steers a dog round a grid.
//!
//! ```
//! use argus_lithos::argus::runtime::{Cell, DEFAULT_MAX_STEPS, Scene};
//! use argus_lithos::argus::{Engine, Exercise, Options, Recursion, Source, check, run, verify};
//!
//! let source = Source::new("walk.argus", "procedure main { bark; forward; turn; forward; }");
//! let program = check(&source, Recursion::Off).unwrap();
//!
//! let engine = Engine::Jit(Options::default());
//! let (report, _) = run(&program, &Scene::default(), engine, DEFAULT_MAX_STEPS);
//! assert_eq!(report.state.at, Cell::new(1, 1));
//!
//! let exercise = Exercise::built_in("corner").unwrap();
//! assert!(verify(&program, &exercise).is_proved());
//! ```

pub mod ast;
mod calls;
mod check;
mod compile;
mod diagnostic;
pub mod dump;
mod engine;
pub mod exercise;
pub mod grade;
mod interpret;
mod lower;
mod program;
mod source;
mod syntax;
mod verify;
pub mod world_file;

pub use argus_runtime as runtime;
pub use check::{Recursion, check};
pub use compile::{Compiled, executable, object};
pub use diagnostic::{Diagnostic, Fix, MAX_DIAGNOSTICS, Severity, excerpt, render_all};
pub use engine::{Engine, run};
pub use exercise::{Exercise, ExerciseError};
pub use interpret::{Event, Interpreter, Step};
pub use lower::Options;
pub use program::Program;
pub use source::{MAX_SOURCE_BYTES, Source, Span, printable};
pub use syntax::{Token, TokenKind, lex};
pub use verify::{Failure, Fault, Verification, verify};
