//! `lithos gtp`

use std::io;
use std::path::PathBuf;

use lithos_tasks::go::arena::Player;
use lithos_tasks::go::arena::gtp::Server;

use crate::failure::Failure;
use crate::options::EngineArgs;
use crate::players::GenomeFlags;

/// Be a Go engine for Sabaki, GoGui or any other program that speaks GTP version 2
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lithos gtp champion.lithos
  printf 'boardsize 9\\ngenmove black\\nshowboard\\n' | lithos gtp runs/policy")]
pub struct Args {
    /// A genome file, or a run folder for its champion
    file: PathBuf,
    /// Fixes the genome's luck [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    genome: GenomeFlags,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn main(args: Args) -> Result<(), Failure> {
    let evolved = args.genome.read(&args.file)?;
    let (side, style) = (evolved.rules.side, evolved.rules.style);
    evolved.check_fit(side, &args.file.display().to_string())?;
    let mut engine = args.engine.start(evolved.subject.params.limits())?;
    engine.load(&[evolved.subject.genome]);
    let seed = args.seed.unwrap_or_else(rand::random);
    let mut server = Server::new(Player::genome(style, &engine, 0), side, seed);
    Ok(server.serve(io::stdin().lock(), io::BufWriter::new(io::stdout().lock()))?)
}
