//! Reads a run's folder.

use std::path::PathBuf;

use argus_lithos::lithos::engine::EngineKind;
use argus_lithos::lithos::folder::{FolderError, RunFolder};
use argus_lithos::lithos::params::CheckedParams;
use argus_lithos::lithos::plugin::{Plugin, Registry};
use argus_lithos::lithos::{Champion, Row, tasks};
use pyo3::prelude::*;
use serde::Serialize;

use crate::errors::{folder_error, value_error};
use crate::signature::Signature;
use crate::workers;

fn registry() -> Registry {
    tasks::registry().with(Plugin::of::<Signature>())
}

/// The fields of `argus_lithos.Run`.
#[derive(Serialize)]
struct Run {
    task: String,
    seed: u64,
    parameters: CheckedParams,
    generations: u64,
    solved: bool,
    champion: Option<String>,
    population: Vec<String>,
    log: Vec<Row>,
    champions: Vec<ChampionRow>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct ChampionRow {
    generation: u64,
    genome: String,
}

/// The run in `path` as of its last save, as JSON.
#[pyfunction]
pub fn read_run(py: Python, path: PathBuf) -> PyResult<String> {
    let run = py.detach(|| describe(&RunFolder::new(path))).map_err(folder_error)?;
    serde_json::to_string(&run).map_err(value_error)
}

fn describe(folder: &RunFolder) -> Result<Run, FolderError> {
    let data = folder.data()?;
    let (settings, state) = (&data.settings, &data.state);
    let mut log = folder.log()?;
    log.retain(|row| row.generation < state.generation);
    let mut champions = Vec::new();
    for logged in folder.champions()? {
        let logged = logged?;
        if logged.generation < state.generation {
            champions.push(ChampionRow {
                generation: logged.generation,
                genome: logged.genome.to_string(),
            });
        }
    }
    // A run of format 1 stored Max Moves whatever its task.
    let own_params =
        registry().load(&settings.task).ok().and_then(|it| it.check(*settings.params).ok());
    Ok(Run {
        task: settings.task.name(),
        seed: settings.seed,
        parameters: own_params.unwrap_or(settings.params),
        generations: state.generation,
        solved: state.is_solved(),
        champion: state.champion().map(|best| best.champion.to_string()),
        population: state.population.iter().map(ToString::to_string).collect(),
        log,
        champions,
    })
}

/// The champion of the run in `path` as source code, by default in the first language of its task.
#[pyfunction]
pub fn champion_source(py: Python, path: PathBuf, language: Option<String>) -> PyResult<String> {
    let data = py.detach(|| RunFolder::new(path).data()).map_err(folder_error)?;
    workers::run(py, 1, move |_| {
        let unplayed = || value_error("this run has not played a generation yet");
        let champion = Champion::of(&data.state, EngineKind::Auto).ok_or_else(unplayed)?;
        let setup = registry().load(&data.settings.task).map_err(value_error)?;
        setup.source(&champion, data.settings.seed, language.as_deref()).map_err(value_error)
    })
}

/// The runs in a folder of seeds, in order of seed.
#[pyfunction]
pub fn seed_folders(path: PathBuf) -> PyResult<Vec<PathBuf>> {
    let runs = RunFolder::new(path).seed_runs().map_err(folder_error)?;
    Ok(runs.into_iter().map(|(_, run)| run.path().into()).collect())
}
