//! The table task: compute some columns of a table from the others.
//!
//! A [`Sheet`] holds raw cells. [`Cases`] decides how to read them, and is what a run stores. A
//! [`Table`] scores genomes on those rows, and makes a [`Model`] of one, which answers for new rows.

mod cases;
mod describe;
mod encoding;
mod formula;
mod input;
mod measure;
mod model;
mod number;
mod predict;
mod program;
mod setup;
mod sheet;
mod stored;
mod target;
mod task;
mod values;

pub use cases::{Cases, ModelKind, Reading};
pub use lithos_machine::source::Language;
pub use model::Model;
pub use sheet::{Cells, Sheet};
pub use target::{Answer, TargetKind};
pub use task::Table;
