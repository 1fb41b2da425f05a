//! The `lithos` command: flags, printing and exit statuses.

mod contest;
mod difftest;
mod dump;
mod entrant;
mod gtp;
mod players;
mod predict;
mod run;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use argus_lithos::lithos::tasks::registry;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use lithos_cli::{add_task_flags, failure, options, request};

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
    #[command(flatten)]
    ForAnyTask(lithos_cli::Command),
    Match(contest::Args),
    Gtp(gtp::Args),
    Predict(predict::Args),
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
    let registry = registry();
    let matches = add_task_flags(Cli::command(), &registry).get_matches_from(arguments());
    let result = match Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command
    {
        Command::ForAnyTask(command) => {
            request(&matches, &registry).and_then(|request| command.run(request, &registry))
        }
        Command::Match(args) => contest::main(args),
        Command::Gtp(args) => gtp::main(args),
        Command::Predict(args) => predict::main(args),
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
    clap_complete::generate(
        shell,
        &mut add_task_flags(Cli::command(), &registry()),
        "lithos",
        &mut script,
    );
    Ok(io::stdout().write_all(&script)?)
}
