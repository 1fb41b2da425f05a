//! The Lithos stack machine: genomes, the interpreter that defines them, and faster ways to run them.
#![allow(missing_docs, unsafe_code)]

pub mod bits;
mod cell;
pub mod compile;
pub mod difftest;
pub mod engine;
mod genome;
pub mod interpret;
mod limits;
pub mod listing;
pub mod notation;
mod opcode;
mod program;
pub mod random;

pub use genome::Genome;
pub use limits::{Limits, LimitsError};
pub use opcode::Opcode;
pub use program::{Instruction, Program};
