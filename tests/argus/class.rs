//! Generates a class's submissions as course systems lay them out, with the mess that students make.
//! The benchmarks use it too.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use argus_lithos::argus::Course;
use zip::write::SimpleFileOptions;

pub type Files = Vec<(String, Vec<u8>)>;

#[derive(Debug, Clone, Copy)]
pub enum System {
    Canvas,
    Moodle,
    Classroom,
}

pub const SYSTEMS: [System; 3] = [System::Canvas, System::Moodle, System::Classroom];

/// Student `n` hands in each exercise in the way that `n % 10` picks, and earns this verdict.
pub const VERDICTS: [&str; 10] =
    ["pass", "pass", "pass", "pass", "pass", "missing", "fail", "error", "error", "pass"];

pub fn course_path() -> String {
    format!("{}/examples/homework/course.toml", env!("CARGO_MANIFEST_DIR"))
}

/// The name and a right solution of each exercise of the example course.
pub fn solutions() -> Vec<(String, String)> {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/argus");
    let course = Course::find(&course_path(), |path| fs::read_to_string(path)).unwrap();
    let example = |id| fs::read_to_string(examples.join(format!("{id}.argus"))).unwrap();
    let solution = |exercise: argus_lithos::argus::Exercise| {
        (exercise.id.clone(), exercise.solution.unwrap_or_else(|| example(exercise.id)))
    };
    course.exercises.into_iter().map(solution).collect()
}

pub fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A first and a last name, different for each of 400 students.
pub fn name(student: usize) -> (String, String) {
    let first = ["Zoë", "José", "Łucja", "Anh", "Mary Jo"][student % 5];
    let last = ["Müller", "O'Neil", "Nguyễn", "Díaz-Ruiz"][student / 5 % 4];
    (first.into(), format!("{last} {}", char::from(b'A' + (student / 20) as u8)))
}

fn work(student: usize, id: &str, right: &str) -> Files {
    let file = |name: &str, text: &str| (name.replace('*', id), text.as_bytes().to_vec());
    let wrong =
        right.replacen("procedure main {", "procedure main { while (isClear) forward; forward;", 1);
    match student % 10 {
        0 => vec![file("*.argus", right)],
        1 => vec![file("*.txt", &format!("\u{feff}{}", right.replace('\n', "\r\n")))],
        2 => vec![file("*", right)],
        3 => {
            let inner = [file("my work/*.argus", right), file("__MACOSX/._*.argus", "\0")];
            vec![(format!("{id}.zip"), zip(&inner))]
        }
        4 => vec![file("*.argus", &wrong), file("*-1.argus", right), file("*.argus~", "procedure")],
        5 => vec![file("*.docx", "PK\x03\x04\0")],
        6 => vec![file("*.argus", &wrong)],
        7 => vec![file("*.argus", &right.replacen(';', "", 1).replace("main", "Main"))],
        8 => vec![file("*.zip", "PK\x03\x04 cut short")],
        _ => vec![file("My * (2).ARGUS.txt", right), file("notes on *.md", "procedure main { }")],
    }
}

/// The download of a class of this size, with each student's work on each exercise.
pub fn submissions(system: System, size: usize, solutions: &[(String, String)]) -> Files {
    let mut files = Files::new();
    for student in 0..size {
        let (first, last) = name(student);
        for (name, bytes) in solutions.iter().flat_map(|(id, right)| work(student, id, right)) {
            let path = match system {
                System::Canvas => {
                    let sortable = format!("{last}{first}").to_lowercase();
                    let who: String = sortable.chars().filter(|c| c.is_alphanumeric()).collect();
                    let late = if student % 7 == 0 { "LATE_" } else { "" };
                    format!("{who}_{late}{}_{}_{name}", 5000 + student, 90_000 + files.len())
                }
                System::Moodle => {
                    format!("{first} {last}_{}_assignsubmission_file/{name}", 700 + student)
                }
                System::Classroom => format!("week-3-submissions/week-3-dog-{student}/{name}"),
            };
            files.push((path, bytes));
        }
    }
    files
}
