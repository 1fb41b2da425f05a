//! How often, and how soon, `lithos` finds a program that is right on 1000 unseen cases.
//!
//!     cargo bench --bench synthesis [-- NAME... | dog | FOLDER/NAME-train.csv]
//!
//! Each problem gets ten seeds, each with fresh cases, default settings, one thread and 20 seconds.
//! A file is used as it is, with the `NAME-test.csv` beside it.

mod problems;
#[path = "../lithos/process.rs"]
#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod process;

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use problems::PROBLEMS;
use process::{lithos, time};

/// Tuning used none of these.
const SEEDS: RangeInclusive<u64> = 101..=110;

fn main() {
    let asked: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let is_asked = |name: &str| asked.is_empty() || asked.iter().any(|word| word == name);
    println!(
        "| Problem | From | Right on all unseen cases | Right on the training cases | Median time |"
    );
    println!("|---|---|---|---|---|");
    for problem in PROBLEMS.iter().filter(|problem| is_asked(problem.name)) {
        let cases = |seed| [problem.csv(200, seed), problem.csv(1000, !seed)];
        print_row(problem.name, problem.suite, |seed, folder| table_run(cases(seed), seed, folder));
    }
    for stem in asked.iter().filter_map(|word| word.strip_suffix("-train.csv")) {
        let cases = || {
            ["train", "test"].map(|part| fs::read_to_string(format!("{stem}-{part}.csv")).unwrap())
        };
        let name = Path::new(stem).file_name().unwrap().to_string_lossy();
        print_row(&name, "files", |seed, folder| table_run(cases(), seed, folder));
    }
    if is_asked("dog") {
        print_row("corner-anywhere", "Argus", dog_run);
    }
}

struct Run {
    is_solved: bool,
    generalises: bool,
    seconds: f64,
}

fn print_row(name: &str, suite: &str, run: impl Fn(u64, &Path) -> Run) {
    let runs: Vec<Run> = SEEDS.map(|seed| run(seed, tempfile::tempdir().unwrap().path())).collect();
    let solved = runs.iter().filter(|run| run.is_solved).count();
    let right = runs.iter().filter(|run| run.generalises).count();
    // A run that fails counts as taking for ever.
    let seconds = |run: &Run| if run.generalises { run.seconds } else { f64::INFINITY };
    let mut times: Vec<f64> = runs.iter().map(seconds).collect();
    times.sort_by(f64::total_cmp);
    let median = times[(times.len() - 1) / 2].midpoint(times[times.len() / 2]);
    let median = if median.is_finite() { format!("{median:.2} s") } else { String::new() };
    println!("| {name} | {suite} | {right} of {} | {solved} | {median} |", runs.len());
}

/// Whether the run says that it solved its task, and how long the whole process took.
fn evolve(flags: &str, seed: u64, folder: &Path) -> (bool, f64) {
    let run = time(&mut lithos(
        &format!("evolve --dir run --quiet --threads 1 --seed {seed} {flags}"),
        folder,
    ));
    (String::from_utf8_lossy(&run.stdout).contains("solved after"), run.seconds)
}

fn table_run([training, unseen]: [String; 2], seed: u64, folder: &Path) -> Run {
    fs::write(folder.join("training.csv"), training).unwrap();
    fs::write(folder.join("unseen.csv"), &unseen).unwrap();
    let (is_solved, seconds) =
        evolve("--task table --cases training.csv --time-limit 20s", seed, folder);
    let predicted =
        String::from_utf8(time(&mut lithos("predict --dir run unseen.csv", folder)).stdout)
            .unwrap();
    // Each row ends in its targets, and then their predictions.
    let targets = unseen.lines().next().unwrap().matches("output").count();
    let is_right = |row: &&str| {
        let cells: Vec<&str> = row.rsplit(',').collect();
        cells[..targets] == cells[targets..2 * targets]
    };
    let generalises =
        predicted.lines().skip(1).filter(is_right).count() == unseen.lines().count() - 1;
    Run { is_solved, generalises, seconds }
}

/// The dog is right if `argusc` proves its exported program from every start.
fn dog_run(seed: u64, folder: &Path) -> Run {
    let (is_solved, seconds) =
        evolve("--task argus --exercise corner-anywhere --time-limit 60s", seed, folder);
    fs::write(
        folder.join("dog.argus"),
        time(&mut lithos("export --dir run --argus", folder)).stdout,
    )
    .unwrap();
    let mut verify = std::process::Command::new(env!("CARGO_BIN_EXE_argusc"));
    verify.args(["verify", "dog.argus", "--exercise", "corner-anywhere"]).current_dir(folder);
    Run { is_solved, generalises: verify.output().unwrap().status.success(), seconds }
}
