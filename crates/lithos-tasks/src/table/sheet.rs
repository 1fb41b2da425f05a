//! Reads CSV as spreadsheets save it, and names the row and column of any fault.

use std::fmt::Display;
use std::path::Path;

use csv::{ReaderBuilder, StringRecord, Trim};
use rustc_hash::FxHashSet;

use files::read_text;
use lithos_evolve::TaskError;
use lithos_machine::notation::SyntaxError;
use text::excerpt;

const MAX_FILE_BYTES: u64 = 32 << 20;
const MAX_ROWS: usize = 1_000_000;
const MAX_COLUMNS: usize = 10_000;
const MAX_CELLS: usize = 10_000_000;

/// A table of text, with a name for each column and no blank rows.
pub struct Sheet<'a> {
    path: &'a Path,
    text: String,
    pub names: Vec<String>,
    /// All the cells, row by row.
    cells: StringRecord,
    /// Where each row starts in the text.
    offsets: Vec<usize>,
}

impl<'a> Sheet<'a> {
    pub fn read(path: &'a Path) -> Result<Self, TaskError> {
        let text = read_text(path, MAX_FILE_BYTES).map_err(|error| TaskError(error.to_string()))?;
        let (start, delimiter) = dialect(&text);
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        let (mut names, mut cells, mut offsets) = (Vec::new(), StringRecord::new(), Vec::new());
        for record in builder.from_reader(&text.as_bytes()[start..]).records() {
            let record =
                record.map_err(|error| TaskError(format!("{}: {error}", path.display())))?;
            let offset = start + record.position().map_or(0, |position| position.byte() as usize);
            let fail = |reason| Err(TaskError(format!("{}: {reason}", place(path, &text, offset))));
            let filled =
                record.len() - record.iter().rev().take_while(|cell| cell.is_empty()).count();
            if filled == 0 {
                continue;
            } else if names.is_empty() {
                names = record.iter().take(filled.min(MAX_COLUMNS + 1)).map(String::from).collect();
                check_names(&names).or_else(fail)?;
            } else if filled > names.len() {
                let (cell, named) = (excerpt(&record[filled - 1]), names.len());
                fail(format!(
                    "column {filled} holds `{cell}`, but the first row names only {named}; it must name every column, with no title above it"
                ))?;
            } else if offsets.len() == MAX_ROWS || cells.len() + names.len() > MAX_CELLS {
                fail(format!("a table has at most {MAX_ROWS} rows and {MAX_CELLS} cells"))?;
            } else {
                cells.extend((0..names.len()).map(|column| record.get(column).unwrap_or_default()));
                offsets.push(offset);
            }
        }
        // The reader lets a quote that is never closed swallow the rest of the file, into the last row.
        if let Some(&last) = offsets.last()
            && text[last..].matches('"').count() % 2 == 1
            && text[last..].trim().contains(['\r', '\n'])
        {
            return Err(TaskError(format!(
                "{}: a quote is never closed",
                place(path, &text, last)
            )));
        }
        let sheet = Self { path, text, names, cells, offsets };
        if sheet.names.is_empty() { Err(sheet.fault("it is empty")) } else { Ok(sheet) }
    }

    pub fn rows(&self) -> usize {
        self.offsets.len()
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        &self.cells[row * self.names.len() + column]
    }

    /// The column called `name`, in any letter case.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|found| found.eq_ignore_ascii_case(name))
    }

    /// As [`Sheet::column`], for a column that must be there.
    pub fn require(&self, name: &str) -> Result<usize, TaskError> {
        self.column(name).ok_or_else(|| {
            let names: Vec<_> = self.names.iter().take(30).map(|name| excerpt(name)).collect();
            self.fault(format!(
                "no column is called `{}`; it has {}",
                excerpt(name),
                names.join(", ")
            ))
        })
    }

    /// The integers in `columns`, row by row.
    pub fn integers(&self, columns: &[usize]) -> Result<Vec<i32>, TaskError> {
        let parse = |row: usize, column: usize| {
            integer(self.cell(row, column)).map_err(|reason| {
                let place = place(self.path, &self.text, self.offsets[row]);
                TaskError(format!("{place}, column `{}`: {reason}", excerpt(&self.names[column])))
            })
        };
        (0..self.rows())
            .flat_map(|row| columns.iter().map(move |&column| parse(row, column)))
            .collect()
    }

    pub fn fault(&self, reason: impl Display) -> TaskError {
        TaskError(format!("{}: {reason}", self.path.display()))
    }
}

/// Where the table starts, and its delimiter: the one in Excel's `sep=` line, or the header's commonest.
fn dialect(text: &str) -> (usize, u8) {
    if let [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] = *text.as_bytes() {
        return ("sep=;".len(), delimiter);
    }
    let header = text.split(['\r', '\n']).find(|line| !line.trim().is_empty()).unwrap_or_default();
    let unquoted = || header.split('"').step_by(2).flat_map(str::bytes);
    // A tie goes to the last, because a name is likelier to hold a comma than a tab.
    let count = |&delimiter: &u8| unquoted().filter(|&byte| byte == delimiter).count();
    (0, b"|,;\t".iter().copied().filter(|it| count(it) > 0).max_by_key(count).unwrap_or(b','))
}

fn place(path: &Path, text: &str, offset: usize) -> String {
    // A record's position comes before any empty lines that lead up to it.
    let start = text.len() - text[offset..].trim_start_matches(['\r', '\n']).len();
    format!("{}, row {}", path.display(), SyntaxError::at(text, start, String::new()).line)
}

fn check_names(names: &[String]) -> Result<(), String> {
    if names.len() > MAX_COLUMNS {
        return Err(format!("a table has at most {MAX_COLUMNS} columns"));
    }
    if names.iter().all(|name| name.parse::<f64>().is_ok_and(f64::is_finite)) {
        return Err("the first row must name the columns, but it holds only numbers".into());
    }
    let mut seen = FxHashSet::default();
    for (name, number) in names.iter().zip(1..) {
        if name.is_empty() {
            return Err(format!("column {number} has no name; name it or remove it"));
        }
        if !seen.insert(name.to_ascii_lowercase()) {
            return Err(format!("column {number} repeats the name `{}`", excerpt(name)));
        }
    }
    Ok(())
}

fn integer(cell: &str) -> Result<i32, String> {
    // Spreadsheets write 7 as 7.0 or 7,00. But 7.000 may be seven thousand.
    let digits = match cell.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => cell,
    };
    digits.parse().map_err(|_| match cell {
        "" => "the cell is empty".into(),
        _ => format!(
            "`{}` is not a plain whole number from {} to {}",
            excerpt(cell),
            i32::MIN,
            i32::MAX
        ),
    })
}
