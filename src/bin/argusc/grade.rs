//! `argusc grade`.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::submissions::{Grade, Submissions, Verdict, grade};
use anstyle::{AnsiColor, Style};
use rayon::prelude::*;
use text::{inert, printable};

use crate::options::find_exercise;
use crate::output::{Failure, Outcome, cannot_write, colour, note, print};

/// Verify many submissions at once, and print a row for each
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  argusc grade --exercise tidy submissions/
  argusc grade --exercise maze.toml submissions/ --csv --feedback reports/ > grades.csv

The exit status is 0 if every submission passes, and else 1.")]
pub struct Args {
    /// A built-in exercise, or an exercise file
    #[arg(long, value_name = "NAME|FILE")]
    exercise: String,
    /// Programs, or folders to search at any depth for files with .argus in their name
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print CSV for a spreadsheet
    #[arg(long)]
    csv: bool,
    /// Write each submission's full report into this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
}

/// Ends the name of a report, so that a later run knows it from a submission.
const REPORT_ENDING: &str = ".feedback.txt";

pub fn main(args: Args) -> Outcome {
    let exercise = find_exercise(&args.exercise)?;
    let Submissions { mut files, skipped } = Submissions::find(&args.paths)?;
    files.retain(|path| !path.to_string_lossy().ends_with(REPORT_ENDING));
    if !skipped.is_empty() {
        let names: Vec<_> =
            skipped.iter().take(10).map(|path| format!("\n  {}", name(path))).collect();
        let more = if skipped.len() > names.len() { "\n  ..." } else { "" };
        let rule = "a folder's links, and its files without .argus in their name, are not graded";
        note(&format!("{rule}; skipped {}:{}{more}", skipped.len(), names.concat()));
    }
    if files.is_empty() {
        return Err(Failure::Message("found no .argus files to grade".into()));
    }

    let grades: Vec<Grade> =
        files.par_iter().with_max_len(1).map(|path| grade(path, &exercise)).collect();
    let rows: Vec<_> = files.iter().map(|path| name(path)).zip(&grades).collect();
    let starts = exercise.start_count();
    print(&if args.csv { csv(&rows, starts)? } else { table(&rows, starts) })?;

    if let Some(folder) = &args.feedback {
        for (path, grade) in report_paths(folder, &files).iter().zip(&grades) {
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(path, &grade.feedback))
                .map_err(|error| cannot_write(path, error))?;
        }
    }
    Ok(grades.iter().all(|grade| grade.verdict == Verdict::Pass))
}

fn name(path: &Path) -> String {
    printable(&path.to_string_lossy(), usize::MAX)
}

fn table(rows: &[(String, &Grade)], starts: u64) -> String {
    let width = rows.iter().map(|(file, _)| file.chars().count()).fold(4, usize::max).min(100);
    let mut text = format!("{:width$}  verdict  starts passed  first failure\n", "file");
    let colour = colour();
    for (file, grade) in rows {
        let hue = if grade.verdict == Verdict::Pass { AnsiColor::Green } else { AnsiColor::Red };
        let style = if colour { hue.on_default() } else { Style::new() };
        let (verdict, passed) = (grade.verdict.name(), format!("{}/{starts}", grade.passed));
        let failure = printable(&grade.first_failure, usize::MAX);
        text += format!("{file:width$}  {style}{verdict:7}{style:#}  {passed:>13}  {failure}")
            .trim_end();
        text.push('\n');
    }
    let passes = rows.iter().filter(|(_, grade)| grade.verdict == Verdict::Pass).count();
    text + &format!("\n{passes} of {} submissions pass\n", rows.len())
}

/// The starts have two columns, since a spreadsheet would take `3/10` for a date.
fn csv(rows: &[(String, &Grade)], starts: u64) -> Result<String, Failure> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["file", "verdict", "passed", "starts", "first_failure"])?;
    for (file, Grade { verdict, passed, first_failure, .. }) in rows {
        let failure = inert(&printable(first_failure, usize::MAX));
        writer.serialize((inert(file), verdict.name(), passed, starts, failure))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A different path in `folder` for each file, which keeps the folders that tell the files apart.
fn report_paths(folder: &Path, files: &[PathBuf]) -> Vec<PathBuf> {
    let is_shared = |ancestor: &&Path| files.iter().all(|file| file.starts_with(ancestor));
    let shared = files[0].ancestors().skip(1).find(is_shared).unwrap_or(Path::new(""));
    let mut uses = rustc_hash::FxHashMap::<String, u32>::default();
    let report_path = |file: &PathBuf| {
        let own = file.strip_prefix(shared).unwrap_or(file).components();
        let mut path = folder
            .join(own.filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>());
        // Some file systems do not tell capitals apart.
        let count = uses.entry(path.to_string_lossy().to_lowercase()).or_default();
        *count += 1;
        let number = if *count > 1 { format!(".{count}") } else { String::new() };
        path.as_mut_os_string().push(number + REPORT_ENDING);
        path
    };
    files.iter().map(report_path).collect()
}
