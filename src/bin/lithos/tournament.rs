//! `lithos tournament`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use argus_lithos::lithos::evaluate::round_robin;
use argus_lithos::lithos::notation::read_genomes;
use argus_lithos::lithos::random::derive;
use argus_lithos::lithos::tasks::go::{Go, Side};

use crate::failure::Failure;
use crate::options::{EngineArgs, LimitArgs};

/// Play one generation of a population, and print each genome's wins and points
#[derive(clap::Args)]
pub struct Args {
    /// A population file (.pop)
    file: PathBuf,
    #[arg(long, value_name = "S")]
    seed: u64,
    #[arg(long, value_name = "G")]
    generation: u64,
    #[arg(long, value_name = "N", default_value_t = 19)]
    board: usize,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print counts of the engine's work to stderr, as JSON
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn main(args: Args) -> Result<(), Failure> {
    let side = Side::new(args.board).ok_or("--board must be from 5 to 19")?;
    let genomes = read_genomes(&args.file)?;
    let mut engine = args.engine.start(args.limits.limits()?)?;
    engine.load(&genomes);
    let task = Go { side, max_moves: 1000 };
    let key = derive(args.seed, args.generation);
    let (standings, work) = round_robin(&task, &engine, genomes.len(), key);
    if args.stats {
        writeln!(io::stderr(), "{}", serde_json::to_string(&work)?)?;
    }
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "index\twins\tpoints")?;
    for (index, standing) in standings.iter().enumerate() {
        writeln!(out, "{index}\t{}\t{}", standing.wins, standing.points)?;
    }
    Ok(out.flush()?)
}
