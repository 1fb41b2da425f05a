//! A file that only grows, and that a resumed run cuts back to where its `data` was saved.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{FolderError, is_present, unreadable, unwritable};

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
}

pub struct Journal {
    path: PathBuf,
    file: File,
    mark: Mark,
}

impl Journal {
    /// Opens the file and drops what follows `mark`, as the run will write that again.
    /// If the file is not the one that was saved, it is set aside for a new one.
    pub fn open(
        path: PathBuf,
        mut mark: Mark,
        notes: &mut Vec<String>,
    ) -> Result<Self, FolderError> {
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
        let extension = path.extension().unwrap_or_default().display();
        let names = (1_u64..).map(|number| path.with_extension(format!("{number}.{extension}")));
        let free = names.into_iter().find(|name| fs::symlink_metadata(name).is_err());
        let free = free.expect("the numbers do not run out");
        fs::rename(path, &free).map_err(unwritable(&free))?;
        notes.push(format!("the old {} is now {}", path.display(), free.display()));
    }
    Ok(())
}
