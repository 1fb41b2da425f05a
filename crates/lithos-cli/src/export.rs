//! `lithos export`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use lithos_evolve::folder::{Data, RunFolder};
use lithos_evolve::genome_file::Header;
use lithos_evolve::params::CheckedParams;
use lithos_evolve::plugin::{Registry, Request};
use lithos_evolve::{Champion, Outcome};
use lithos_machine::Limits;
use lithos_machine::engine::EngineKind;

use crate::failure::Failure;
use crate::subject::{NOT_PLAYED, champion_within};

/// Print a run's next population, or one of its champions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lithos export --dir runs/first > next.pop
  lithos export --dir runs/first --best > champion.lithos
  lithos export --dir runs/cubic --as python > cubic.py
  lithos export --dir runs/dog --as argus > dog.argus")]
pub struct Args {
    /// The run's folder
    #[arg(long, value_name = "D", default_value = ".")]
    dir: PathBuf,
    /// Print the run's champion
    #[arg(long)]
    best: bool,
    /// Print the champion of this logged generation
    #[arg(long, value_name = "G")]
    generation: Option<u64>,
    /// Print the best genome of at most this many instructions
    #[arg(long, value_name = "N", conflicts_with = "generation")]
    size: Option<usize>,
    /// Print the champion as source code: python, c or rust for a table, and argus for the dog
    #[arg(long = "as", value_name = "LANGUAGE", default_value_if("argus", "true", "argus"))]
    language: Option<String>,
    /// The same as `--as argus`
    #[arg(long, conflicts_with = "language")]
    argus: bool,
}

pub fn main(args: Args, registry: &Registry) -> Result<(), Failure> {
    let folder = RunFolder::new(args.dir);
    let data = folder.data()?;
    let mut out = BufWriter::new(io::stdout().lock());
    if args.best || args.generation.is_some() || args.size.is_some() || args.language.is_some() {
        let outcome = match args.generation {
            Some(generation) => logged(&folder, &data, generation)?,
            None => champion_within(&data.state, args.size)?,
        };
        if let Some(language) = args.language {
            let champion = Champion::new(&outcome, &data.state, EngineKind::Interp);
            let setup = registry.load(&data.settings.task)?;
            write!(out, "{}", setup.source(&champion, data.settings.seed, Some(&language))?)?;
        } else {
            header(&data, &outcome.params, registry)
                .iter()
                .try_for_each(|it| writeln!(out, "{it}"))?;
            writeln!(out, "{}", outcome.champion)?;
        }
    } else {
        // The header shares the first line, so that the file still has one genome a line.
        let mut header = header(&data, &data.settings.params, registry);
        for genome in &data.state.population {
            match header.take() {
                Some(header) => writeln!(out, "{genome} {header}")?,
                None => writeln!(out, "{genome}")?,
            }
        }
    }
    Ok(out.flush()?)
}

/// The header for this run's genomes, unless it would say only what every command assumes.
fn header(data: &Data, params: &CheckedParams, registry: &Registry) -> Option<Header> {
    let Ok(setup) = registry.load(&data.settings.task) else {
        return Some(Header::new(&data.settings.task.name(), Vec::new(), params));
    };
    let header = Header::of(&setup, params);
    // With no header a file is read for the default task, or with no task under the default limits.
    let usual = registry.choose(&Request::default(), None);
    let is_assumed = params.limits() == Limits::default()
        && usual.is_ok_and(|usual| Header::of(&usual, &usual.defaults()) == header);
    (!is_assumed).then_some(header)
}

/// The outcome of a logged generation, as far as its champion's behaviour goes.
fn logged(folder: &RunFolder, data: &Data, generation: u64) -> Result<Outcome, Failure> {
    for logged in folder.champions()? {
        let logged = logged?;
        if logged.generation == generation {
            let latest = data.state.latest.clone().ok_or(NOT_PLAYED)?;
            let params = data.params_at(generation);
            return Ok(Outcome { champion: logged.genome, params, ..latest });
        }
    }
    Err(format!("generation {generation} is not in this run's log").into())
}
