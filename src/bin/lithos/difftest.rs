//! `lithos difftest`

use std::io::{self, Write};

use argus_lithos::lithos::difftest::{self, Batch, CASES_PER_BATCH, Difference};
use argus_lithos::lithos::engine::Work;
use native::check_host;

use crate::failure::Failure;
use crate::options::{note, progress_bar};

/// Hold every engine and shortcut against the reference interpreter, on generated genomes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lithos difftest --seed 1 --cases 1000000")]
pub struct Args {
    /// Fixes the cases [default: a fresh one, which is shown]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many pairs of a genome and an input to try, rounded up to a whole batch
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    cases: u64,
    /// Try only this batch, as a failure prints it
    #[arg(long, value_name = "JSON", value_parser = parse_batch, conflicts_with_all = ["seed", "cases"])]
    replay: Option<Batch>,
}

fn parse_batch(json: &str) -> Result<Batch, String> {
    let batch: Batch = serde_json::from_str(json).map_err(|error| error.to_string())?;
    match batch.starts.iter().all(|start| start.input.len() <= batch.limits.memory()) {
        true => Ok(batch),
        false => Err("an input is longer than the memory".into()),
    }
}

pub fn main(args: Args) -> Result<(), Failure> {
    if let Err(reason) = check_host() {
        note(format!("only the interpreter can be tested, because {reason}"));
    }
    let (engines, mut out) = (difftest::engines(), io::stdout());
    let (cases, outcome) = match &args.replay {
        Some(batch) => {
            ((batch.genomes.len() * batch.starts.len()) as u64, difftest::check(&engines, batch))
        }
        None => {
            let (seed, cases) = (
                args.seed.unwrap_or_else(rand::random),
                args.cases.next_multiple_of(CASES_PER_BATCH),
            );
            writeln!(out, "seed {seed}")?;
            let bar = progress_bar(cases as usize, "cases");
            let outcome = difftest::search(&engines, seed, cases, |done| bar.inc(done));
            bar.finish_and_clear();
            (cases, outcome)
        }
    };
    let Work {
        compilations,
        compiled_steps,
        fast_forwarded_steps,
        remembered_runs,
        lockstep_runs,
        vector_runs,
        ..
    } = outcome.map_err(failure)?;
    writeln!(out, "{cases} cases, no difference")?;
    writeln!(
        out,
        "{compilations} compilations, {compiled_steps} steps in compiled code, \
         {fast_forwarded_steps} steps fast-forwarded, {remembered_runs} runs remembered, \
         {lockstep_runs} runs in lockstep, {vector_runs} in vector lanes"
    )?;
    Ok(())
}

fn failure(difference: Difference) -> Failure {
    // Numbers and mnemonics hold no quote that could end the argument.
    let json = serde_json::to_string(&difference.batch).expect("plain data");
    Failure::Failed(format!("{difference}\nTo see it again:\n  lithos difftest --replay '{json}'"))
}
