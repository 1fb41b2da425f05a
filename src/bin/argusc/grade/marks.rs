//! Gives one student a grade for each exercise.

use argus_core::{Course, Exercise, Summary, check, render_all, total, verify};
use serde::Serialize;

use super::class::Student;
use super::entries::Entry;
use super::names::ExerciseNames;
use super::programs::{self, Version};
use crate::output::first_error;
use crate::report::Reader;

/// The most versions that are tried for one exercise.
const MAX_VERSIONS: usize = 20;

/// From the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Missing,
    /// It could not be read, or does not compile.
    Error,
    Fail,
    Pass,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["missing", "error", "fail", "pass"][self as usize]
    }
}

/// One student's result on one exercise.
pub struct Grade<'a> {
    pub exercise: &'a Exercise,
    pub verdict: Verdict,
    /// The file that was graded.
    pub file: Option<Entry>,
    /// How many files it was chosen from.
    pub versions: usize,
    /// Absent unless the program compiles.
    pub summary: Option<Summary<String>>,
    /// One line; empty for a pass.
    pub first_failure: String,
    /// The full report, for the student.
    pub feedback: String,
}

impl Grade<'_> {
    pub fn points(&self) -> f64 {
        self.summary.as_ref().map_or(0.0, |summary| summary.points)
    }

    pub fn passed(&self) -> u32 {
        self.summary.as_ref().map_or(0, |summary| summary.passed)
    }

    /// Greater for a better result, even on another exercise.
    fn merit(&self) -> impl Ord + use<> {
        let share = self.points() / self.exercise.out_of().max(0.01);
        (self.verdict, (share * 1e9) as u64, self.passed())
    }
}

/// One student's grades, in the order of the course.
pub struct Transcript<'a> {
    pub student: &'a Student,
    pub grades: Vec<Grade<'a>>,
}

impl<'a> Transcript<'a> {
    pub fn new(student: &'a Student, course: &'a Course, names: &ExerciseNames) -> Self {
        let versions = programs::find(student, names);
        let claims: Vec<_> =
            versions.iter().map(|version| names.find(&version.own_parts)).collect();
        let claiming = |claim: Option<usize>| {
            versions
                .iter()
                .zip(&claims)
                .filter(move |(_, own)| **own == claim)
                .map(|(version, _)| version)
        };
        let unnamed: Vec<_> = claiming(None).take(MAX_VERSIONS).collect();
        let grade = |(index, exercise)| {
            let mut candidates: Vec<_> = claiming(Some(index)).collect();
            if course.exercises.len() == 1 {
                candidates.extend(&unnamed);
                if candidates.is_empty() {
                    candidates.extend(&versions);
                }
            }
            best(&candidates, exercise).unwrap_or_else(|| missing(student, exercise, &unnamed))
        };
        let mut grades: Vec<_> = course.exercises.iter().enumerate().map(grade).collect();
        place_unnamed(&unnamed, &mut grades);
        Self { student, grades }
    }

    pub fn points(&self) -> f64 {
        total(self.grades.iter().map(Grade::points))
    }
}

/// The best of the versions; of equals, the first.
fn best<'a>(versions: &[&Version], exercise: &'a Exercise) -> Option<Grade<'a>> {
    let grades = versions.iter().take(MAX_VERSIONS).map(|version| grade(version, exercise));
    let best = grades.min_by_key(|grade| std::cmp::Reverse(grade.merit()))?;
    Some(Grade { versions: versions.len(), ..best })
}

/// A program that names no exercise counts once, for the one without a file on which it does best.
fn place_unnamed(unnamed: &[&Version], grades: &mut [Grade]) {
    let mut tries = Vec::new();
    for (slot, empty) in
        grades.iter().enumerate().filter(|(_, grade)| grade.verdict == Verdict::Missing)
    {
        let graded = unnamed.iter().map(|version| grade(version, empty.exercise)).enumerate();
        tries.extend(
            graded
                .filter(|(_, grade)| grade.points() > 0.0)
                .map(|(file, grade)| (slot, file, grade)),
        );
    }
    tries.sort_by_key(|(.., grade)| std::cmp::Reverse(grade.merit()));
    let mut is_used = vec![false; unnamed.len()];
    for (slot, file, grade) in tries {
        if grades[slot].verdict == Verdict::Missing && !std::mem::replace(&mut is_used[file], true)
        {
            grades[slot] = grade;
        }
    }
    // A zip that cannot be read may have held any of the rest.
    if let Some(unreadable) = unnamed.iter().find(|version| version.source.is_err()) {
        for empty in grades.iter_mut().filter(|grade| grade.verdict == Verdict::Missing) {
            *empty = grade(unreadable, empty.exercise);
        }
    }
}

fn without_result(exercise: &Exercise, verdict: Verdict, first_failure: String) -> Grade<'_> {
    let feedback = format!("{}: {first_failure}\n", verdict.name());
    Grade { exercise, verdict, file: None, versions: 0, summary: None, first_failure, feedback }
}

fn missing<'a>(student: &Student, exercise: &'a Exercise, unnamed: &[&Version]) -> Grade<'a> {
    let name = |entry| text::printable(student.own_parts(entry).last().expect("a name"), 60);
    let files: Vec<_> = student.entries.iter().filter(|entry| !entry.is_folder()).collect();
    let reason = match (&files[..], unnamed) {
        ([], _) => "nothing was handed in".into(),
        ([link], _) if link.is_special() => {
            format!("{} is a link, which is not followed", name(link))
        }
        (_, [other, ..]) => {
            format!(
                "there is no {}.argus, and {} does not count for it",
                exercise.id,
                name(&other.entry)
            )
        }
        ([only], _) => format!("there is no {}.argus, only {}", exercise.id, name(only)),
        _ => format!("there is no {}.argus", exercise.id),
    };
    without_result(exercise, Verdict::Missing, reason)
}

/// Whatever is wrong with the file goes into its grade.
fn grade<'a>(version: &Version, exercise: &'a Exercise) -> Grade<'a> {
    let error = |reason| {
        let file = Some(version.entry.clone());
        Grade { file, versions: 1, ..without_result(exercise, Verdict::Error, reason) }
    };
    let source = match &version.source {
        Ok(source) => source,
        Err(cause) => return error(cause.clone()),
    };
    let program = match check(source, exercise.recursion) {
        Ok(program) => program,
        Err(errors) => {
            return Grade {
                feedback: render_all(&errors, source, false),
                ..error(first_error(&errors, source))
            };
        }
    };
    let (result, reader) = (verify(&program, exercise), Reader::LacksFile);
    let summary = result.summary(|failure| reader.replay(&result, failure));
    Grade {
        exercise,
        verdict: if result.is_proved() { Verdict::Pass } else { Verdict::Fail },
        file: Some(version.entry.clone()),
        versions: 1,
        first_failure: summary
            .failures
            .first()
            .map(|first| first.reason.clone())
            .unwrap_or_default(),
        summary: Some(summary),
        feedback: render_all(program.warnings(), source, false) + &reader.report(&result, false),
    }
}
