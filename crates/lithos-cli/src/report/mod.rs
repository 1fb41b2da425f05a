//! `lithos report`: one self-contained HTML page about one run, several, or a folder of seeds.

mod champion;
mod chart;
mod command;
mod html;
mod overview;
mod page;
mod series;
mod study;

pub use command::{Args, main};
