//! `argusc dump`.

use argus_lithos::argus::{Options, dump, parse};
use native::OptLevel;

use crate::options::{CodeArgs, ProgramArgs, read_source};
use crate::output::{Failure, Outcome, colour, print};

/// Show one stage of a program's compilation
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  argusc dump walk.argus --emit clif --no-guards
  argusc dump walk.argus --emit passes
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
    /// What each pass of the compiler changes in the IR
    Passes,
    /// The IR after inlining and optimisation, which `run` executes
    ClifOpt,
    /// The blocks and loops of `clif-opt`, or with -O0 of `clif`, for Graphviz
    Cfg,
    /// The register or stack slot of each of the machine's values, and the spills
    Regalloc,
    /// The machine code for `clif-opt`, or with -O0 for `clif`
    Asm,
}

pub fn main(args: Args) -> Outcome {
    let (options, target) = (args.code.options(), args.target.as_deref());
    let at = |level| Options { level, ..options };
    let program = || args.program.load();
    let listing = match args.emit {
        Stage::Tokens => dump::tokens(&read_source(&args.program.file)?),
        Stage::Ast => {
            let source = read_source(&args.program.file)?;
            let tree =
                parse(&source).map_err(|errors| Failure::Diagnostics(source.clone(), errors))?;
            dump::ast(&source, &tree)
        }
        Stage::Clif => dump::ir(&program()?, at(OptLevel::Plain), target)?,
        Stage::Passes => dump::passes(&program()?, options, target)?,
        Stage::ClifOpt => dump::ir(&program()?, at(OptLevel::Optimised), target)?,
        Stage::Cfg => dump::graphviz(&dump::control_flow(&program()?, options, target)?),
        Stage::Regalloc => dump::register_allocation(&program()?, options, target)?,
        Stage::Asm => dump::assembly(&program()?, options, target)?,
    };
    print(&listing.render(colour()))?;
    Ok(true)
}
