//! Grades a class's submissions.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::options::read_source;
use argus_core::{Exercise, check, render_all, verify};
use files::ReadError;

/// The files to grade, and those beside them that were passed over.
#[derive(Debug, Default)]
pub struct Submissions {
    pub files: Vec<PathBuf>,
    pub skipped: Vec<PathBuf>,
}

impl Submissions {
    /// Takes each named file, and from each folder, at any depth, the files with `.argus` in their name.
    pub fn find(paths: &[PathBuf]) -> Result<Self, ReadError> {
        let mut found = Self::default();
        for path in paths {
            let failed = |source| ReadError::Io { path: path.clone(), source };
            if !path.metadata().map_err(failed)?.is_dir() {
                found.files.push(path.clone());
                continue;
            }
            let walk = WalkDir::new(path).sort_by_file_name().into_iter();
            for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.path())) {
                match entry {
                    Ok(entry) if entry.file_type().is_dir() => {}
                    // A link could point at anything, a model answer included, and a pipe would hang.
                    Ok(entry) if entry.file_type().is_file() && is_program(entry.path()) => {
                        found.files.push(entry.into_path());
                    }
                    Ok(entry) => found.skipped.push(entry.into_path()),
                    // A folder that cannot be opened gets a row that says so.
                    Err(error) => match error.path() {
                        Some(unreadable) => found.files.push(unreadable.into()),
                        None => return Err(failed(io::Error::other(error))),
                    },
                }
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        found.files.retain(|path| seen.insert(path.clone()));
        Ok(found)
    }
}

fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Editors and course systems add their own endings, as in `tidy.argus.txt`.
fn is_program(path: &Path) -> bool {
    lowercase_name(path).contains(".argus")
}

/// What archivers and version control leave among people's files.
fn is_litter(path: &Path) -> bool {
    let name = lowercase_name(path);
    name.starts_with("._") || ["__macosx", ".ds_store", ".git"].contains(&name.as_str())
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Pass,
    Fail,
    /// It could not be read, or does not compile.
    Error,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["pass", "fail", "error"][self as usize]
    }
}

/// One submission's result.
#[derive(Debug, Clone)]
pub struct Grade {
    pub verdict: Verdict,
    /// The starts that it passed.
    pub passed: u64,
    /// One line; empty for a pass.
    pub first_failure: String,
    /// The full report, for the student.
    pub feedback: String,
}

/// Grades one file. Whatever is wrong with it goes into its grade.
pub fn grade(path: &Path, exercise: &Exercise) -> Grade {
    let error = |first_failure, feedback| Grade {
        verdict: Verdict::Error,
        passed: 0,
        first_failure,
        feedback,
    };
    let source = match read_source(path) {
        Ok(source) => source,
        Err(cause) => return error(cause.to_string(), format!("error: {cause}\n")),
    };
    match check(&source, exercise.recursion) {
        Err(errors) => {
            let first =
                format!("line {}: {}", source.line_of(errors[0].span.start), errors[0].message);
            error(first, render_all(&errors, &source, false))
        }
        Ok(program) => {
            let result = verify(&program, exercise);
            Grade {
                verdict: if result.is_proved() { Verdict::Pass } else { Verdict::Fail },
                passed: result.passed,
                first_failure: result
                    .failures
                    .first()
                    .map(|first| result.reason(first))
                    .unwrap_or_default(),
                feedback: render_all(program.warnings(), &source, false)
                    + &crate::report::Reader::HasFile.report(&result, false),
            }
        }
    }
}
