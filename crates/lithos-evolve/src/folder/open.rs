//! Starts the run that a user asks for, or resumes the one that a folder holds.

use std::sync::Arc;

use super::{Data, FolderError, Recorder, RunFolder};
use crate::genome_file::FileError;
use crate::params::{CheckedParams, Overrides, Params, ParamsError};
use crate::plugin::{AnySetup, Registry, Request};
use crate::{Settings, Start, Task, TaskError, fresh_seed};

/// Why a run could not be started or resumed. Nothing was written, unless writing is what failed.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum OpenError {
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Task(#[from] TaskError),
    #[error(transparent)]
    Params(#[from] ParamsError),
    #[error("the run in {} has {has}, which cannot change to {asked}; use another folder", folder.path().display())]
    Changed { folder: RunFolder, has: String, asked: String },
}

/// What a user asks of a run.
pub struct Opening<'a> {
    /// The kinds of task that there are.
    pub registry: &'a Registry,
    /// The task and the parameters. It wins over the folder's `params` file.
    pub request: Request,
    /// The first generation of a new run.
    pub start: Start,
    /// The settings that the genomes of `start` came with. All else wins over them.
    pub start_header: Request,
}

/// A run that is ready to go on, in a folder that no other process may write in.
pub struct Run {
    /// Where it is kept.
    pub folder: RunFolder,
    /// The settings of its task.
    pub setup: AnySetup,
    /// Its task.
    pub task: Arc<dyn Task>,
    /// The writer of its files.
    pub recorder: Recorder,
    /// What the user should be told.
    pub notes: Vec<String>,
}

impl Opening<'_> {
    /// Resumes the run in `folder`, or starts one. A new run that is given no seed draws one.
    pub fn open(&self, folder: RunFolder, seed: Option<u64>) -> Result<Run, OpenError> {
        let file = folder.params(&self.registry.parameters())?;
        Run::open(&folder, seed, file, &self.start, |stored| match stored {
            None => self.fresh(file),
            Some(data) => {
                let setup = self.confirm(&folder, &self.registry.load(&data.settings.task)?)?;
                let params = self.revise(&setup, data.settings.params, data.params_file, file)?;
                Ok((setup, params))
            }
        })
    }

    /// The task and parameters of a new run whose folder has this `params` file.
    pub(super) fn fresh(&self, file: Overrides) -> Result<(AnySetup, CheckedParams), OpenError> {
        let asked = Request { params: self.request.params.or(file), ..self.request.clone() };
        let request = asked.or(self.start_header.clone());
        let setup = self.registry.choose(&request, None)?;
        let params = self.start.params(&setup, request.params)?;
        Ok((setup, params))
    }

    /// The task that is asked for, which must be the `stored` one.
    pub(super) fn confirm(
        &self,
        folder: &RunFolder,
        stored: &AnySetup,
    ) -> Result<AnySetup, OpenError> {
        let setup = self.registry.choose(&self.request, Some(stored))?;
        check_same(folder, stored, &setup)?;
        Ok(setup)
    }

    /// The `stored` parameters, but for those that are asked for, or were edited in the `params` file.
    /// An entry that an earlier flag overrode thus stays overridden until it is edited.
    pub(super) fn revise(
        &self,
        setup: &AnySetup,
        stored: CheckedParams,
        file_then: Overrides,
        file_now: Overrides,
    ) -> Result<CheckedParams, ParamsError> {
        setup.check(stored.with(self.request.params.or(file_now.changed_since(file_then))))
    }
}

pub(super) fn check_same(
    folder: &RunFolder,
    stored: &AnySetup,
    asked: &AnySetup,
) -> Result<(), OpenError> {
    if asked.is_same_task(stored) {
        return Ok(());
    }
    let (has, mut asked) = (stored.to_string(), asked.to_string());
    if has == asked {
        asked = "one that scores genomes differently".into();
    }
    Err(OpenError::Changed { folder: folder.clone(), has, asked })
}

/// A note for each parameter that differs.
pub(super) fn changes(setup: &AnySetup, old: &Params, new: &Params) -> Vec<String> {
    let entries = old.for_task(setup.parameters()).entries().into_iter().zip(new.entries());
    (entries.filter(|(old, new)| old != new))
        .map(|((name, old), (_, new))| format!("{name} changes from {old} to {new}"))
        .collect()
}

impl Run {
    /// `decide` is shown what the folder holds, and gives the task and the parameters to go on with.
    pub(super) fn open(
        folder: &RunFolder,
        seed: Option<u64>,
        params_file: Overrides,
        start: &Start,
        decide: impl FnOnce(Option<&Data>) -> Result<(AnySetup, CheckedParams), OpenError>,
    ) -> Result<Self, OpenError> {
        let mut notes = Vec::new();
        let lock = folder.holds_run().then(|| folder.lock(&mut notes)).transpose()?;
        let stored = lock.as_ref().map(|_| folder.data()).transpose()?;
        let (setup, params) = decide(stored.as_ref())?;
        let data = match stored {
            Some(mut data) => {
                if let Some(asked) = seed.filter(|&asked| asked != data.settings.seed) {
                    let (folder, has) = (folder.clone(), format!("seed {}", data.settings.seed));
                    return Err(OpenError::Changed { folder, has, asked: asked.to_string() });
                }
                notes.extend(changes(&setup, &data.settings.params, &params));
                data.change_params(params)?;
                (data.settings.task, data.params_file) = (setup.stored(), params_file);
                data
            }
            None => {
                let seed = seed.unwrap_or_else(fresh_seed);
                let state = start.state(&setup, &params, seed)?;
                Data::new(Settings { task: setup.stored(), seed, params }, params_file, state)
            }
        };
        let task = setup.build(&params, data.settings.seed)?;
        // A new run's folder is made only now that nothing can be refused.
        let lock = match lock {
            Some(lock) => lock,
            None => Some(folder.lock(&mut notes)?)
                .filter(|_| !folder.holds_run())
                .ok_or_else(|| FolderError::InUse(folder.path().into()))?,
        };
        let recorder = Recorder::open(lock, data, task.held_out() > 0, &mut notes)?;
        Ok(Self { folder: folder.clone(), setup, task, recorder, notes })
    }
}
