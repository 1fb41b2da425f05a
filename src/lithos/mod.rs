//! Lithos: evolution of stack-machine programs.

pub mod arena;
pub mod breed;
pub mod command;
mod control;
pub mod evaluate;
mod evolution;
pub mod folder;
pub mod notation;
pub mod params;
pub mod report;
mod select;
pub mod simplify;
pub mod statistics;
mod task;
pub mod tasks;

pub use control::Control;
pub use evolution::{Evolution, Generation, Outcome, Row, State};
pub use lithos_machine::*;
pub use task::{Disagreement, Format, Task, Trial};
