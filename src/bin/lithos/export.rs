//! `lithos export`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use argus_lithos::lithos::arena::{Evolved, Style};
use argus_lithos::lithos::engine::{Engine, EngineKind};
use argus_lithos::lithos::folder::{Data, RunFolder, Settings};
use argus_lithos::lithos::params::Params;
use argus_lithos::lithos::{Genome, Trial};

use crate::failure::Failure;
use crate::players::header;

/// Print a run's next population, or one of its champions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lithos export --dir runs/first > next.pop
  lithos export --dir runs/first --best > champion.lithos
  lithos export --dir runs/dog --argus > dog.argus")]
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
    /// Print a champion of the argus task as an Argus program
    #[arg(long)]
    argus: bool,
}

pub fn main(args: Args) -> Result<(), Failure> {
    let folder = RunFolder::new(args.dir);
    let Data { settings, state, .. } = folder.data()?;
    // Nothing else in a genome's file would tell `match` and `gtp` that it is a policy.
    let policy = (state.latest.as_ref().filter(|_| args.best || args.generation.is_some()))
        .and_then(|latest| Evolved::champion(&settings.task, latest))
        .filter(|player| player.style == Style::Policy);
    let params = state.latest.as_ref().map_or(settings.params, |latest| latest.params);
    let genomes = match args.generation {
        Some(generation) => vec![logged_champion(&folder, generation)?],
        None if args.best || args.argus => {
            vec![state.latest.ok_or("this run has not played a generation yet")?.champion]
        }
        None => state.population,
    };
    if args.argus {
        return Ok(write!(io::stdout(), "{}", argus_program(&settings, &params, &genomes)?)?);
    }
    let mut out = BufWriter::new(io::stdout().lock());
    policy.iter().try_for_each(|player| writeln!(out, "{}", header(player)))?;
    genomes.iter().try_for_each(|genome| writeln!(out, "{genome}"))?;
    Ok(out.flush()?)
}

fn argus_program(
    settings: &Settings,
    params: &Params,
    champion: &[Genome],
) -> Result<String, Failure> {
    let Settings { task, seed, .. } = settings;
    task.exercise().ok_or_else(|| format!("--argus does not apply to {task}"))?;
    let mut engine = Engine::new(EngineKind::Interp, params.check()?);
    engine.load(champion);
    Ok(task.build(params, *seed)?.picture(&mut Trial::new(&mut engine.runner(), [0; 2], 0)))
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
