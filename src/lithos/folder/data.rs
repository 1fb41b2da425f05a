//! The `data` file: the line `lithos data VERSION CRC32`, and then JSON, which the checksum covers.
//!
//! Every later release must open every earlier format. Give any new field a default.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::journal::Mark;
use super::{FolderError, unwritable};
use crate::lithos::State;
use crate::lithos::params::{Overrides, Params};
use crate::lithos::tasks::TaskSettings;
use files::read_bytes;

const MAGIC: &str = "lithos data ";
const VERSION: u32 = 1;
/// Above what the limits on parameters and tables allow.
const MAX_FILE_BYTES: u64 = 400 << 20;

/// What a run is: with its first population, this fixes its whole course.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub task: TaskSettings,
    pub seed: u64,
    pub params: Params,
}

/// All that a run needs to go on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Data {
    pub settings: Settings,
    /// The `params` file as last read, so that a resumed run can tell which entries were edited.
    pub params_file: Overrides,
    pub state: State,
    pub(super) log: Mark,
    pub(super) champions: Mark,
}

impl Data {
    /// The data of a run that has logged nothing yet.
    pub fn new(settings: Settings, params_file: Overrides, state: State) -> Self {
        Self { settings, params_file, state, log: Mark::default(), champions: Mark::default() }
    }

    pub(super) fn read(path: &Path) -> Result<Self, FolderError> {
        let bytes = read_bytes(path, MAX_FILE_BYTES)?;
        let damaged =
            |reason: &str| FolderError::Damaged { path: path.into(), reason: reason.into() };
        let header_end = bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let (first_line, body) = bytes.split_at(header_end);
        let version = version_in(first_line)
            .ok_or_else(|| damaged("it does not start as a Lithos run does"))?;
        if version > VERSION {
            return Err(FolderError::Newer { path: path.into(), version });
        }
        if first_line != header(body).as_bytes() {
            return Err(damaged("its checksum does not match"));
        }
        let data: Self =
            serde_json::from_slice(body).map_err(|error| damaged(&error.to_string()))?;
        data.check().map_err(|error| damaged(&error.to_string()))?;
        Ok(data)
    }

    fn check(&self) -> Result<(), Box<dyn std::error::Error>> {
        let (params, state) = (&self.settings.params, &self.state);
        params.check()?;
        params.admit(&state.population)?;
        state.latest.as_ref().map(|latest| latest.params.check()).transpose()?;
        let played =
            state.latest.as_ref().map_or(0, |latest| latest.row.generation.saturating_add(1));
        let fits = state.population.len() == params.population as usize
            && state.past_champions.len() <= params.past_champions as usize
            && state.generation == played
            && played < 1 << 62;
        if fits { Ok(()) } else { Err("its state does not fit its parameters".into()) }
    }

    /// Replaces the file at `path`, atomically and durably. The caller holds the folder's lock.
    pub(super) fn write(&self, path: &Path) -> Result<(), FolderError> {
        // The name is fixed so that saves cut short by a kill do not pile up.
        let temporary = path.with_extension("saving");
        let replace = || -> io::Result<()> {
            let mut body = serde_json::to_vec(self)?;
            body.push(b'\n');
            let mut file = File::create(&temporary)?;
            file.write_all(header(&body).as_bytes())?;
            file.write_all(&body)?;
            file.sync_all()?;
            fs::rename(&temporary, path)?;
            #[cfg(unix)]
            File::open(path.with_file_name("."))?.sync_all()?;
            Ok(())
        };
        replace().inspect_err(|_| _ = fs::remove_file(&temporary)).map_err(unwritable(path))
    }
}

fn header(body: &[u8]) -> String {
    format!("{MAGIC}{VERSION} {:08x}\n", crc32fast::hash(body))
}

fn version_in(first_line: &[u8]) -> Option<u32> {
    str::from_utf8(first_line).ok()?.strip_prefix(MAGIC)?.split_whitespace().next()?.parse().ok()
}
