//! `argusc dump`.

use argus_lithos::argus::{Options, dump};
use native::OptLevel;

use crate::options::{CodeArgs, ProgramArgs, read_source};
use crate::output::{Outcome, colour, print};

/// Show one stage of a program's compilation
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  argusc dump walk.argus --emit clif --no-guards
  argusc dump walk.argus --emit asm --target aarch64
  argusc dump walk.argus --emit cfg | dot -Tsvg > walk.svg")]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// The stage
    #[arg(long, value_name = "STAGE")]
    emit: Stage,
    /// Compile for another machine: x86_64, aarch64, riscv64gc or s390x, or a whole triple
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    #[command(flatten)]
    code: CodeArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stage {
    /// The words and signs
    Tokens,
    /// The syntax tree
    Ast,
    /// Cranelift IR, a function for each procedure, which `run -O0` executes
    Clif,
    /// The IR after inlining and optimisation, which `run` executes
    ClifOpt,
    /// The blocks of `clif` and the jumps between them, for Graphviz
    Cfg,
    /// The machine code for `clif-opt`, or with -O0 for `clif`
    Asm,
}

pub fn main(args: Args) -> Outcome {
    let (options, target) = (args.code.options(), args.target.as_deref());
    let tuned = |level| Options { level, ..options };
    let listing = match args.emit {
        Stage::Tokens => dump::tokens(&read_source(&args.program.file)?),
        Stage::Ast => dump::ast(&args.program.load()?),
        Stage::Clif => dump::ir(&args.program.load()?, tuned(OptLevel::Plain), target)?,
        Stage::ClifOpt => dump::ir(&args.program.load()?, tuned(OptLevel::Optimised), target)?,
        Stage::Cfg => dump::control_flow(&args.program.load()?, tuned(OptLevel::Plain), target)?,
        Stage::Asm => dump::assembly(&args.program.load()?, options, target)?,
    };
    print(&listing.render(colour()))?;
    Ok(true)
}
