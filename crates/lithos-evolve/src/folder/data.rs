//! The `data` file, which holds all that a run needs to go on.
//!
//! Every later release must open every earlier format, so give any new field a default.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::journal::Mark;
use super::lock::Lock;
use super::{DATA, FolderError, sealed};
use crate::params::{CheckedParams, Overrides, ParamsError};
use crate::{Settings, State};

/// All that a run needs to go on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Data {
    /// What the run is.
    pub settings: Settings,
    /// The `params` file as last read, so that a resumed run can tell which entries were edited.
    pub params_file: Overrides,
    /// How far it has come.
    pub state: State,
    /// The task's picture of the latest champion, for programs that do not know the task.
    #[serde(default)]
    pub picture: String,
    /// Parameters that are no longer in force, each with the first generation that was played without them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier_params: Vec<(u64, CheckedParams)>,
    pub(super) log: Mark,
    pub(super) champions: Mark,
}

impl Data {
    /// The data of a run that has logged nothing yet.
    pub fn new(settings: Settings, params_file: Overrides, state: State) -> Self {
        let (picture, earlier_params, log, champions) = Default::default();
        Self { settings, params_file, state, picture, earlier_params, log, champions }
    }

    /// The parameters that a generation was played under. Format 1 kept only the latest.
    pub fn params_at(&self, generation: u64) -> CheckedParams {
        let then = self.earlier_params.iter().find(|&&(end, _)| generation < end);
        let latest = self.state.latest.as_ref().filter(|_| generation < self.state.generation);
        then.map(|then| then.1).or(latest.map(|it| it.params)).unwrap_or(self.settings.params)
    }

    /// Puts `params` in force from the next generation on.
    pub(super) fn change_params(&mut self, params: CheckedParams) -> Result<(), ParamsError> {
        self.state.fit(&params)?;
        let next = self.state.generation;
        if let Some(latest) = self.state.latest.as_ref().filter(|latest| latest.params != params)
            && self.earlier_params.last().is_none_or(|&(end, _)| end < next)
        {
            self.earlier_params.push((next, latest.params));
        }
        self.settings.params = params;
        Ok(())
    }

    pub(super) fn read(path: &Path) -> Result<Self, FolderError> {
        let data: Self = sealed::read(path, DATA)?;
        data.check().map_err(|error| FolderError::Damaged {
            path: path.into(),
            reason: error.to_string(),
        })?;
        Ok(data)
    }

    fn check(&self) -> Result<(), Box<dyn std::error::Error>> {
        let (params, state) = (&self.settings.params, &self.state);
        params.admit(&state.population)?;
        let played =
            state.latest.as_ref().map_or(0, |latest| latest.row.generation.saturating_add(1));
        let fits = state.population.len() == params.population as usize
            && state.past_champions.len() <= params.past_champions as usize
            && state.generation == played
            && played < 1 << 62;
        if fits { Ok(()) } else { Err("its state does not fit its parameters".into()) }
    }

    /// Replaces the `data` of a folder, atomically and durably.
    pub(super) fn write(&self, lock: &Lock) -> Result<(), FolderError> {
        sealed::write(&lock.folder.0.join(DATA), &lock.temporary, DATA, self)
    }
}
