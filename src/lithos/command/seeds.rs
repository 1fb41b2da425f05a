//! `--seeds`: many runs, each in its own sub-folder, and a summary of them.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use indicatif::ProgressBar;

use super::cluster::Cluster;
use super::evolve::{Args, ending};
use super::failure::Failure;
use super::open::{Run, TaskSource};
use super::options::{note, progress_bar};
use super::session::Session;
use crate::lithos::folder::RunFolder;
use crate::lithos::params::Overrides;
use crate::lithos::statistics::{quartiles, wilson_interval};
use crate::lithos::{Outcome, Row};

const MAX_SEEDS: usize = 100_000;
/// With no end given, the runs take turns of at least this many generations.
const SHORTEST_TURN: u64 = 100;

/// Distinct seeds, in order. They are written as numbers and ranges, such as `1..30,45`.
#[derive(Clone)]
pub(super) struct Seeds(Vec<u64>);

impl FromStr for Seeds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut seeds = BTreeSet::new();
        for part in text.split(',') {
            let (first, last) =
                part.split_once("..=").or(part.split_once("..")).unwrap_or((part, part));
            match (first.trim().parse::<u64>(), last.trim().parse()) {
                (Ok(first), Ok(last)) if first <= last => {
                    seeds.extend((first..=last).take(MAX_SEEDS + 1))
                }
                _ => {
                    return Err(format!(
                        "`{part}` is neither a seed nor a rising range such as 1..30"
                    ));
                }
            }
            if seeds.len() > MAX_SEEDS {
                return Err(format!("an experiment has at most {MAX_SEEDS} seeds"));
            }
        }
        Ok(Self(seeds.into_iter().collect()))
    }
}

struct Experiment<'a> {
    args: &'a Args,
    source: &'a TaskSource,
    session: &'a Session<'a>,
    parent: RunFolder,
    inherited: Overrides,
    bar: ProgressBar,
    can_be_solved: AtomicBool,
    /// The seeds that are solved, or have failed.
    over: Mutex<BTreeSet<u64>>,
    failures: Mutex<Vec<(u64, Failure)>>,
    noted: Mutex<BTreeSet<String>>,
}

pub(super) fn main(
    Seeds(seeds): &Seeds,
    args: &Args,
    source: &TaskSource,
    session: &Session,
    cluster: Option<&Cluster>,
) -> Result<(), Failure> {
    let parent = RunFolder::new(&args.dir);
    if parent.holds_run() {
        return Err(format!(
            "{} holds a single run; give --seeds another --dir",
            args.dir.display()
        )
        .into());
    }
    args.engine.fallback_note().inspect(|reason| note(reason));
    let bar = if args.quiet || args.plain {
        ProgressBar::hidden()
    } else {
        progress_bar(0, "generations")
    };
    let experiment = Experiment {
        args,
        source,
        session,
        inherited: parent.params()?,
        parent,
        bar,
        can_be_solved: AtomicBool::new(false),
        over: Mutex::default(),
        failures: Mutex::default(),
        noted: Mutex::default(),
    };
    let mut end = args.generations.unwrap_or(SHORTEST_TURN);
    experiment.advance_all(seeds, end, cluster);
    while args.generations.is_none()
        && !session.control.is_stopped()
        && experiment.over.lock().unwrap().len() < seeds.len()
    {
        end += SHORTEST_TURN.max(end / 4);
        experiment.advance_all(seeds, end, cluster);
    }
    experiment.bar.finish_and_clear();
    experiment.conclude(seeds)
}

impl Experiment<'_> {
    /// Brings every run to generation `end`. Each thread takes whole runs, and then helps with the last.
    fn advance_all(&self, seeds: &[u64], end: u64, cluster: Option<&Cluster>) {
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
        let run = Run::open(
            self.parent.seed_folder(seed),
            Some(seed),
            self.inherited,
            self.args,
            self.source,
        )?;
        run.notes.iter().for_each(|text| self.note_once(text));
        self.can_be_solved.fetch_or(run.task.pass_mark().is_some(), Relaxed);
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

    fn conclude(self, seeds: &[u64]) -> Result<(), Failure> {
        let failures = self.failures.into_inner().unwrap();
        let failed: BTreeSet<u64> = failures.iter().map(|&(seed, _)| seed).collect();
        let folders = seeds
            .iter()
            .filter(|seed| !failed.contains(seed))
            .map(|&seed| self.parent.seed_folder(seed));
        let mut outcomes = Vec::new();
        for folder in folders.filter(RunFolder::holds_run) {
            outcomes.extend(folder.data()?.state.latest);
        }
        let text =
            summary(&outcomes, seeds.len(), self.args.generations, self.can_be_solved.into_inner());
        let printed = io::stdout().write_all(text.as_bytes());
        let message = format!("{} of {} runs could not go on", failures.len(), seeds.len());
        match failures.iter().any(|(_, failure)| matches!(failure, Failure::Failed(_))) {
            true => Err(Failure::Failed(message)),
            false if !failures.is_empty() => Err(Failure::BadInput(message)),
            false => Ok(printed?),
        }
    }
}

fn summary(outcomes: &[Outcome], seeds: usize, end: Option<u64>, can_be_solved: bool) -> String {
    if outcomes.is_empty() {
        return String::new();
    }
    let is_over = |outcome: &&Outcome| {
        outcome.solved || end.is_some_and(|end| outcome.row.generation + 1 >= end)
    };
    let (runs, over) = (outcomes.len(), outcomes.iter().filter(is_over).count());
    let mut text = match over == seeds {
        true => format!("runs: {runs}\n"),
        false => format!(
            "runs: {runs} of {seeds} begun and {over} ended, so these figures are provisional\n"
        ),
    };
    let solved: Vec<_> = outcomes.iter().filter(|outcome| outcome.solved).collect();
    if can_be_solved {
        let [low, high] =
            wilson_interval(solved.len() as u64, runs as u64).map(|rate| rate * 100.0);
        let (count, rate) = (solved.len(), solved.len() as f64 / runs as f64 * 100.0);
        text += &format!(
            "solved: {count} of {runs}, {rate:.0}% (95% interval {low:.0}% to {high:.0}%)\n"
        );
    }
    text += &spread(
        "solved in generation",
        solved.iter().map(|outcome| outcome.row.generation as f64).collect(),
    );
    let finals = |figure: fn(&Row) -> Option<f64>| {
        outcomes.iter().filter_map(|it| figure(&it.row)).collect()
    };
    text += &spread("final score", finals(|row| Some(row.score as f64)));
    text += &spread("final wins", finals(|row| Some(row.wins as f64)));
    text += &spread("final holdout", finals(|row| Some(row.holdout? as f64)));
    text + &spread("final size", finals(|row| Some(row.complexity as f64)))
}

fn spread(name: &str, mut values: Vec<f64>) -> String {
    if values.is_empty() {
        return String::new();
    }
    let [lower, median, upper] = quartiles(&mut values);
    let (least, most) = (values[0], values[values.len() - 1]);
    format!("{name}: median {median}, quartiles {lower} to {upper}, range {least} to {most}\n")
}
