//! Writes a run's files so that a kill at any moment loses only time.
//!
//! A save first makes the log and the champions durable, and then replaces `data`, which says how long
//! they were. Whatever follows is dropped on resuming, and comes out the same when it is played again.

use std::time::{Duration, Instant};

use lithos_machine::Opcode;

use super::journal::{Journal, set_aside};
use super::lock::Lock;
use super::{CHAMPIONS, Data, FolderError, LOG, LoggedChampion};
use crate::{Generation, Row, State};

/// Unless autosave is off, a generation that ends this long after the last save is saved.
const LONGEST_UNSAVED: Duration = Duration::from_secs(60);

/// How each line of `champions.jsonl` starts.
const CHAMPION_START: &str = r#"{"generation":"#;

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
    pub(super) fn open(
        lock: Lock,
        data: Data,
        with_holdout: bool,
        notes: &mut Vec<String>,
    ) -> Result<Self, FolderError> {
        let path = |name| lock.folder.0.join(name);
        if !lock.folder.holds_run() {
            set_aside(&path(LOG), notes)?;
            set_aside(&path(CHAMPIONS), notes)?;
            data.write(&lock)?;
        }
        let next = data.state.generation;
        let header = Row::header(with_holdout);
        let is_own_row = |line: &str| match line.strip_suffix('\n') {
            _ if header.starts_with(line) => true,
            Some(row) => Row::from_line(row).is_some_and(|row| row.generation >= next),
            None => line.chars().all(|c| c.is_ascii_digit() || "\t-".contains(c)),
        };
        let is_own_champion = |line: &str| match line.ends_with('\n') {
            true => {
                serde_json::from_str(line).is_ok_and(|it: LoggedChampion| it.generation >= next)
            }
            false => line.starts_with(CHAMPION_START) || CHAMPION_START.starts_with(line),
        };
        let mut log = Journal::open(&lock.folder, LOG, data.log, is_own_row, notes)?;
        let champions =
            Journal::open(&lock.folder, CHAMPIONS, data.champions, is_own_champion, notes)?;
        if log.is_empty() {
            log.append(&header)?;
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
        self.data.picture.clone_from(&generation.picture);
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
            self.data.write(&self.lock)?;
            self.saved_at = Instant::now();
        }
        Ok(())
    }
}

fn champion_line(Generation { outcome, population, .. }: &Generation) -> String {
    let mut opcode_counts = vec![0; Opcode::ALL.len()];
    for genome in population {
        genome.iter().for_each(|gene| opcode_counts[gene.opcode() as usize] += 1);
    }
    if opcode_counts[Opcode::CLASSIC.len()..].iter().all(|&count| count == 0) {
        opcode_counts.truncate(Opcode::CLASSIC.len());
    }
    let (generation, genome) = (outcome.row.generation, outcome.champion.clone());
    let line = serde_json::to_string(&LoggedChampion { generation, genome, opcode_counts });
    line.expect("numbers and strings always make JSON") + "\n"
}
