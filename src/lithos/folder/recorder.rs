//! Writes a run's files so that a kill at any moment loses only time.
//!
//! A save first makes the log and the champions durable, and then replaces `data`, which says how long
//! they were. Whatever follows is dropped on resuming, and comes out the same when it is played again.

use std::fs::{self, File, TryLockError};
use std::time::{Duration, Instant};

use super::journal::{Journal, set_aside};
use super::{CHAMPIONS, Champion, DATA, Data, FolderError, LOG, RunFolder, unwritable};
use crate::lithos::{Generation, Opcode, Row, State};

/// Unless autosave is off, a generation that ends this long after the last save is saved.
const LONGEST_UNSAVED: Duration = Duration::from_secs(60);

/// The sole right to write in a folder. The system releases it however the process ends.
pub struct Lock {
    folder: RunFolder,
    _file: File,
}

impl RunFolder {
    /// Creates the folder if need be, and takes its lock.
    pub fn lock(&self) -> Result<Lock, FolderError> {
        let path = self.0.join(".lithos-lock");
        fs::create_dir_all(&self.0).map_err(unwritable(&self.0))?;
        let file =
            File::options().append(true).create(true).open(&path).map_err(unwritable(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Lock { folder: self.clone(), _file: file }),
            Err(TryLockError::WouldBlock) => Err(FolderError::InUse(self.0.clone())),
            Err(TryLockError::Error(error)) => Err(unwritable(&path)(error)),
        }
    }
}

/// The writer of a run's folder.
pub struct Recorder {
    lock: Lock,
    data: Data,
    log: Journal,
    champions: Journal,
    saved_at: Instant,
    unsaved: bool,
}

impl Recorder {
    /// Starts or resumes the run that `data` describes. Anything that the user should know goes in `notes`.
    pub fn open(
        lock: Lock,
        data: Data,
        with_holdout: bool,
        notes: &mut Vec<String>,
    ) -> Result<Self, FolderError> {
        let path = |name| lock.folder.0.join(name);
        if !lock.folder.holds_run() {
            set_aside(&path(LOG), notes)?;
            set_aside(&path(CHAMPIONS), notes)?;
            data.write(&path(DATA))?;
        }
        let mut log = Journal::open(path(LOG), data.log, notes)?;
        let champions = Journal::open(path(CHAMPIONS), data.champions, notes)?;
        if log.is_empty() {
            log.append(&Row::header(with_holdout))?;
        }
        let mut recorder =
            Self { lock, data, log, champions, saved_at: Instant::now(), unsaved: true };
        recorder.save()?;
        Ok(recorder)
    }

    /// The run as of the last generation recorded.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// Logs a generation and saves the state that it left, as far as the parameters ask.
    pub fn record(&mut self, generation: &Generation, state: &State) -> Result<(), FolderError> {
        let (params, row) = (self.data.settings.params, generation.outcome.row);
        // Should only one of the journals take its line, no later save may cover it.
        self.unsaved = false;
        if params.log_frequency > 0 && row.generation.is_multiple_of(params.log_frequency.into()) {
            self.log.append(&row.to_line())?;
            self.champions.append(&champion_line(generation))?;
        }
        self.data.state.clone_from(state);
        self.unsaved = true;
        let is_due = state.generation.is_multiple_of(params.autosave_frequency.into())
            || self.saved_at.elapsed() >= LONGEST_UNSAVED;
        if params.autosave_frequency > 0 && is_due { self.save() } else { Ok(()) }
    }

    /// Saves the last generation recorded, unless that is done already.
    pub fn save(&mut self) -> Result<(), FolderError> {
        // After a failed sync the system may have dropped the bytes, so a save is never tried twice.
        if std::mem::take(&mut self.unsaved) {
            self.data.log = self.log.sync()?;
            self.data.champions = self.champions.sync()?;
            self.data.write(&self.lock.folder.0.join(DATA))?;
            self.saved_at = Instant::now();
        }
        Ok(())
    }
}

fn champion_line(Generation { outcome, population, .. }: &Generation) -> String {
    let mut opcode_counts = [0; Opcode::ALL.len()];
    for genome in population {
        genome.iter().for_each(|&opcode| opcode_counts[opcode as usize] += 1);
    }
    let (generation, genome) = (outcome.row.generation, outcome.champion.clone());
    let line = serde_json::to_string(&Champion { generation, genome, opcode_counts });
    line.expect("numbers and strings always make JSON") + "\n"
}
