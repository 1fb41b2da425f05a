//! Whole runs of `argusc`, as users wait for them.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::{class, fastest, time};

const TIDY: &str = include_str!("../../examples/argus/tidy.argus");

/// A folder to run `argusc` in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().expect("a folder"))
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().expect("the folder")).expect("room for a folder");
        fs::write(path, text).expect("room for a file");
    }

    /// The best time of a command line, which must end with this exit status.
    fn time(&self, runs: usize, arguments: &str, status: i32) -> f64 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_argusc"));
        command
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        fastest(runs, || {
            time(|| {
                assert_eq!(command.status().expect("it runs").code(), Some(status), "{arguments}")
            })
        })
    }
}

/// Seven lines that finish from any state, varied by `n`.
fn passage(n: usize) -> String {
    let heading = ["North", "East", "South", "West"][n % 4];
    format!(
        "    while (!facing{heading}) turn;\n    if (isClear && !atDoor) {{\n        forward;\n    \
         }} else if (atDoor && !hasBone) bark;\n    if (atBone && !hasBone) pickup;\n    \
         else if (hasBone) drop;\n    left;\n"
    )
}

const LEFT: &str = "procedure left { turn; turn; turn; }\n";

/// A program of about this many lines, as one long `main`.
fn one_procedure(lines: usize) -> String {
    format!("procedure main {{\n{}}}\n{LEFT}", (0..lines / 7).map(passage).collect::<String>())
}

/// A program of about this many lines, in procedures of ten.
pub fn many_procedures(lines: usize) -> String {
    let procedures = (0..lines / 10).map(|n| format!("procedure p{n} {{\n{}}}\n", passage(n)));
    let calls: String = (0..lines / 10).map(|n| format!("    p{n}; p{};\n", n / 2)).collect();
    format!("procedure main {{\n{calls}}}\n{}{LEFT}", procedures.collect::<String>())
}

/// A world file with `scale` times 100 walls, and as many times 409 cells each way.
pub fn walled_world(scale: usize) -> String {
    let walls: String = (0..100 * scale).map(|n| format!("\"{0},{0} east\",", 5 + n * 4)).collect();
    format!("size = \"{0}x{0}\"\nwalls = [{walls}]", 409 * scale)
}

pub fn compile_time() {
    let folder = Folder::new();
    folder.write("tidy.argus", TIDY);
    let version = folder.time(51, "--version", 0);
    let tidy = folder.time(51, "run tidy.argus", 0);
    println!("argusc --version: {version:.1} ms");
    println!(
        "argusc run tidy.argus ({} lines): {:.1} ms longer",
        TIDY.lines().count(),
        tidy - version
    );

    println!("\nargusc run, in ms longer than --version");
    println!(
        "{:16} {:>7} {:>9} {:>13} {:>12}",
        "program", "lines", "default", "--engine jit", "us a line"
    );
    for (name, program) in
        [("one procedure", one_procedure as fn(_) -> _), ("many procedures", many_procedures)]
    {
        for (lines, runs) in [(50, 21), (100, 21), (1000, 5), (10_000, 3)] {
            folder.write("p.argus", program(lines));
            let [default, jit] = ["run p.argus", "run p.argus --engine jit"]
                .map(|run| folder.time(runs, run, 0) - version);
            println!(
                "{name:16} {lines:7} {default:9.1} {jit:13.1} {:12.0}",
                jit * 1e3 / lines as f64
            );
        }
    }
}

/// Of every ten: six right, and one each that crashes, never ends, misses the goal and does not compile.
fn write_class(folder: &Folder, name: &str, size: usize) {
    for student in 0..size {
        let text = match student % 10 {
            0 => TIDY.replace("if (hasBone) drop;\n        bark;", "bark;"),
            1 => TIDY.replace("(!(atX1 && atY2))", "(!(atX2 && atY2))"),
            2 => TIDY.replace("turn;\n    bark;", "turn;"),
            3 => TIDY.replace("isClear", "isclear"),
            _ => TIDY.into(),
        };
        folder.write(&format!("{name}/student{student}/tidy.argus"), &text);
    }
}

pub fn verify_and_grade() {
    let folder = Folder::new();
    folder.write("tidy.argus", TIDY);
    write_class(&folder, "class", 500);
    println!(
        "verify tidy, 1248 starts: {:.1} ms",
        folder.time(21, "verify tidy.argus --exercise tidy", 0)
    );
    println!(
        "grade 500 submissions for tidy: {:.0} ms",
        folder.time(3, "grade --exercise tidy class", 1)
    );
}

/// A course of ten exercises for a class of 200, from each system's zip, with and without reports.
pub fn grade_course() {
    const TARGET_MS: f64 = 5000.0;
    let folder = Folder::new();
    let course = std::path::PathBuf::from(class::course_path());
    for file in fs::read_dir(course.parent().expect("its folder")).expect("the examples").flatten()
    {
        folder
            .write(&file.file_name().to_string_lossy(), fs::read(file.path()).expect("an example"));
    }
    let passes = class::VERDICTS.iter().filter(|verdict| **verdict == "pass").count() * 10;
    println!(
        "grade 10 exercises for 200 students, of whom {passes}% pass; the target is {TARGET_MS} ms"
    );
    for system in class::SYSTEMS {
        folder
            .write("class.zip", class::zip(&class::submissions(system, 200, &class::solutions())));
        let grade = "grade --exercise course.toml class.zip --gradebook book.csv";
        let [bare, reported] = [grade.into(), format!("{grade} --feedback {system:?}")]
            .map(|line: String| folder.time(3, &line, 1));
        println!("{:10} {bare:6.0} ms, or {reported:.0} ms with feedback", format!("{system:?}"));
        assert!(reported < TARGET_MS, "grading misses its target");
    }
}

/// Each command on an input of the usual size, and on one ten times that.
pub fn each_command() {
    let folders = [1, 10].map(|scale| {
        let folder = Folder::new();
        folder.write("p.argus", many_procedures(100 * scale));
        folder.write("bad.argus", many_procedures(100 * scale).replace("forward;", "forward"));
        folder.write("w.toml", walled_world(scale));
        let width = if scale == 1 { 4 } else { 13 };
        folder.write("every.toml", format!("size = \"{width}x3\""));
        folder.write("tidy.argus", TIDY);
        folder.write("small.argus", many_procedures(100));
        write_class(&folder, "class", 50 * scale);
        folder
    });
    println!("{:58} {:>8} {:>8}", "whole command, in ms", "usual", "10x");
    for (arguments, status) in [
        ("check p.argus", 0),
        ("check bad.argus", 2),
        ("run p.argus", 0),
        ("run p.argus --trace", 0),
        ("run small.argus --world w.toml", 0),
        ("dump p.argus --emit tokens", 0),
        ("dump p.argus --emit ast", 0),
        ("dump p.argus --emit clif", 0),
        ("dump p.argus --emit clif-opt", 0),
        ("dump p.argus --emit cfg", 0),
        ("dump p.argus --emit asm", 0),
        ("build p.argus -o p", 0),
        ("verify p.argus", 0),
        ("verify small.argus --world every.toml", 0),
        ("grade --exercise tidy class --csv --feedback reports", 1),
    ] {
        let [usual, large] = folders.each_ref().map(|folder| folder.time(3, arguments, status));
        println!("{arguments:58} {usual:8.1} {large:8.1}");
    }
}
