//! `lithos simplify`

use std::io::{self, Write};
use std::path::PathBuf;

use argus_lithos::lithos::Genome;
use argus_lithos::lithos::arena::Evolved;
use argus_lithos::lithos::folder::RunFolder;
use argus_lithos::lithos::simplify::{Cases, Games, Simplified, simplify};

use crate::failure::Failure;
use crate::options::EngineArgs;
use crate::players::{GenomeFlags, check_fit, header};

/// Print a shorter genome that acts the same on a large sample, which is no proof that it always does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lithos simplify runs/policy > small.lithos
  lithos simplify champion.lithos --board 9 --games 1000 > small.lithos")]
pub struct Args {
    /// A genome file that plays Go, or a run folder for its champion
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
    genome: GenomeFlags,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn main(args: Args) -> Result<(), Failure> {
    let path = args.dir.as_ref().unwrap_or(&args.file);
    let data = path.is_dir().then(|| RunFolder::new(path).data()).transpose()?;
    let (original, simplified, header) = match data {
        Some(data) if data.settings.task.board().is_none() => {
            let latest = data.state.latest.ok_or("this run has not played a generation yet")?;
            let task = data.settings.task.build(&latest.params, data.settings.seed)?;
            let mut engine = args.engine.start(latest.params.check()?)?;
            let sample = Cases::new(&*task, args.seed).ok_or("only Go's games can be sampled")?;
            let simplified = simplify(&latest.champion, &sample, &mut engine);
            (latest.champion, simplified, None)
        }
        _ => {
            let evolved = args.genome.read(path)?;
            let Evolved { style, side, max_moves, limits, .. } = evolved;
            check_fit(&evolved, side, &path.display().to_string())?;
            let sample = Games { style, side, max_moves, seed: args.seed, count: args.games };
            let simplified = simplify(&evolved.genome, &sample, &mut args.engine.start(limits)?);
            (evolved.genome.clone(), simplified, Some(header(&evolved)))
        }
    };

    let mut out = io::stdout().lock();
    header.iter().try_for_each(|header| writeln!(out, "{header}"))?;
    writeln!(out, "{}", simplified.genome)?;
    _ = writeln!(io::stderr(), "{}", summary(&original, &simplified, header.is_some()));
    match simplified.differing {
        0 => Ok(()),
        _ => Err(Failure::Failed(
            "the shorter genome differs on fresh input, so keep the original".into(),
        )),
    }
}

fn summary(original: &Genome, simplified: &Simplified, plays_go: bool) -> String {
    let Simplified { genome, sampled, fresh, differing } = simplified;
    let (before, after, agreeing) = (original.len(), genome.len(), fresh - differing);
    let evidence = match plays_go {
        true => format!(
            "The move is the same in all {sampled} sampled positions, and in {agreeing} of {fresh} fresh ones"
        ),
        false => format!(
            "The score is the same in all {sampled} trials of the task's cases, and in {agreeing} of {fresh} with fresh random bits"
        ),
    };
    format!(
        "Length: {before} before, {after} after.\n{evidence}.\n\
         This is a sample and no proof: the two may differ on other input."
    )
}
