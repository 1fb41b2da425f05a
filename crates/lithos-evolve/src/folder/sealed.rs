//! A file that is replaced whole, and that shows any damage: the line `lithos KIND FORMAT CRC32`, and then
//! JSON, which the checksum covers.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use files::read_bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FolderError, is_present, unwritable};

/// Format 2 only adds to format 1, so one reader serves both.
const FORMAT: u32 = 2;
/// Above what the limits on parameters and tables allow.
const MAX_FILE_BYTES: u64 = 2 << 30;

fn first_line(kind: &str, format: u32, body: &[u8]) -> String {
    format!("lithos {kind} {format} {:08x}\n", crc32fast::hash(body))
}

pub fn read<T: DeserializeOwned>(path: &Path, kind: &str) -> Result<T, FolderError> {
    let bytes = read_bytes(path, MAX_FILE_BYTES)?;
    let damaged = |reason: &str| FolderError::Damaged { path: path.into(), reason: reason.into() };
    let line_end = bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let (line, body) = bytes.split_at(line_end);
    let format =
        format_in(line, kind).ok_or_else(|| damaged("it does not start as a Lithos run does"))?;
    if format > FORMAT {
        return Err(FolderError::Newer { path: path.into(), version: format });
    }
    if line != first_line(kind, format, body).as_bytes() {
        return Err(damaged("its checksum does not match"));
    }
    serde_json::from_slice(body).map_err(|error| damaged(&error.to_string()))
}

fn format_in(line: &[u8], kind: &str) -> Option<u32> {
    let rest = str::from_utf8(line).ok()?.strip_prefix(&format!("lithos {kind} "))?;
    rest.split_whitespace().next()?.parse().ok().filter(|&format| format > 0)
}

/// Replaces the file at `path`, atomically and durably, by way of one called `temporary` beside it.
pub fn write(
    path: &Path,
    temporary: &str,
    kind: &str,
    value: &impl Serialize,
) -> Result<(), FolderError> {
    let temporary = path.with_file_name(temporary);
    let replace = || -> io::Result<()> {
        let mut body = serde_json::to_vec(value)?;
        body.push(b'\n');
        if is_present(&temporary) {
            fs::remove_file(&temporary)?;
        }
        let mut file = File::create_new(&temporary)?;
        file.write_all(first_line(kind, FORMAT, &body).as_bytes())?;
        file.write_all(&body)?;
        file.sync_all()?;
        fs::rename(&temporary, path)?;
        #[cfg(unix)]
        File::open(path.with_file_name("."))?.sync_all()?;
        Ok(())
    };
    replace().inspect_err(|_| _ = fs::remove_file(&temporary)).map_err(unwritable(path))
}
