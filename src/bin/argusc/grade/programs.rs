//! Finds the programs among one student's files. The limits are for each student, so that nobody's
//! files can cost another's grade.

use argus_core::{MAX_SOURCE_BYTES, Source};

use super::class::Student;
use super::entries::{Entry, list_inner_zip};
use super::names::{ExerciseNames, FEEDBACK_ENDING, is_backup};

const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 1000;
const MAX_NESTED_ZIPS: usize = 3;

/// Endings of files that are not programs, even if they quote one.
const OTHER_ENDINGS: [&str; 22] = [
    "md", "toml", "json", "yml", "yaml", "csv", "html", "htm", "xml", "sh", "pdf", "doc", "docx",
    "odt", "pages", "xlsx", "png", "jpg", "jpeg", "gif", "mov", "mp4",
];

/// A program that a student handed in, or a file that may have held one and cannot be read.
pub struct Version {
    pub entry: Entry,
    /// Its folders and name, as the student knows them.
    pub own_parts: Vec<String>,
    /// The text under the student's own name for it, or else why there is none.
    pub source: Result<Source, String>,
}

enum Promise {
    Program,
    /// It is a program if it reads like one.
    Maybe,
    Other,
}

fn promise(name: &str, names: &ExerciseNames) -> Promise {
    let name = name.to_lowercase();
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    if name.ends_with(FEEDBACK_ENDING) {
        Promise::Other
    } else if name.contains(".argus") || ["", "txt"].contains(&ending) && names.is_whole_name(&name)
    {
        Promise::Program
    } else if OTHER_ENDINGS.contains(&ending) {
        Promise::Other
    } else {
        Promise::Maybe
    }
}

/// A Java class counts, since its author is better helped by an error than by "missing".
fn reads_like_program(text: &str) -> bool {
    let is_heading = |(at, _): (usize, &str)| text[at..].chars().take(80).any(|c| c == '{');
    !text.contains('\0')
        && ["procedure ", "Procedure ", "procedure\t", "class "]
            .iter()
            .any(|word| text.match_indices(word).any(is_heading))
}

/// Whether a loose file is somebody's program.
pub fn holds_program(entry: &Entry, names: &ExerciseNames) -> bool {
    match promise(entry.name(), names) {
        _ if entry.is_folder() || entry.is_special() => false,
        Promise::Program => true,
        Promise::Maybe => entry
            .read(MAX_SOURCE_BYTES)
            .is_ok_and(|bytes| reads_like_program(&text::decode(&bytes))),
        Promise::Other => false,
    }
}

/// The programs of a student. An editor's backup counts only if its original is not there.
pub fn find(student: &Student, names: &ExerciseNames) -> Vec<Version> {
    let mut search =
        Search { student, names, bytes_left: MAX_BYTES, files_left: MAX_FILES, found: Vec::new() };
    search.look_through(&student.entries, 0);
    let originals: Vec<_> = search
        .found
        .iter()
        .map(|each| each.entry.shown.clone())
        .filter(|shown| !is_backup(shown))
        .collect();
    let has_original = |backup: &Entry| {
        let plain = backup.shown.replace('#', "");
        originals.iter().any(|original| plain.starts_with(&original.replace('#', "")))
    };
    search.found.retain(|each| !is_backup(&each.entry.shown) || !has_original(&each.entry));
    search.found
}

struct Search<'a> {
    student: &'a Student,
    names: &'a ExerciseNames,
    bytes_left: u64,
    files_left: usize,
    found: Vec<Version>,
}

impl Search<'_> {
    fn look_through(&mut self, entries: &[Entry], depth: usize) {
        // What is surely a program is read first, before anything else can use up the limits.
        let promise_of = |entry: &Entry| match entry.is_named {
            true => Promise::Program,
            false => promise(self.student.own_parts(entry).last().expect("a name"), self.names),
        };
        let mut entries: Vec<_> = entries.iter().map(|entry| (entry, promise_of(entry))).collect();
        entries
            .sort_by_key(|(entry, promise)| (entry.is_zip(), !matches!(promise, Promise::Program)));
        for (entry, promise) in entries {
            let source = match (entry.error(), promise) {
                (Some(cause), _) => Err(cause.into()),
                _ if entry.is_folder() || entry.is_special() => continue,
                _ if entry.is_zip() => match self.open_zip(entry, depth) {
                    Ok(()) => continue,
                    Err(cause) => Err(cause),
                },
                (_, Promise::Program) => {
                    self.read(entry, MAX_SOURCE_BYTES).map(|bytes| text::decode(&bytes))
                }
                (_, Promise::Maybe) => {
                    match self.read(entry, MAX_SOURCE_BYTES).map(|bytes| text::decode(&bytes)) {
                        Ok(text) if !reads_like_program(&text) => continue,
                        source => source,
                    }
                }
                (_, Promise::Other) => continue,
            };
            let own_parts = self.student.own_parts(entry);
            let name = text::printable(own_parts.last().expect("a name"), 255);
            let source = source
                .map(|text| Source::new(&name, &text))
                .map_err(|cause| format!("cannot read {name}: {cause}"));
            let is_over = source.is_err() && (self.files_left == 0 || self.bytes_left == 0);
            self.found.push(Version { entry: entry.clone(), own_parts, source });
            if is_over {
                break;
            }
        }
    }

    fn open_zip(&mut self, zip: &Entry, depth: usize) -> Result<(), String> {
        if depth == MAX_NESTED_ZIPS {
            return Err(format!("zips are nested deeper than the limit of {MAX_NESTED_ZIPS}"));
        }
        let entries =
            list_inner_zip(zip, self.read(zip, MAX_BYTES)?).map_err(|error| error.to_string())?;
        self.look_through(&entries, depth + 1);
        Ok(())
    }

    fn read(&mut self, entry: &Entry, limit: u64) -> Result<Vec<u8>, String> {
        let too_much =
            || format!("one student may hand in {MAX_FILES} files and {} MiB", MAX_BYTES >> 20);
        self.files_left = self.files_left.checked_sub(1).ok_or_else(too_much)?;
        let allowed = limit.min(self.bytes_left);
        let bytes = entry.read(allowed).map_err(|error| error.to_string())?;
        self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
        match bytes.len() as u64 {
            size if size <= allowed => Ok(bytes),
            _ if allowed == limit => Err(format!("it is larger than the limit of {limit} bytes")),
            _ => Err(too_much()),
        }
    }
}
