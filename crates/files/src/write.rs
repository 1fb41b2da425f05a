//! Writing a command's output without destroying anything else.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

/// How much of an existing file is read, to tell what it is.
const SAMPLE_BYTES: u64 = 1 << 20;
/// Endings of the files that users write themselves: programs, exercises, genomes and tables.
const SOURCE_ENDINGS: [&str; 10] =
    ["argus", "toml", "lithos", "pop", "csv", "tsv", "rs", "py", "c", "java"];
/// Text that shows a file to be a program, an exercise or a world, whatever it is called.
const SOURCE_WORDS: [&str; 3] = ["procedure ", "[goal]", "[start]"];
const RUN_FILES: [&str; 6] =
    ["data", "seeds.data", "log.tsv", "champions.jsonl", "params", ".lithos-lock"];

/// Why an output was not written. Whatever was at the path is as it was.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum WriteError {
    #[error("cannot write {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} is {what}, so it was left as it is; choose another name for the output", path.display())]
    Protected { path: PathBuf, what: &'static str },
}

/// One kind of output, and what writing it must spare.
///
/// It never replaces one of the command's inputs, a run's files or a user's source. A file is
/// replaced in one step, so a failure leaves the old one whole.
pub struct Output<'a> {
    is_earlier: Recogniser<'a>,
    inputs: Vec<PathBuf>,
    is_executable: bool,
}

type Recogniser<'a> = Box<dyn Fn(&[u8]) -> bool + 'a>;

impl<'a> Output<'a> {
    /// `is_earlier` tells from a file's first mebibyte whether it is an earlier output of this kind.
    pub fn new(is_earlier: impl Fn(&[u8]) -> bool + 'a) -> Self {
        Self { is_earlier: Box::new(is_earlier), inputs: Vec::new(), is_executable: false }
    }

    /// Spares the files that the command reads, under any of their names.
    pub fn inputs(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.inputs.extend(paths.into_iter().filter_map(|path| fs::canonicalize(path).ok()));
        self
    }

    /// Whether the file can be run.
    pub fn executable(self, is_executable: bool) -> Self {
        Self { is_executable, ..self }
    }

    /// Gives the refusal that [`Output::write`] would, so that it can come before long work.
    pub fn check(&self, path: &Path) -> Result<(), WriteError> {
        if is_stream(path) {
            return Ok(());
        }
        let target = resolve(path).map_err(failed(path))?;
        let Some(old) = self.unrelated_contents(path, &target)? else { return Ok(()) };
        let old = text::decode(&old);
        let name = target.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_source = name.split('.').skip(1).any(|ending| SOURCE_ENDINGS.contains(&ending))
            || SOURCE_WORDS.iter().any(|word| old.contains(word));
        if is_source { protected(path, "a source file") } else { Ok(()) }
    }

    /// Writes to a path that the user named. A link is followed, and a pipe or device is written into.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
        self.check(path)?;
        let written = match is_stream(path) {
            true => File::options().append(true).open(path).and_then(|mut to| to.write_all(bytes)),
            false => resolve(path).and_then(|target| self.replace(&target, bytes)),
        };
        written.map_err(failed(path))
    }

    /// Writes to a relative path that the command chose, in a folder that the user named, and makes
    /// any folders on the way. It follows no link below `folder`, and replaces only an earlier output.
    pub fn write_in(&self, folder: &Path, name: &Path, bytes: &[u8]) -> Result<(), WriteError> {
        let path = folder.join(name);
        let folder = Path::new(".").join(folder);
        let made = fs::create_dir_all(&folder).and_then(|()| fs::canonicalize(&folder));
        let mut target = made.map_err(failed(&path))?;
        let mut parts = name.components().peekable();
        while let Some(part) = parts.next() {
            let Component::Normal(part) = part else {
                return protected(&path, "outside the output's folder");
            };
            target.push(part);
            match (metadata(&target).map_err(failed(&path))?, parts.peek().is_some()) {
                (None, true) => fs::create_dir(&target).map_err(failed(&path))?,
                (Some(old), true) if !old.is_dir() => {
                    return protected(&path, "below a link or a file");
                }
                (Some(old), false) if !old.is_file() => {
                    return protected(&path, "not a plain file");
                }
                _ => {}
            }
        }
        if self.unrelated_contents(&path, &target)?.is_some() {
            return protected(&path, "not an earlier output of this kind");
        }
        self.replace(&target, bytes).map_err(failed(&path))
    }

    /// Refuses inputs and a run's files. Gives the start of any other file that holds something
    /// and is not an earlier output.
    fn unrelated_contents(
        &self,
        path: &Path,
        target: &Path,
    ) -> Result<Option<Vec<u8>>, WriteError> {
        if self.inputs.iter().any(|input| input == target) {
            return protected(path, "one of this command's source files");
        } else if belongs_to_run(target) {
            return protected(path, "one of a run's files");
        }
        match metadata(target).map_err(failed(path))? {
            None => Ok(None),
            Some(old) if old.is_dir() => protected(path, "a folder"),
            Some(old) if old.permissions().readonly() => protected(path, "read-only"),
            Some(_) => {
                let old = sample(target, SAMPLE_BYTES).map_err(failed(path))?;
                Ok(Some(old).filter(|old| !old.is_empty() && !(self.is_earlier)(old)))
            }
        }
    }

    /// Makes a new file and renames it, which also works while the old one is running.
    fn replace(&self, target: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            // A private file stays private. The umask applies on top.
            let mode = metadata(target)?.map_or(0o666, |old| old.permissions().mode() & 0o666);
            let to_run = if self.is_executable { (mode & 0o444) >> 2 } else { 0 };
            builder.permissions(fs::Permissions::from_mode(mode | to_run));
        }
        let mut file = builder.prefix(".new-").tempfile_in(target.with_file_name(""))?;
        file.write_all(bytes)?;
        file.into_temp_path().persist(target).map_err(|failure| failure.error)
    }
}

/// Whether the path leads to a pipe or device, or names a descriptor that this process has open.
fn is_stream(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    descriptors.iter().any(|descriptor| path.starts_with(descriptor))
        || fs::metadata(path).is_ok_and(|target| !target.is_file() && !target.is_dir())
}

/// The absolute path, free of links, of a file that need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), path.file_name()) {
        (Err(error), Some(name)) if error.kind() == io::ErrorKind::NotFound => {
            let folder = fs::canonicalize(path.with_file_name("."))?;
            // A ring of links is an error of another kind, so this ends.
            match fs::read_link(path) {
                Ok(next) => resolve(&folder.join(next)),
                Err(_) => Ok(folder.join(name)),
            }
        }
        (resolved, _) => resolved,
    }
}

/// Whether a run or an experiment keeps, or would read, a file at this path.
fn belongs_to_run(target: &Path) -> bool {
    const MARK: &[u8] = b"lithos ";
    let is_marked = |name: &str| {
        let path = target.with_file_name(name);
        path.is_file() && sample(&path, MARK.len() as u64).is_ok_and(|start| start == MARK)
    };
    let name = target.file_name().unwrap_or_default();
    RUN_FILES.iter().any(|kept| name.eq_ignore_ascii_case(kept))
        && (is_marked("data") || is_marked("seeds.data"))
}

fn sample(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What is at the path itself, even if it is a link.
fn metadata(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        found => found.map(Some),
    }
}

fn protected<T>(path: &Path, what: &'static str) -> Result<T, WriteError> {
    Err(WriteError::Protected { path: path.into(), what })
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> WriteError {
    move |source| WriteError::Io { path: path.into(), source }
}
