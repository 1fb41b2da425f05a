//! Flags that several commands share.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};

use super::failure::Failure;
use crate::lithos::Limits;
use crate::lithos::engine::{Engine, EngineKind};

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
        self.start_threads()?;
        let engine = Engine::new(self.engine, limits);
        fallback_note(&engine).inspect(|reason| note(reason));
        Ok(engine)
    }

    pub(super) fn start_threads(&self) -> Result<(), Failure> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build_global()
            .map_err(|error| Failure::Failed(format!("cannot start threads: {error}")))
    }

    /// What to tell the user, if genomes cannot be compiled here.
    pub(super) fn fallback_note(&self) -> Option<String> {
        fallback_note(&Engine::new(self.engine, Limits::default()))
    }
}

fn fallback_note(engine: &Engine) -> Option<String> {
    engine.fallback().map(|reason| format!("using the interpreter, because {reason}"))
}

/// Tells the user something on stderr, if it is still open.
pub fn note(message: impl Display) {
    _ = writeln!(io::stderr(), "note: {message}");
}

/// A bar on stderr, shown only if that is a terminal. `unit` is a plural noun.
pub fn progress_bar(length: usize, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style)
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
