//! `lithos predict`

use std::io::{self, Write};
use std::path::PathBuf;

use argus_lithos::lithos::evaluate::Round;
use argus_lithos::lithos::folder::{Data, RunFolder};
use argus_lithos::lithos::tasks::registry;
use argus_lithos::lithos::tasks::table::{Cases, Sheet, Table};
use lithos_cli::subject::champion_within;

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
    /// Use the best genome of at most this many instructions
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn main(args: Args) -> Result<(), Failure> {
    let Data { settings, state, .. } = RunFolder::new(args.dir).data()?;
    let setup = registry().load(&settings.task)?;
    let not_a_table = || format!("predict needs a run of the table task, not of {setup}");
    let cases = setup.get::<Cases>().ok_or_else(not_a_table)?;
    let best = champion_within(&state, args.size)?;
    let table = Table::new(cases, &best.params, settings.seed)?;
    Round::check(&table, &best.params)?;
    args.engine.start(best.params.limits())?;
    let model = table.model(&best.champion, best.params.limits());
    Ok(io::stdout()
        .write_all(&model.predict_csv(&Sheet::read(&args.file)?, args.engine.engine)?)?)
}
