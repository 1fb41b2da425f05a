//! An ask-and-tell search, and its folder.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use argus_lithos::lithos::engine::EngineKind;
use argus_lithos::lithos::folder::{Opening, Recorder, RunFolder};
use argus_lithos::lithos::params::CheckedParams;
use argus_lithos::lithos::plugin::{Plugin, Registry, Request};
use argus_lithos::lithos::source::Language;
use argus_lithos::lithos::{Evolution, Genome, Start, State, fresh_seed};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::errors::{folder_error, open_error, value_error};
use crate::machine::{Genomes, Machine};
use crate::signature::Signature;
use crate::{parameters, workers};

const UNTOLD: &str = "there is no champion, as no errors have been told yet";

#[pyclass(frozen, module = "argus_lithos._native")]
pub struct Search {
    signature: Signature,
    params: CheckedParams,
    threads: usize,
    #[pyo3(get)]
    seed: u64,
    /// What the user should be told about opening the folder.
    #[pyo3(get)]
    notes: Vec<String>,
    progress: Arc<Mutex<Progress>>,
}

struct Progress {
    state: State,
    recorder: Option<Recorder>,
    is_closed: bool,
}

#[pymethods]
impl Search {
    #[new]
    #[pyo3(signature = (*, names, outputs, floats, parameters, seed, folder, threads))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        py: Python,
        names: Vec<String>,
        outputs: usize,
        floats: bool,
        parameters: BTreeMap<String, String>,
        seed: Option<u64>,
        folder: Option<PathBuf>,
        threads: usize,
    ) -> PyResult<Self> {
        let signature = Signature { inputs: names, outputs, floats };
        let request =
            Request { params: parameters::overrides(&parameters)?, ..signature.request() };
        workers::run(py, threads, move |_| {
            let registry = &Registry::new(Plugin::of::<Signature>());
            let (params, seed, state, recorder, notes) = match folder {
                Some(folder) => {
                    let opening = Opening {
                        registry,
                        request,
                        start: Start::Usual,
                        start_header: Request::default(),
                    };
                    let run = opening.open(RunFolder::new(folder), seed).map_err(open_error)?;
                    let data = run.recorder.data().clone();
                    (
                        data.settings.params,
                        data.settings.seed,
                        data.state,
                        Some(run.recorder),
                        run.notes,
                    )
                }
                None => {
                    let setup = registry.choose(&request, None).map_err(value_error)?;
                    let params =
                        Start::Usual.params(&setup, request.params).map_err(value_error)?;
                    let seed = seed.unwrap_or_else(fresh_seed);
                    setup.build(&params, seed).map_err(value_error)?;
                    (params, seed, State::default(), None, Vec::new())
                }
            };
            // This draws the first generation.
            let state = resume(&signature, params, seed, state)?.state().clone();
            let progress = Arc::new(Mutex::new(Progress { state, recorder, is_closed: false }));
            Ok(Self { signature, params, threads, seed, notes, progress })
        })
    }

    #[getter]
    fn size(&self) -> u32 {
        self.params.population
    }

    #[getter]
    fn generation(&self, py: Python) -> u64 {
        self.with(py, |progress| progress.state.generation)
    }

    #[getter]
    fn error(&self, py: Python) -> PyResult<f64> {
        self.with(py, |progress| progress.state.told_error()).ok_or_else(|| value_error(UNTOLD))
    }

    fn ask(&self, py: Python) -> Machine {
        self.machine(self.with(py, |progress| progress.state.population.clone()), self.params)
    }

    fn champion(&self, py: Python) -> PyResult<Machine> {
        let best = self.with(py, |progress| progress.state.champion().cloned());
        best.map(|best| self.machine(vec![best.champion], best.params))
            .ok_or_else(|| value_error(UNTOLD))
    }

    /// `errors` are by genome and case.
    fn tell(&self, py: Python, errors: PyReadonlyArray2<f32>) -> PyResult<()> {
        let errors = errors.as_slice()?.to_vec();
        let progress = self.progress.clone();
        let (signature, params, seed) = (self.signature.clone(), self.params, self.seed);
        workers::run(py, self.threads, move |_| {
            let mut progress = progress.lock().unwrap();
            let Progress { state, recorder, is_closed } = &mut *progress;
            if *is_closed {
                return Err(value_error("this search is closed"));
            }
            let mut evolution = resume(&signature, params, seed, state.clone())?;
            let mut generation = evolution.tell(&errors).map_err(value_error)?;
            state.clone_from(evolution.state());
            let Some(recorder) = recorder else { return Ok(()) };
            let source =
                signature.print(&generation.outcome.champion, params.limits(), Language::Python);
            generation.picture = source.unwrap_or_default();
            recorder.record(&generation, state).map_err(folder_error)
        })
    }

    fn save(&self, py: Python) -> PyResult<()> {
        self.with(py, |progress| progress.recorder.as_mut().map_or(Ok(()), Recorder::save))
            .map_err(folder_error)
    }

    fn close(&self, py: Python) -> PyResult<()> {
        let saved = self.with(py, |progress| {
            progress.is_closed = true;
            progress.recorder.take().as_mut().map_or(Ok(()), Recorder::save)
        });
        saved.map_err(folder_error)
    }
}

impl Search {
    /// Another thread may be telling, so the lock is waited for without the GIL.
    fn with<T: Send>(&self, py: Python, act: impl FnOnce(&mut Progress) -> T + Send) -> T {
        py.detach(|| act(&mut self.progress.lock().unwrap()))
    }

    fn machine(&self, genomes: Vec<Genome>, params: CheckedParams) -> Machine {
        Genomes {
            signature: self.signature.clone(),
            limits: params.limits(),
            threads: self.threads,
            genomes,
        }
        .into()
    }
}

fn resume(
    signature: &Signature,
    params: CheckedParams,
    seed: u64,
    state: State,
) -> PyResult<Evolution<'_>> {
    Evolution::resume(signature, params, seed, EngineKind::Interp, state).map_err(value_error)
}
