//! Genomes of an ask-and-tell search, loaded and ready to run on arrays.

use std::sync::Arc;

use argus_lithos::lithos::engine::{Engine, EngineKind, Inputs, Runner};
use argus_lithos::lithos::{Control, Genome, Limits, word_float};
use numpy::ndarray::{Array3, ArrayView2, Axis};
use numpy::{Element, IntoPyArray, PyReadonlyArray3};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::errors::value_error;
use crate::signature::Signature;
use crate::table::language;
use crate::workers;

#[derive(Serialize, Deserialize)]
pub struct Genomes {
    pub signature: Signature,
    pub limits: Limits,
    pub threads: usize,
    pub genomes: Vec<Genome>,
}

struct Loaded {
    what: Genomes,
    /// Made by the first run, on its threads.
    engine: std::sync::OnceLock<Engine>,
}

/// A population, or one program.
#[derive(Clone)]
#[pyclass(frozen, module = "argus_lithos._native")]
pub struct Machine(Arc<Loaded>);

impl From<Genomes> for Machine {
    fn from(what: Genomes) -> Self {
        Self(Arc::new(Loaded { what, engine: Default::default() }))
    }
}

#[pymethods]
impl Machine {
    /// For unpickling.
    #[new]
    fn from_json(json: &str) -> PyResult<Self> {
        serde_json::from_str::<Genomes>(json).map(Self::from).map_err(value_error)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((serde_json::to_string(&self.0.what).map_err(value_error)?,))
    }

    fn __len__(&self) -> usize {
        self.0.what.genomes.len()
    }

    #[getter]
    fn names(&self) -> Vec<String> {
        self.0.what.signature.inputs.clone()
    }

    #[getter]
    fn outputs(&self) -> usize {
        self.0.what.signature.outputs
    }

    #[getter]
    fn floats(&self) -> bool {
        self.0.what.signature.floats
    }

    fn genome(&self, index: usize) -> String {
        self.0.what.genomes[index].to_string()
    }

    /// The genome at `index`, alone.
    fn only(&self, index: usize) -> Self {
        let Genomes { signature, limits, genomes, .. } = &self.0.what;
        let genomes = vec![genomes[index].clone()];
        Genomes { signature: signature.clone(), limits: *limits, threads: 1, genomes }.into()
    }

    /// The first genome as source code.
    fn source(&self, language: &str) -> PyResult<String> {
        let Genomes { signature, limits, genomes, .. } = &self.0.what;
        signature.print(&genomes[0], *limits, self::language(language)?).map_err(value_error)
    }

    /// The answers by genome, row and output. `words` are by genome, or one for all, by row and by input.
    fn run<'py>(
        &self,
        py: Python<'py>,
        words: PyReadonlyArray3<i32>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let words = words.as_array().to_owned();
        match self.0.what.signature.floats {
            true => self.answers(py, words, finite_float),
            false => self.answers(py, words, i64::from),
        }
    }
}

impl Machine {
    fn answers<'py, T: Element + Copy + Default + 'static>(
        &self,
        py: Python<'py>,
        words: Array3<i32>,
        read: impl Fn(i32) -> T + Send + Sync + 'static,
    ) -> PyResult<Bound<'py, PyAny>> {
        let loaded = self.0.clone();
        let answers = workers::run(py, self.0.what.threads, move |control| {
            loaded.run(&words, read, control)
        })?;
        Ok(answers.into_pyarray(py).into_any())
    }
}

impl Loaded {
    fn run<T: Copy + Default + Send>(
        &self,
        words: &Array3<i32>,
        read: impl Fn(i32) -> T + Sync,
        control: &Control,
    ) -> PyResult<Array3<T>> {
        let Genomes { signature, limits, genomes, .. } = &self.what;
        let shape = (genomes.len(), words.len_of(Axis(1)), signature.outputs);
        let mut all = Vec::new();
        let too_many =
            |_| PyMemoryError::new_err(format!("there is no room for answers of shape {shape:?}"));
        all.try_reserve_exact(shape.0 * shape.1 * shape.2).map_err(too_many)?;
        all.resize(shape.0 * shape.1 * shape.2, T::default());

        if self.engine.get().is_none() {
            let mut engine = Engine::new(EngineKind::Auto, *limits);
            engine.load(genomes);
            _ = self.engine.set(engine);
        }
        let engine = self.engine.get().expect("it was just set");
        let shared = (words.len_of(Axis(0)) == 1).then(|| inputs(words.index_axis(Axis(0), 0)));
        let run = |runner: &mut Runner, (index, answers): (usize, &mut [T])| {
            let own = shared.is_none().then(|| inputs(words.index_axis(Axis(0), index)));
            let inputs = shared.as_ref().or(own.as_ref()).filter(|_| !control.is_stopped())?;
            let (outputs, words) = (shape.2, runner.answer_each(index, inputs, shape.2));
            let write = |(answer, &word): (&mut T, &i32)| *answer = read(word);
            match outputs {
                // The usual case, in a form that the compiler makes vector code of.
                1 => answers.iter_mut().zip(words.column(0)).for_each(write),
                _ => (0..outputs).for_each(|output| {
                    answers[output..]
                        .iter_mut()
                        .step_by(outputs)
                        .zip(words.column(output))
                        .for_each(write)
                }),
            }
            Some(())
        };
        // A runner is costly to make, so each thread takes a few long stretches of genomes.
        let stretch = genomes.len().div_ceil(2 * rayon::current_num_threads());
        (all.par_chunks_mut((shape.1 * shape.2).max(1)).enumerate().with_min_len(stretch))
            .try_for_each_init(|| engine.runner(), run);
        Ok(Array3::from_shape_vec(shape, all).expect("it was made for this shape"))
    }
}

fn inputs(rows: ArrayView2<i32>) -> Inputs {
    Inputs::from_columns(
        rows.nrows(),
        rows.columns().into_iter().map(|column| column.to_vec()).collect(),
    )
}

/// A loss of an answer that is not finite would be NaN, so it counts as 0, as a timeout does.
fn finite_float(word: i32) -> f64 {
    let value = word_float(word);
    if value.is_finite() { value.into() } else { 0.0 }
}
