//! `auto` beside `interp` on all cores, with seeds that the engine was not tuned on.

use std::fs;
use std::path::Path;

use crate::process::{lithos, time};

const SEEDS: [u64; 3] = [901, 902, 903];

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
    println!("\n| Generations 0 to 99 | `interp` | `auto` | Gain |\n|---|---|---|---|");
    for seed in SEEDS {
        let (empty, flags) =
            (tempfile::tempdir().unwrap(), format!("--seed {seed} --generations 100"));
        compare(&format!("seed {seed}"), empty.path(), &flags);
    }
}

/// Generations 0 to 149 at the defaults, and five more to get used to `setting`. Then one is timed.
fn after_growing(seed: u64, setting: &str, shortcut: &str) {
    let folder = tempfile::tempdir().unwrap();
    time(&mut lithos(&format!("evolve --seed {seed} --generations 150"), folder.path()));
    time(&mut lithos(&format!("evolve --generations 155 {setting}{shortcut}"), folder.path()));
    compare(&format!("`{setting}`, seed {seed}"), folder.path(), "--generations 156 --opponents 0");
}

/// Ten times the usual Max Time, and ten times the usual Population, which is a million games.
pub fn large() {
    println!("\n| Generation 155 | `interp` | `auto` | Gain |\n|---|---|---|---|");
    SEEDS.into_iter().for_each(|seed| after_growing(seed, "--max-time 100000", ""));
    after_growing(SEEDS[0], "--population 1000", " --opponents 5");
}
