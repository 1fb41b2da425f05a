//! The `lithos` command: flags, printing and exit statuses.

mod contest;
mod difftest;
mod dump;
mod entrant;
mod evolve;
mod export;
mod gtp;
mod players;
mod predict;
mod report;
mod run;
mod simplify;
mod tournament;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use argus_lithos::lithos::command::{failure, options};
use clap::{CommandFactory, Parser, Subcommand};

/// Evolves stack-machine programs, compiled to native code.
#[derive(Parser)]
#[command(
    name = "lithos",
    version,
    after_help = "\
With no command, `lithos` is `lithos evolve`.

Examples:
  lithos evolve --dir runs/first --generations 60 --seed 1
  lithos export --dir runs/first --best > champion.lithos
  lithos run champion.lithos --input=1,2,3"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Evolve(evolve::Args),
    Export(export::Args),
    Report(report::Args),
    Match(contest::Args),
    Gtp(gtp::Args),
    Simplify(simplify::Args),
    Predict(predict::Args),
    Tournament(tournament::Args),
    Run(run::Args),
    Dump(dump::Args),
    Difftest(difftest::Args),
    /// Print a script that completes this command's flags in a shell
    #[command(after_help = "Example:\n  source <(lithos completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let result = match Cli::parse_from(arguments()).command {
        Command::Evolve(args) => evolve::main(args),
        Command::Export(args) => export::main(args),
        Command::Report(args) => report::main(args),
        Command::Match(args) => contest::main(args),
        Command::Gtp(args) => gtp::main(args),
        Command::Simplify(args) => simplify::main(args),
        Command::Predict(args) => predict::main(args),
        Command::Tournament(args) => tournament::main(args),
        Command::Run(args) => run::main(args),
        Command::Dump(args) => dump::main(args),
        Command::Difftest(args) => difftest::main(args),
        Command::Completions { shell } => completions(shell),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

/// The command line, with `evolve` put in if it names no command.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = env::args_os().collect();
    let is_evolve_flag =
        |word: &str| word.starts_with('-') && !["-h", "--help", "-V", "--version"].contains(&word);
    if arguments.get(1).is_none_or(|first| is_evolve_flag(&first.to_string_lossy())) {
        arguments.insert(arguments.len().min(1), "evolve".into());
    }
    arguments
}

fn completions(shell: clap_complete::Shell) -> Result<(), failure::Failure> {
    // Generating straight to a closed pipe would panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lithos", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
