//! One self-contained HTML page about one run, several, or a folder of seeds.

mod champion;
mod chart;
mod html;
mod page;
mod replay;
mod series;
mod study;

pub use page::{SIGNATURE, page};
pub use study::{Effort, Study};
