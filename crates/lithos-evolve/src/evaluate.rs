//! Plays a generation, on all threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use lithos_machine::engine::{Engine, Runner, Work};
use lithos_machine::random::derive;
use lithos_machine::{Genome, Limits};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::params::{CheckedParams, Params, ParamsError, Selection};
use super::{Control, Disagreement, Format, Task, Trial};

/// The most results, genomes times cases, that lexicase selection may have to hold.
pub const MAX_LEXICASE_RESULTS: u64 = 50_000_000;

/// The uses of chance beside the trials. Their numbers are beyond any genome, case or move.
#[derive(Clone, Copy)]
pub enum Stream {
    Breeding = 1,
    Opponents,
    PastChampions,
    RandomStart,
    Checks,
    Holdout,
}

impl Stream {
    pub fn under(self, key: u64) -> u64 {
        derive(key, (self as u64).wrapping_neg())
    }
}

/// The key of the game between two genomes, under the key of their generation.
pub fn game_key(generation_key: u64, [black, white]: [usize; 2]) -> u64 {
    derive(derive(generation_key, black as u64), white as u64)
}

/// One genome's results in a generation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// Games won, or cases passed.
    pub wins: u64,
    /// Summed with wrapping, so that the order of the sum never matters.
    pub points: i64,
}

impl Standing {
    pub(super) fn add(&mut self, wins: u64, points: i64) {
        self.wins += wins;
        self.points = self.points.wrapping_add(points);
    }
}

/// The results of a generation, or of a part of it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub standings: Vec<Standing>,
    /// For lexicase selection only: a genome's index, and its result on each case or opponent.
    rows: Vec<(usize, Vec<i64>)>,
    pub work: Work,
}

impl Tally {
    pub fn merge(mut self, other: Self) -> Self {
        self.standings.resize(self.standings.len().max(other.standings.len()), Standing::default());
        for (total, share) in self.standings.iter_mut().zip(other.standings) {
            total.add(share.wins, share.points);
        }
        self.rows.extend(other.rows);
        self.work += other.work;
        self
    }
}

/// Why a generation was not finished.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
pub enum Interruption {
    #[error("stopped on request")]
    Stopped,
    #[error(transparent)]
    Disagreement(#[from] Box<Disagreement>),
    /// The task called [`Trial::fail`].
    #[error("the task failed: {0}")]
    Failed(String),
}

/// Plays a generation in some way: in this process, or shared among several.
pub trait Evaluator {
    /// Loads the round's genomes into `engine`, and gives the results of the whole round.
    fn evaluate(&mut self, round: &Round, engine: &mut Engine) -> Result<Tally, Interruption>;
}

/// Plays generations on this process's threads.
#[derive(Clone, Copy)]
pub struct Threads<'a> {
    pub control: &'a Control,
    /// The fraction of trials to repeat on the reference interpreter.
    pub check: f64,
}

impl Default for Threads<'_> {
    fn default() -> Self {
        static UNATTENDED: std::sync::LazyLock<Control> =
            std::sync::LazyLock::new(Control::default);
        Self { control: &UNATTENDED, check: 0.0 }
    }
}

impl Evaluator for Threads<'_> {
    fn evaluate(&mut self, round: &Round, engine: &mut Engine) -> Result<Tally, Interruption> {
        self.evaluate_part(round, engine, 0, 1)
    }
}

impl Threads<'_> {
    /// Plays number `part` of `parts` equal shares. Their tallies merge to that of the whole round.
    pub fn evaluate_part(
        self,
        round: &Round,
        engine: &mut Engine,
        part: usize,
        parts: usize,
    ) -> Result<Tally, Interruption> {
        engine.load(round.genomes);
        let schedule = Schedule::new(round);
        let share: Vec<usize> = schedule.order.iter().copied().skip(part).step_by(parts).collect();
        let (engine, next, threads) = (&*engine, AtomicUsize::new(0), rayon::current_num_threads());
        let play_rows = |thread| {
            let mut player = None;
            loop {
                let position = next.fetch_add(1, Ordering::Relaxed);
                let Some(&genome) = share.get(position) else { break };
                self.control.set_progress(position, share.len());
                let player = player.get_or_insert_with(|| Player {
                    round,
                    schedule: &schedule,
                    threads: self,
                    // Threads that all began with one opponent would all wait for its compiling.
                    first_opponent: thread * round.population() / threads,
                    runner: engine.runner(),
                    tally: Tally {
                        standings: vec![Standing::default(); round.population()],
                        ..Tally::default()
                    },
                });
                player
                    .play_row(genome)
                    .inspect_err(|_| next.store(share.len(), Ordering::Relaxed))?;
            }
            Ok(player.map_or_else(Tally::default, |done| Tally {
                work: done.runner.work(),
                ..done.tally
            }))
        };
        let shares = (0..threads).into_par_iter().with_max_len(1).map(play_rows);
        shares.try_reduce(Tally::default, |one, other| Ok(one.merge(other)))
    }
}

/// A generation to play.
pub struct Round<'a> {
    pub task: &'a dyn Task,
    pub params: &'a Params,
    /// The population, followed by any past champions.
    pub genomes: &'a [Genome],
    /// `derive(seed, generation)`.
    pub key: u64,
}

impl Round<'_> {
    /// Checks that `params` suit `task`.
    pub fn check(task: &dyn Task, params: &CheckedParams) -> Result<(), ParamsError> {
        let limits = params.limits();
        let refuse = |reason| Err(ParamsError(reason));
        if limits.memory() < task.input_words() {
            let (memory, input, most) =
                (limits.memory(), task.input_words(), *Limits::MEMORY.end());
            return refuse(format!(
                "Max Memory is {memory}, but must be from {input}, the size of the task's input, to {most}"
            ));
        }
        let cases = match task.format() {
            Format::Cases(_) if params.opponents > 0 || params.past_champions > 0 => {
                return refuse(
                    "Opponents and Past Champions must be 0, as this task has no games".into(),
                );
            }
            Format::Cases(cases) => cases as u64,
            Format::Game => {
                u64::from(panel_size(params).unwrap_or(params.population) + params.past_champions)
            }
        };
        let population = u64::from(params.population);
        if params.selection == Selection::Lexicase && population * cases > MAX_LEXICASE_RESULTS {
            return refuse(format!(
                "lexicase selection holds at most {MAX_LEXICASE_RESULTS} results, not {cases} for each of a \
                 Population of {population}; lower that, or use tournament selection"
            ));
        }
        Ok(())
    }

    fn population(&self) -> usize {
        self.params.population as usize
    }

    /// The trial of `seats`, or of the first of them on `case`. All genomes get the same luck on a case.
    pub fn trial<'r, 'e>(
        &self,
        runner: &'r mut Runner<'e>,
        seats: [usize; 2],
        case: usize,
    ) -> Trial<'r, 'e> {
        let key = match self.task.format() {
            Format::Game => game_key(self.key, seats),
            Format::Cases(_) => derive(self.key, case as u64),
        };
        let mut trial = Trial::new(runner, seats, key);
        trial.case = case;
        trial
    }

    /// Each genome's result on each case. Against an opponent, that is its wins less its losses.
    pub(super) fn case_results(&self, mut tally: Tally) -> Vec<Vec<i64>> {
        tally.rows.sort_unstable_by_key(|&(genome, _)| genome);
        let mut rows: Vec<_> = tally.rows.into_iter().map(|(_, row)| row).collect();
        if self.task.format() == Format::Game && panel_size(self.params).is_none() {
            // So far a row holds only the games as Black.
            for (one, other) in
                (0..rows.len()).flat_map(|one| (0..one).map(move |other| (one, other)))
            {
                rows[one][other] -= rows[other][one];
                rows[other][one] = -rows[one][other];
            }
        }
        rows
    }
}

/// How many of the population each genome meets, unless that is all of them.
fn panel_size(params: &Params) -> Option<u32> {
    (1..params.population - 1).contains(&params.opponents).then_some(params.opponents)
}

/// Who plays whom, and in which order.
struct Schedule {
    /// The population. For games it is sorted, so that relatives' shared code stays warm.
    order: Vec<usize>,
    round_robin: bool,
    /// The opponents that every genome meets, and whose own results these games do not touch.
    panel: Vec<usize>,
    /// Whom a member of the panel meets in place of itself.
    substitute: Option<usize>,
}

impl Schedule {
    fn new(round: &Round) -> Self {
        let (population, is_game) = (round.population(), round.task.format() == Format::Game);
        let mut order: Vec<usize> = (0..population).collect();
        if is_game {
            order.sort_by_key(|&index| &round.genomes[index]);
        }
        let mut random = Pcg64Mcg::seed_from_u64(Stream::Opponents.under(round.key));
        let mut panel = panel_size(round.params).map_or_else(Vec::new, |size| {
            rand::seq::index::sample(&mut random, population, size as usize + 1).into_vec()
        });
        let substitute = panel.pop();
        panel.extend(population..round.genomes.len());
        Self { order, round_robin: is_game && substitute.is_none(), panel, substitute }
    }
}

/// One thread's part in a round.
struct Player<'a> {
    round: &'a Round<'a>,
    schedule: &'a Schedule,
    threads: Threads<'a>,
    first_opponent: usize,
    runner: Runner<'a>,
    tally: Tally,
}

impl Player<'_> {
    /// Plays `genome` on every case, or as Black in the round robin and both ways against the panel.
    fn play_row(&mut self, genome: usize) -> Result<(), Interruption> {
        let row = match self.round.task.format() {
            Format::Cases(count) => self.play_cases(genome, count)?,
            Format::Game => self.play_games(genome)?,
        };
        if self.round.params.selection == Selection::Lexicase {
            self.tally.rows.push((genome, row));
        }
        Ok(())
    }

    fn play_cases(&mut self, genome: usize, count: usize) -> Result<Vec<i64>, Interruption> {
        let (task, seats) = (self.round.task, [genome; 2]);
        let row = match self.with_trial(seats, 0, |trial| task.play_all(trial))? {
            Some(row) => row,
            None => (0..count)
                .map(|case| Ok(self.play(seats, case)?[0]))
                .collect::<Result<_, Interruption>>()?,
        };
        let passed = |mark| row.iter().filter(|&&points| points >= mark).count() as u64;
        let points = row.iter().copied().fold(0, i64::wrapping_add);
        self.tally.standings[genome].add(task.pass_mark().map_or(0, passed), points);
        Ok(row)
    }

    fn play_games(&mut self, genome: usize) -> Result<Vec<i64>, Interruption> {
        let Schedule { order, round_robin, panel, substitute } = self.schedule;
        let mut row = Vec::new();
        if *round_robin {
            row.resize(order.len(), 0);
            let (later, sooner) = order.split_at(self.first_opponent);
            for &white in sooner.iter().chain(later).filter(|&&white| white != genome) {
                let [own, other] = self.play([genome, white], 0)?;
                row[white] = self.credit(genome, own, other);
                self.credit(white, other, own);
            }
        }
        for &member in panel {
            let opponent = substitute.filter(|_| member == genome).unwrap_or(member);
            let [own, other] = self.play([genome, opponent], 0)?;
            let as_black = self.credit(genome, own, other);
            let [other, own] = self.play([opponent, genome], 0)?;
            row.push(as_black + self.credit(genome, own, other));
        }
        Ok(row)
    }

    /// Counts a game for `genome`, and gives 1 for a win, 0 for a tie and -1 for a loss.
    fn credit(&mut self, genome: usize, own: i64, other: i64) -> i64 {
        self.tally.standings[genome].add((own > other).into(), own);
        own.cmp(&other) as i64
    }

    #[inline]
    fn play(&mut self, seats: [usize; 2], case: usize) -> Result<[i64; 2], Interruption> {
        let task = self.round.task;
        self.with_trial(seats, case, |trial| task.play(trial))
    }

    /// Does `play`, unless the run is to stop. By lot, the interpreter checks it.
    #[inline]
    fn with_trial<T>(
        &mut self,
        seats: [usize; 2],
        case: usize,
        play: impl FnOnce(&mut Trial) -> T,
    ) -> Result<T, Interruption> {
        let Threads { control, check } = self.threads;
        if !control.proceed() {
            return Err(Interruption::Stopped);
        }
        let mut trial = self.round.trial(&mut self.runner, seats, case);
        let lot =
            || derive(Stream::Checks.under(trial.key), seats[0] as u64) as f64 / u64::MAX as f64;
        let result = match check > 0.0 && lot() <= check {
            true => trial.checked(play)?,
            false => play(&mut trial),
        };
        trial.take_failure().map_or(Ok(result), |reason| Err(Interruption::Failed(reason)))
    }
}
