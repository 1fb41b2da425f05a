//! Target columns: what kind each is, its cells as values, and what a genome's word means for it.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use text::excerpt;

use super::input::{by_frequency, is_list};
use super::number;
use super::sheet::{Cell, Sheet};
use lithos_evolve::TaskError;

const MAX_CLASSES: usize = 100;
/// The word of a mixed target's first label. It is far from anything that arithmetic gives by chance.
const FIRST_LABEL: i32 = -2_000_000_000;

/// How to read a target, whatever its cells suggest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TargetKind {
    /// Each different cell is a class.
    Classes,
    /// A quantity.
    Number,
}

impl FromStr for TargetKind {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "classes" => Ok(Self::Classes),
            "number" => Ok(Self::Number),
            _ => Err("choose classes or number"),
        }
    }
}

/// What a model says for one target of one row.
#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    /// A quantity, or a class that is a number.
    Number(f64),
    /// A class or a label that is text.
    Label(String),
    /// The program timed out, or the formula has no finite value there.
    None,
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => formatter.write_str(&number::spell(*number)),
            Self::Label(label) => formatter.write_str(label),
            Self::None => Ok(()),
        }
    }
}

/// A column that genomes compute.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub name: String,
    pub range: Range,
}

/// The answers that a target can have, and how each is held as a value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Range {
    Numbers,
    /// Whole numbers in rising order, each its own value.
    NumberedClasses(Vec<i32>),
    /// Texts in sorted order. The value of each is its place.
    NamedClasses(Vec<String>),
    /// Any whole number, or one of these labels, whose values count up from [`FIRST_LABEL`].
    Mixed(Vec<String>),
}

impl Target {
    /// Decides from its cells what kind of target a column is.
    pub fn infer(
        sheet: &Sheet,
        column: usize,
        kind: Option<TargetKind>,
    ) -> Result<Self, TaskError> {
        let name = sheet.names[column].clone();
        let cells = sheet.cells(column)?;
        let rows = || 0..cells.len();
        let texts: Vec<_> =
            rows().filter(|&row| matches!(cells[row], Cell::Text | Cell::Truth(_))).collect();
        if let Some(&row) = texts.iter().find(|&&row| is_list(&sheet.text(row, column))) {
            return Err(sheet.bad_cell(
                row,
                column,
                "is a list, but a target must be a number or a label",
            ));
        }
        let (mut counts, mut numbers, mut are_whole) = (BTreeMap::new(), 0, true);
        for cell in &cells {
            if let &Cell::Number(number) = cell {
                numbers += 1;
                match number::whole(number) {
                    Some(whole) => *counts.entry(whole).or_insert(0) += 1,
                    None => are_whole = false,
                }
            }
        }
        let are_few = are_whole && counts.len() <= 10 && counts.values().all(|&count| count >= 5);
        let is_boolean = are_whole && counts.keys().all(|value| matches!(value, 0 | 1));
        // Beside text, an empty cell is a label and not a gap.
        let is_empty = |row| sheet.text(row, column).is_empty();
        let labels = |numbers_too: bool| {
            let is_label = |&row: &usize| match cells[row] {
                Cell::Missing => {
                    is_empty(row) && !cells.iter().take(100).any(|it| matches!(it, Cell::Truth(_)))
                }
                Cell::Number(_) => numbers_too,
                Cell::Text | Cell::Truth(_) => true,
            };
            let mut labels = Vec::<String>::new();
            for (label, _) in by_frequency(sheet, column, rows().filter(is_label))
                .into_iter()
                .take(MAX_CLASSES + 1)
            {
                if !labels.iter().any(|known| same_label(known, &label)) {
                    labels.push(label);
                }
            }
            labels.sort_by_key(|label| (number::truth(label), label.clone()));
            labels
        };
        let has_unit = |&&row: &&usize| number::has_unit(&sheet.text(row, column));
        // A few amounts that keep recurring, such as `5%` and `10%`, may well be classes.
        let are_amounts = texts.iter().filter(has_unit).count() * 2 > cells.len()
            && labels(true).len() * 5 > cells.len().min(50);
        let range = match kind {
            Some(TargetKind::Number) => Range::Numbers,
            Some(TargetKind::Classes) if texts.is_empty() && are_whole => {
                Range::NumberedClasses(counts.into_keys().collect())
            }
            Some(TargetKind::Classes) => Range::NamedClasses(labels(true)),
            None if texts.is_empty() && numbers == 0 => Range::Numbers,
            None if texts.is_empty() && is_boolean => Range::NumberedClasses(vec![0, 1]),
            None if texts.is_empty() && are_few => {
                Range::NumberedClasses(counts.into_keys().collect())
            }
            None if texts.is_empty() => Range::Numbers,
            None if are_amounts => {
                let complaint =
                    "is not a plain number; remove the unit, or set the target's kind to classes";
                return Err(sheet.bad_cell(texts[0], column, complaint));
            }
            None if numbers == 0 || are_few && texts.len() > 1 => Range::NamedClasses(labels(true)),
            // A label that is meant comes back; one that never does is a slip.
            None if are_whole && by_frequency(sheet, column, texts.iter().copied())[0].1 > 1 => {
                Range::Mixed(labels(false))
            }
            None => {
                let complaint = "is not a number, in a target of numbers; correct it, empty the cell, or set the target's kind to classes";
                return Err(sheet.bad_cell(texts[0], column, complaint));
            }
        };
        let target = Self { name, range };
        if target.classes().len().max(target.labels().len()) > MAX_CLASSES {
            return Err(sheet.fault(format!(
                "the target `{}` has more than {MAX_CLASSES} classes or labels; a genome computes a number or picks a label, and cannot write text",
                excerpt(&target.name)
            )));
        }
        Ok(target)
    }

    /// The values in the sheet's column of this name: NaN for none, and infinity for an answer
    /// that is outside the range and so can never be given.
    pub fn read(&self, sheet: &Sheet) -> Result<Vec<f64>, TaskError> {
        let column = sheet.require(&self.name)?;
        let labels = self.labels();
        let value = |(row, cell)| {
            if !labels.is_empty() {
                let text = sheet.label(row, column)?;
                if let Some(&(word, _)) = labels.iter().find(|(_, label)| same_label(label, &text))
                {
                    return Ok(word.into());
                }
            }
            match (cell, &self.range) {
                (Cell::Missing, _) => Ok(f64::NAN),
                (Cell::Text, Range::Numbers | Range::NumberedClasses(_)) => {
                    Err(sheet.bad_cell(row, column, "is not a number"))
                }
                (_, Range::NamedClasses(_)) | (Cell::Text | Cell::Truth(_), Range::Mixed(_)) => {
                    Ok(f64::INFINITY)
                }
                (Cell::Number(number), _)
                    if labels.iter().any(|&(word, _)| number == f64::from(word)) =>
                {
                    Err(sheet.bad_cell(row, column, "is a number that stands for a label"))
                }
                (Cell::Number(number), _) => Ok(number),
                (Cell::Truth(truth), _) => Ok(truth.into()),
            }
        };
        sheet.cells(column)?.into_iter().enumerate().map(value).collect()
    }

    /// The value of each class, in rising order. Empty unless the target is classes.
    pub fn classes(&self) -> Vec<i32> {
        match &self.range {
            Range::NumberedClasses(values) => values.clone(),
            Range::NamedClasses(names) => (0..names.len() as i32).collect(),
            Range::Numbers | Range::Mixed(_) => Vec::new(),
        }
    }

    /// The value and text of each answer that is text.
    pub fn labels(&self) -> Vec<(i32, &str)> {
        match &self.range {
            Range::NamedClasses(names) => (0..).zip(names.iter().map(String::as_str)).collect(),
            Range::Mixed(labels) => {
                (FIRST_LABEL..).zip(labels.iter().map(String::as_str)).collect()
            }
            Range::Numbers | Range::NumberedClasses(_) => Vec::new(),
        }
    }

    /// Whether a value of a mixed target stands for a label.
    pub fn is_label(&self, value: i32) -> bool {
        matches!(&self.range, Range::Mixed(labels) if (FIRST_LABEL..FIRST_LABEL + labels.len() as i32).contains(&value))
    }

    /// Whether the values are just 0 and 1, so that any word but 0 means 1.
    pub fn is_boolean(&self) -> bool {
        match &self.range {
            Range::NumberedClasses(values) => values == &[0, 1],
            Range::NamedClasses(names) => names.len() == 2,
            Range::Numbers | Range::Mixed(_) => false,
        }
    }

    /// The value that a program means by a word. Between classes, it means the next one up.
    #[inline]
    pub fn decode(&self, word: i32) -> i32 {
        match &self.range {
            _ if self.is_boolean() => (word != 0).into(),
            Range::NumberedClasses(values) => {
                values[values.partition_point(|&value| value < word).min(values.len() - 1)]
            }
            Range::NamedClasses(names) => word.clamp(0, names.len() as i32 - 1),
            Range::Numbers | Range::Mixed(_) => word,
        }
    }

    /// The answer that has this value.
    pub fn answer(&self, value: f64) -> Answer {
        match self.labels().into_iter().find(|&(word, _)| value == f64::from(word)) {
            Some((_, label)) => Answer::Label(label.into()),
            None if value.is_finite() => Answer::Number(value),
            None => Answer::None,
        }
    }
}

fn same_label(a: &str, b: &str) -> bool {
    a == b || number::truth(a).is_some_and(|truth| number::truth(b) == Some(truth))
}
