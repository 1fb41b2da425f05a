//! `lithos report`

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use argus_lithos::lithos::report::{Effort, SIGNATURE, Study, page};
use atomic_write_file::AtomicWriteFile;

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
    /// Games that each measured Go champion plays against each fixed opponent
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

pub fn main(args: Args) -> Result<(), Failure> {
    let mut folders = [args.dir, args.folders].concat();
    if folders.is_empty() {
        folders.push(".".into());
    }
    let output = args.output.map_or_else(|| default_output(&folders), Ok)?;
    args.engine.start(Default::default())?;
    let effort = Effort {
        champions: args.champions,
        games: args.games as usize,
        engine: args.engine.engine,
    };
    let studies = folders.iter().map(|folder| Study::read(folder, effort));
    let mut studies = studies.collect::<Result<Vec<_>, _>>()?;

    let bar = progress_bar(studies.iter().map(Study::champions_to_measure).sum(), "champions");
    studies.iter_mut().for_each(|study| study.measure(&|| bar.inc(1)));
    bar.finish_and_clear();

    let html = page(&studies);
    if output == Path::new("-") {
        return Ok(io::stdout().write_all(html.as_bytes())?);
    }
    let write =
        |mut file: AtomicWriteFile| file.write_all(html.as_bytes()).and_then(|()| file.commit());
    (AtomicWriteFile::open(&output).and_then(write))
        .map_err(|error| format!("cannot write {}: {error}", output.display()))?;
    Ok(writeln!(io::stdout(), "Wrote {}", output.display())?)
}

/// A name that the user did not choose may replace only an earlier report.
fn default_output(folders: &[PathBuf]) -> Result<PathBuf, Failure> {
    let path =
        if let [folder] = folders { folder.join("report.html") } else { "report.html".into() };
    let mut start = [0; SIGNATURE.len()];
    let is_report = File::open(&path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == SIGNATURE.as_bytes();
    if path.exists() && !is_report {
        let path = path.display();
        return Err(format!(
            "{path} is not a report, so it was left as it is; choose with --output"
        )
        .into());
    }
    Ok(path)
}
