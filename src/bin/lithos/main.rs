//! The `lithos` command: flags, printing and exit statuses.

mod failure;
mod options;
mod run;
mod tournament;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Evolves stack-machine programs, compiled to native code.
#[derive(Parser)]
#[command(name = "lithos", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Tournament(tournament::Args),
    Run(run::Args),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Tournament(args) => tournament::main(args),
        Command::Run(args) => run::main(args),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
