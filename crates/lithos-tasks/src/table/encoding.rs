//! How input columns become the words that a genome reads.

use serde::{Deserialize, Serialize};

use super::input::{Input, InputKind};
use super::number;
use super::values::Values;

/// One of a genome's inputs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// Which of the table's inputs it comes from.
    pub column: usize,
    pub form: Form,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// The value, or `fill` for a missing one. A formula reads `(value - offset) / unit`.
    Number {
        fill: f64,
        offset: f64,
        unit: f64,
    },
    /// 1 for this category and 0 for any other. A missing value counts as the commonest category.
    Is {
        category: usize,
        commonest: usize,
    },
    List,
}

impl Feature {
    /// The features of a table, from the values of its training rows.
    pub fn all(inputs: &[Input], training: &[Values]) -> Vec<Self> {
        let forms = |input: &Input, values: &[f64]| match &input.kind {
            InputKind::Number => vec![number_form(values)],
            InputKind::List => vec![Form::List],
            InputKind::Categories(names) => {
                let count =
                    |&category: &usize| values.iter().filter(|&&it| it == category as f64).count();
                let commonest = (0..names.len()).rev().max_by_key(count).unwrap_or(0);
                // Of two categories, the second says all that there is to say.
                let first = usize::from(names.len() == 2);
                (first..names.len()).map(|category| Form::Is { category, commonest }).collect()
            }
        };
        let columns = inputs.iter().zip(training).enumerate();
        columns
            .flat_map(|(column, (input, values))| {
                forms(input, values.numbers()).into_iter().map(move |form| Self { column, form })
            })
            .collect()
    }

    /// What a program reads in each row, or `None` where no word holds the value.
    pub fn wholes(&self, columns: &[Values]) -> impl Iterator<Item = Option<i32>> {
        self.filled(columns).map(number::whole)
    }

    /// What a formula reads in each row.
    pub fn floats(&self, columns: &[Values]) -> impl Iterator<Item = f32> {
        let (offset, unit) = match self.form {
            Form::Number { offset, unit, .. } => (offset, unit),
            Form::Is { .. } | Form::List => (0.0, 1.0),
        };
        self.filled(columns).map(move |value| ((value - offset) / unit) as f32)
    }

    fn filled(&self, columns: &[Values]) -> impl Iterator<Item = f64> {
        columns[self.column].numbers().iter().map(|&value| match self.form {
            Form::Number { fill, .. } if value.is_nan() => fill,
            Form::Is { category, commonest } if value.is_nan() => (category == commonest).into(),
            Form::Is { category, .. } => (value == category as f64).into(),
            Form::Number { .. } | Form::List => value,
        })
    }
}

/// Leaves a column as it is, unless 32-bit floats would lose it: times since 1970 differ only in
/// digits that a float drops, and the square of Planck's constant rounds to nothing.
fn number_form(values: &[f64]) -> Form {
    let mut present: Vec<_> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    if present.is_empty() {
        present.push(0.0);
    }
    let least = present.iter().copied().fold(f64::MAX, f64::min);
    let most = present.iter().copied().fold(f64::MIN, f64::max);
    let middle = (present.len() - 1) / 2;
    let fill = *present.select_nth_unstable_by(middle, f64::total_cmp).1;
    let offset = if most > least && most - least < fill.abs() * 1e-3 { least } else { 0.0 };
    let size = (most - offset).abs().max((least - offset).abs()).min(f64::MAX);
    let is_ordinary = size == 0.0 || (1e-6..1e9).contains(&size);
    Form::Number { fill, offset, unit: if is_ordinary { 1.0 } else { number::power_of_ten(size) } }
}
