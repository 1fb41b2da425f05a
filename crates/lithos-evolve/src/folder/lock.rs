//! Keeps two processes from writing in one folder.

use std::fs::{self, File, TryLockError};

use super::{FolderError, RunFolder, unwritable};

/// The sole right to write in a folder. The system releases it however the process ends.
pub struct Lock {
    pub folder: RunFolder,
    /// The name under which `data` is written before it replaces the old one.
    pub temporary: String,
    _file: File,
}

impl RunFolder {
    /// Creates the folder if need be, and takes its lock.
    pub(super) fn lock(&self, notes: &mut Vec<String>) -> Result<Lock, FolderError> {
        self.lock_by(File::try_lock, notes)
    }

    fn lock_by(
        &self,
        try_lock: impl FnOnce(&File) -> Result<(), TryLockError>,
        notes: &mut Vec<String>,
    ) -> Result<Lock, FolderError> {
        let path = self.0.join(".lithos-lock");
        fs::create_dir_all(&self.0).map_err(unwritable(&self.0))?;
        // Windows refuses to lock a file that is open only for appending.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(unwritable(&path))?;
        // The name is fixed so that saves cut short by a kill do not pile up.
        let mut temporary = String::from(".lithos-saving");
        match try_lock(&file) {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(FolderError::InUse(self.0.clone())),
            // Lustre and NFS can be mounted with no locks, and say so in several ways.
            Err(TryLockError::Error(error)) => {
                // Should there be two after all, each still saves a whole file.
                temporary += &format!("-{:x}", rand::random::<u64>());
                notes.push(format!(
                "this file system has no locks ({error}), so see that only one process runs in each folder"
            ));
            }
        }
        Ok(Lock { folder: self.clone(), temporary, _file: file })
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read};

    use super::*;

    #[test]
    fn a_file_system_with_no_locks_gets_a_note_and_no_refusal() {
        let (dir, mut notes) = (tempfile::tempdir().unwrap(), Vec::new());
        let no_locks = |_: &File| Err(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        assert!(RunFolder::new(dir.path()).lock_by(no_locks, &mut notes).is_ok());
        assert!(notes[0].contains("has no locks"));
    }

    #[test]
    fn the_lock_file_is_open_for_reading_as_windows_needs() {
        let dir = tempfile::tempdir().unwrap();
        let lock = RunFolder::new(dir.path()).lock(&mut Vec::new()).unwrap();
        assert_eq!((&lock._file).read(&mut [0]).unwrap(), 0);
    }
}
