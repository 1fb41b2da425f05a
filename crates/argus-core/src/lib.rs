//! The meaning of Argus programs: the checker, the reference interpreter, exercises and verification.
//!
//! Nothing here reads a file or knows a front end, so it also runs in a browser.

mod bytecode;
mod calls;
mod check;
mod choice;
mod document;
mod drawing;
mod exercise;
mod interpret;
mod program;
mod verify;
pub mod world_file;

pub use argus_grammar::{
    Diagnostic, Fix, MAX_DIAGNOSTICS, MAX_SOURCE_BYTES, Severity, Source, Span, Token, TokenKind,
    ast, excerpt, lex, render_all,
};
pub use argus_runtime as runtime;
pub use calls::{Call, CallGraph};
pub use check::{Recursion, check, parse};
pub use exercise::{
    Audit, Course, Exercise, ExerciseError, Flaw, Judge, Layout, Requirement, total,
};
pub use interpret::{Event, Interpreter, Step};
pub use program::Program;
pub use verify::{
    BoneSummary, Counterexample, FailureSummary, Fault, RequirementSummary, Score, StartSummary,
    Summary, UntakenBranch, Verification, verify,
};
