//! Users' text, for both languages: reading it from files, and showing it again harmlessly.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Why a file could not be read as text.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} is larger than the limit of {limit} bytes", path.display())]
    TooLarge { path: PathBuf, limit: u64 },
}

/// Reads a file of at most `limit` bytes. A larger one is refused without being read in full.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|source| ReadError::Io { path: path.into(), source })?;
    if bytes.len() as u64 > limit {
        return Err(ReadError::TooLarge { path: path.into(), limit });
    }
    Ok(bytes)
}

/// Reads UTF-8, or UTF-16 with a byte-order mark, and drops the mark.
///
/// Other bytes become U+FFFD. That is harmless in a comment, and anywhere else the parser names the place.
pub fn read_text(path: &Path, limit: u64) -> Result<String, ReadError> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path, limit)?).0.into_owned())
}

/// At most `most` characters of a user's text, with nothing in it that a terminal would act on.
pub fn printable(text: &str, most: usize) -> String {
    let harmless = |c: char| match c {
        _ if c.is_control() && c.is_whitespace() => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    let mut characters = text.chars();
    let shown: String = characters.by_ref().take(most).map(harmless).collect();
    if characters.all(char::is_whitespace) { shown } else { shown + "..." }
}

/// The start of a user's word, for a message. What cannot be seen is spelt out, as it may be the fault.
pub fn excerpt(text: &str) -> String {
    text.chars().take(40).collect::<String>().escape_debug().to_string()
}

/// A cell that no spreadsheet takes for a formula, even one that splits cells at semicolons or tabs.
pub fn inert(cell: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches([' ', '"']).trim_end_matches([';', '\t']);
        let is_number = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || ".,eE".contains(c));
        let is_formula = start.starts_with(['=', '@'])
            || start.strip_prefix(['+', '-']).is_some_and(|rest| !is_number(rest));
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    cell.split_inclusive([';', '\t']).map(guard).collect()
}
