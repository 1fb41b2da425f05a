//! Genome files and population files, with the header in which they carry their settings.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use files::{ReadError, read_text};
use lithos_machine::Genome;
use lithos_machine::notation::{SyntaxError, parse_population};
use text::excerpt;

use crate::TaskError;
use crate::params::{Params, flag_name};
use crate::plugin::{AnySetup, Flag};

/// The largest genome or population file, in bytes.
const MAX_FILE_BYTES: u64 = 256 << 20;
const HEADER_START: &str = "[lithos:";

/// Why a genome, population or `params` file could not be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum FileError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}:{error}", path.display())]
    Syntax { path: PathBuf, error: SyntaxError },
    #[error(transparent)]
    Header(#[from] TaskError),
    #[error("{} holds no genomes", .0.display())]
    Empty(PathBuf),
    #[error("{} holds {count} genomes, but exactly one is needed here", path.display())]
    NotOne { path: PathBuf, count: usize },
}

/// Reads a population file, if the name ends in `.pop`, or else a genome file. Gives at least one genome.
pub fn read_genomes(path: &Path) -> Result<(Vec<Genome>, Header), FileError> {
    let text = read_text(path, MAX_FILE_BYTES)?;
    let genomes = match path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pop")) {
        true => parse_population(&text),
        false => text.parse().map(|genome| vec![genome]),
    }
    .map_err(|error| FileError::Syntax { path: path.into(), error })?;
    if genomes.is_empty() {
        return Err(FileError::Empty(path.into()));
    }
    Ok((genomes, Header::find(&text, path)?))
}

/// Reads a file of either kind that holds one genome.
pub fn read_genome(path: &Path) -> Result<(Genome, Header), FileError> {
    let (genomes, header) = read_genomes(path)?;
    <[Genome; 1]>::try_from(genomes)
        .map(|[genome]| (genome, header))
        .map_err(|genomes| FileError::NotOne { path: path.into(), count: genomes.len() })
}

/// The settings under which a file's genomes act as they did in their run.
///
/// It is written as a comment of flags, such as `[lithos: --task go --board 9 --max-time 500]`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Header {
    /// The file that it was read from, for messages.
    path: PathBuf,
    entries: Vec<(String, String)>,
}

impl Header {
    /// The header for genomes that evolved on this task, with these parameters.
    pub fn of(setup: &AnySetup, params: &Params) -> Self {
        Self::new(setup.name(), setup.exported_flags(), &params.for_task(setup.parameters()))
    }

    /// As [`Header::of`], from the name of a task and its flags.
    pub fn new(task: &str, flags: Vec<(Flag, String)>, params: &Params) -> Self {
        // The name may be an outside program's, and must stay inside its comment.
        let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let mut entries = vec![("task".into(), task.replace(|c| !is_plain(c), "-"))];
        entries.extend(flags.into_iter().map(|(flag, value)| (flag.name.into(), value)));
        let limits = [("Max Memory", params.max_memory), ("Max Time", params.max_time)];
        let parameters = limits.into_iter().chain(params.of_task.iter());
        entries.extend(parameters.map(|(name, value)| (flag_name(name), value.to_string())));
        Self { path: PathBuf::new(), entries }
    }

    /// The header in `text`. A file may repeat it, as when two exports are joined, but not vary it.
    fn find(text: &str, path: &Path) -> Result<Self, TaskError> {
        let mut header = Self { path: path.into(), entries: Vec::new() };
        let comments = text.split(HEADER_START).skip(1).filter_map(|rest| rest.split_once(']'));
        for (flags, _) in comments.filter(|(flags, _)| flags.trim_start().starts_with('-')) {
            let entries = parse_flags(flags).map_err(|reason| header.fault(reason))?;
            if !header.entries.is_empty() && header.entries != entries {
                return Err(header.fault("the file has two that differ; keep one"));
            }
            header.entries = entries;
        }
        Ok(header)
    }

    /// Each flag's name, with no dashes in front, and its value.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    fn value(&self, flag: &str) -> Option<&str> {
        self.entries().find(|&(name, _)| name == flag).map(|(_, value)| value)
    }

    /// The name of the task.
    pub fn task(&self) -> Option<&str> {
        self.value("task")
    }

    /// The value of a parameter that is a number, such as `Max Time`.
    pub fn number(&self, parameter: &str) -> Result<Option<u64>, TaskError> {
        let refuse = |value| format!("{parameter} is `{}`, not a whole number", excerpt(value));
        let parse = |value| str::parse(value).map_err(|_| self.fault(refuse(value)));
        self.value(&flag_name(parameter)).map(parse).transpose()
    }

    pub(crate) fn fault(&self, reason: impl Display) -> TaskError {
        TaskError(format!(
            "{}: in the comment `{HEADER_START} ...]`: {reason}",
            self.path.display()
        ))
    }
}

impl Display for Header {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(HEADER_START)?;
        self.entries().try_for_each(|(name, value)| write!(formatter, " --{name} {value}"))?;
        formatter.write_str("]")
    }
}

fn parse_flags(text: &str) -> Result<Vec<(String, String)>, String> {
    let mut words = text.split(|c: char| c.is_whitespace() || c == '=').filter(|it| !it.is_empty());
    let mut entries = Vec::new();
    while let Some(word) = words.next() {
        match (word.strip_prefix("--"), words.next()) {
            (Some(name), Some(value)) => entries.push((name.into(), value.into())),
            _ => return Err(format!("`{}` is not a flag with a value", excerpt(word))),
        }
    }
    Ok(entries)
}
