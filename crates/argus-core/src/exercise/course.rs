//! Courses, the built-in exercises, and finding either by name.

use argus_grammar::closest;
use serde::Deserialize;
use text::printable;
use toml::Spanned;

use super::Exercise;
use crate::document::{Parsed, error_at, from_toml};
use crate::{Diagnostic, Source};

const MAX_EXERCISES: usize = 200;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../exercises/", $name, ".toml")))),*]
    };
}

/// Each built-in exercise's name and file, from the easiest on.
const BUILT_IN: [(&str, &str); 20] = files![
    "about-turn",
    "step-out",
    "corner",
    "fetch",
    "left-turns",
    "fetch-home",
    "shut-or-open",
    "to-the-wall",
    "face-north",
    "long-fetch",
    "lap",
    "stairs",
    "winding-path",
    "corner-anywhere",
    "tidy",
    "nudge",
    "orbit",
    "labyrinth",
    "there-and-back",
    "way-back",
];

/// Exercises in order. No two have the same `id`.
#[derive(Debug, Clone)]
pub struct Course {
    /// One line.
    pub title: String,
    /// At least one.
    pub exercises: Vec<Exercise>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CourseKeys {
    title: Option<String>,
    exercises: Spanned<Vec<Spanned<String>>>,
}

/// Why an exercise or a course could not be had.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ExerciseError {
    #[error("there is no exercise or file called {name:?}; {hint}")]
    Unknown { name: String, hint: String },
    #[error("{0}")]
    Unreadable(String),
    #[error("{0} is a course; name one of its exercises")]
    IsCourse(String),
    #[error("{}, line {}: {}", .0.name(), .0.line_of(.1.span.start), .1.message)]
    Invalid(Source, Box<Diagnostic>),
}

impl Exercise {
    /// The names of the built-in exercises, from the easiest on.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// The built-in exercise of this name.
    pub fn built_in(name: &str) -> Option<Self> {
        Some(Self::parse(&built_in_file(name)?).expect("a valid exercise"))
    }

    /// The built-in exercise of this name, or else the one in the file whose text `read` gives for it.
    pub fn find<E: ToString>(
        name: &str,
        read: impl FnOnce(&str) -> Result<String, E>,
    ) -> Result<Self, ExerciseError> {
        from_file(find_file(name, name, read)?)
    }
}

impl Course {
    /// All the built-in exercises.
    pub fn built_in() -> Self {
        let exercises = Exercise::names().filter_map(Exercise::built_in).collect();
        Self { title: "Argus".into(), exercises }
    }

    /// The course in a file, or an exercise, found as by [`Exercise::find`], as a course of one.
    /// `read` gives the text of a file.
    pub fn find<E: ToString>(
        name: &str,
        mut read: impl FnMut(&str) -> Result<String, E>,
    ) -> Result<Self, ExerciseError> {
        let source = find_file(name, name, &mut read)?;
        let invalid = |error| ExerciseError::Invalid(source.clone(), error);
        let Some(keys) = course_keys(&source) else {
            let exercise = from_file(source)?;
            return Ok(Self { title: exercise.title.clone(), exercises: vec![exercise] });
        };
        let CourseKeys { title, exercises: entries } = keys.map_err(invalid)?;
        if !(1..=MAX_EXERCISES).contains(&entries.get_ref().len()) {
            let message = format!("a course has 1 to {MAX_EXERCISES} exercises");
            return Err(invalid(error_at(&entries, message)));
        }
        let mut exercises: Vec<Exercise> = Vec::new();
        for entry in entries.get_ref() {
            let file = find_file(entry.get_ref(), &beside(name, entry.get_ref()), &mut read);
            let exercise = from_file(file.map_err(|error| invalid(error_at(entry, error)))?)?;
            if exercises.iter().any(|other| other.id.to_lowercase() == exercise.id.to_lowercase()) {
                let message = format!("the course already has an exercise called {}", exercise.id);
                return Err(invalid(error_at(entry, message)));
            }
            exercises.push(exercise);
        }
        let title = printable(title.as_deref().unwrap_or("Course").trim(), 100);
        Ok(Self { title, exercises })
    }

    /// The paths that [`Course::find`] reads after this file, for callers that must fetch them first.
    pub fn files(source: &Source) -> Vec<String> {
        let keys = course_keys(source).and_then(Result::ok);
        let entries = keys.into_iter().flat_map(|keys| keys.exercises.into_inner());
        (entries.map(Spanned::into_inner).filter(|entry| built_in_file(entry).is_none()))
            .map(|entry| beside(source.name(), &entry))
            .collect()
    }

    /// The points of a student who passes everything.
    pub fn out_of(&self) -> f64 {
        super::total(self.exercises.iter().map(Exercise::out_of))
    }
}

/// Gives nothing unless the file is meant as a course.
fn course_keys(source: &Source) -> Option<Parsed<CourseKeys>> {
    #[derive(Deserialize)]
    struct AnyCourse {
        #[serde(rename = "exercises")]
        _exercises: serde::de::IgnoredAny,
    }
    let is_course = source.text().contains("exercises") && from_toml::<AnyCourse>(source).is_ok();
    is_course.then(|| from_toml(source))
}

fn from_file(source: Source) -> Result<Exercise, ExerciseError> {
    Exercise::parse(&source).map_err(|error| match course_keys(&source) {
        Some(_) => ExerciseError::IsCourse(source.name().into()),
        None => ExerciseError::Invalid(source, error),
    })
}

fn built_in_file(name: &str) -> Option<Source> {
    BUILT_IN.iter().find(|(known, _)| *known == name).map(|(_, text)| Source::new(name, text))
}

/// The built-in file called `name`, or else the file at `path`.
fn find_file<E: ToString>(
    name: &str,
    path: &str,
    read: impl FnOnce(&str) -> Result<String, E>,
) -> Result<Source, ExerciseError> {
    if let Some(source) = built_in_file(name) {
        return Ok(source);
    }
    read(path).map(|text| Source::new(path, &text)).map_err(|error| {
        if name.contains(['.', '/', '\\']) {
            return ExerciseError::Unreadable(error.to_string());
        }
        let hint = match closest(name, Exercise::names()) {
            Some(meant) => format!("did you mean {meant}?"),
            None => {
                format!("the built-in ones are {}", Vec::from_iter(Exercise::names()).join(", "))
            }
        };
        ExerciseError::Unknown { name: name.into(), hint }
    })
}

/// The path of a course's entry, which is relative to the course's own folder.
fn beside(course: &str, entry: &str) -> String {
    let is_absolute = entry.starts_with(['/', '\\']) || entry.get(1..2) == Some(":");
    let folder =
        course.rfind(['/', '\\']).filter(|_| !is_absolute).map_or("", |end| &course[..=end]);
    format!("{folder}{entry}")
}
