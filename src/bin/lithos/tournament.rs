//! `lithos tournament`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use argus_lithos::lithos::Genome;
use argus_lithos::lithos::evaluate::{Evaluator, Round, Threads};
use argus_lithos::lithos::notation::read_genomes;
use argus_lithos::lithos::params::{Overrides, Params};
use argus_lithos::lithos::random::derive;
use argus_lithos::lithos::tasks::TaskFlags;

use crate::failure::Failure;
use crate::options::EngineArgs;

/// Play one generation of a population, and print each genome's wins and points
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lithos tournament next.pop --seed 1 --generation 60")]
pub struct Args {
    /// A population file (.pop)
    file: PathBuf,
    /// The seed of the run that this generation belongs to
    #[arg(long, value_name = "S")]
    seed: u64,
    /// The number of the generation
    #[arg(long, value_name = "G")]
    generation: u64,
    /// Read parameters from this file; flags win over it
    #[arg(long = "params", value_name = "FILE")]
    params_file: Option<PathBuf>,
    /// Print counts of the engine's work to stderr, as JSON
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    task: TaskFlags,
    #[command(flatten)]
    params: Overrides,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn main(args: Args) -> Result<(), Failure> {
    let settings = args.task.settings(None)?;
    let genomes = read_genomes(&args.file)?;
    let params = params(&args, settings.defaults(), &genomes)?;
    let task = settings.build(&params, args.seed)?;
    let mut engine = args.engine.start(Round::check(&*task, &params)?)?;
    let key = derive(args.seed, args.generation);
    let round = Round { task: &*task, params: &params, genomes: &genomes, key };
    let tally = Threads::default().evaluate(&round, &mut engine)?;
    if args.stats {
        writeln!(io::stderr(), "{}", serde_json::to_string(&tally.work)?)?;
    }
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "index\twins\tpoints")?;
    for (index, standing) in tally.standings.iter().enumerate() {
        writeln!(out, "{index}\t{}\t{}", standing.wins, standing.points)?;
    }
    Ok(out.flush()?)
}

/// Population and Max Size follow the file, and must agree with it if they are given.
fn params(args: &Args, defaults: Params, genomes: &[Genome]) -> Result<Params, Failure> {
    let file = args.params_file.as_deref().map(Overrides::read).transpose()?.unwrap_or_default();
    let max_size = genomes.iter().map(|genome| genome.len() as u32).fold(1, u32::max);
    let count = genomes.len() as u32;
    let params =
        Params { population: count.max(2), max_size, ..defaults }.with(args.params.or(file));
    if params.population != count {
        let (file, population) = (args.file.display(), params.population);
        return Err(format!(
            "Population is {population}, but the number of genomes in {file} is {count}"
        )
        .into());
    }
    params.admit(genomes)?;
    Ok(params)
}
