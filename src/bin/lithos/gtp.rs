//! `lithos gtp`

use std::io;
use std::path::PathBuf;

use argus_lithos::lithos::arena::Player;
use argus_lithos::lithos::arena::gtp::Server;

use crate::failure::Failure;
use crate::options::EngineArgs;
use crate::players::{GenomeFlags, check_fit};

/// Be a Go engine for Sabaki, GoGui or any other program that speaks GTP version 2
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lithos gtp champion.lithos
  printf 'boardsize 9\\ngenmove black\\nshowboard\\n' | lithos gtp runs/policy")]
pub struct Args {
    /// A genome file, or a run folder for its champion
    file: PathBuf,
    /// Fixes the genome's luck
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    genome: GenomeFlags,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn main(args: Args) -> Result<(), Failure> {
    let evolved = args.genome.read(&args.file)?;
    check_fit(&evolved, evolved.side, &args.file.display().to_string())?;
    let mut engine = args.engine.start(evolved.limits)?;
    engine.load(&[evolved.genome]);
    let mut server =
        Server::new(Player::genome(evolved.style, &engine, 0), evolved.side, args.seed);
    Ok(server.serve(io::stdin().lock(), io::BufWriter::new(io::stdout().lock()))?)
}
