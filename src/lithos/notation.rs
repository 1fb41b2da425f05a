//! Reads genome files (`.lithos`) and population files (`.pop`).

use std::path::{Path, PathBuf};

use files::{ReadError, read_text};
use lithos_machine::Genome;
pub use lithos_machine::notation::*;

/// The largest genome or population file, in bytes.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// Why a genome, population or `params` file could not be used.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}:{error}", path.display())]
    Syntax { path: PathBuf, error: SyntaxError },
    #[error("{} holds no genomes", .0.display())]
    Empty(PathBuf),
    #[error("{} holds {count} genomes, but exactly one is needed here", path.display())]
    NotOne { path: PathBuf, count: usize },
}

pub fn is_population(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pop"))
}

/// Reads a population file, if the name ends in `.pop`, or else a genome file. Gives at least one.
pub fn read_genomes(path: &Path) -> Result<Vec<Genome>, FileError> {
    let text = read_text(path, MAX_FILE_BYTES)?;
    let genomes = match is_population(path) {
        true => parse_population(&text),
        false => text.parse().map(|genome| vec![genome]),
    }
    .map_err(|error| FileError::Syntax { path: path.into(), error })?;
    if genomes.is_empty() { Err(FileError::Empty(path.into())) } else { Ok(genomes) }
}

/// Reads a file of either kind that holds one genome.
pub fn read_genome(path: &Path) -> Result<Genome, FileError> {
    <[Genome; 1]>::try_from(read_genomes(path)?)
        .map(|[genome]| genome)
        .map_err(|genomes| FileError::NotOne { path: path.into(), count: genomes.len() })
}
