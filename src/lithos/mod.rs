//! Lithos: evolution of stack-machine programs.

pub mod arena;
mod bits;
pub mod breed;
mod cell;
pub mod command;
pub mod compile;
mod control;
pub mod difftest;
pub mod engine;
pub mod evaluate;
mod evolution;
pub mod folder;
mod genome;
pub mod interpret;
mod limits;
pub mod listing;
pub mod notation;
mod opcode;
pub mod params;
mod program;
pub mod random;
pub mod report;
mod select;
pub mod simplify;
pub mod statistics;
mod task;
pub mod tasks;

pub use control::Control;
pub use evolution::{Evolution, Generation, Outcome, Row, State};
pub use genome::Genome;
pub use limits::{Limits, LimitsError};
pub use opcode::Opcode;
pub use program::{Instruction, Program};
pub use task::{Disagreement, Format, Task, Trial};
