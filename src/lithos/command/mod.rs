//! The `evolve` command, with its flags and its display.
//!
//! It is part of the library so that a task from another crate gets all of it, through [`main`].

mod cluster;
pub mod evolve;
pub mod failure;
mod live;
mod open;
pub mod options;
mod seeds;
mod session;

use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, FromArgMatches};

use super::Task;
use super::params::Params;
use failure::Failure;
pub use open::TaskSource;

/// A whole program that evolves genomes for `task`, with the flags and files of `lithos evolve`.
///
/// Its runs are stored under `name`, and it resumes no others. `defaults` are the parameters that suit it.
pub fn main(name: &'static str, task: impl Task + 'static, defaults: Params) -> ExitCode {
    let command = evolve::Args::augment_args(clap::Command::new(name));
    let matches = command.about(format!("Evolve programs for the {name} task")).get_matches();
    let args = evolve::Args::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let source = TaskSource::Custom { name, task: Arc::new(task), defaults };
    evolve::main(&args, &source).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
