//! Writes each student's reports into a folder, laid out as the submissions are.

use std::path::{Path, PathBuf};

use files::{Output, WriteError};

use super::class::Student;
use super::marks::{Grade, Transcript};
use super::names::FEEDBACK_ENDING;
use crate::output::{Failure, note};

/// File systems allow 255 bytes in a name, and the ending must fit too.
const MAX_NAME_BYTES: usize = 200;
const MAX_NAMES_TRIED: u32 = 10_000;

/// One report that cannot be written does not stop the others.
pub fn write(folder: &Path, class: &[Transcript]) -> Result<(), Failure> {
    let mut outcome = Ok(());
    for Transcript { student, grades } in class {
        for grade in grades {
            if let Err(error) = write_one(folder, student, grade) {
                outcome = outcome.and(Err(error));
            }
        }
    }
    Ok(outcome?)
}

/// A report ends with a reference to whose it is. It replaces only one with the same reference, and
/// otherwise takes the next free number.
fn write_one(folder: &Path, student: &Student, grade: &Grade) -> Result<(), WriteError> {
    let reference = crc32fast::hash(format!("{}\n{}", student.key, grade.exercise.id).as_bytes());
    let last_line = format!("Reference {reference:08x}\n");
    let (title, points, out_of) = (&grade.exercise.title, grade.points(), grade.exercise.out_of());
    let text = format!("{}\n{title}: {points} of {out_of} points\n{last_line}", grade.feedback);
    let output = Output::new(|old| old.ends_with(last_line.as_bytes()));

    // A report on nothing stays out of the student's folder, which would then look like our own.
    let flat = [format!("{}.{}", student.name, grade.exercise.id)];
    let parts = grade.file.as_ref().map_or(&flat[..], |file| &file.parts);
    let mut number = 1;
    loop {
        // If numbers do not help, it is one of the folders that is in the way.
        let name = if number < 4 { path(parts, number) } else { path(&flat, number - 3) };
        match output.write_in(folder, &name, text.as_bytes()) {
            Err(WriteError::Protected { .. }) if number < MAX_NAMES_TRIED => number += 1,
            Ok(()) if number > 1 => {
                let [usual, used] = [path(parts, 1), name].map(|name| folder.join(name));
                note(&format!(
                    "{} is taken, so that report is in {}",
                    usual.display(),
                    used.display()
                ));
                return Ok(());
            }
            written => return written,
        }
    }
}

fn path(parts: &[String], number: u32) -> PathBuf {
    let safe = |part: &String| {
        let part = part.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
        part[..part.floor_char_boundary(MAX_NAME_BYTES)].to_owned()
    };
    let (file, folders) = parts.split_last().expect("a name");
    // The zip itself may be in the same folder.
    let folders = folders.iter().map(|folder| safe(folder).replace(".zip", "_zip"));
    let number = if number > 1 { format!(".{number}") } else { String::new() };
    folders.chain([format!("{}{number}{FEEDBACK_ENDING}", safe(file))]).collect()
}
