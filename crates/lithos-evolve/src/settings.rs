//! What a run is, and how it begins.

use lithos_machine::Genome;
use serde::{Deserialize, Serialize};

use crate::State;
use crate::breed::random_population;
use crate::params::{CheckedParams, MAX_INSTRUCTIONS, Overrides, ParamsError};
use crate::plugin::{AnySetup, StoredTask};

/// With its first population, this fixes the whole course of a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The task, with its own settings.
    pub task: StoredTask,
    /// The source of all chance.
    pub seed: u64,
    /// The parameters now in force.
    pub params: CheckedParams,
}

/// A seed for a run that is given none. It is short enough to type.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}

/// The first generation of a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// Empty or random genomes, whichever suits the task.
    #[default]
    Usual,
    /// Empty genomes.
    Empty,
    /// Random genomes.
    Random,
    /// These genomes, repeated to fill the population. Two or more set the default Population.
    From(Vec<Genome>),
}

impl Start {
    /// The parameters of a new run: the task's defaults, but for `overrides`.
    pub fn params(
        &self,
        setup: &AnySetup,
        overrides: Overrides,
    ) -> Result<CheckedParams, ParamsError> {
        let mut defaults = setup.defaults_with(overrides);
        let given = if let Self::From(genomes) = self { genomes.len() } else { 0 };
        if given > 1 {
            defaults.population = given as u32;
        }
        let population = overrides.population.unwrap_or(defaults.population);
        if defaults.is_structured() {
            // Its Max Size is only generous, so it gives way to a very large Population.
            defaults.max_size =
                defaults.max_size.min((MAX_INSTRUCTIONS / u64::from(population.max(1))) as u32);
        }
        let params = setup.check(defaults.with(overrides))?;
        if given > params.population as usize {
            let population = params.population;
            return Err(ParamsError(format!(
                "the first generation is given {given} genomes, but Population is only {population}"
            )));
        }
        Ok(params)
    }

    /// The state of a new run.
    pub fn state(
        &self,
        setup: &AnySetup,
        params: &CheckedParams,
        seed: u64,
    ) -> Result<State, ParamsError> {
        let population = match self {
            Self::Usual if !setup.starts_at_random() => Vec::new(),
            Self::Empty => Vec::new(),
            Self::Usual | Self::Random => random_population(params, seed),
            Self::From(genomes) => genomes.clone(),
        };
        let starts_empty = params.is_structured() && matches!(self, Self::Empty | Self::From(_));
        let mut state = State { population, starts_empty, ..State::default() };
        state.fit(params)?;
        Ok(state)
    }
}
