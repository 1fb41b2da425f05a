//! Lithos: evolution of stack-machine programs. To add a problem of your own, see [`Task`].

pub use lithos_cli as command;
pub use lithos_evolve::*;
pub use lithos_machine::*;
pub use lithos_tasks as tasks;
