//! `lithos predict`

use std::io::{self, Write};
use std::path::PathBuf;

use argus_lithos::lithos::evaluate::Round;
use argus_lithos::lithos::folder::{Data, RunFolder};
use argus_lithos::lithos::tasks::table::Table;

use crate::failure::Failure;
use crate::options::EngineArgs;

/// Print a table with a `prediction` column added, from the champion of a run of the table task
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lithos predict --dir runs/cubic new.csv > predicted.csv")]
pub struct Args {
    /// A CSV file that has the run's input columns, by name and in any order
    file: PathBuf,
    /// The run's folder
    #[arg(long, value_name = "D", default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn main(args: Args) -> Result<(), Failure> {
    let Data { settings, state, .. } = RunFolder::new(args.dir).data()?;
    let not_a_table = || format!("predict needs a run of the table task, not of {}", settings.task);
    let cases = settings.task.cases().ok_or_else(not_a_table)?;
    let table = Table::new(cases, settings.seed)?;
    let latest = state.latest.ok_or("this run has not played a generation yet")?;
    let mut engine = args.engine.start(Round::check(&table, &latest.params)?)?;
    engine.load(&[latest.champion]);
    Ok(io::stdout().write_all(&table.predict(&engine, &args.file)?)?)
}
