//! `auto` beside `interp` on all cores, in runs that start from a seed.

use std::fs;
use std::path::Path;

use crate::process::{lithos, time};

/// Seeds, each with a number of generations that takes its run a little way into maturity.
const MATURING: [(u64, u32); 2] = [(901, 260), (903, 190)];
/// A run that is still young at its end.
const YOUNG: (u64, u32) = (902, 300);

/// Takes a copy of the run in `from`, if there is one, further on each engine, and prints a row.
fn compare(title: &str, from: &Path, flags: &str) {
    let [(slow, expected), (fast, got)] = ["interp", "auto"].map(|engine| {
        let copy = tempfile::tempdir().unwrap();
        for file in fs::read_dir(from).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
        }
        let timed = time(&mut lithos(&format!("evolve {flags} --engine {engine}"), copy.path()));
        (timed.seconds, fs::read(copy.path().join("data")).unwrap())
    });
    assert!(got == expected, "the engines differ on {title}");
    println!("| {title} | {slow:.1} s | {fast:.2} s | {:.1}x |", slow / fast);
}

/// Whole runs, from the empty population.
pub fn whole_runs() {
    println!("\n| Whole run | `interp` | `auto` | Gain |\n|---|---|---|---|");
    for (seed, generations) in MATURING.into_iter().chain([YOUNG]) {
        let flags = format!("--seed {seed} --generations {generations}");
        compare(&format!("`{flags}`"), tempfile::tempdir().unwrap().path(), &flags);
    }
}

/// Takes a run five generations further to get used to `setting`, and then times one.
fn after_growing((seed, generations): (u64, u32), setting: &str, shortcut: &str) {
    let folder = tempfile::tempdir().unwrap();
    let evolve = |flags: String| time(&mut lithos(&format!("evolve {flags}"), folder.path()));
    evolve(format!("--seed {seed} --generations {generations}"));
    evolve(format!("--generations {} {setting}{shortcut}", generations + 5));
    let flags = format!("--generations {} --opponents 0", generations + 6);
    compare(&format!("`--seed {seed} {setting}`"), folder.path(), &flags);
}

/// Ten times the usual Max Time, and ten times the usual Population, which is a million games.
pub fn large() {
    println!("\n| One generation | `interp` | `auto` | Gain |\n|---|---|---|---|");
    MATURING.into_iter().for_each(|run| after_growing(run, "--max-time 100000", ""));
    after_growing(MATURING[1], "--population 1000", " --opponents 5");
}
