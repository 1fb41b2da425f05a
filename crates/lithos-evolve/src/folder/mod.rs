//! The files of a run: [`RunFolder`] reads them, and [`Recorder`] writes them.

mod data;
mod experiment;
mod journal;
mod lock;
mod open;
mod recorder;
mod sealed;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use files::{ReadError, read_text};
use lithos_machine::Genome;
use serde::{Deserialize, Serialize};

use crate::Row;
use crate::genome_file::FileError;
use crate::params::{Overrides, TaskParameter};
pub use data::Data;
pub use experiment::Experiment;
pub use open::{OpenError, Opening, Run};
pub use recorder::Recorder;

const DATA: &str = "data";
const LOG: &str = "log.tsv";
const CHAMPIONS: &str = "champions.jsonl";
const SEEDS: &str = "seeds.data";
const PARAMS: &str = "params";
const SEED_PREFIX: &str = "seed-";
const MAX_PARAMS_BYTES: u64 = 1 << 20;

/// Why a run's files could not be read or written.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum FolderError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{} holds no run: it has no `data` file", .0.display())]
    NoRun(PathBuf),
    #[error("{} is damaged, and was left as it is: {reason}", path.display())]
    Damaged { path: PathBuf, reason: String },
    #[error("{} has format {version}, which needs a newer lithos; it was left as it is", path.display())]
    Newer { path: PathBuf, version: u32 },
    #[error("another process is running in {}", .0.display())]
    InUse(PathBuf),
    #[error("cannot write {}: {source}; any earlier save is intact", path.display())]
    Write { path: PathBuf, source: io::Error },
}

/// What is kept of each logged generation beside its row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoggedChampion {
    /// The generation that it won.
    pub generation: u64,
    /// Its instructions.
    pub genome: Genome,
    /// How often each of the opcodes, in their order, occurs in the whole population.
    pub opcode_counts: Vec<u32>,
}

/// The folder of a run. It is safe to read while the run goes on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunFolder(PathBuf);

impl RunFolder {
    /// The folder at `path`, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Whether there is a `data` file, sound or not. When in doubt there is, so that nothing replaces it.
    pub fn holds_run(&self) -> bool {
        is_present(&self.0.join(DATA))
    }

    /// The run's settings and its state at the last save.
    pub fn data(&self) -> Result<Data, FolderError> {
        match self.holds_run() {
            true => Data::read(&self.0.join(DATA)),
            false => Err(FolderError::NoRun(self.0.clone())),
        }
    }

    /// The entries of the `params` file, if there is one.
    pub fn params(&self, extra: &[TaskParameter]) -> Result<Overrides, FileError> {
        let path = self.0.join(PARAMS);
        if is_present(&path) { read_params(&path, extra) } else { Ok(Overrides::default()) }
    }

    /// The rows of `log.tsv`.
    pub fn log(&self) -> Result<Vec<Row>, FolderError> {
        self.lines(LOG, 1, |line| {
            Row::from_line(line).ok_or("this is not a row of figures".into())
        })?
        .collect()
    }

    /// The champion of each logged generation, in order. A long run has many, so they are read one by one.
    pub fn champions(
        &self,
    ) -> Result<impl Iterator<Item = Result<LoggedChampion, FolderError>> + use<>, FolderError>
    {
        self.lines(CHAMPIONS, 0, |line| {
            serde_json::from_str(line).map_err(|error| error.to_string())
        })
    }

    /// The sub-folder in which `--seeds` keeps the run with this seed.
    pub fn seed_folder(&self, seed: u64) -> Self {
        Self(self.0.join(format!("{SEED_PREFIX}{seed}")))
    }

    /// The runs that `--seeds` has started under this folder, in order of seed.
    pub fn seed_runs(&self) -> Result<Vec<(u64, Self)>, FolderError> {
        let entries = fs::read_dir(&self.0).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let seed_of = |entry: fs::DirEntry| {
            entry.file_name().to_str()?.strip_prefix(SEED_PREFIX)?.parse().ok()
        };
        let mut seeds: Vec<u64> =
            entries.map_err(unreadable(&self.0))?.into_iter().filter_map(seed_of).collect();
        seeds.sort_unstable();
        seeds.dedup();
        let runs = seeds.into_iter().map(|seed| (seed, self.seed_folder(seed)));
        Ok(runs.filter(|(_, folder)| folder.holds_run()).collect())
    }

    /// Writes a new file called `name` or, if that is taken, `name` with a number in it. Gives its path.
    pub fn keep(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf, FolderError> {
        let path = free_name(&self.0.join(name));
        let write =
            |mut file: File| file.write_all(contents.as_ref()).and_then(|()| file.sync_all());
        File::create_new(&path).and_then(write).map_err(unwritable(&path))?;
        Ok(path)
    }

    /// Parses the lines of a journal after its header. A last line with no end is still being written.
    fn lines<T>(
        &self,
        name: &str,
        header_lines: usize,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<impl Iterator<Item = Result<T, FolderError>> + use<T>, FolderError> {
        let path = self.0.join(name);
        let file =
            is_present(&path).then(|| File::open(&path)).transpose().map_err(unreadable(&path))?;
        let mut reader = file.map(BufReader::new);
        let lines = std::iter::from_fn(move || {
            let mut line = String::new();
            let read = reader.as_mut()?.read_line(&mut line);
            read.map(|_| line.ends_with('\n').then_some(line)).transpose()
        });
        Ok(lines.enumerate().skip(header_lines).map(move |(index, line)| {
            parse(line.map_err(unreadable(&path))?.trim_end()).map_err(|reason| {
                FolderError::Damaged {
                    path: path.clone(),
                    reason: format!("line {}: {reason}", index + 1),
                }
            })
        }))
    }
}

/// Reads a `params` file, which may also set the `extra` parameters of tasks.
pub fn read_params(path: &Path, extra: &[TaskParameter]) -> Result<Overrides, FileError> {
    let text = read_text(path, MAX_PARAMS_BYTES)?;
    Overrides::parse(&text, extra).map_err(|error| FileError::Syntax { path: path.into(), error })
}

impl Row {
    fn header(with_holdout: bool) -> String {
        let holdout = if with_holdout { "\tHoldout" } else { "" };
        format!("Generation\tComplexity\tDiversity\tScore\tWins\tMeanLength{holdout}\n")
    }

    fn to_line(self) -> String {
        let Self { generation, complexity, diversity, score, wins, mean_length, holdout } = self;
        let holdout = holdout.map(|passed| format!("\t{passed}")).unwrap_or_default();
        format!(
            "{generation}\t{complexity}\t{diversity}\t{score}\t{wins}\t{mean_length}{holdout}\n"
        )
    }

    fn from_line(line: &str) -> Option<Self> {
        let mut fields = line.split('\t');
        Some(Self {
            generation: fields.next()?.parse().ok()?,
            complexity: fields.next()?.parse().ok()?,
            diversity: fields.next()?.parse().ok()?,
            score: fields.next()?.parse().ok()?,
            wins: fields.next()?.parse().ok()?,
            mean_length: fields.next()?.parse().ok()?,
            holdout: fields.next().map(str::parse).transpose().ok()?,
        })
    }
}

/// The first of `log.tsv`, `log.1.tsv`, `log.2.tsv` and so on that nothing has yet.
fn free_name(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default().display();
    let numbered = (1_u64..).map(|number| path.with_extension(format!("{number}.{extension}")));
    let free =
        [path.into()].into_iter().chain(numbered).find(|it| fs::symlink_metadata(it).is_err());
    free.expect("the numbers do not run out")
}

fn is_present(path: &Path) -> bool {
    !fs::symlink_metadata(path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> FolderError {
    move |source| ReadError::Io { path: path.into(), source }.into()
}

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> FolderError {
    move |source| FolderError::Write { path: path.into(), source }
}
