//! `--seeds`: many runs, each in its own sub-folder, and a summary of them.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use indicatif::ProgressBar;
use lithos_evolve::folder::Experiment;
use rayon::prelude::*;

use super::args::Args;
use super::cluster::{Cluster, launch};
use super::session::Session;
use super::summary::{Final, summary};
use super::wording::{ending, lines};
use crate::failure::Failure;
use crate::options::{note, progress_bar};

/// With no end given, the runs take turns of at least this many generations.
const SHORTEST_TURN: u64 = 100;

struct Batch<'a> {
    experiment: Experiment<'a>,
    args: &'a Args,
    session: &'a Session<'a>,
    bar: ProgressBar,
    /// The seeds that are solved, or have failed.
    over: Mutex<BTreeSet<u64>>,
    failures: Mutex<Vec<(u64, Failure)>>,
    noted: Mutex<BTreeSet<String>>,
}

pub(super) fn main(
    experiment: Experiment,
    args: &Args,
    session: &Session,
    cluster: Option<&Cluster>,
) -> Result<(), Failure> {
    args.engine.fallback_note().inspect(|reason| note(reason));
    if !args.quiet {
        io::stdout().write_all(lines(&experiment.introduction).as_bytes())?;
    }
    let bar = match args.quiet || args.plain {
        true => ProgressBar::hidden(),
        false => progress_bar(0, "generations"),
    };
    let (over, failures, noted) = Default::default();
    let batch = Batch { experiment, args, session, bar, over, failures, noted };
    batch.experiment.notes.iter().for_each(|text| batch.note_once(text));
    let mut end = args.generations.unwrap_or(SHORTEST_TURN);
    batch.advance_all(end, cluster);
    while args.generations.is_none()
        && !session.control.is_stopped()
        && batch.over.lock().unwrap().len() < batch.experiment.seeds.len()
    {
        end += SHORTEST_TURN.max(end / 4);
        batch.advance_all(end, cluster);
    }
    batch.bar.finish_and_clear();
    batch.conclude()
}

impl Batch<'_> {
    /// Brings every run to generation `end`. Each thread takes whole runs, and then helps with the last.
    fn advance_all(&self, end: u64, cluster: Option<&Cluster>) {
        let seeds = &self.experiment.seeds;
        self.bar.reset();
        self.bar.set_length(end.saturating_mul(seeds.len() as u64));
        let next = AtomicUsize::new(0);
        let take_runs = |cluster: Option<&Cluster>| {
            while let Some(&seed) = seeds.get(next.fetch_add(1, Relaxed))
                && !self.session.control.is_stopped()
            {
                if self.over.lock().unwrap().contains(&seed) {
                    self.bar.inc(end);
                } else if let Err(failure) = self.advance(seed, end, cluster) {
                    self.fail(seed, failure);
                }
            }
        };
        match cluster {
            Some(_) => take_runs(cluster),
            None => _ = rayon::broadcast(|_| take_runs(None)),
        }
    }

    fn advance(&self, seed: u64, end: u64, cluster: Option<&Cluster>) -> Result<(), Failure> {
        let run = self.experiment.open(seed).map_err(launch::explain)?;
        run.notes.iter().for_each(|text| self.note_once(text));
        self.bar.inc(run.recorder.data().state.generation.min(end));
        let state = self.session.play(run, end, cluster, |_| {
            self.bar.inc(1);
            Ok(())
        })?;
        if state.is_solved() {
            self.over.lock().unwrap().insert(seed);
            self.bar.inc(end.saturating_sub(state.generation));
        }
        if !self.args.quiet {
            self.bar
                .suspend(|| writeln!(io::stdout(), "seed {seed}: {}", ending(&state, self.args)))?;
        }
        Ok(())
    }

    /// One run's failure does not hold up the others.
    fn fail(&self, seed: u64, failure: Failure) {
        match &failure {
            Failure::ClosedPipe => self.session.control.stop(),
            Failure::BadInput(message) | Failure::Failed(message) => {
                if self.noted.lock().unwrap().insert(message.clone()) {
                    _ = self
                        .bar
                        .suspend(|| writeln!(io::stderr(), "error: seed {seed}: {message}"));
                }
                self.session.fails_with(&failure);
                self.over.lock().unwrap().insert(seed);
                self.failures.lock().unwrap().push((seed, failure));
            }
        }
    }

    fn note_once(&self, text: &str) {
        if self.noted.lock().unwrap().insert(text.into()) {
            self.bar.suspend(|| note(text));
        }
    }

    fn conclude(self) -> Result<(), Failure> {
        let failures = self.failures.into_inner().unwrap();
        let failed: BTreeSet<u64> = failures.iter().map(|&(seed, _)| seed).collect();
        let (experiment, seeds) = (&self.experiment, &self.experiment.seeds);
        let finals = (seeds.par_iter().filter(|seed| !failed.contains(seed)))
            .filter_map(|&seed| Final::read(experiment, seed, self.args.engine.engine).transpose())
            .collect::<Result<Vec<_>, _>>()?;
        let text = summary(&finals, seeds.len(), self.args.generations);
        let printed = io::stdout().write_all(text.as_bytes());
        let message = format!("{} of {} runs could not go on", failures.len(), seeds.len());
        match failures.iter().any(|(_, failure)| matches!(failure, Failure::Failed(_))) {
            true => Err(Failure::Failed(message)),
            false if !failures.is_empty() => Err(Failure::BadInput(message)),
            false => Ok(printed?),
        }
    }
}
