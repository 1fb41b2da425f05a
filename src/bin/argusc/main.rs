//! The `argusc` command: flags, printing and exit statuses.

mod build;
mod check;
mod dump;
mod exercises;
mod grade;
mod options;
mod output;
mod report;
mod run;
mod serve;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use output::{Outcome, print};

/// Compiles, runs and proves Argus programs, which steer a dog round a grid.
#[derive(Parser)]
#[command(
    name = "argusc",
    version,
    after_help = "\
Examples:
  echo 'procedure main { bark; forward; turn; forward; }' > walk.argus
  argusc run walk.argus                        Run it and draw the world
  argusc verify walk.argus --exercise corner   Prove that it solves an exercise
  argusc dump walk.argus --emit asm            See its machine code
  argusc serve walk.argus                      Step through it in a browser

Exit status: 0 finished or verified; 1 any other outcome; 2 a compile error, bad option or bad file."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Check(check::Args),
    Dump(dump::Args),
    Build(build::Args),
    Verify(verify::Args),
    Exercises(exercises::Args),
    Grade(grade::Args),
    Serve(serve::Args),
    /// Print a script that teaches a shell to complete argusc's commands
    #[command(after_help = "Example:\n  source <(argusc completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    output::exit_code(match Cli::parse().command {
        Command::Run(args) => run::main(args),
        Command::Check(args) => check::main(args),
        Command::Dump(args) => dump::main(args),
        Command::Build(args) => build::main(args),
        Command::Verify(args) => verify::main(args),
        Command::Exercises(args) => exercises::main(args),
        Command::Grade(args) => grade::main(args),
        Command::Serve(args) => serve::main(args),
        Command::Completions { shell } => completions(shell),
    })
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "argusc", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(true)
}
