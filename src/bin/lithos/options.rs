//! Flags that several commands share.

use std::io::{self, Write};

use argus_lithos::lithos::Limits;
use argus_lithos::lithos::engine::{Engine, EngineKind};

use crate::failure::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineArgs {
    /// How genomes are run; the results are the same for all
    #[arg(long, value_enum, default_value_t)]
    pub engine: EngineKind,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl EngineArgs {
    /// Starts the threads, and says so if genomes cannot be compiled here. Call it once.
    pub fn start(&self, limits: Limits) -> Result<Engine, Failure> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build_global()
            .map_err(|error| Failure::Failed(format!("cannot start threads: {error}")))?;
        let engine = Engine::new(self.engine, limits);
        if let Some(reason) = engine.fallback() {
            _ = writeln!(io::stderr(), "note: using the interpreter, because {reason}");
        }
        Ok(engine)
    }
}

#[derive(clap::Args)]
pub struct LimitArgs {
    /// Words of memory
    #[arg(long, value_name = "M", default_value_t = Limits::default().memory() as u64)]
    max_memory: u64,
    /// Instructions before a run times out
    #[arg(long, value_name = "T", default_value_t = Limits::default().time().into())]
    max_time: u64,
}

impl LimitArgs {
    pub fn limits(&self) -> Result<Limits, Failure> {
        Ok(Limits::new(self.max_memory, self.max_time)?)
    }
}
