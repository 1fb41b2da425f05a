//! The table task: compute one column of integers from the others.

mod predict;
mod sheet;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use lithos_evolve::TaskError;
use lithos_evolve::evaluate::{MAX_LEXICASE_RESULTS, Stream};
use lithos_evolve::params::{Params, Selection};
use lithos_evolve::plugin::{Flag, Flags, Setup};
use lithos_evolve::{Format, Task, Trial};
use lithos_machine::engine::Inputs;
use sheet::Sheet;
use text::excerpt;

/// The key of every run, so that a genome is a function of its row and cannot pass by luck.
const KEY: u64 = 0;

/// A table as a run stores it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cases {
    /// The file that it was read from, so that a resumed run can notice a change.
    file: String,
    /// The names of the inputs, and then of the target.
    columns: Vec<String>,
    /// Row by row, in the order of `columns`.
    cells: Vec<i32>,
    /// How many rows are kept from selection.
    held_out: usize,
}

const CASES: Flag = Flag::new(
    "cases",
    "FILE.csv",
    "For the table task: a CSV file of integers, with a first row of names",
);
const TARGET: Flag = Flag::new("target", "NAME", "The column to compute [default: the last]");
const HOLDOUT: Flag = Flag::new(
    "holdout",
    "SHARE",
    "The share of rows, such as 0.2, to keep from selection and report apart",
);

impl Setup for Cases {
    const NAME: &str = "table";
    const ABOUT: &str = "Compute one column of a CSV file from the others";
    const FLAGS: &[Flag] = &[CASES, TARGET, HOLDOUT];

    fn from_flags(flags: &Flags, stored: Option<&Self>) -> Result<Self, TaskError> {
        let target: Option<String> = flags.parse(TARGET)?;
        let file = flags.value(CASES).map(Path::new);
        Self::choose(file, target.as_deref(), flags.parse(HOLDOUT)?, stored)
    }

    fn build(&self, _: &Params, seed: u64) -> Result<Arc<dyn Task>, TaskError> {
        Ok(Arc::new(Table::new(self, seed)?))
    }

    fn input_files(&self) -> Vec<&str> {
        vec![&self.file]
    }

    fn starts_at_random(&self) -> bool {
        true
    }

    fn defaults(&self) -> Params {
        // Little room to bloat in makes the search both quicker and surer.
        let inputs = self.columns.len().saturating_sub(1) as u32;
        Params {
            population: (MAX_LEXICASE_RESULTS / self.rows().len().max(1) as u64).min(1000) as u32,
            max_size: inputs + 24,
            max_memory: inputs + 16,
            max_time: inputs + 40,
            autosave_frequency: 1000,
            selection: Selection::Lexicase,
            ..Params::default()
        }
    }
}

impl Cases {
    /// The cases that the flags ask for. Those of a resumed run must be the `stored` ones.
    fn choose(
        file: Option<&Path>,
        target: Option<&str>,
        holdout: Option<f64>,
        stored: Option<&Self>,
    ) -> Result<Self, TaskError> {
        let mut cases = match stored {
            Some(stored) => stored.confirm(file, target)?,
            None => Self::read(
                file.ok_or(TaskError("the table task needs --cases FILE.csv".into()))?,
                target,
            )?,
        };
        if let Some(share) = holdout {
            let rows = cases.rows().len();
            cases.held_out = (share * rows as f64).round() as usize;
            if share != 0.0 && !(1..rows).contains(&cases.held_out) {
                return Err(TaskError(format!(
                    "--holdout is {share}, but must be a share between 0 and 1 that leaves some of the {rows} rows on each side"
                )));
            }
        }
        Ok(cases)
    }

    fn read(file: &Path, target: Option<&str>) -> Result<Self, TaskError> {
        let sheet = Sheet::read(file)?;
        if sheet.names.len() < 2 || sheet.rows() == 0 {
            return Err(sheet.fault(
                "a table needs an input column, a target column, and a row below their names",
            ));
        }
        let target = target.map_or(Ok(sheet.names.len() - 1), |name| sheet.require(name))?;
        let order: Vec<_> =
            (0..sheet.names.len()).filter(|&column| column != target).chain([target]).collect();
        Ok(Self {
            file: file.canonicalize().unwrap_or_default().to_string_lossy().into(),
            columns: order.iter().map(|&column| sheet.names[column].clone()).collect(),
            cells: sheet.integers(&order)?,
            held_out: 0,
        })
    }

    /// These cases, unless their file now holds others. A run whose file is gone goes on without it.
    fn confirm(&self, file: Option<&Path>, target: Option<&str>) -> Result<Self, TaskError> {
        self.check()?;
        let refuse = |change| {
            Err(TaskError(format!("{change}, so this run cannot go on; use another --dir")))
        };
        if let Some(target) = target.filter(|name| !name.eq_ignore_ascii_case(self.target())) {
            return refuse(format!(
                "the target has changed from `{}` to `{}`",
                excerpt(self.target()),
                excerpt(target)
            ));
        }
        if let Some(file) = file.or(Some(Path::new(&self.file)).filter(|file| file.is_file())) {
            let now = Self::read(file, Some(self.target()))?;
            if (&now.columns, &now.cells) != (&self.columns, &self.cells) {
                return refuse(format!("the cases in {} have changed", file.display()));
            }
        }
        Ok(self.clone())
    }

    /// Checks what stored cases are assumed to be.
    fn check(&self) -> Result<(), TaskError> {
        let width = self.columns.len();
        let fits = width >= 2
            && self.cells.len().is_multiple_of(width)
            && self.held_out < self.cells.len() / width;
        fits.then_some(()).ok_or(TaskError("the stored table is damaged".into()))
    }

    fn target(&self) -> &str {
        self.columns.last().map_or("", String::as_str)
    }

    fn rows(&self) -> impl ExactSizeIterator<Item = &[i32]> {
        self.cells.chunks(self.columns.len().max(1))
    }

    /// Whether the target is only ever 0 or 1, so that any other output means 1.
    fn is_boolean(&self) -> bool {
        self.rows().all(|row| matches!(row.last(), Some(0 | 1)))
    }
}

impl fmt::Display for Cases {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "the table task for `{}` over {} rows",
            excerpt(self.target()),
            self.rows().len()
        )?;
        if self.held_out > 0 {
            write!(formatter, " with {} held out", self.held_out)
        } else {
            Ok(())
        }
    }
}

/// Scores a genome on each row: 1 or 0 for a target of ones and zeros, and otherwise minus its error.
pub struct Table {
    /// With the held-out rows last.
    cases: Cases,
    /// Those of the training rows.
    inputs: Inputs,
    /// Those of the training rows.
    targets: Vec<i32>,
    is_boolean: bool,
}

impl Table {
    /// The seed chooses the rows to hold out.
    pub fn new(cases: &Cases, seed: u64) -> Result<Self, TaskError> {
        cases.check()?;
        let mut rows: Vec<_> = cases.rows().collect();
        if cases.held_out > 0 {
            rows.shuffle(&mut Pcg64Mcg::seed_from_u64(Stream::Holdout.under(seed)));
        }
        let training =
            rows[..rows.len() - cases.held_out].iter().filter_map(|row| row.split_last());
        let (targets, inputs): (Vec<i32>, Vec<_>) = training.unzip();
        Ok(Self {
            inputs: Inputs::new(&inputs),
            targets,
            is_boolean: cases.is_boolean(),
            cases: Cases { cells: rows.concat(), ..cases.clone() },
        })
    }

    /// How far the genome's answer for a row is from the target.
    fn error(&self, case: usize, trial: &mut Trial) -> u32 {
        let width = self.cases.columns.len();
        let row = &self.cases.cells[case * width..][..width];
        self.answer(trial.run(0, &row[..width - 1], KEY).top).abs_diff(row[width - 1])
    }

    #[inline]
    fn points(&self, error: u32) -> i64 {
        i64::from(self.is_boolean) - i64::from(error)
    }

    /// What a genome means by leaving `top` on the stack.
    #[inline]
    fn answer(&self, top: i32) -> i32 {
        if self.is_boolean { (top != 0).into() } else { top }
    }
}

impl Task for Table {
    fn format(&self) -> Format {
        Format::Cases(self.targets.len())
    }

    fn input_words(&self) -> usize {
        self.cases.columns.len() - 1
    }

    fn play(&self, trial: &mut Trial) -> [i64; 2] {
        [self.points(self.error(trial.case, trial)), 0]
    }

    fn play_all(&self, trial: &mut Trial) -> Option<Vec<i64>> {
        let answers =
            trial.run_each(0, &self.inputs, KEY).into_iter().map(|it| self.answer(it.top));
        let errors = answers.zip(&self.targets).map(|(answer, &target)| answer.abs_diff(target));
        Some(errors.map(|error| self.points(error)).collect())
    }

    fn pass_mark(&self) -> Option<i64> {
        Some(self.is_boolean.into())
    }

    fn held_out(&self) -> usize {
        self.cases.held_out
    }

    fn picture(&self, trial: &mut Trial) -> String {
        let (training, all) = (self.targets.len(), self.cases.rows().len());
        let mut text = String::new();
        for (name, cases) in [("training", 0..training), ("held-out", training..all)] {
            let errors: Vec<_> = cases.map(|case| u64::from(self.error(case, trial))).collect();
            let (right, count) = (errors.iter().filter(|&&error| error == 0).count(), errors.len());
            if count > 0 {
                let mean = errors.iter().sum::<u64>() as f64 / count as f64;
                text += &format!("{name} rows: {right} of {count} right, mean error {mean:.3}\n");
            }
        }
        text
    }
}
