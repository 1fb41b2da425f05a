//! Plays runs until they end, and sees that they are saved promptly when they are told to stop.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{process, thread};

use lithos_evolve::evaluate::{Evaluator, Interruption, Threads};
use lithos_evolve::folder::{Recorder, Run, RunFolder};
use lithos_evolve::{Control, Disagreement, Evolution, Generation, Settings, State};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::args::Args;
use super::cluster::Cluster;
use crate::failure::Failure;
use crate::options::note;

/// How long the trials in progress get to end, after which the process saves and exits without them.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Session<'a> {
    args: &'a Args,
    pub control: Control,
    signalled: Arc<AtomicBool>,
    started: Instant,
    /// The exit status that the runs which have failed so far call for.
    status: AtomicU8,
    /// The runs in progress, by seed.
    recorders: Mutex<BTreeMap<u64, Arc<Mutex<Recorder>>>>,
}

impl<'a> Session<'a> {
    pub fn new(args: &'a Args) -> Result<Self, Failure> {
        let signalled = Arc::default();
        for signal in stopping_signals() {
            signal_hook::flag::register(signal, Arc::clone(&signalled))
                .map_err(|error| Failure::Failed(format!("cannot handle signals: {error}")))?;
        }
        let (control, status, recorders) = Default::default();
        Ok(Self { args, control, signalled, started: Instant::now(), status, recorders })
    }

    pub fn threads(&self) -> Threads<'_> {
        Threads { control: &self.control, check: self.args.check_engine }
    }

    /// Remembers that a run failed, in case the process has to exit before all the others have ended.
    pub fn fails_with(&self, failure: &Failure) {
        // A run that failed outranks bad input.
        let graver = |status| (status != 1).then_some(failure.status());
        _ = self.status.fetch_update(Ordering::Relaxed, Ordering::Relaxed, graver);
    }

    /// Does `work`, while another thread watches for signals, the time limit and a closed pipe.
    /// Only the leader may leave early: another rank's exit would bring it down in mid-save.
    pub fn guard<T>(&self, is_leader: bool, work: impl FnOnce() -> T) -> T {
        let (working, done) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                let still_working_after =
                    |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
                while !self.control.is_stopped() && still_working_after(Duration::from_millis(20)) {
                    let is_late =
                        self.args.time_limit.is_some_and(|limit| self.started.elapsed() >= limit);
                    if is_late || self.signalled.load(Ordering::Relaxed) || is_unread() {
                        self.control.stop();
                    }
                }
                // Only a signal cuts short what follows the runs, such as testing their champions.
                while is_leader && still_working_after(GRACE) {
                    let is_playing = !self.recorders.lock().unwrap().is_empty();
                    if is_playing || self.signalled.load(Ordering::Relaxed) {
                        self.save_and_exit();
                    }
                }
            });
            let _working = working;
            work()
        })
    }

    fn save_and_exit(&self) -> ! {
        // The locks are held to the end, so that nothing is written after the saves.
        let recorders = self.recorders.lock().unwrap();
        let mut held: Vec<_> =
            recorders.values().map(|recorder| recorder.lock().unwrap()).collect();
        let failures = held.iter_mut().filter_map(|recorder| recorder.save().err());
        let status = failures.map(|error| Failure::from(error).print()).max();
        if status.is_none() && !recorders.is_empty() {
            note("saved and stopped");
        }
        process::exit(status.unwrap_or(self.status.load(Ordering::Relaxed)).into())
    }

    /// Plays `run` up to generation `end`, or until it is solved or stopped, showing each generation, and saves it.
    pub fn play(
        &self,
        Run { folder, task, recorder, .. }: Run,
        end: u64,
        cluster: Option<&Cluster>,
        mut show: impl FnMut(&Generation) -> Result<(), Failure>,
    ) -> Result<State, Failure> {
        let Settings { params, seed, .. } = recorder.data().settings;
        let state = recorder.data().state.clone();
        let mut evolution =
            Evolution::resume(&*task, params, seed, self.args.engine.engine, state)?;
        let mut evaluator: Box<dyn Evaluator> = match cluster {
            Some(cluster) => Box::new(cluster.start(&recorder.data().settings, self.threads())),
            None => Box::new(self.threads()),
        };
        let recorder = Arc::new(Mutex::new(recorder));
        self.recorders.lock().unwrap().insert(seed, recorder.clone());

        let mut play = || {
            while evolution.state().generation < end && !evolution.state().is_solved() {
                let generation = match evolution.step(&mut *evaluator) {
                    Ok(generation) => generation,
                    Err(Interruption::Stopped) => break,
                    Err(failed @ Interruption::Failed(_)) => {
                        return Err(Failure::Failed(failed.to_string()));
                    }
                    Err(Interruption::Disagreement(run)) => {
                        return Err(reproduction(&run, &folder));
                    }
                };
                recorder.lock().unwrap().record(&generation, evolution.state())?;
                // A terminal that hangs up refuses output before its signal is noticed.
                show(&generation).or_else(|failure| {
                    match self.signalled.load(Ordering::Relaxed) {
                        true => Ok(()),
                        false => Err(failure),
                    }
                })?;
            }
            Ok(())
        };
        let played = play();
        let saved = recorder.lock().unwrap().save();
        self.recorders.lock().unwrap().remove(&seed);
        saved?;
        played.map(|()| evolution.state().clone())
    }
}

/// Schedulers warn of a job's end with SIGUSR1, SIGUSR2 or SIGXCPU.
#[cfg(unix)]
fn stopping_signals() -> impl Iterator<Item = i32> {
    use signal_hook::consts::{SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU};
    let hangup = (!native::process::ignores_hangup()).then_some(SIGHUP);
    [SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU].into_iter().chain(hangup)
}

#[cfg(not(unix))]
fn stopping_signals() -> impl Iterator<Item = i32> {
    [SIGINT, SIGTERM].into_iter()
}

/// Whether stdout is a pipe that nobody reads any more. A quiet run would not find out by writing.
fn is_unread() -> bool {
    #[cfg(unix)]
    return native::process::stdout_is_closed();
    #[cfg(not(unix))]
    false
}

/// Writes the genome to the run's folder, and gives the command that repeats its run.
fn reproduction(run: &Disagreement, folder: &RunFolder) -> Failure {
    let (path, unwritten) = match folder.keep("disagreement.lithos", format!("{}\n", run.genome)) {
        Ok(path) => (path, String::new()),
        Err(error) => {
            ("disagreement.lithos".into(), format!("\n{error}. It should hold:\n{}", run.genome))
        }
    };
    let path = path.to_string_lossy();
    let argument = |(number, word): (usize, &i32)| match run.lists.get(number) {
        Some(items) if !items.is_empty() => format!("{items:?}"),
        _ => word.to_string(),
    };
    let input = run.input.iter().enumerate().map(argument).collect::<Vec<_>>().join(",");
    Failure::Failed(format!(
        "{run}\nCompare this with --engine interp:\n  lithos run {} --key {} --input='{input}' \
         --max-memory {} --max-time {} --engine jit{unwritten}",
        shlex::try_quote(&path).unwrap_or_default(),
        run.key,
        run.limits.memory(),
        run.limits.time(),
    ))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_disagreement_fails_with_a_command_that_repeats_the_run() {
        let dir = tempfile::Builder::new().prefix("a run").tempdir().unwrap();
        let genome = "RANDOM ADD".parse().unwrap();
        let run = Disagreement {
            genome,
            limits: Default::default(),
            input: vec![-1, 2],
            lists: vec![vec![], vec![4, 5]],
            key: 9,
            got: vec![5, 2],
            expected: vec![0, 2],
        };
        let Failure::Failed(message) = reproduction(&run, &RunFolder::new(dir.path())) else {
            panic!("a disagreement must exit with 1");
        };
        let words = shlex::split(message.lines().last().unwrap()).unwrap();
        assert_eq!(words[..2], ["lithos", "run"]);
        assert_eq!(fs::read_to_string(&words[2]).unwrap(), "RANDOM ADD\n");
        assert_eq!(
            words[3..].join(" "),
            "--key 9 --input=-1,[4, 5] --max-memory 1000 --max-time 10000 --engine jit"
        );
    }
}
