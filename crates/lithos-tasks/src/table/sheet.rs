//! A table's cells, from CSV as spreadsheets save it or from memory. It names the place of any fault.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use csv::{ByteRecord, ReaderBuilder};
use rustc_hash::FxHashSet;
use text::excerpt;

use super::number::{self, Mark};
use lithos_evolve::TaskError;

const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_ROWS: usize = 1_000_000;
const MAX_COLUMNS: usize = 10_000;
const MAX_CELLS: usize = 10_000_000;

/// The cells of one column in memory.
#[derive(Debug, Clone)]
pub enum Cells {
    /// NaN stands for a missing value.
    Numbers(Vec<f64>),
    /// Each is read as a cell of a CSV file would be, so a list is `[1, 2]`.
    Text(Vec<String>),
}

enum Stored {
    Numbers(Vec<f64>),
    /// Exactly as in the file, so that `predict` can pass them through.
    Bytes(ByteRecord),
}

/// What a cell holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cell {
    Missing,
    Number(f64),
    Truth(bool),
    /// Anything else, a list included.
    Text,
}

/// A table with a name for each column and no blank rows.
pub struct Sheet {
    /// What messages call it.
    title: String,
    delimiter: u8,
    header: ByteRecord,
    pub(super) names: Vec<String>,
    columns: Vec<Stored>,
    /// Each row's number in messages: its line in a file, or its index in memory.
    lines: Vec<usize>,
}

impl Sheet {
    /// Reads a CSV file.
    pub fn read(path: &Path) -> Result<Self, TaskError> {
        let bytes = files::read_bytes(path, MAX_FILE_BYTES)
            .map_err(|error| TaskError(error.to_string()))?;
        Self::parse(path.display().to_string(), &bytes)
    }

    /// Takes named columns of equal length.
    pub fn from_columns(columns: Vec<(String, Cells)>) -> Result<Self, TaskError> {
        let mut sheet = Self::empty("the data".into(), b',');
        sheet.name_columns(columns.iter().map(|(name, _)| name).collect(), None)?;
        for (name, cells) in columns {
            let (rows, stored) = match cells {
                Cells::Numbers(numbers) => (numbers.len(), Stored::Numbers(numbers)),
                Cells::Text(cells) => (cells.len(), Stored::Bytes(cells.into())),
            };
            if sheet.columns.is_empty() {
                sheet.check_size(rows).map_err(|reason| sheet.fault(reason))?;
                sheet.lines = (0..rows).collect();
            } else if rows != sheet.rows() {
                let (name, first) = (excerpt(&name), sheet.rows());
                return Err(sheet.fault(format!("`{name}` has {rows} rows, and not {first}")));
            }
            sheet.columns.push(stored);
        }
        Ok(sheet)
    }

    fn empty(title: String, delimiter: u8) -> Self {
        let header = ByteRecord::new();
        Self { title, delimiter, header, names: vec![], columns: vec![], lines: vec![] }
    }

    pub(super) fn parse(title: String, bytes: &[u8]) -> Result<Self, TaskError> {
        let decoded =
            matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]).then(|| text::decode(bytes));
        let bytes = decoded.as_ref().map_or(bytes, String::as_bytes);
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(TaskError(format!(
                "{title}: it is a workbook or an archive; save it as CSV"
            )));
        }
        let (start, delimiter) = dialect(bytes);
        let (bytes, mut sheet) = (&bytes[start..], Self::empty(title, delimiter));
        let mut builder = ReaderBuilder::new();
        let mut reader =
            builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes);
        let (mut record, mut columns) = (ByteRecord::new(), Vec::new());
        let (mut line, mut offset) = (1, 0);
        while reader.read_byte_record(&mut record).map_err(|error| sheet.fault(error))? {
            if filled(&record) == 0 {
                continue;
            }
            // A record's position comes before any empty lines that lead up to it.
            let before = record.position().map_or(0, |position| position.byte() as usize);
            let start = before + bytes[before..].iter().take_while(|&&it| is_break(it)).count();
            (line, offset) = (line + line_breaks(&bytes[offset..start]), start);
            mend(&mut record, delimiter);
            if sheet.names.is_empty() {
                record.truncate(filled(&record));
                sheet.name_columns(record.clone(), Some(line))?;
                columns.resize(record.len(), ByteRecord::new());
                continue;
            }
            sheet.check_row(&record).map_err(|reason| sheet.fault_on(line, reason))?;
            for (index, column) in columns.iter_mut().enumerate() {
                column.push_field(record.get(index).unwrap_or_default());
            }
            sheet.lines.push(line);
        }
        // The reader lets a quote that is never closed swallow the rest of the file, into the last row.
        let last = bytes[offset..].trim_ascii();
        if last.iter().filter(|&&byte| byte == b'"').count() % 2 == 1 && line_breaks(last) > 0 {
            return Err(sheet.fault_on(line, "a quote is never closed"));
        }
        sheet.columns = columns.into_iter().map(Stored::Bytes).collect();
        if sheet.names.is_empty() { Err(sheet.fault("it is empty")) } else { Ok(sheet) }
    }

    /// Takes the names from `header`, which is on `line` if it is from a file.
    fn name_columns(&mut self, header: ByteRecord, line: Option<usize>) -> Result<(), TaskError> {
        let names = header.iter().take(MAX_COLUMNS + 1).map(|name| trimmed(name).into_owned());
        (self.names, self.header) = (names.collect(), header.clone());
        let is_number = |name: &String| number::parse(name, Mark::Point).is_some();
        match line {
            // pandas numbers the columns of a frame that has no names.
            Some(line) if self.names.iter().all(is_number) && !counts_from_zero(&self.names) => {
                Err(self.fault_on(
                    line,
                    "the first row must name the columns, but it holds only numbers",
                ))
            }
            Some(line) => check_names(&self.names).map_err(|reason| self.fault_on(line, reason)),
            None => check_names(&self.names).map_err(|reason| self.fault(reason)),
        }
    }

    fn check_row(&self, record: &ByteRecord) -> Result<(), String> {
        let named = self.names.len();
        if record.len() > named && filled(record) > named {
            let last = filled(record);
            return Err(format!(
                "column {last} holds `{}`, but the first row names only {named}; it must name every column, with no title above it",
                excerpt(&trimmed(&record[last - 1]))
            ));
        }
        if record.len() < named {
            return Err(format!("it has only {} of the {named} columns", record.len()));
        }
        self.check_size(self.rows() + 1)
    }

    fn check_size(&self, rows: usize) -> Result<(), String> {
        match rows > MAX_ROWS || rows * self.names.len() > MAX_CELLS {
            true => Err(format!("a table has at most {MAX_ROWS} rows and {MAX_CELLS} cells")),
            false => Ok(()),
        }
    }

    /// How many rows there are below the names.
    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// The first row, exactly as it was written.
    pub(super) fn header(&self) -> &ByteRecord {
        &self.header
    }

    /// A cell exactly as it was written.
    pub(super) fn raw(&self, row: usize, column: usize) -> Cow<'_, [u8]> {
        match &self.columns[column] {
            Stored::Bytes(cells) => cells[row].into(),
            Stored::Numbers(numbers) if numbers[row].is_nan() => b"NaN".into(),
            Stored::Numbers(numbers) => number::spell(numbers[row]).into_bytes().into(),
        }
    }

    /// A cell without the spaces round it. Bytes that are not UTF-8 become U+FFFD.
    pub(super) fn text(&self, row: usize, column: usize) -> Cow<'_, str> {
        match self.raw(row, column) {
            Cow::Borrowed(bytes) => trimmed(bytes),
            Cow::Owned(bytes) => trimmed(&bytes).into_owned().into(),
        }
    }

    /// As [`Sheet::text`], for a cell that will be compared or printed and so must not be damaged.
    pub(super) fn label(&self, row: usize, column: usize) -> Result<Cow<'_, str>, TaskError> {
        match str::from_utf8(&self.raw(row, column)) {
            Ok(_) => Ok(self.text(row, column)),
            Err(_) => Err(self.bad_cell(row, column, "is not UTF-8; save the file as CSV UTF-8")),
        }
    }

    /// What each cell of a column holds.
    pub(super) fn cells(&self, column: usize) -> Result<Vec<Cell>, TaskError> {
        if let Stored::Numbers(numbers) = &self.columns[column] {
            let cell = |&number: &f64| match number {
                _ if number.is_nan() => Cell::Missing,
                _ if number.is_finite() => Cell::Number(number + 0.0),
                _ => Cell::Text,
            };
            return Ok(numbers.iter().map(cell).collect());
        }
        let mark = self.mark(column)?;
        let cell = |row| {
            let text = self.text(row, column);
            match number::parse(&text, mark) {
                Some(number) => Cell::Number(number),
                None if number::is_missing(&text) => Cell::Missing,
                None => number::truth(&text).map_or(Cell::Text, Cell::Truth),
            }
        };
        Ok((0..self.rows()).map(cell).collect())
    }

    /// A column's decimal mark. `1.234` and `1,234` can be read either way, so they follow the
    /// column's other cells, or else the other columns, or else the delimiter.
    fn mark(&self, column: usize) -> Result<Mark, TaskError> {
        let readings = |column| {
            let marked =
                move |&row: &usize| self.raw(row, column).iter().any(|it| b".,".contains(it));
            (0..self.rows()).filter(marked).take(1000).map(move |row| {
                let text = self.text(row, column);
                (row, [Mark::Point, Mark::Comma].map(|mark| number::parse(&text, mark).is_some()))
            })
        };
        let votes = |column| -> i32 {
            readings(column).map(|(_, [point, comma])| i32::from(point) - i32::from(comma)).sum()
        };
        let winner =
            |votes: i32| (votes != 0).then_some(if votes > 0 { Mark::Point } else { Mark::Comma });
        if let Some(mark) = winner(votes(column)) {
            return Ok(mark);
        }
        let Some((row, _)) = readings(column).find(|(_, both)| *both == [true; 2]) else {
            return Ok(Mark::Point);
        };
        let others = || winner((0..self.names.len()).map(votes).sum());
        match (self.delimiter, self.raw(row, column).contains(&b',')) {
            (b',', false) => Ok(Mark::Point),
            _ if let Some(mark) = others() => Ok(mark),
            (b';', true) => Ok(Mark::Comma),
            (b',', true) | (b'\t' | b'|', false) => Ok(Mark::Point),
            _ => Err(self.bad_cell(
                row,
                column,
                "may be a decimal or have its thousands grouped; save the numbers without grouping, or with another number of decimals",
            )),
        }
    }

    /// The column called `name`, in any letter case unless that leaves a choice.
    pub(super) fn column(&self, name: &str) -> Option<usize> {
        let exact = self.names.iter().position(|found| found == name);
        exact.or_else(|| self.names.iter().position(|found| found.eq_ignore_ascii_case(name)))
    }

    /// As [`Sheet::column`], for a column that must be there.
    pub(super) fn require(&self, name: &str) -> Result<usize, TaskError> {
        self.column(name).ok_or_else(|| {
            let names: Vec<_> = self.names.iter().take(30).map(|name| excerpt(name)).collect();
            self.fault(format!(
                "no column is called `{}`; it has {}",
                excerpt(name),
                names.join(", ")
            ))
        })
    }

    pub(super) fn fault(&self, reason: impl Display) -> TaskError {
        TaskError(format!("{}: {reason}", self.title))
    }

    fn fault_on(&self, line: usize, reason: impl Display) -> TaskError {
        TaskError(format!("{}, row {line}: {reason}", self.title))
    }

    /// An error that quotes a cell, and goes on with `complaint`.
    pub(super) fn bad_cell(&self, row: usize, column: usize, complaint: impl Display) -> TaskError {
        let (name, cell) = (excerpt(&self.names[column]), excerpt(&self.text(row, column)));
        TaskError(format!(
            "{}, row {}, column `{name}`: `{cell}` {complaint}",
            self.title, self.lines[row]
        ))
    }
}

fn trimmed(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.trim().into(),
        Err(_) => String::from_utf8_lossy(bytes).trim().to_owned().into(),
    }
}

/// How many cells a record has, up to the last that is not blank.
fn filled(record: &ByteRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| trimmed(cell).is_empty()).count()
}

fn is_break(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

fn line_breaks(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| is_break(byte)).count()
        - bytes.windows(2).filter(|pair| pair == b"\r\n").count()
}

/// Joins what people type as one cell and CSV splits: `[1, 2]` with no quotes, and a quoted cell
/// after a space.
fn mend(record: &mut ByteRecord, delimiter: u8) {
    let closer = |cell: &[u8]| match cell.trim_ascii_start() {
        [b'[', rest @ ..] if !rest.contains(&b']') => Some(b']'),
        [b'"', ..] if cell.starts_with(b" ") => Some(b'"'),
        _ => None,
    };
    if record.iter().all(|cell| closer(cell).is_none()) {
        return;
    }
    let (cells, mut mended, mut first) = (Vec::from_iter(&*record), ByteRecord::new(), 0);
    while let Some(cell) = cells.get(first) {
        let closes =
            |byte| cells[first..].iter().position(|cell| cell.trim_ascii().ends_with(&[byte]));
        let more = closer(cell).and_then(closes).unwrap_or(0);
        let joined = cells[first..=first + more].join(&delimiter);
        match joined.trim_ascii() {
            [b'"', quoted @ .., b'"'] if cell.starts_with(b" ") => mended.push_field(quoted),
            _ => mended.push_field(&joined),
        }
        first += more + 1;
    }
    *record = mended;
}

/// Where the table starts, and its delimiter: the one in Excel's `sep=` line, or the header's commonest.
fn dialect(bytes: &[u8]) -> (usize, u8) {
    if let [b's', b'e', b'p', b'=', delimiter, b'\r' | b'\n', ..] = *bytes {
        return ("sep=;".len(), delimiter);
    }
    let header = bytes.trim_ascii_start().split(|&byte| is_break(byte)).next().unwrap_or_default();
    let unquoted = || header.split(|&byte| byte == b'"').step_by(2).flatten();
    // A tie goes to the last, because a name is likelier to hold a comma than a tab.
    let count = |delimiter: &u8| unquoted().filter(|&byte| byte == delimiter).count();
    (0, b"|,;\t".iter().copied().filter(|it| count(it) > 0).max_by_key(count).unwrap_or(b','))
}

fn counts_from_zero(names: &[String]) -> bool {
    names.len() > 3 && names.iter().enumerate().all(|(index, name)| *name == index.to_string())
}

fn check_names(names: &[String]) -> Result<(), String> {
    if names.len() > MAX_COLUMNS {
        return Err(format!("a table has at most {MAX_COLUMNS} columns"));
    }
    let mut seen = FxHashSet::default();
    for (name, number) in names.iter().zip(1..) {
        // The first may be the index that pandas and R write.
        if name.is_empty() && number > 1 {
            return Err(format!(
                "column {number} has no name; the first row must name every column, with no title above it"
            ));
        }
        if !seen.insert(name) {
            return Err(format!("column {number} repeats the name `{}`", excerpt(name)));
        }
    }
    Ok(())
}
