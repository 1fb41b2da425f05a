//! A file that only grows, and that a resumed run cuts back to where its `data` was saved.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{FolderError, RunFolder, free_name, is_present, unreadable, unwritable};

/// How much of a journal a save covers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    bytes: u64,
    crc32: u32,
}

impl Mark {
    fn advance(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc32);
        hasher.update(bytes);
        *self = Self { bytes: self.bytes + bytes.len() as u64, crc32: hasher.finalize() };
    }

    /// Whether the file starts with the bytes that this mark covers.
    fn begins(self, path: &Path) -> io::Result<bool> {
        let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?.take(self.bytes));
        let mut found = Self::default();
        while let chunk @ [_, ..] = reader.fill_buf()? {
            found.advance(chunk);
            let length = chunk.len();
            reader.consume(length);
        }
        Ok(found == self)
    }

    /// What follows this mark in the file.
    fn rest(self, path: &Path) -> io::Result<Vec<u8>> {
        let (mut file, mut rest) = (File::open(path)?, Vec::new());
        let length = file.metadata()?.len().saturating_sub(self.bytes);
        file.seek(SeekFrom::Start(self.bytes))?;
        file.take(length).read_to_end(&mut rest)?;
        Ok(rest)
    }
}

pub struct Journal {
    path: PathBuf,
    file: File,
    mark: Mark,
}

impl Journal {
    /// Opens the file and cuts off what follows `mark`. If each line of that `is_own`, the run will write
    /// it again; otherwise it is kept in another file. A file that is not the one that was saved is set
    /// aside for a new one.
    pub fn open(
        folder: &RunFolder,
        name: &str,
        mut mark: Mark,
        is_own: impl Fn(&str) -> bool,
        notes: &mut Vec<String>,
    ) -> Result<Self, FolderError> {
        let path = folder.0.join(name);
        if mark.bytes > 0
            && !(is_present(&path) && mark.begins(&path).map_err(unreadable(&path))?)
        {
            notes.push(format!(
                "{} is missing or was edited, so a new one starts here",
                path.display()
            ));
            set_aside(&path, notes)?;
            mark = Mark::default();
        }
        if is_present(&path) {
            let rest = mark.rest(&path).map_err(unreadable(&path))?;
            // A crash of the system can leave zeros where the last bytes should be.
            let text = String::from_utf8_lossy(&rest);
            if !text.trim_end_matches('\0').split_inclusive('\n').all(is_own) {
                let kept = folder.keep(name, &rest)?;
                notes.push(format!(
                    "what was added to {} is now in {}",
                    path.display(),
                    kept.display()
                ));
            }
        }
        let open = || {
            // Windows cannot shorten a file that is open only for appending.
            File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)?
                .set_len(mark.bytes)?;
            File::options().append(true).open(&path)
        };
        Ok(Self { file: open().map_err(unwritable(&path))?, path, mark })
    }

    pub fn is_empty(&self) -> bool {
        self.mark.bytes == 0
    }

    pub fn append(&mut self, text: &str) -> Result<(), FolderError> {
        self.file.write_all(text.as_bytes()).map_err(unwritable(&self.path))?;
        self.mark.advance(text.as_bytes());
        Ok(())
    }

    /// Makes all that was appended durable, and gives the mark that covers it.
    pub fn sync(&self) -> Result<Mark, FolderError> {
        self.file.sync_data().map_err(unwritable(&self.path))?;
        Ok(self.mark)
    }
}

/// Renames `log.tsv`, if it is there, to the first free name of `log.1.tsv`, `log.2.tsv` and so on.
pub fn set_aside(path: &Path, notes: &mut Vec<String>) -> Result<(), FolderError> {
    if is_present(path) {
        let free = free_name(path);
        fs::rename(path, &free).map_err(unwritable(&free))?;
        notes.push(format!("the old {} is now {}", path.display(), free.display()));
    }
    Ok(())
}
