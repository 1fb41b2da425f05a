//! Lithos: evolution of stack-machine programs.

pub mod arena;
pub mod compile;
pub mod engine;
pub mod evaluate;
mod genome;
pub mod interpret;
mod limits;
pub mod listing;
pub mod notation;
mod opcode;
mod program;
pub mod random;
pub mod simplify;
pub mod statistics;
mod task;
pub mod tasks;

pub use genome::Genome;
pub use limits::{Limits, LimitsError};
pub use opcode::Opcode;
pub use program::{Instruction, Program};
pub use task::{Format, Task, Trial};
