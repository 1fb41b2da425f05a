//! `lithos tournament`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use lithos_evolve::evaluate::{Evaluator, Round, Threads};
use lithos_evolve::folder::read_params;
use lithos_evolve::genome_file::read_genomes;
use lithos_evolve::params::{CheckedParams, Overrides, Params};
use lithos_evolve::plugin::{AnySetup, Registry, Request};
use lithos_machine::Genome;
use lithos_machine::random::derive;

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
    engine: EngineArgs,
}

pub fn main(args: Args, mut request: Request, registry: &Registry) -> Result<(), Failure> {
    let (genomes, header) = read_genomes(&args.file)?;
    if let Some(file) = &args.params_file {
        request.params = request.params.or(read_params(file, &registry.parameters())?);
    }
    let request = request.or(registry.read_header(&header)?);
    let setup = registry.choose(&request, None)?;
    let params = params(&args, &setup, request.params, &genomes)?;
    let task = setup.build(&params, args.seed)?;
    let mut engine = args.engine.start(params.limits())?;
    let key = derive(args.seed, args.generation);
    let round = Round { task: &*task, params: &params, genomes: &genomes, key, sample: None };
    let tally = Threads::default().evaluate(&round, &mut engine);
    let tally = tally.map_err(|interruption| Failure::Failed(interruption.to_string()))?;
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
fn params(
    args: &Args,
    setup: &AnySetup,
    asked: Overrides,
    genomes: &[Genome],
) -> Result<CheckedParams, Failure> {
    let max_size = genomes.iter().map(|genome| genome.len() as u32).fold(1, u32::max);
    let count = genomes.len() as u32;
    let params = Params { population: count.max(2), max_size, ..setup.defaults() }.with(asked);
    if params.population != count {
        let (file, population) = (args.file.display(), params.population);
        return Err(format!(
            "Population is {population}, but the number of genomes in {file} is {count}"
        )
        .into());
    }
    params.admit(genomes)?;
    Ok(setup.check(params)?)
}
