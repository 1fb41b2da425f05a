//! Adds a model's answers to a CSV file.

use lithos_evolve::TaskError;
use lithos_machine::engine::EngineKind;
use text::{excerpt, inert};

use super::{Answer, Model, Sheet};

impl Model {
    /// `sheet` as CSV, with a new column for each target. Its own cells pass through unchanged.
    pub fn predict_csv(&self, sheet: &Sheet, engine: EngineKind) -> Result<Vec<u8>, TaskError> {
        let names: Vec<_> = match self.targets.len() {
            1 => vec!["prediction".into()],
            _ => self.target_names().map(|name| format!("prediction_{name}")).collect(),
        };
        if let Some(name) = names.iter().find(|name| sheet.column(name).is_some()) {
            return Err(sheet.fault(format!("it has a `{}` column already", excerpt(name))));
        }
        to_csv(sheet, &names, &self.predict_on(sheet, engine)?).map_err(|error| sheet.fault(error))
    }
}

fn to_csv(sheet: &Sheet, names: &[String], answers: &[Vec<Answer>]) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    sheet.header().iter().try_for_each(|name| writer.write_field(name))?;
    writer.write_record(names.iter().map(|name| inert(name)))?;
    for row in 0..sheet.rows() {
        (0..sheet.names.len()).try_for_each(|column| writer.write_field(sheet.raw(row, column)))?;
        // A label comes from the training file, which may be someone else's.
        writer.write_record(answers.iter().map(|answers| match &answers[row] {
            Answer::Label(label) => inert(label),
            other => other.to_string(),
        }))?;
    }
    Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}
