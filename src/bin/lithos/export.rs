//! `lithos export`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use argus_lithos::lithos::Genome;
use argus_lithos::lithos::arena::{Evolved, Style};
use argus_lithos::lithos::folder::{Data, RunFolder};

use crate::failure::Failure;
use crate::players::header;

/// Print a run's next population, or one of its champions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lithos export --dir runs/first > next.pop
  lithos export --dir runs/first --best > champion.lithos")]
pub struct Args {
    /// The run's folder
    #[arg(long, value_name = "D", default_value = ".")]
    dir: PathBuf,
    /// Print the latest champion
    #[arg(long)]
    best: bool,
    /// Print the champion of this logged generation
    #[arg(long, value_name = "G")]
    generation: Option<u64>,
}

pub fn main(args: Args) -> Result<(), Failure> {
    let folder = RunFolder::new(args.dir);
    let Data { settings, state, .. } = folder.data()?;
    // Nothing else in a genome's file would tell `match` and `gtp` that it is a policy.
    let policy = (state.latest.as_ref().filter(|_| args.best || args.generation.is_some()))
        .and_then(|latest| Evolved::champion(&settings.task, latest))
        .filter(|player| player.style == Style::Policy);
    let genomes = match args.generation {
        Some(generation) => vec![logged_champion(&folder, generation)?],
        None if args.best => {
            vec![state.latest.ok_or("this run has not played a generation yet")?.champion]
        }
        None => state.population,
    };
    let mut out = BufWriter::new(io::stdout().lock());
    policy.iter().try_for_each(|player| writeln!(out, "{}", header(player)))?;
    genomes.iter().try_for_each(|genome| writeln!(out, "{genome}"))?;
    Ok(out.flush()?)
}

fn logged_champion(folder: &RunFolder, generation: u64) -> Result<Genome, Failure> {
    for champion in folder.champions()? {
        let champion = champion?;
        if champion.generation == generation {
            return Ok(champion.genome);
        }
    }
    Err(format!("generation {generation} is not in this run's log").into())
}
