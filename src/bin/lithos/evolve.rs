//! `lithos evolve`

use argus_lithos::lithos::command::{TaskSource, evolve};
use argus_lithos::lithos::tasks::TaskFlags;

use crate::failure::Failure;

/// Evolve a population, or go on with the run in a folder
#[derive(clap::Args)]
#[command(after_help = "\
Parameters may also be set in a file called `params` in the run's folder, as in `[Max Size] 200`.
On a terminal, Space pauses, and any other key saves and exits.

Examples:
  lithos evolve --dir runs/first --generations 60 --seed 1
  lithos evolve --dir runs/big --board 9 --population 10000 --opponents 10 --time-limit 8h")]
pub struct Args {
    #[command(flatten)]
    evolve: evolve::Args,
    #[command(flatten)]
    task: TaskFlags,
}

pub fn main(args: Args) -> Result<(), Failure> {
    evolve::main(&args.evolve, &TaskSource::BuiltIn(args.task))
}
