//! Input columns: what kind each is, and its cells as values.

use std::cmp::Reverse;
use std::fmt;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use text::excerpt;

use super::number::{self, Mark};
use super::sheet::{Cell, Sheet};
use super::values::Values;
use lithos_evolve::TaskError;

/// The most items in a list.
pub const MAX_ITEMS: usize = 1000;
/// How many of a column's commonest categories a genome can tell apart.
const MAX_CATEGORIES: usize = 32;

/// A column that genomes read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub kind: InputKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputKind {
    /// `TRUE` is 1 and `FALSE` is 0.
    Number,
    /// The commonest first. A cell's value is its place here, or -1 for any other text.
    Categories(Vec<String>),
    List,
}

/// Why a column is not an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Omission {
    Asked,
    Index,
    Unique,
    Empty,
}

impl fmt::Display for Omission {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Asked => "left out, as asked",
            Self::Index => "left out, as an index with no name",
            Self::Unique => "left out, as text that differs in nearly every row",
            Self::Empty => "left out, as empty",
        })
    }
}

impl Input {
    /// Decides from its cells what kind of input a column is, if it is one.
    pub fn infer(sheet: &Sheet, column: usize) -> Result<Result<Self, Omission>, TaskError> {
        let name = sheet.names[column].clone();
        // pandas calls an index this once it has been read back as a column.
        if name.is_empty() || name == "Unnamed: 0" {
            return Ok(Err(Omission::Index));
        }
        let cells = sheet.cells(column)?;
        let present = cells.iter().filter(|&&cell| cell != Cell::Missing).count();
        let texts: Vec<_> = (0..cells.len()).filter(|&row| cells[row] == Cell::Text).collect();
        if present == 0 {
            return Ok(Err(Omission::Empty));
        }
        let most = |test: fn(&str) -> bool| {
            texts.iter().filter(|&&row| test(&sheet.text(row, column))).count() * 2 > present
        };
        if texts.is_empty() {
            return Ok(Ok(Self { name, kind: InputKind::Number }));
        } else if most(is_list) {
            return Ok(Ok(Self { name, kind: InputKind::List }));
        }

        let words = by_frequency(sheet, column, texts.iter().copied()).len();
        let all = by_frequency(
            sheet,
            column,
            (0..cells.len()).filter(|&row| cells[row] != Cell::Missing),
        );
        let is_unique = present >= 5 && all.len() * 10 >= present * 9;
        // A few words among many numbers are mistakes, whereas `1`, `2` and `3+` are categories.
        let has_strays = texts.len() * 2 <= present
            && (texts.len() == 1
                || all.len() - words > 10 && (words <= 3 || texts.len() * 10 <= present));
        if has_strays || (is_unique || all.len() > 10) && most(number::has_unit) {
            let complaint = "is not a plain number, in a column of numbers; correct it, empty the cell, or ignore the column";
            return Err(sheet.bad_cell(texts[0], column, complaint));
        } else if is_unique {
            return Ok(Err(Omission::Unique));
        }
        let categories = all.into_iter().take(MAX_CATEGORIES).map(|(text, _)| text).collect();
        Ok(Ok(Self { name, kind: InputKind::Categories(categories) }))
    }

    /// At most how many of a genome's inputs it takes.
    pub fn width(&self) -> usize {
        if let InputKind::Categories(names) = &self.kind { names.len() } else { 1 }
    }

    /// The values in the sheet's column of this name.
    pub fn read(&self, sheet: &Sheet) -> Result<Values, TaskError> {
        let (column, rows) = (sheet.require(&self.name)?, 0..sheet.rows());
        match &self.kind {
            InputKind::Number => {
                let value = |(cell, row)| match cell {
                    Cell::Missing => Ok(f64::NAN),
                    Cell::Number(number) => Ok(number),
                    Cell::Truth(truth) => Ok(truth.into()),
                    Cell::Text => Err(sheet.bad_cell(row, column, "is not a number")),
                };
                sheet.cells(column)?.into_iter().zip(rows).map(value).collect()
            }
            InputKind::Categories(categories) => {
                let value = |row| {
                    let text = sheet.label(row, column)?;
                    let place = categories.iter().position(|category| *category == text);
                    let other = if number::is_missing(&text) { f64::NAN } else { -1.0 };
                    Ok(place.map_or(other, |place| place as f64))
                };
                rows.map(value).collect()
            }
            InputKind::List => {
                let items = |row| {
                    list(&sheet.text(row, column))
                        .map_err(|complaint| sheet.bad_cell(row, column, complaint))
                };
                Ok(Values::Lists(rows.map(items).collect::<Result<_, _>>()?))
            }
        }
    }
}

/// The different texts in these rows of a column and how often each occurs, the commonest first.
pub fn by_frequency(
    sheet: &Sheet,
    column: usize,
    rows: impl Iterator<Item = usize>,
) -> Vec<(String, usize)> {
    let mut counts = FxHashMap::default();
    rows.for_each(|row| *counts.entry(sheet.text(row, column)).or_insert(0) += 1);
    let mut counts: Vec<_> =
        counts.into_iter().map(|(text, count)| (text.into_owned(), count)).collect();
    counts.sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
    counts
}

/// Whether a cell is in square brackets. `[0, 10)`, an interval that pandas writes, is not.
pub fn is_list(cell: &str) -> bool {
    cell.starts_with('[') && cell.ends_with(']')
}

fn list(cell: &str) -> Result<Vec<i32>, String> {
    if number::is_missing(cell) {
        return Ok(Vec::new());
    } else if !is_list(cell) {
        return Err("is not a list, such as [1 2 3]".into());
    }
    let item = |text: &str| {
        let whole = number::parse(text, Mark::Point).and_then(number::whole);
        whole.or(number::truth(text).map(i32::from)).ok_or_else(|| {
            format!("holds `{}`, but a list may hold only whole numbers of 32 bits", excerpt(text))
        })
    };
    let items = cell[1..cell.len() - 1].split(|c: char| c == ',' || c.is_whitespace());
    let items: Vec<_> = items
        .filter(|it| !it.is_empty())
        .take(MAX_ITEMS + 1)
        .map(item)
        .collect::<Result<_, _>>()?;
    match items.len() > MAX_ITEMS {
        true => Err(format!("has more than the {MAX_ITEMS} items that a list may have")),
        false => Ok(items),
    }
}
