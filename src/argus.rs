//! Argus: a teaching language that steers a dog round a grid.

pub use argus_codegen::{Compiled, Engine, Options, dump, executable, object, run};
pub use argus_core::*;
