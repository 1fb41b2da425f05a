//! `lithos evolve`: its flags, and one run from start to end.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::cluster::Cluster;
use super::failure::Failure;
use super::live::{self, View};
use super::open::{Run, TaskSource};
use super::options::{EngineArgs, note};
use super::seeds::{self, Seeds};
use super::session::Session;
use crate::lithos::folder::RunFolder;
use crate::lithos::params::Overrides;
use crate::lithos::{Format, Row, State};

/// The flags of `evolve`, but for those that choose a task.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct Args {
    /// The run's folder. If it holds a run, that run goes on
    #[arg(long, value_name = "D", default_value = ".")]
    pub(super) dir: PathBuf,
    /// Stop once this many generations have been played in all [default: never]
    #[arg(long, value_name = "N")]
    pub(super) generations: Option<u64>,
    /// Save and stop after this long, such as 90s, 8h or "2d 12h"
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub(super) time_limit: Option<Duration>,
    /// Fixes the whole run [default: a fresh one]
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,
    /// Do a run for each of these seeds, such as 1..30, in sub-folders, and then sum them up
    #[arg(long, value_name = "A..B", conflicts_with = "seed")]
    seeds: Option<Seeds>,
    /// Start from the genomes in a genome or population file
    #[arg(long, value_name = "FILE", conflicts_with = "init")]
    pub(super) from: Option<PathBuf>,
    /// The first generation [default: random for table, and otherwise empty]
    #[arg(long, value_enum, value_name = "KIND")]
    pub(super) init: Option<Init>,
    /// Print plain lines, even on a terminal
    #[arg(long)]
    pub(super) plain: bool,
    /// Print only how the run ends
    #[arg(long, short)]
    pub(super) quiet: bool,
    #[command(flatten)]
    pub(super) params: Overrides,
    #[command(flatten)]
    pub(super) engine: EngineArgs,
    /// Repeat this share of the trials, from 0 to 1, on the interpreter, and fail if it disagrees
    #[arg(long, value_name = "FRACTION", default_value_t = 0.0, value_parser = parse_fraction)]
    pub(super) check_engine: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Init {
    /// Empty genomes
    Empty,
    /// Random genomes of up to 50 instructions
    Random,
}

fn parse_fraction(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("it must be a number from 0 to 1")
}

pub fn main(args: &Args, source: &TaskSource) -> Result<(), Failure> {
    args.engine.start_threads()?;
    let session = Session::new(args)?;
    // On one of the pool's own threads, so that handing out work costs no wake-up.
    rayon::scope(|_| {
        let cluster = Cluster::join()?;
        let cluster = cluster.as_ref();
        let is_leader = cluster.is_none_or(Cluster::is_leader);
        session.guard(is_leader, || match (cluster, &args.seeds) {
            (Some(cluster), _) if !is_leader => {
                cluster.serve(source, args.engine.engine, session.threads());
                Ok(())
            }
            (_, Some(seeds)) => seeds::main(seeds, args, source, &session, cluster),
            (_, None) => one_run(args, source, &session, cluster),
        })
    })
}

fn one_run(
    args: &Args,
    source: &TaskSource,
    session: &Session,
    cluster: Option<&Cluster>,
) -> Result<(), Failure> {
    let folder = RunFolder::new(&args.dir);
    let mut run = Run::open(folder.clone(), args.seed, Overrides::default(), args, source)?;
    let notes = [std::mem::take(&mut run.notes), args.engine.fallback_note().into_iter().collect()]
        .concat();
    notes.iter().for_each(note);
    let (title, state) = (run.title(), &run.recorder.data().state);
    let (first, shows_every_picture) = (state.generation, run.task.format() == Format::Game);
    let mut out = io::stdout();
    let verb = if first == 0 { "starting" } else { "resuming" };
    writeln!(out, "{verb} {title}, at generation {first}")?;

    let end = args.generations.unwrap_or(u64::MAX);
    let mut unshown = String::new();
    let state = if !args.plain && !args.quiet && cluster.is_none() && live::is_possible() {
        let view = View::new(title, notes, &folder.log()?, first, args);
        live::show(view, &session.control, |view| {
            session.play(run, end, cluster, |generation| {
                view.lock().unwrap().add(generation);
                unshown.clone_from(&generation.picture);
                Ok(())
            })
        })?
    } else {
        session.play(run, end, cluster, |generation| {
            unshown.clone_from(&generation.picture);
            if !args.quiet {
                let picture =
                    if shows_every_picture { std::mem::take(&mut unshown) } else { String::new() };
                out.write_all(
                    format!("{}\n{}", figures(&generation.outcome.row), lines(&picture)).as_bytes(),
                )?;
            }
            Ok(())
        })?
    };
    if let Some(latest) = state.latest.as_ref().filter(|latest| latest.solved) {
        unshown = format!("{}champion: {}", lines(&unshown), latest.champion);
    }
    // The run is saved, and the terminal may be gone by now.
    _ = writeln!(out, "{}{}", lines(&unshown), ending(&state, args));
    Ok(())
}

/// `text`, ending in a line end unless it is empty.
fn lines(text: &str) -> String {
    text.lines().flat_map(|line| [line, "\n"]).collect()
}

pub(super) fn figures(row: &Row) -> String {
    let Row { generation, complexity, diversity, score, wins, holdout, .. } = row;
    let holdout = holdout.map(|passed| format!(", holdout {passed}")).unwrap_or_default();
    format!(
        "generation {generation}: score {score}, wins {wins}{holdout}, size {complexity}, diversity {diversity}"
    )
}

/// Why a run is not going on, and where it stands.
pub(super) fn ending(state: &State, args: &Args) -> String {
    let why = match args.generations {
        _ if state.is_solved() => "solved",
        Some(end) if state.generation >= end => "finished",
        _ => "saved and stopped",
    };
    match &state.latest {
        Some(latest) => format!("{why} after {}", figures(&latest.row)),
        None => format!("{why} before generation 0"),
    }
}
