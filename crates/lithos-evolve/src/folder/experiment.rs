//! A folder with a run for each of several seeds, all of one task and with the same parameters.

use std::collections::BTreeSet;
use std::fs;

use serde::{Deserialize, Serialize};

use super::open::{changes, check_same};
use super::{
    Data, FolderError, OpenError, Opening, Run, RunFolder, SEEDS, is_present, sealed, unwritable,
};
use crate::Start;
use crate::params::{CheckedParams, Overrides};
use crate::plugin::{AnySetup, StoredTask};

const KIND: &str = "seeds";

/// What the folder's `seeds.data` holds: all that it takes to start the run of one more seed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Plan {
    task: StoredTask,
    params: CheckedParams,
    /// The folder's `params` file as last read.
    params_file: Overrides,
    start: Start,
    /// Every seed that has been asked for, begun or not.
    seeds: BTreeSet<u64>,
}

/// The runs of several seeds, ready to be opened one by one.
pub struct Experiment<'a> {
    /// The seeds to go on with, in order.
    pub seeds: Vec<u64>,
    /// The task of them all.
    pub setup: AnySetup,
    /// The task's [introduction](crate::Task::introduction).
    pub introduction: String,
    /// What the user should be told.
    pub notes: Vec<String>,
    opening: Opening<'a>,
    folder: RunFolder,
    plan: Plan,
}

impl RunFolder {
    /// Whether this folder has a sub-folder for each of several seeds, and no run of its own.
    pub fn holds_seeds(&self) -> bool {
        !self.holds_run()
            && (is_present(&self.0.join(SEEDS))
                || self
                    .seed_runs()
                    .is_ok_and(|runs| runs.iter().any(|(_, run)| run.data().is_ok())))
    }

    /// A folder of format 1 has no plan of its own, so its first sound run stands for one.
    fn plan(&self) -> Result<Option<Plan>, FolderError> {
        if is_present(&self.0.join(SEEDS)) {
            return sealed::read(&self.0.join(SEEDS), KIND).map(Some);
        }
        let first =
            self.seed_runs().unwrap_or_default().iter().find_map(|(_, run)| run.data().ok());
        Ok(first.map(|Data { settings, params_file, .. }| Plan {
            task: settings.task,
            params: settings.params,
            params_file,
            start: Start::Usual,
            seeds: BTreeSet::new(),
        }))
    }
}

impl<'a> Opening<'a> {
    /// Resumes the experiment in `folder`, or starts one, for these seeds. None stands for all that it has.
    pub fn open_seeds(self, folder: RunFolder, seeds: &[u64]) -> Result<Experiment<'a>, OpenError> {
        let params_file = folder.params(&self.registry.parameters())?;
        let stored = folder.plan()?;
        let (setup, params, start, notes) = match &stored {
            Some(plan) => {
                let setup = self.confirm(&folder, &self.registry.load(&plan.task)?)?;
                let params = self.revise(&setup, plan.params, plan.params_file, params_file)?;
                let notes = changes(&setup, &plan.params, &params);
                (setup, params, plan.start.clone(), notes)
            }
            None => {
                let (setup, params) = self.fresh(params_file)?;
                (setup, params, self.start.clone(), Vec::new())
            }
        };
        let mut all: BTreeSet<u64> = seeds.iter().copied().collect();
        all.extend(stored.iter().flat_map(|plan| &plan.seeds));
        all.extend(folder.seed_runs().unwrap_or_default().iter().map(|&(seed, _)| seed));
        let seeds = if seeds.is_empty() { all.iter().copied().collect() } else { seeds.to_vec() };

        // What no run could start with is refused before it is stored.
        let first = seeds.first().copied().unwrap_or_default();
        start.state(&setup, &params, first)?;
        let introduction = setup.build(&params, first)?.introduction();

        let plan = Plan { task: setup.stored(), params, params_file, start, seeds: all };
        if stored.as_ref() != Some(&plan) {
            // The jobs of an array may all write at once, each a whole file under a name of its own.
            let temporary = format!(".lithos-seeds-{:x}.saving", rand::random::<u64>());
            fs::create_dir_all(&folder.0).map_err(unwritable(&folder.0))?;
            sealed::write(&folder.0.join(SEEDS), &temporary, KIND, &plan)?;
        }
        Ok(Experiment { seeds, setup, introduction, notes, opening: self, folder, plan })
    }
}

impl Experiment<'_> {
    /// Resumes the run of `seed`, or starts it. A `params` file in its own folder wins over the experiment's.
    pub fn open(&self, seed: u64) -> Result<Run, OpenError> {
        let Opening { registry, request, .. } = &self.opening;
        let folder = self.folder.seed_folder(seed);
        let own = folder.params(&registry.parameters())?;
        Run::open(&folder, Some(seed), own.or(self.plan.params_file), &self.plan.start, |stored| {
            if let Some(data) = stored {
                self.check_task(&folder, data)?;
            }
            let params = self.setup.check(self.plan.params.with(request.params.or(own)))?;
            Ok((self.setup.clone(), params))
        })
    }

    /// The run of `seed` as of its last save, if it has begun.
    pub fn data(&self, seed: u64) -> Result<Option<Data>, OpenError> {
        let folder = self.folder.seed_folder(seed);
        let data = folder.holds_run().then(|| folder.data()).transpose()?;
        data.iter().try_for_each(|data| self.check_task(&folder, data))?;
        Ok(data)
    }

    fn check_task(&self, folder: &RunFolder, data: &Data) -> Result<(), OpenError> {
        match data.settings.task == self.plan.task {
            true => Ok(()),
            false => {
                check_same(folder, &self.opening.registry.load(&data.settings.task)?, &self.setup)
            }
        }
    }
}
