//! Evolution in memory, a generation at a time.

use lithos_machine::engine::{Engine, EngineKind, Runner};
use lithos_machine::random::derive;
use lithos_machine::{Genome, Opcode};
use serde::{Deserialize, Serialize};

use super::evaluate::{Evaluator, Interruption, Round, Standing, Stream};
use super::params::{CheckedParams, Params, ParamsError, Selection};
use super::select::{Lexicase, Selector, rank};
use super::{Format, Task, breed};

/// All that evolution carries from one generation to the next.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The number of the next generation to play, and so how many have been played.
    pub generation: u64,
    /// The genomes that play next. Empty stands for a population of empty genomes.
    pub population: Vec<Genome>,
    /// A uniform sample of the champions so far, of the size that Past Champions asks for.
    pub past_champions: Vec<Genome>,
    /// How the last generation ended.
    pub latest: Option<Outcome>,
}

impl State {
    /// The generation whose champion stands for the run, in every command.
    pub fn champion(&self) -> Option<&Outcome> {
        self.latest.as_ref()
    }

    /// Whether the latest champion passed every case.
    pub fn is_solved(&self) -> bool {
        self.latest.as_ref().is_some_and(|latest| latest.solved)
    }

    /// Makes the state fit `params`. A population shrinks by losing its last genomes, and grows by
    /// repeating its first.
    pub fn fit(&mut self, params: &CheckedParams) -> Result<(), ParamsError> {
        if self.population.is_empty() {
            self.population.push(Genome::default());
        }
        params.admit(&self.population)?;
        let size = params.population as usize;
        self.population = self.population.iter().cycle().take(size).cloned().collect();
        self.past_champions.truncate(params.past_champions as usize);
        Ok(())
    }
}

/// How a generation ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub row: Row,
    pub champion: Genome,
    pub runner_up: Genome,
    /// The [`Trial::key`](super::Trial::key) of the champion's game against the runner-up.
    pub key: u64,
    /// Whether the champion passed every case.
    pub solved: bool,
    /// The parameters in force then. The champion may act otherwise under other limits.
    pub params: CheckedParams,
}

/// A generation's figures: one row of `log.tsv`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Row {
    pub generation: u64,
    /// The champion's length.
    pub complexity: usize,
    /// How many distinct pairs of first and last opcode the genomes have.
    pub diversity: usize,
    /// The champion's points: in its game as Black against the runner-up, or over all cases.
    pub score: i64,
    /// The champion's games won, or cases passed.
    pub wins: u64,
    /// The mean length of the genomes, rounded down.
    pub mean_length: usize,
    /// How many held-out cases the champion passed, if there are any.
    #[serde(default)]
    pub holdout: Option<u64>,
}

/// A generation that has just been played.
pub struct Generation {
    pub outcome: Outcome,
    /// The genomes that played.
    pub population: Vec<Genome>,
    /// The task's [picture](Task::picture) of the champion.
    pub picture: String,
}

/// A population evolving on a task.
///
/// Its course depends only on the task, the parameters, the seed and the state that it starts from.
pub struct Evolution<'a> {
    task: &'a dyn Task,
    params: CheckedParams,
    seed: u64,
    engine: Engine,
    state: State,
}

impl<'a> Evolution<'a> {
    /// Starts from empty genomes, on the `auto` engine.
    pub fn new(task: &'a dyn Task, params: Params, seed: u64) -> Result<Self, ParamsError> {
        Self::resume(task, params.check()?, seed, EngineKind::Auto, State::default())
    }

    /// Goes on from `state`, first made to [fit](State::fit) the parameters.
    pub fn resume(
        task: &'a dyn Task,
        params: CheckedParams,
        seed: u64,
        engine: EngineKind,
        mut state: State,
    ) -> Result<Self, ParamsError> {
        Round::check(task, &params)?;
        state.fit(&params)?;
        Ok(Self { task, params, seed, engine: Engine::new(engine, params.limits()), state })
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Plays a generation and breeds the next. An interruption leaves the state as it was.
    pub fn step(&mut self, evaluator: &mut dyn Evaluator) -> Result<Generation, Interruption> {
        let (task, params) = (self.task, &self.params);
        let genomes = [&self.state.population[..], &self.state.past_champions].concat();
        let key = derive(self.seed, self.state.generation);
        let round = Round { task, params, genomes: &genomes, key };
        let tally = evaluator.evaluate(&round, &mut self.engine)?;

        let ranking = rank(task.format(), &genomes, &tally.standings);
        let seats = [ranking[0], ranking[1]];
        let mut runner = self.engine.runner();
        let outcome = self.outcome(&round, &mut runner, seats, tally.standings[seats[0]]);
        let picture = task.picture(&mut round.trial(&mut runner, seats, 0));
        drop(runner);

        let results = round.case_results(tally);
        let selector = match params.selection {
            Selection::Tournament => {
                Selector::Tournament { ranking: &ranking, size: params.tournament_size }
            }
            Selection::Lexicase => Selector::Lexicase(Lexicase::new(&results)),
        };
        let children = breed::next_population(&genomes, &ranking, &selector, params, key);
        let population = std::mem::replace(&mut self.state.population, children);
        self.state.generation += 1;
        self.remember(&outcome.champion, key);
        self.state.latest = Some(outcome.clone());
        Ok(Generation { outcome, population, picture })
    }

    fn outcome(
        &self,
        round: &Round,
        runner: &mut Runner,
        seats: [usize; 2],
        best: Standing,
    ) -> Outcome {
        let (task, population) = (self.task, &self.state.population);
        let key = round.trial(runner, seats, 0).key;
        let mut points = |case| task.play(&mut round.trial(runner, seats, case))[0];
        let (score, solved, holdout) = match task.format() {
            Format::Game => (points(0), false, None),
            Format::Cases(count) => {
                let passes =
                    |&case: &usize| task.pass_mark().is_some_and(|mark| points(case) >= mark);
                let passed = (count..count + task.held_out()).filter(passes).count() as u64;
                (best.points, best.wins == count as u64, (task.held_out() > 0).then_some(passed))
            }
        };
        let [champion, runner_up] = seats.map(|index| population[index].clone());
        let row = Row {
            generation: self.state.generation,
            complexity: champion.len(),
            diversity: diversity(population),
            score,
            wins: best.wins,
            mean_length: population.iter().map(|genome| genome.len()).sum::<usize>()
                / population.len(),
            holdout,
        };
        Outcome { row, champion, runner_up, key, solved, params: self.params }
    }

    /// Reservoir sampling: every champion so far is equally likely to be among those kept.
    fn remember(&mut self, champion: &Genome, generation_key: u64) {
        let kept = &mut self.state.past_champions;
        let lot = Stream::PastChampions.under(generation_key) % self.state.generation;
        if kept.len() < self.params.past_champions as usize {
            kept.push(champion.clone());
        } else if lot < kept.len() as u64 {
            kept[lot as usize] = champion.clone();
        }
    }
}

fn diversity(population: &[Genome]) -> usize {
    let mut seen = [[false; Opcode::ALL.len()]; Opcode::ALL.len()];
    for (&first, &last) in population.iter().filter_map(|genome| genome.first().zip(genome.last()))
    {
        seen[first.opcode() as usize][last.opcode() as usize] = true;
    }
    seen.as_flattened().iter().filter(|&&seen| seen).count()
}
