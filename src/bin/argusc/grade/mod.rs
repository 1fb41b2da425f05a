//! `argusc grade`.

mod class;
mod entries;
mod feedback;
mod formats;
mod marks;
mod names;
mod programs;
mod roster;

use std::path::PathBuf;

use argus_core::Course;
use class::{Class, Student};
use files::Output;
use marks::{Transcript, Verdict};
use names::ExerciseNames;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use text::printable;

use crate::options::find_course;
use crate::output::{Failure, Outcome, colour, note, print, with_json};

/// Grade a class: print a row for each student and exercise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  argusc grade --exercise tidy submissions/
  argusc grade --exercise course.toml submissions.zip --roster class.csv --gradebook grades.csv
  argusc grade --exercise maze.toml submissions/ --csv --feedback reports/ > grades.csv

The exit status is 0 if every submission passes, and else 1.")]
pub struct Args {
    /// A built-in exercise, an exercise file or a course file
    #[arg(long, visible_alias = "course", value_name = "NAME|FILE")]
    exercise: String,
    /// Programs, or folders or zips of a class's work, as from Canvas, Moodle or GitHub Classroom
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A CSV list of the class, so that those who handed in nothing get rows too
    #[arg(long, value_name = "FILE", conflicts_with_all = ["student", "gradescope", "classroom"])]
    roster: Option<PathBuf>,
    /// Take everything as the work of this one student
    #[arg(long, value_name = "NAME")]
    student: Option<String>,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Write a CSV file for a spreadsheet, with a row for each student
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// Write each submission's full report into this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Take everything as one student's work, and write Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Take everything as one student's work, and write the JSON for GitHub Classroom's reporter
    #[arg(long, value_name = "FILE")]
    classroom: Option<PathBuf>,
}

pub fn main(args: Args) -> Outcome {
    let no_fields = || serde_json::json!({});
    let course = with_json(args.json, no_fields(), find_course(&args.exercise))?;
    let names = ExerciseNames::new(&course);
    let students = with_json(args.json, no_fields(), find_students(&args, &names))?;
    let transcript = |student| Transcript::new(student, &course, &names);
    let class: Vec<_> = students.par_iter().with_max_len(1).map(transcript).collect();

    print(&match () {
        () if args.json => format!("{}\n", formats::json(&class, &course)),
        () if args.csv => formats::csv(&class, &course)?,
        () => formats::table(&class, &course, colour()),
    })?;
    let grades = || class.iter().flat_map(|transcript| &transcript.grades);
    let chosen =
        grades().filter(|grade| grade.versions > 1).filter_map(|grade| grade.file.as_ref());
    list("of several versions, the best counts; chosen", chosen.map(|file| &file.shown).collect());

    let files = write_files(&args, &class, &course);
    args.feedback.as_ref().map_or(Ok(()), |folder| feedback::write(folder, &class)).and(files)?;
    Ok(grades().all(|grade| grade.verdict == Verdict::Pass))
}

fn find_students(args: &Args, names: &ExerciseNames) -> Result<Vec<Student>, Failure> {
    let roster = args.roster.as_deref().map(roster::read).transpose()?;
    let is_autograder = args.gradescope.is_some() || args.classroom.is_some();
    let only = args.student.as_deref().or(is_autograder.then_some("student"));
    let Class { mut students, skipped, .. } = Class::find(&args.paths, only, names)?;
    list(
        "links, and loose files that are not programs, are not graded; skipped",
        skipped.iter().collect(),
    );
    if let Some(roster) = roster {
        students = roster::apply(&roster, students);
    }
    if students.is_empty() {
        return Err(Failure::Message("found no .argus files to grade".into()));
    }
    tell_namesakes_apart(&mut students);
    Ok(students)
}

/// Adds an id, or else a number, to each name that students share.
fn tell_namesakes_apart(students: &mut [Student]) {
    let mut by_name = FxHashMap::<String, Vec<&mut Student>>::default();
    students
        .iter_mut()
        .for_each(|student| by_name.entry(student.name.clone()).or_default().push(student));
    for namesakes in by_name.into_values().filter(|namesakes| namesakes.len() > 1) {
        for (student, number) in namesakes.into_iter().zip(1..) {
            let mark = if student.id.is_empty() { format!("{number}") } else { student.id.clone() };
            student.name += &format!(" ({mark})");
        }
    }
}

/// A note with a count of paths, and the first few.
fn list(what: &str, paths: Vec<&String>) {
    const SHOWN: usize = 10;
    let lines: String =
        paths.iter().take(SHOWN).map(|path| format!("\n  {}", printable(path, 300))).collect();
    if !paths.is_empty() {
        note(&format!(
            "{what} {}:{lines}{}",
            paths.len(),
            if paths.len() > SHOWN { "\n  ..." } else { "" }
        ));
    }
}

fn write_files(args: &Args, class: &[Transcript], course: &Course) -> Result<(), Failure> {
    let write = |path, start: &str, text: String| {
        let graded =
            class.iter().flat_map(|each| &each.grades).filter_map(|grade| grade.file.as_ref());
        Output::new(|old| old.starts_with(start.as_bytes()))
            .inputs(args.paths.iter().chain(&args.roster))
            .inputs(course.exercises.iter().map(|exercise| &exercise.name).chain([&args.exercise]))
            .inputs(graded.filter_map(|file| file.path()))
            .write(path, text.as_bytes())
    };
    if let Some(path) = &args.gradebook {
        write(path, formats::GRADEBOOK_START, formats::gradebook(class, course)?)?;
    }
    if let Some(path) = &args.gradescope {
        write(path, "{\"score\":", format!("{}\n", formats::gradescope(&class[0])))?;
    }
    if let Some(path) = &args.classroom {
        write(path, "{\"max_score\":", format!("{}\n", formats::classroom(&class[0], course)))?;
    }
    Ok(())
}
