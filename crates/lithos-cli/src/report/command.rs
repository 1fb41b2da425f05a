//! `lithos report`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use files::Output;
use lithos_evolve::plugin::Registry;

use super::page::{SIGNATURE, page};
use super::study::{Effort, Study};
use crate::failure::Failure;
use crate::options::{EngineArgs, progress_bar};

/// Write one self-contained web page about a run, or about several overlaid
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lithos report runs/first
  lithos report runs/tournament runs/lexicase --output selection.html")]
pub struct Args {
    /// Run folders, or folders of `evolve --seeds` [default: .]
    #[arg(value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// The same, spelt as for other commands
    #[arg(long, value_name = "D")]
    dir: Vec<PathBuf>,
    /// The page, or - for stdout [default: report.html, in the folder if there is only one]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Games that each measured champion plays against each fixed opponent
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// The most champions to measure in a folder, evenly spaced; `all` for every stored one
    #[arg(long, value_name = "N", default_value = "200", value_parser = parse_count)]
    champions: usize,
    #[command(flatten)]
    engine: EngineArgs,
}

fn parse_count(text: &str) -> Result<usize, &'static str> {
    let count = if text == "all" { Some(usize::MAX) } else { text.parse().ok() };
    count.filter(|&count| count > 0).ok_or("it must be a whole number from 1, or all")
}

pub fn main(args: Args, registry: &Registry) -> Result<(), Failure> {
    let mut folders = [args.dir, args.folders].concat();
    if folders.is_empty() {
        folders.push(".".into());
    }
    args.engine.start(Default::default())?;
    let effort = Effort {
        champions: args.champions,
        games: args.games as usize,
        engine: args.engine.engine,
    };
    let studies = folders.iter().map(|folder| Study::read(folder, effort, registry));
    let mut studies = studies.collect::<Result<Vec<_>, _>>()?;
    let inputs = studies.iter().flat_map(|study| &study.runs).flat_map(|run| &run.input_files);
    let output = Output::new(|old| old.starts_with(SIGNATURE.as_bytes())).inputs(inputs);
    let to_stdout = args.output.as_deref() == Some(Path::new("-"));
    args.output.iter().filter(|_| !to_stdout).try_for_each(|path| output.check(path))?;

    let bar = progress_bar(studies.iter().map(Study::champions_to_measure).sum(), "champions");
    studies.iter_mut().for_each(|study| study.measure(&|| bar.inc(1)));
    bar.finish_and_clear();

    let html = page(&studies);
    let written = match args.output {
        Some(_) if to_stdout => return Ok(io::stdout().write_all(html.as_bytes())?),
        Some(path) => output.write(&path, html.as_bytes()).map(|()| path)?,
        None => {
            let folder = if let [folder] = &folders[..] { folder } else { Path::new("") };
            let name = Path::new("report.html");
            output.write_in(folder, name, html.as_bytes()).map(|()| folder.join(name))?
        }
    };
    // A pipe or a device may be this very stream.
    if written.is_file() && !written.starts_with("/dev") {
        writeln!(io::stdout(), "Wrote {}", written.display())?;
    }
    Ok(())
}
