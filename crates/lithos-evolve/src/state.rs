//! What evolution carries from one generation to the next.

use lithos_machine::Genome;
use serde::{Deserialize, Serialize};

use crate::params::{CheckedParams, ParamsError};
use crate::search::{Attempt, BestOfSize};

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
    /// Whether empty genomes were asked for. Otherwise a structured run draws random ones in their place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub starts_empty: bool,
    /// How the population is getting on, in a [search](crate::search).
    #[serde(default, skip_serializing_if = "is_default")]
    pub attempt: Attempt,
    /// The best genome of each size, shortest first, where the champion is the best of the whole run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_size: Vec<BestOfSize>,
}

fn is_default(attempt: &Attempt) -> bool {
    *attempt == Attempt::default()
}

impl State {
    /// The generation whose champion stands for the run, in every command.
    pub fn champion(&self) -> Option<&Outcome> {
        self.latest.as_ref()
    }

    /// The same with the best genome of at most `size` instructions for its champion, if there is one.
    pub fn champion_within(&self, size: usize) -> Option<Outcome> {
        let latest = self.champion()?.clone();
        if latest.champion.len() <= size {
            return Some(latest);
        }
        let best = self.by_size.iter().rfind(|it| it.genome.len() <= size)?;
        Some(Outcome { champion: best.genome.clone(), solved: false, ..latest })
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
    /// Its figures.
    pub row: Row,
    /// Its best genome, or the best so far if the task gives each a [merit](crate::Task::merit).
    pub champion: Genome,
    /// Its second best.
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
    /// Its number, from 0.
    pub generation: u64,
    /// The champion's length.
    pub complexity: usize,
    /// How many distinct pairs of first and last opcode the genomes have.
    pub diversity: usize,
    /// The champion's points: in its game in the first seat against the runner-up, or over all cases.
    pub score: i64,
    /// The champion's games won, or cases passed.
    pub wins: u64,
    /// The mean length of the genomes, rounded down.
    pub mean_length: usize,
    /// How many held-out cases the champion passed, if there are any.
    #[serde(default)]
    pub holdout: Option<u64>,
}
