//! The commands that work for any task: `evolve`, `export`, `report`, `simplify` and `tournament`.
//!
//! They are a library so that a task from another crate gets them all, through [`main`] or [`main_with`].

mod evolve;
mod export;
pub mod failure;
pub mod options;
mod report;
mod request;
mod simplify;
pub mod subject;
mod tournament;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use lithos_evolve::Task;
use lithos_evolve::params::{Params, TaskParameter};
use lithos_evolve::plugin::{Plugin, Registry, Request};

use failure::Failure;
pub use request::{add_task_flags, request};

/// A whole program that evolves genomes for `task`, with the flags and files of `lithos evolve`.
///
/// Its runs are stored under `name`, and it resumes no others. `defaults` are the parameters that suit it.
pub fn main(name: &'static str, task: impl Task + 'static, defaults: Params) -> ExitCode {
    // Format 1 gave every task this parameter, so a run's `params` file may still set it.
    const MAX_MOVES: TaskParameter = TaskParameter {
        name: "Max Moves",
        help: "Does nothing for this task",
        default: 1000,
        allowed: 1..=1_000_000,
    };
    main_with(name, &Registry::new(Plugin::fixed(name, task, defaults).tolerating(&[MAX_MOVES])))
}

/// As [`main`], for a program called `name` whose tasks have flags and settings of their own.
pub fn main_with(name: &'static str, registry: &Registry) -> ExitCode {
    #[derive(Parser)]
    #[command(args_conflicts_with_subcommands = true)]
    struct Program {
        #[command(subcommand)]
        command: Option<Command>,
        #[command(flatten)]
        evolve: evolve::Args,
    }

    // The examples are those of the built-in tasks.
    let program = Program::command().mut_subcommands(|command| command.after_help(None));
    let program = request::add_all(add_task_flags(program, registry), registry)
        .name(name)
        .about(format!("Evolve programs for the {} task", registry.plugins()[0].name))
        .after_help("With no command, this is `evolve`.");
    let matches = program.get_matches();
    let Program { command, evolve } =
        Program::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let command = command.unwrap_or(Command::Evolve(evolve));
    let ran = request(&matches, registry).and_then(|request| command.run(request, registry));
    ran.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// The commands, but for the flags that [`add_task_flags`] adds.
#[derive(Subcommand)]
#[expect(missing_docs, reason = "the help comes from each one's flags")]
pub enum Command {
    Evolve(evolve::Args),
    Export(export::Args),
    Report(report::Args),
    Simplify(simplify::Args),
    Tournament(tournament::Args),
}

impl Command {
    /// Does what was asked. `request` is from [`request()`].
    pub fn run(self, request: Request, registry: &Registry) -> Result<(), Failure> {
        match self {
            Self::Evolve(args) => evolve::main(&args, request, registry),
            Self::Export(args) => export::main(args, registry),
            Self::Report(args) => report::main(args, registry),
            Self::Simplify(args) => simplify::main(args, request, registry),
            Self::Tournament(args) => tournament::main(args, request, registry),
        }
    }
}

/// A figure to two decimals, or to four significant digits if that shows more, with no zeros at the end.
fn number(value: f64) -> String {
    let decimals = (3.0 - value.abs().log10().floor()).clamp(2.0, 12.0) as usize;
    format!("{:.decimals$}", value + 0.0).trim_end_matches('0').trim_end_matches('.').into()
}
