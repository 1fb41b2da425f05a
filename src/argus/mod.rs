//! Argus: a teaching language that steers a dog round a grid.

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
pub use source::{MAX_SOURCE_BYTES, Source, Span};
pub use syntax::{Token, TokenKind, lex};
pub use verify::{Failure, Fault, Verification, verify};
