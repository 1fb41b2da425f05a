//! Flags that several commands share.

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use lithos_evolve::genome_file::Header;
use lithos_machine::Limits;
use lithos_machine::engine::{Engine, EngineKind};

use crate::failure::Failure;

const ENGINES: [(&str, EngineKind, &str); 3] = [
    ("auto", EngineKind::Auto, "Take every exact shortcut"),
    ("jit", EngineKind::Jit, "Compile every genome and skip no work"),
    ("interp", EngineKind::Interp, "Use the reference interpreter"),
];

fn engine_names() -> impl TypedValueParser<Value = EngineKind> {
    let names = ENGINES.map(|(name, _, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(names).map(|given| {
        let known = ENGINES.iter().find(|(name, ..)| *name == given);
        known.expect("only these names get this far").1
    })
}

/// How genomes are run.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Engine")]
pub struct EngineArgs {
    /// How genomes are run; the results are the same for all
    #[arg(long, value_parser = engine_names(), default_value = "auto")]
    pub engine: EngineKind,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl EngineArgs {
    /// Starts the threads, and says so if genomes cannot be compiled here.
    pub fn start(&self, limits: Limits) -> Result<Engine, Failure> {
        self.start_threads()?;
        let engine = Engine::new(self.engine, limits);
        fallback_note(&engine).inspect(|reason| note(reason));
        Ok(engine)
    }

    pub(crate) fn start_threads(&self) -> Result<(), Failure> {
        let builder =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        match builder.build_global() {
            // An error with no cause says that the threads are running already, which an outside
            // program may have seen to while it set up its task.
            Err(error) if error.source().is_some() => {
                Err(Failure::Failed(format!("cannot start threads: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// What to tell the user, if genomes cannot be compiled here.
    pub(crate) fn fallback_note(&self) -> Option<String> {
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

/// The size of the machine, for a command that has no task.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct LimitArgs {
    /// Words of memory [default: what the file's header says, else 1000]
    #[arg(long, value_name = "M")]
    max_memory: Option<u64>,
    /// Instructions before a run times out [default: what the file's header says, else 10000]
    #[arg(long, value_name = "T")]
    max_time: Option<u64>,
}

impl LimitArgs {
    /// The limits for the genomes of a file that has this header.
    pub fn limits(&self, header: &Header) -> Result<Limits, Failure> {
        let (usual_memory, usual_time) = Limits::default().into();
        let memory = self.max_memory.or(header.number("Max Memory")?).unwrap_or(usual_memory);
        let time = self.max_time.or(header.number("Max Time")?).unwrap_or(usual_time);
        Ok(Limits::new(memory, time)?)
    }
}
