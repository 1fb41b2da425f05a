//! One thread's part in a round.

use lithos_machine::engine::Runner;
use lithos_machine::random::derive;

use super::round::Schedule;
use super::{Interruption, Round, Scores, Standing, Threads};
use crate::params::Selection;
use crate::{Format, Scorer, Stream, Trial};

pub(super) struct Worker<'a> {
    pub round: &'a Round<'a>,
    pub schedule: &'a Schedule,
    pub scorer: Option<&'a Scorer<'a>>,
    pub threads: Threads<'a>,
    pub first_opponent: usize,
    pub runner: Runner<'a>,
    pub scores: Scores,
}

impl Worker<'_> {
    /// Plays `genome` on every case, or in the first seat of the round robin and both ways against the panel.
    pub fn play_row(&mut self, genome: usize) -> Result<(), Interruption> {
        let row = match self.round.task.format() {
            Format::Cases(count) => self.play_cases(genome, count)?,
            Format::Game => self.play_games(genome)?,
        };
        if self.round.params.selection == Selection::Lexicase {
            self.scores.rows.push((genome, row));
        }
        Ok(())
    }

    fn play_cases(&mut self, genome: usize, count: usize) -> Result<Vec<i64>, Interruption> {
        let (task, seats) = (self.round.task, [genome; 2]);
        let (scorer, sample) = (self.scorer, self.round.sample);
        let together = |trial: &mut Trial| match sample {
            Some(_) => scorer.map(|scorer| scorer(trial)),
            None => task.play_all(trial),
        };
        let case = |nth: usize| sample.map_or(nth, |sample| sample.cases[nth]);
        let row = match self.with_trial(seats, 0, together)? {
            Some(row) => row,
            None => (0..sample.map_or(count, |sample| sample.cases.len()))
                .map(|nth| Ok(self.play(seats, case(nth))?[0]))
                .collect::<Result<_, Interruption>>()?,
        };
        self.scores.standings[genome] = Standing::of(&row, task.pass_mark());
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
            let going_first = self.credit(genome, own, other);
            let [other, own] = self.play([opponent, genome], 0)?;
            row.push(going_first + self.credit(genome, own, other));
        }
        Ok(row)
    }

    /// Counts a game for `genome`, and gives 1 for a win, 0 for a tie and -1 for a loss.
    fn credit(&mut self, genome: usize, own: i64, other: i64) -> i64 {
        self.scores.standings[genome].add((own > other).into(), own);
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
