//! The table task on columns in memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use argus_lithos::lithos::engine::EngineKind;
use argus_lithos::lithos::evaluate::{Interruption, Threads};
use argus_lithos::lithos::params::Overrides;
use argus_lithos::lithos::plugin::AnySetup;
use argus_lithos::lithos::tasks::table::{
    self, Answer, Cases, Cells, Language, Reading, Sheet, Table, TargetKind,
};
use argus_lithos::lithos::{Champion, Control, Evolution, Row, Start, Task, fresh_seed};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::value_error;
use crate::{parameters, workers};

/// The cells of a column, copied so that they can be read without the GIL.
pub struct Column(Cells);

impl FromPyObject<'_, '_> for Column {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Self(match object.extract::<PyReadonlyArray1<f64>>() {
            Ok(numbers) => Cells::Numbers(numbers.as_array().to_vec()),
            Err(_) => Cells::Text(object.extract()?),
        }))
    }
}

fn sheet(columns: Vec<(String, Column)>) -> PyResult<Sheet> {
    let columns = columns.into_iter().map(|(name, Column(cells))| (name, cells));
    Sheet::from_columns(columns.collect()).map_err(value_error)
}

pub fn language(name: &str) -> PyResult<Language> {
    let known = Language::NAMES.join(", ");
    Language::named(name)
        .ok_or_else(|| value_error(format!("language is `{name}`, but must be one of {known}")))
}

/// Whether a target of classes reads each of these distinct labels as itself.
#[pyfunction]
pub fn are_classes(labels: Column) -> bool {
    let expected: Vec<_> = match &labels.0 {
        Cells::Numbers(numbers) => numbers.iter().copied().map(Answer::Number).collect(),
        Cells::Text(texts) => texts.iter().cloned().map(Answer::Label).collect(),
    };
    let input = Column(Cells::Numbers((0..expected.len()).map(|row| row as f64).collect()));
    let reading = Reading { target_kind: Some(TargetKind::Classes), ..Reading::default() };
    let sheet = sheet(vec![("x".into(), input), ("y".into(), labels)]);
    let classes =
        sheet.ok().and_then(|sheet| Cases::new(&sheet, &reading).ok()).map(|it| it.classes());
    classes.is_some_and(|classes| expected.iter().all(|label| classes.contains(label)))
}

/// What a search found.
#[pyclass(frozen, get_all, module = "argus_lithos._native")]
pub struct Fitted {
    model: Model,
    summary: String,
    solved: bool,
    seed: u64,
    generations: u64,
}

struct Fit {
    reading: Reading,
    overrides: Overrides,
    seed: u64,
    generations: u64,
    /// The figures of the champion so far, and how many generations have been played.
    progress: Arc<Mutex<Option<(Row, u64)>>>,
}

/// Runs the table task as `lithos evolve` does, but with no folder.
#[pyfunction]
#[pyo3(signature = (columns, *, targets, target_kind, model, parameters, seed, generations, seconds, threads, progress))]
#[expect(clippy::too_many_arguments, reason = "they are keywords")]
pub fn fit(
    py: Python,
    columns: Vec<(String, Column)>,
    targets: Vec<String>,
    target_kind: Option<&str>,
    model: Option<&str>,
    parameters: BTreeMap<String, String>,
    seed: Option<u64>,
    generations: Option<u64>,
    seconds: f64,
    threads: usize,
    progress: Bound<PyAny>,
) -> PyResult<Fitted> {
    let bad_model =
        |reason| value_error(format!("model is `{}`; {reason}", model.unwrap_or_default()));
    let reading = Reading {
        targets,
        target_kind: target_kind.map(str::parse).transpose().map_err(value_error)?,
        model: model.map(str::parse).transpose().map_err(bad_model)?,
        ..Reading::default()
    };
    let fit = Fit {
        reading,
        overrides: parameters::overrides(&parameters)?,
        seed: seed.unwrap_or_else(fresh_seed),
        generations: generations.unwrap_or(u64::MAX),
        progress: Arc::default(),
    };
    let (started, reached) = (Instant::now(), fit.progress.clone());
    let watch = |control: &Control| {
        // The time limit waits for the first generation, as there is no champion before it.
        let Some((Row { score, wins, complexity, .. }, played)) = *reached.lock().unwrap() else {
            return progress.call1(("generation 0",)).map(drop);
        };
        if started.elapsed().as_secs_f64() >= seconds {
            control.stop();
        }
        progress
            .call1((format!("generation {played}, score {score}, wins {wins}, size {complexity}"),))
            .map(drop)
    };
    workers::run_watched(py, threads, move |control| fit.run(sheet(columns)?, control), watch)
}

impl Fit {
    fn run(self, sheet: Sheet, control: &Control) -> PyResult<Fitted> {
        let Self { seed, .. } = self;
        let cases = Cases::new(&sheet, &self.reading).map_err(value_error)?;
        drop(sheet);
        let setup = AnySetup::from(cases);
        let params = Start::Usual.params(&setup, self.overrides).map_err(value_error)?;
        let cases = setup.get().expect("it was made from cases");
        let table = Table::new(cases, &params, seed).map_err(value_error)?;
        let state = Start::Usual.state(&setup, &params, seed).map_err(value_error)?;
        let mut evolution = Evolution::resume(&table, params, seed, EngineKind::Auto, state)
            .map_err(value_error)?;
        while evolution.state().generation < self.generations && !evolution.state().is_solved() {
            match evolution.step(&mut Threads { control, check: 0.0 }) {
                Ok(_) => {}
                Err(Interruption::Stopped) => break,
                Err(failure) => return Err(value_error(failure)),
            }
            let state = evolution.state();
            *self.progress.lock().unwrap() =
                state.champion().map(|best| (best.row, state.generation));
        }
        let state = evolution.state();
        let champion = Champion::of(state, EngineKind::Auto)
            .ok_or_else(|| value_error("no generation was played"))?;
        Ok(Fitted {
            model: Model(table.model(champion.genome(), champion.limits()).into()),
            summary: table.introduction() + &table.assess(&champion).text,
            solved: state.is_solved(),
            generations: state.generation,
            seed,
        })
    }
}

/// A champion, with how its inputs are read and what its answers mean.
#[derive(Clone)]
#[pyclass(frozen, module = "argus_lithos._native")]
pub struct Model(Arc<table::Model>);

#[pymethods]
impl Model {
    /// For unpickling.
    #[new]
    fn from_json(json: &str) -> PyResult<Self> {
        Ok(Self(Arc::new(serde_json::from_str(json).map_err(value_error)?)))
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((serde_json::to_string(&*self.0).map_err(value_error)?,))
    }

    #[getter]
    fn genome(&self) -> String {
        self.0.genome().to_string()
    }

    fn source(&self, language: &str) -> PyResult<String> {
        self.0.source(self::language(language)?).map_err(value_error)
    }

    /// For each target, an array with NaN for no answer or, if any answer is a label, a list.
    fn predict(
        &self,
        py: Python,
        columns: Vec<(String, Column)>,
        threads: usize,
    ) -> PyResult<Vec<Py<PyAny>>> {
        let model = self.0.clone();
        let answers = workers::run(py, threads, move |_| {
            model.predict(&sheet(columns)?).map_err(value_error)
        })?;
        answers.into_iter().map(|column| answers_to_python(py, column)).collect()
    }
}

fn answers_to_python(py: Python, answers: Vec<Answer>) -> PyResult<Py<PyAny>> {
    let number = |answer: &Answer| match answer {
        Answer::Number(number) => Some(*number),
        Answer::None => Some(f64::NAN),
        Answer::Label(_) => None,
    };
    if let Some(numbers) = answers.iter().map(number).collect::<Option<Vec<_>>>() {
        return numbers.into_pyarray(py).into_py_any(py);
    }
    let object = |answer| match answer {
        Answer::Number(number) => number.into_py_any(py),
        Answer::Label(label) => label.into_py_any(py),
        Answer::None => Ok(py.None()),
    };
    answers.into_iter().map(object).collect::<PyResult<Vec<_>>>()?.into_py_any(py)
}
