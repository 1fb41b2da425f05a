//! Turns a folder and a command line into a run that is ready to go on.

use std::sync::Arc;

use super::evolve::{Args, Init};
use super::failure::Failure;
use crate::lithos::breed::random_population;
use crate::lithos::evaluate::Round;
use crate::lithos::folder::{Data, FolderError, Recorder, RunFolder, Settings};
use crate::lithos::notation::read_genomes;
use crate::lithos::params::{Overrides, Params};
use crate::lithos::tasks::{TaskError, TaskFlags, TaskSettings};
use crate::lithos::{State, Task};

/// Where `evolve` gets its task.
pub enum TaskSource {
    BuiltIn(TaskFlags),
    Custom { name: &'static str, task: Arc<dyn Task>, defaults: Params },
}

impl TaskSource {
    fn settings(&self, stored: Option<&TaskSettings>) -> Result<TaskSettings, TaskError> {
        match self {
            Self::BuiltIn(flags) => flags.settings(stored),
            Self::Custom { name, .. } => Ok(TaskSettings::Custom { name: name.to_string() }),
        }
    }

    fn defaults(&self, task: &TaskSettings) -> Params {
        match self {
            Self::BuiltIn(_) => task.defaults(),
            Self::Custom { defaults, .. } => *defaults,
        }
    }

    pub(super) fn build(&self, settings: &Settings) -> Result<Arc<dyn Task>, TaskError> {
        match self {
            Self::BuiltIn(_) => settings.task.build(&settings.params, settings.seed),
            Self::Custom { task, .. } => Ok(task.clone()),
        }
    }
}

pub(super) struct Run {
    pub folder: RunFolder,
    pub task: Arc<dyn Task>,
    pub recorder: Recorder,
    /// What the user should be told.
    pub notes: Vec<String>,
}

impl Run {
    /// Resumes the run in `folder`, or starts one. If the request is refused, nothing is written.
    /// `inherited` stands in for whatever the folder's own `params` file leaves out.
    pub fn open(
        folder: RunFolder,
        seed: Option<u64>,
        inherited: Overrides,
        args: &Args,
        source: &TaskSource,
    ) -> Result<Self, Failure> {
        let file = folder.params()?.or(inherited);
        let mut notes = Vec::new();
        let lock = folder.holds_run().then(|| folder.lock()).transpose()?;
        let data = match lock {
            Some(_) => resumed(&folder, seed, file, args, source, &mut notes)?,
            None => {
                fresh(seed.unwrap_or_else(|| rand::random::<u32>().into()), file, args, source)?
            }
        };
        let task = source.build(&data.settings)?;
        Round::check(&*task, &data.settings.params)?;
        let lock = match lock {
            Some(lock) => lock,
            None => Some(folder.lock()?)
                .filter(|_| !folder.holds_run())
                .ok_or_else(|| FolderError::InUse(folder.path().into()))?,
        };
        let recorder = Recorder::open(lock, data, task.held_out() > 0, &mut notes)?;
        Ok(Self { folder, task, recorder, notes })
    }

    pub fn title(&self) -> String {
        let Settings { task, seed, .. } = &self.recorder.data().settings;
        format!("{task}, seed {seed}")
    }
}

fn fresh(seed: u64, file: Overrides, args: &Args, source: &TaskSource) -> Result<Data, Failure> {
    let task = source.settings(None)?;
    let mut defaults = source.defaults(&task);
    let mut state = State::default();
    if let Some(path) = &args.from {
        state.population = read_genomes(path)?;
        if state.population.len() > 1 {
            defaults.population = state.population.len() as u32;
        }
    }
    let params = defaults.with(args.params.or(file));
    params.check()?;
    if state.population.len() > params.population as usize {
        let (count, population) = (state.population.len(), params.population);
        return Err(
            format!("--from gives {count} genomes, but Population is only {population}").into()
        );
    }
    if args.from.is_none() && args.init.map_or(task.starts_at_random(), |init| init == Init::Random)
    {
        state.population = random_population(&params, seed);
    }
    state.fit(&params)?;
    Ok(Data::new(Settings { task, seed, params }, file, state))
}

fn resumed(
    folder: &RunFolder,
    seed: Option<u64>,
    file: Overrides,
    args: &Args,
    source: &TaskSource,
    notes: &mut Vec<String>,
) -> Result<Data, Failure> {
    let mut data = folder.data()?;
    let stored = &data.settings;
    let refuse = |has: String, asked: String| {
        let folder = folder.path().display();
        Err(format!(
            "the run in {folder} has {has}, which cannot change to {asked}; use another --dir"
        )
        .into())
    };
    let task = source.settings(Some(&stored.task))?;
    if task != stored.task {
        return refuse(stored.task.to_string(), task.to_string());
    }
    if let Some(seed) = seed.filter(|&seed| seed != stored.seed) {
        return refuse(format!("seed {}", stored.seed), seed.to_string());
    }
    if args.from.is_some() || args.init.is_some() {
        notes.push(
            "this run has its first generation already, so --from and --init do nothing".into(),
        );
    }
    // An entry that an earlier flag overrode stays overridden until it is edited.
    let params = stored.params.with(args.params.or(file.changed_since(data.params_file)));
    for ((name, old), (_, new)) in stored.params.entries().into_iter().zip(params.entries()) {
        if old != new {
            notes.push(format!("{name} changes from {old} to {new}"));
        }
    }
    data.state.fit(&params)?;
    data.settings = Settings { task, seed: stored.seed, params };
    data.params_file = file;
    Ok(data)
}
