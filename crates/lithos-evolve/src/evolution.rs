//! Evolution in memory, a generation at a time.

mod told;

use std::cmp::Reverse;

use lithos_machine::engine::{Engine, EngineKind, Runner, Work};
use lithos_machine::random::derive;
use lithos_machine::{Genome, Opcode};

use crate::breed::{self, Classic, Parents, Structured, Variation};
use crate::evaluate::{Evaluator, Interruption, Round, Standing};
use crate::params::{CheckedParams, Params, ParamsError, Selection};
use crate::search::{self, Attempt, Judge, Plan, Verdict};
use crate::select::{Lexicase, Results, Selector, Tournament, rank};
use crate::{Format, Outcome, Row, State, Stream, Task};

/// Once in this many generations, the best genome of each size is judged too.
const FRONT_INTERVAL: u64 = 16;

/// A generation that has just been played.
pub struct Generation {
    /// How it ended.
    pub outcome: Outcome,
    /// The genomes that played.
    pub population: Vec<Genome>,
    /// The task's [picture](Task::picture) of the champion.
    pub picture: String,
    /// What the engine did for the population.
    pub work: Work,
}

/// A population evolving on a task.
///
/// Its course depends only on the task, the parameters, the seed and the state that it starts from.
pub struct Evolution<'a> {
    task: &'a dyn Task,
    params: CheckedParams,
    seed: u64,
    engine: Engine,
    /// Present if the champion is the best genome of the whole run.
    judge: Option<Judge<'a>>,
    /// Such a champion seldom changes, so what was found out about it is kept.
    portrait: Option<(Genome, Portrait)>,
    state: State,
}

/// What the task says of a champion.
#[derive(Clone)]
struct Portrait {
    picture: String,
    holdout: Option<u64>,
}

impl<'a> Evolution<'a> {
    /// Starts on the `auto` engine, from empty genomes if they are classic and otherwise at random.
    pub fn new(task: &'a dyn Task, params: Params, seed: u64) -> Result<Self, ParamsError> {
        Self::resume(task, params.check()?, seed, EngineKind::Auto, State::default())
    }

    /// Goes on from `state`, first made to [fit](State::fit) the parameters.
    pub fn resume(
        task: &'a dyn Task,
        params: CheckedParams,
        seed: u64,
        kind: EngineKind,
        mut state: State,
    ) -> Result<Self, ParamsError> {
        Round::check(task, &params)?;
        state.fit(&params)?;
        let engine = || Engine::new(kind, params.limits());
        let mut evolution =
            Self { task, params, seed, engine: engine(), judge: None, portrait: None, state };
        if let Format::Cases(count) = task.format()
            && (task.has_merit() || evolution.plan().is_some())
        {
            evolution.judge = Some(Judge::new(task, count, engine()));
        }
        let State { generation, population, starts_empty, .. } = &evolution.state;
        let is_blank =
            *generation == 0 && !starts_empty && population.iter().all(|it| it.is_empty());
        if params.is_structured() && is_blank {
            evolution.state.population =
                breed::first_generation(&*evolution.variation(), &params, seed);
        }
        Ok(evolution)
    }

    /// Where it has got to.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Plays a generation and breeds the next. An interruption leaves the state as it was.
    pub fn step(&mut self, evaluator: &mut dyn Evaluator) -> Result<Generation, Interruption> {
        let (task, params) = (self.task, self.params);
        let genomes = [&self.state.population[..], &self.state.past_champions].concat();
        let key = derive(self.seed, self.state.generation);
        let sample = self.plan().zip(self.judge.as_ref()).map(|(plan, judge)| {
            self.state.attempt.sample(plan, judge.cases(), params.limits(), key)
        });
        let round =
            Round { task, params: &params, genomes: &genomes, key, sample: sample.as_ref() };
        let mut scores = evaluator.evaluate(&round, &mut self.engine)?;

        let (standings, work) = (std::mem::take(&mut scores.standings), scores.work);
        let (ranking, cases) =
            (rank(task.format(), &genomes, &standings), round.case_results(scores));
        let attempt = self.state.attempt.number;
        let results = Results {
            genomes: &genomes,
            standings: &standings,
            ranking: &ranking,
            cases: &cases,
            attempt,
        };
        let (outcome, picture) = match self.judge.is_some() {
            true => self.best_so_far(&round, &results)?,
            false => self.best_of_generation(&round, &results),
        };
        Ok(Generation { work, ..self.advance(&results, outcome, picture) })
    }

    /// Ends a generation, and breeds the next.
    fn advance(&mut self, results: &Results, outcome: Outcome, picture: String) -> Generation {
        let (params, key) = (self.params, derive(self.seed, self.state.generation));
        let children = if self.plan().is_some_and(|plan| self.state.attempt.idle >= plan.patience) {
            self.state.attempt = Attempt { number: results.attempt + 1, ..Attempt::default() };
            breed::first_generation(&*self.variation(), &params, key)
        } else {
            let selector =
                self.task.selector(results).unwrap_or_else(|| usual_selector(&params, results));
            let parents = Parents::new(results.genomes, &*selector);
            breed::next_generation(&*self.variation(), &parents, results.ranking, &params, key)
        };
        let population = std::mem::replace(&mut self.state.population, children);
        self.state.generation += 1;
        self.remember(&outcome.champion, key);
        self.state.latest = Some(outcome.clone());
        Generation { outcome, population, picture, work: Work::default() }
    }

    fn plan(&self) -> Option<Plan> {
        let searches = self.params.is_structured() && self.task.format() != Format::Game;
        self.task.plan(self.state.attempt.number).filter(|_| searches)
    }

    fn variation(&self) -> Box<dyn Variation + 'a> {
        let (task, params, attempt) = (self.task, &self.params, self.state.attempt.number);
        task.variation(params, attempt).unwrap_or_else(|| match params.is_structured() {
            true => Box::new(Structured::new(task.vocabulary(), params, attempt)),
            false => Box::new(Classic::new(params)),
        })
    }

    fn best_of_generation(&self, round: &Round, results: &Results) -> (Outcome, String) {
        let (task, seats) = (self.task, [results.ranking[0], results.ranking[1]]);
        let (mut standing, runner) = (results.standings[seats[0]], &mut self.engine.runner());
        let mut trial = round.trial(runner, seats, 0);
        let key = trial.key;
        if task.format() == Format::Game {
            standing.points = task.play(&mut trial)[0];
        }
        let Portrait { picture, holdout } = Portrait::of(round, runner, seats);
        let genomes = seats.map(|index| results.genomes[index].clone());
        (self.outcome(genomes, standing, holdout, key), picture)
    }

    /// Judges the generation's best on all cases, and keeps the champion unless one of them beats it.
    fn best_so_far(
        &mut self,
        round: &Round,
        results: &Results,
    ) -> Result<(Outcome, String), Interruption> {
        let (task, judge) = (self.task, self.judge.as_mut().expect("the caller saw it"));
        let (mut verdicts, with_front) =
            (Vec::new(), self.state.generation.is_multiple_of(FRONT_INTERVAL));
        for index in contenders(results, with_front) {
            verdicts.push(judge.judge(&results.genomes[index])?);
        }
        let mut best =
            verdicts.iter().max_by_key(|it| it.rank()).expect("there are contenders").clone();
        if let Some(sample) = round.sample.filter(|_| best.solved) {
            let variation = Structured::new(task.vocabulary(), &self.params, 0);
            let shorter = search::shorten(&best.genome, judge, &variation, sample, round.key);
            best = judge.judge(&shorter)?;
        }
        let earlier = self.state.latest.as_ref();
        let holder = earlier.map(|it| judge.judge(&it.champion)).transpose()?;
        // Merit holds only under the limits that it was found with.
        if earlier.is_some_and(|it| it.params.limits() != self.params.limits()) {
            let known: Vec<_> = self
                .state
                .by_size
                .iter()
                .map(|it| judge.judge(&it.genome))
                .collect::<Result<_, _>>()?;
            verdicts.extend(known);
            (self.state.by_size, self.state.attempt.merit) = Default::default();
        }

        if round.sample.is_some() {
            self.state.attempt.note(&best);
        }
        let Verdict { genome, standing, .. } =
            holder.as_ref().filter(|it| it.rank() >= best.rank()).unwrap_or(&best).clone();
        for verdict in verdicts.iter().chain(&holder).chain([&best]) {
            search::add_to_front(&mut self.state.by_size, &verdict.genome, verdict.merit);
        }
        let genomes = [genome.clone(), results.genomes[results.ranking[1]].clone()];
        let Portrait { picture, holdout } = match &self.portrait {
            Some((known, portrait)) if *known == genome => portrait.clone(),
            _ => {
                judge.engine.load(std::slice::from_ref(&genome));
                let portrait =
                    Portrait::of(&Round { key: 0, ..*round }, &mut judge.engine.runner(), [0; 2]);
                self.portrait.insert((genome, portrait)).1.clone()
            }
        };
        Ok((self.outcome(genomes, standing, holdout, derive(0, 0)), picture))
    }

    fn outcome(
        &self,
        [champion, runner_up]: [Genome; 2],
        standing: Standing,
        holdout: Option<u64>,
        key: u64,
    ) -> Outcome {
        let population = &self.state.population;
        let row = Row {
            generation: self.state.generation,
            complexity: champion.len(),
            diversity: diversity(population),
            score: standing.points,
            wins: standing.wins,
            mean_length: population.iter().map(|genome| genome.len()).sum::<usize>()
                / population.len(),
            holdout,
        };
        let solved = self.task.format() == Format::Cases(standing.wins as usize)
            && self.task.can_solve(&champion);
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

impl Portrait {
    fn of(round: &Round, runner: &mut Runner, seats: [usize; 2]) -> Self {
        let task = round.task;
        let holdout = match task.format() {
            Format::Cases(count) if task.held_out() > 0 => {
                let mut points = |case| task.play(&mut round.trial(runner, seats, case))[0];
                let passes =
                    |&case: &usize| task.pass_mark().is_some_and(|mark| points(case) >= mark);
                Some((count..count + task.held_out()).filter(passes).count() as u64)
            }
            _ => None,
        };
        Self { picture: task.picture(&mut round.trial(runner, seats, 0)), holdout }
    }
}

fn usual_selector<'a>(params: &Params, results: &Results<'a>) -> Box<dyn Selector + 'a> {
    match params.selection {
        Selection::Tournament => {
            Box::new(Tournament { ranking: results.ranking, size: params.tournament_size })
        }
        Selection::Lexicase if params.is_structured() => {
            Box::new(Lexicase::new(results.cases).favouring_short(results.genomes))
        }
        Selection::Lexicase => Box::new(Lexicase::new(results.cases)),
    }
}

/// The genomes worth judging: the one that passed most cases, and the one with most points.
/// `with_front` adds each that has more points than any shorter one.
fn contenders(results: &Results, with_front: bool) -> Vec<usize> {
    let (points, length) = (
        |index: usize| results.standings[index].points,
        |index: usize| results.genomes[index].len(),
    );
    let mut chosen = results.ranking.to_vec();
    if with_front {
        chosen.sort_by_key(|&index| (length(index), Reverse(points(index))));
        chosen.dedup_by(|longer, shorter| points(*longer) <= points(*shorter));
    } else {
        let most_points =
            chosen.into_iter().min_by_key(|&index| (Reverse(points(index)), length(index)));
        chosen = Vec::from_iter(most_points);
    }
    chosen.push(results.ranking[0]);
    chosen
}

fn diversity(population: &[Genome]) -> usize {
    let mut seen = [[false; Opcode::ALL.len()]; Opcode::ALL.len()];
    for (first, last) in population.iter().filter_map(|genome| genome.first().zip(genome.last())) {
        seen[first.opcode() as usize][last.opcode() as usize] = true;
    }
    seen.as_flattened().iter().filter(|&&seen| seen).count()
}
