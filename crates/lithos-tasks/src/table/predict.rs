//! Applies a champion to new rows.

use std::path::Path;

use rayon::prelude::*;

use super::sheet::Sheet;
use super::{KEY, Table};
use lithos_evolve::Task;
use lithos_evolve::TaskError;
use lithos_machine::engine::Engine;
use text::inert;

const NEW_COLUMN: &str = "prediction";

impl Table {
    /// The table in `file` as CSV, with the answers of the engine's first genome in a new last column.
    /// Inputs are found by name, and other columns are passed through.
    pub fn predict(&self, engine: &Engine, file: &Path) -> Result<Vec<u8>, TaskError> {
        let sheet = Sheet::read(file)?;
        if sheet.column(NEW_COLUMN).is_some() {
            return Err(sheet.fault(format!("it has a `{NEW_COLUMN}` column already")));
        }
        let names = &self.cases.columns[..self.input_words()];
        let columns =
            names.iter().map(|name| sheet.require(name)).collect::<Result<Vec<_>, _>>()?;
        let answers: Vec<i32> =
            (sheet.integers(&columns)?.par_chunks(columns.len()).with_min_len(1024))
                .map_init(
                    || engine.runner(),
                    |runner, inputs| self.answer(runner.run(0, inputs.into(), KEY).top),
                )
                .collect();
        to_csv(&sheet, &answers).map_err(|error| sheet.fault(error))
    }
}

fn to_csv(sheet: &Sheet, answers: &[i32]) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    sheet.names.iter().try_for_each(|name| writer.write_field(inert(name)))?;
    writer.write_record([NEW_COLUMN])?;
    for (row, answer) in answers.iter().enumerate() {
        (0..sheet.names.len())
            .try_for_each(|column| writer.write_field(inert(sheet.cell(row, column))))?;
        writer.write_record([answer.to_string()])?;
    }
    Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}
