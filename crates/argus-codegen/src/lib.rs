//! Compiles Argus programs with Cranelift, and lists each stage of that.

mod compile;
pub mod dump;
mod engine;
mod lower;

pub use compile::{Compiled, executable, object};
pub use engine::{Engine, run};
pub use lower::Options;
