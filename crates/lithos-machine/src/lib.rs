//! The Lithos stack machine: genomes, the interpreter that defines them, and faster ways to run them.

mod arithmetic;
pub mod bits;
pub mod compile;
pub mod difftest;
mod elementary;
pub mod engine;
pub mod flow;
mod footprint;
mod genome;
mod input;
pub mod interpret;
mod limits;
pub mod listing;
pub mod notation;
mod opcode;
mod program;
pub mod random;
pub mod source;

pub use arithmetic::{float_word, word_float};
pub use genome::{Gene, Genome, VARIABLES};
pub use input::Input;
pub use limits::{Limits, LimitsError};
pub use opcode::Opcode;
pub use program::{Instruction, MAX_NESTING, Program};
