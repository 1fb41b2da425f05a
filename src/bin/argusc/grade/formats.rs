//! Grades as a table, as CSV and as JSON, and in the forms that autograders take.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use argus_core::Course;
use serde_json::{Value, json};
use text::{inert, printable};

use super::marks::{Grade, Transcript, Verdict};
use crate::output::Failure;

/// Without a byte-order mark, Excel reads a CSV file in the machine's old code page.
pub const GRADEBOOK_START: &str = "\u{feff}student,id,late,points,out_of,";

fn rows<'a>(class: &'a [Transcript]) -> impl Iterator<Item = (&'a Transcript<'a>, &'a Grade<'a>)> {
    class
        .iter()
        .flat_map(|transcript| transcript.grades.iter().map(move |grade| (transcript, grade)))
}

fn file<'a>(grade: &'a Grade) -> &'a str {
    grade.file.as_ref().map_or("", |file| &file.shown)
}

fn shown(text: &str) -> String {
    printable(text, usize::MAX)
}

fn cell(text: &str) -> String {
    inert(&shown(text))
}

pub fn table(class: &[Transcript], course: &Course, colour: bool) -> String {
    let headings =
        ["student", "exercise", "file", "verdict", "starts passed", "points", "first failure"];
    let row = |(transcript, grade): (&Transcript, &Grade)| {
        [
            shown(&transcript.student.name),
            grade.exercise.id.clone(),
            shown(file(grade)),
            grade.verdict.name().into(),
            format!("{}/{}", grade.passed(), grade.exercise.start_count()),
            format!("{}/{}", grade.points(), grade.exercise.out_of()),
            shown(&grade.first_failure),
        ]
    };
    let lines: Vec<_> =
        [headings.map(String::from)].into_iter().chain(rows(class).map(row)).collect();
    let widths: [usize; 7] = std::array::from_fn(|column| {
        lines.iter().map(|line| line[column].chars().count()).fold(0, usize::max).min(100)
    });
    let mut text = String::new();
    for line in &lines {
        for ((heading, cell), width) in headings.into_iter().zip(line).zip(widths) {
            let style = match (heading, cell.as_str()) {
                ("verdict", "pass") if colour => AnsiColor::Green.on_default(),
                ("verdict", verdict) if colour && verdict != heading => AnsiColor::Red.on_default(),
                _ => Style::new(),
            };
            let _ = match heading {
                "exercise" if course.exercises.len() == 1 => Ok(()),
                "starts passed" | "points" => write!(text, "{cell:>width$}  "),
                _ => write!(text, "{style}{cell:width$}{style:#}  "),
            };
        }
        text.truncate(text.trim_end().len());
        text.push('\n');
    }
    let passes = rows(class).filter(|(_, grade)| grade.verdict == Verdict::Pass).count();
    text + &format!("\n{passes} of {} submissions pass\n", lines.len() - 1)
}

fn csv_text(rows: impl IntoIterator<Item = Vec<String>>) -> Result<String, Failure> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// Each count has two columns, since a spreadsheet would take `3/10` for a date.
pub fn csv(class: &[Transcript], course: &Course) -> Result<String, Failure> {
    let headings = [
        "file",
        "verdict",
        "passed",
        "starts",
        "first_failure",
        "student",
        "points",
        "out_of",
        "exercise",
    ];
    let row = |(transcript, grade): (&Transcript, &Grade)| {
        [
            cell(file(grade)),
            grade.verdict.name().into(),
            grade.passed().to_string(),
            grade.exercise.start_count().to_string(),
            cell(&grade.first_failure),
            cell(&transcript.student.name),
            grade.points().to_string(),
            grade.exercise.out_of().to_string(),
            cell(&grade.exercise.id),
        ]
    };
    let columns = headings.len() - usize::from(course.exercises.len() == 1);
    let lines = [headings.map(String::from)].into_iter().chain(rows(class).map(row));
    csv_text(lines.map(|line| line[..columns].to_vec()))
}

/// A row for each student. An exercise that is missing has an empty cell.
pub fn gradebook(class: &[Transcript], course: &Course) -> Result<String, Failure> {
    let exercises = course.exercises.iter().map(|exercise| cell(&exercise.id));
    let headings =
        GRADEBOOK_START.split_terminator(',').map(String::from).chain(exercises).collect();
    let row = |transcript: &Transcript| {
        let student = transcript.student;
        let late = if student.is_late { "late" } else { "" };
        let totals = [transcript.points(), course.out_of()].map(|points| points.to_string());
        let each = transcript.grades.iter().map(|grade| match grade.verdict {
            Verdict::Missing => String::new(),
            _ => grade.points().to_string(),
        });
        [&student.name, &student.id, late].map(cell).into_iter().chain(totals).chain(each).collect()
    };
    csv_text([headings].into_iter().chain(class.iter().map(row)))
}

pub fn json(class: &[Transcript], course: &Course) -> Value {
    let grade = |grade: &Grade| {
        json!({
            "exercise": grade.exercise.id,
            "file": grade.file.as_ref().map(|file| &file.shown),
            "versions": grade.versions,
            "verdict": grade.verdict,
            "passed": grade.passed(),
            "starts": grade.exercise.start_count(),
            "points": grade.points(),
            "out_of": grade.exercise.out_of(),
            "first_failure": grade.first_failure,
            "verification": grade.summary,
        })
    };
    let student = |transcript: &Transcript| {
        json!({
            "student": transcript.student.name,
            "id": transcript.student.id,
            "late": transcript.student.is_late,
            "points": transcript.points(),
            "out_of": course.out_of(),
            "grades": Vec::from_iter(transcript.grades.iter().map(grade)),
        })
    };
    json!({ "title": course.title, "students": Vec::from_iter(class.iter().map(student)) })
}

/// Gradescope's `results.json`. Output is marked as text, so that a student's own is never markup.
pub fn gradescope(transcript: &Transcript) -> Value {
    let test = |grade: &Grade| {
        json!({
            "name": grade.exercise.title,
            "score": grade.points(),
            "max_score": grade.exercise.out_of(),
            "status": if grade.verdict == Verdict::Pass { "passed" } else { "failed" },
            "output": grade.feedback,
            "output_format": "text",
        })
    };
    json!({ "score": transcript.points(), "tests": Vec::from_iter(transcript.grades.iter().map(test)) })
}

/// What GitHub Classroom's grading reporter takes from a runner.
pub fn classroom(transcript: &Transcript, course: &Course) -> Value {
    let status = |passes: bool| if passes { "pass" } else { "fail" };
    let passes = |grade: &Grade| grade.verdict == Verdict::Pass;
    let test = |grade: &Grade| {
        json!({
            "name": grade.exercise.title,
            "score": grade.points(),
            "status": status(passes(grade)),
            "message": grade.first_failure,
            "line_no": 0,
        })
    };
    json!({
        "max_score": course.out_of(),
        "version": 1,
        "status": status(transcript.grades.iter().all(passes)),
        "tests": Vec::from_iter(transcript.grades.iter().map(test)),
    })
}
