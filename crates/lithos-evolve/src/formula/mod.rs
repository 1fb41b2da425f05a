//! What a search for a formula on noisy data does differently: its variation and its selection.
//!
//! A formula is a few terms of float arithmetic, left in the genome's answers. The task fits a weight
//! to each, so evolution need find only their shapes.

mod breed;
mod interval;
mod select;
mod terms;

pub use breed::Formulas;
pub use interval::Interval;
pub use select::EpsilonLexicase;
pub use terms::term_count;
