//! A generation to play, and who meets whom in it.

use lithos_machine::engine::Runner;
use lithos_machine::random::derive;
use lithos_machine::{Genome, Limits};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::Scores;
use crate::params::{CheckedParams, Params, ParamsError, Selection};
use crate::search::Sample;
use crate::stream::game_key;
use crate::{Format, Stream, Task, Trial};

/// The most results, genomes times cases, that lexicase selection may have to hold.
pub const MAX_LEXICASE_RESULTS: u64 = 50_000_000;

/// A generation to play.
pub struct Round<'a> {
    /// What is played.
    pub task: &'a dyn Task,
    /// The parameters in force.
    pub params: &'a Params,
    /// The population, followed by any past champions.
    pub genomes: &'a [Genome],
    /// `derive(seed, generation)`.
    pub key: u64,
    /// The cases to play, if not all of them.
    pub sample: Option<&'a Sample>,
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
            Format::Cases(cases) => {
                task.plan(0)
                    .filter(|_| params.is_structured())
                    .map_or(cases, |plan| plan.sample.min(cases)) as u64
            }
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

    pub(super) fn population(&self) -> usize {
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
    pub(crate) fn case_results(&self, mut scores: Scores) -> Vec<Vec<i64>> {
        scores.rows.sort_unstable_by_key(|&(genome, _)| genome);
        let mut rows: Vec<_> = scores.rows.into_iter().map(|(_, row)| row).collect();
        if self.task.format() == Format::Game && panel_size(self.params).is_none() {
            // So far a row holds only the games in the first seat.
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
pub(super) struct Schedule {
    /// The population. For games it is sorted, so that relatives' shared code stays warm.
    pub order: Vec<usize>,
    pub round_robin: bool,
    /// The opponents that every genome meets, and whose own results these games do not touch.
    pub panel: Vec<usize>,
    /// Whom a member of the panel meets in place of itself.
    pub substitute: Option<usize>,
}

impl Schedule {
    pub fn new(round: &Round) -> Self {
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
