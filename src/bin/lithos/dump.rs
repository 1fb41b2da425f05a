//! `lithos dump`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use argus_lithos::lithos::compile::dump::{Stage, dump};
use argus_lithos::lithos::genome_file::read_genome;
use argus_lithos::lithos::{Program, interpret, listing};

use crate::failure::Failure;
use crate::run::StartArgs;

/// Show a genome as a listing, as Cranelift IR or as machine code
///
/// The compiler works from a profile, so the IR and the machine code cover the paths that the
/// genome takes on --input.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lithos dump factorial.lithos --counts --input=10
  lithos dump factorial.lithos --emit asm --input=10")]
pub struct Args {
    /// A genome file
    file: PathBuf,
    #[arg(long, value_enum, default_value = "listing")]
    emit: Emit,
    /// Compile for another machine: x86_64, aarch64, riscv64gc or s390x, or a whole triple
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// In the listing, show how often each instruction runs on --input
    #[arg(long)]
    counts: bool,
    #[command(flatten)]
    start: StartArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Emit {
    /// The instructions, with where each branch goes
    Listing,
    /// The IR that is compiled
    Clif,
    /// The IR after Cranelift's optimiser
    ClifOpt,
    /// The machine code
    Asm,
}

pub fn main(args: Args) -> Result<(), Failure> {
    if args.counts && args.emit != Emit::Listing {
        return Err("--counts goes with --emit listing".into());
    }
    let (genome, header) = read_genome(&args.file)?;
    let ((limits, input), key) = (args.start.checked(&header)?, args.start.key);
    let program = Program::link(&genome);
    let mut out = BufWriter::new(io::stdout().lock());
    let stage = match args.emit {
        Emit::Listing => None,
        Emit::Clif => Some(Stage::Clif),
        Emit::ClifOpt => Some(Stage::OptimisedClif),
        Emit::Asm => Some(Stage::Assembly),
    };
    if let Some(stage) = stage {
        let text = dump(&program, limits, input, key, stage, args.target.as_deref());
        write!(out, "{}", text.map_err(|error| Failure::Failed(error.to_string()))?)?;
    } else if args.counts {
        let mut counts = vec![0_u32; program.len()];
        interpret::run_observed(&program, limits, input, key, |index, _| counts[index] += 1);
        for (line, count) in listing::lines(&program).iter().zip(counts) {
            writeln!(out, "{line:<24} {count:>10}")?;
        }
    } else {
        listing::lines(&program).iter().try_for_each(|line| writeln!(out, "{line}"))?;
    }
    Ok(out.flush()?)
}
