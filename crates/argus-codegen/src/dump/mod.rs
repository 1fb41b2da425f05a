//! Every stage of compilation, as listings whose lines know the source lines that they came from.

mod assembly;
mod graph;
mod ir;
mod listing;
mod lowered;
mod passes;
mod registers;
mod rename;
mod syntax;

pub use assembly::assembly;
pub use graph::{BasicBlock, Edge, Graph, control_flow, graphviz};
pub use ir::ir;
pub use listing::{Line, LineKind, Listing};
pub use passes::passes;
pub use registers::register_allocation;
pub use syntax::{ast, tokens};
