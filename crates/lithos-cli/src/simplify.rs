//! `lithos simplify`

use std::io::{self, Write};
use std::path::PathBuf;

use lithos_evolve::genome_file::Header;
use lithos_evolve::plugin::{Registry, Request};
use lithos_evolve::simplify::{Sampling, Simplified};

use crate::failure::Failure;
use crate::options::EngineArgs;
use crate::subject::Subject;

/// Print a shorter genome that acts the same on a large sample, which is no proof that it always does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lithos simplify runs/policy > small.lithos
  lithos simplify champion.lithos --board 9 --games 1000 > small.lithos")]
pub struct Args {
    /// A genome file, or a run folder for its champion
    #[arg(default_value = ".")]
    file: PathBuf,
    /// The run folder, spelt as for other commands
    #[arg(long, value_name = "D", conflicts_with = "file")]
    dir: Option<PathBuf>,
    /// Games in the sample, and again in the fresh check
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// Fixes the sample
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn main(args: Args, request: Request, registry: &Registry) -> Result<(), Failure> {
    let path = args.dir.as_ref().unwrap_or(&args.file);
    let Subject { genome: original, setup, params, seed, .. } =
        Subject::read(path, request, registry)?;
    let task = setup.build(&params, seed)?;
    let sampling = Sampling { seed: args.seed, games: args.games };
    let Simplified { genome, differing, evidence } =
        task.simplify(&original, sampling, &mut args.engine.start(params.limits())?);

    writeln!(io::stdout(), "{}\n{genome}", Header::of(&setup, &params))?;
    let (before, after) = (original.len(), genome.len());
    _ = writeln!(
        io::stderr(),
        "Length: {before} before, {after} after.\n{evidence}.\n\
         This is a sample and no proof: the two may differ on other input."
    );
    match differing {
        0 => Ok(()),
        _ => Err(Failure::Failed(
            "the shorter genome differs on fresh input, so keep the original".into(),
        )),
    }
}
