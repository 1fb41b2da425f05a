//! The table task's flags, and the parameters that suit a table.

use std::path::Path;
use std::sync::Arc;

use lithos_evolve::evaluate::MAX_LEXICASE_RESULTS;
use lithos_evolve::params::{Params, Selection};
use lithos_evolve::plugin::{Flag, Flags, Setup};
use lithos_evolve::{Task, TaskError};

use super::cases::full_name;
use super::input::Input;
use super::{Cases, Reading, Sheet, Table};

const CASES: Flag =
    Flag::new("cases", "FILE.csv", "For the table task: a CSV file with a first row of names");
const TARGET: Flag = Flag::new(
    "target",
    "NAME",
    "A column to compute [default: output1, output2 and so on, or else the last]",
)
.repeated();
const TARGET_KIND: Flag = Flag::new(
    "target-kind",
    "KIND",
    "Read the target as classes or as a number, whatever its cells suggest",
);
const IGNORE: Flag = Flag::new("ignore", "NAME", "A column that is not an input").repeated();
const MODEL: Flag = Flag::new(
    "model",
    "KIND",
    "Search only for an exact program, or only for a formula that comes close",
);
const HOLDOUT: Flag = Flag::new(
    "holdout",
    "SHARE",
    "The share of rows, such as 0.2, to keep from the search and report apart",
);
const TEST: Flag =
    Flag::new("test", "FILE.csv", "Unseen cases, on which the champion is tried at the end");

impl Setup for Cases {
    const NAME: &str = "table";
    const ABOUT: &str = "Compute columns of a CSV file from the others";
    const FLAGS: &[Flag] = &[CASES, TARGET, TARGET_KIND, IGNORE, MODEL, HOLDOUT, TEST];

    fn from_flags(flags: &Flags, stored: Option<&Self>) -> Result<Self, TaskError> {
        let reading = Reading {
            targets: flags.parse_all(TARGET)?,
            ignore: flags.parse_all(IGNORE)?,
            target_kind: flags.parse(TARGET_KIND)?,
            model: flags.parse(MODEL)?,
            holdout: flags.parse(HOLDOUT)?,
        };
        let mut cases = match (stored, flags.value(CASES).map(Path::new)) {
            (Some(stored), file) => stored.resume(file, &reading)?,
            (None, Some(file)) => Self::read(file, &reading)?,
            (None, None) => return Err(TaskError::new("the table task needs --cases FILE.csv")),
        };
        if let Some(file) = flags.value(TEST).map(Path::new) {
            cases.test_on(&Sheet::read(file)?)?;
            cases.test_file = full_name(file);
        }
        Ok(cases)
    }

    fn build(&self, params: &Params, seed: u64) -> Result<Arc<dyn Task>, TaskError> {
        Ok(Arc::new(Table::new(self, params, seed)?))
    }

    fn starts_at_random(&self) -> bool {
        true
    }

    /// The search never sees the test cases, so they may change.
    fn is_same_task(&self, stored: &Self) -> bool {
        (&self.inputs, &self.targets, &self.rows, self.held_out, self.model)
            == (&stored.inputs, &stored.targets, &stored.rows, stored.held_out, stored.model)
    }

    fn input_files(&self) -> Vec<&str> {
        vec![&self.file, &self.test_file]
    }

    fn defaults(&self) -> Params {
        Params::structured(self.inputs.iter().map(Input::width).sum())
    }

    fn classic_defaults(&self) -> Params {
        // Little room to bloat in makes the search both quicker and surer.
        let inputs = self.inputs.iter().map(|input| input.width() as u32).sum::<u32>();
        Params {
            population: (MAX_LEXICASE_RESULTS / self.rows.len().max(1) as u64).min(1000) as u32,
            max_size: inputs + 24,
            max_memory: inputs + 16,
            max_time: inputs + 40,
            autosave_frequency: 1000,
            selection: Selection::Lexicase,
            ..Params::default()
        }
    }
}
