//! Every stage of compilation, as listings.

mod code;
mod listing;
mod syntax;

pub use listing::{Line, LineKind, Listing};
pub use syntax::{ast, tokens};

pub use code::{assembly, control_flow, ir};
