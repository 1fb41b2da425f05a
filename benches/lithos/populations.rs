//! Stored populations, beside the C baseline.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use argus_lithos::lithos::engine::Work;

use crate::process::{best_time, geometric_mean, lithos, time};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/lithos");

/// One generation of each stored population, against the C baseline.
pub fn beside_c() {
    let scratch = tempfile::tempdir().unwrap();
    let (baseline, folder) =
        (scratch.path().join("baseline"), Path::new(SOURCES).join("populations"));
    time(
        Command::new("cc").args(["-O2", "-o"]).arg(&baseline).arg(format!("{SOURCES}/baseline.c")),
    );
    let mut paths: Vec<PathBuf> =
        fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();

    println!(
        "\n| Population | C | `jit` | `auto` | `auto`, 2 threads | Executed | Fast-forwarded | Remembered |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for age in ["unseen", "mature", "young"] {
        let mut columns = [const { Vec::new() }; 3];
        for name in paths
            .iter()
            .filter_map(|path| path.file_stem()?.to_str())
            .filter(|name| name.starts_with(age))
        {
            let (file, board) =
                (format!("{name}.pop"), if name.contains("9x9") { "9" } else { "19" });
            let theirs = best_time(
                Command::new(&baseline)
                    .args(["tournament", &file, "7", "3", board])
                    .current_dir(&folder),
            );
            print!("| `{name}` | {:.3} s |", theirs.seconds);
            let ours = ["jit --threads 1", "auto --threads 1", "auto --threads 2"].map(|engine| {
                let arguments = format!("tournament {file} --seed 7 --generation 3 --board {board} --stats --engine {engine}");
                best_time(&mut lithos(&arguments, &folder))
            });
            for (column, ours) in columns.iter_mut().zip(&ours) {
                assert_eq!(ours.stdout, theirs.stdout, "the results of {name} differ");
                column.push(theirs.seconds / ours.seconds);
                print!(" {:.1}x |", theirs.seconds / ours.seconds);
            }
            let work: Work = serde_json::from_slice(&ours[1].stderr).unwrap();
            let executed = work.compiled_steps + work.interpreted_steps;
            let [executed, forwarded, remembered] =
                [executed, work.fast_forwarded_steps, work.remembered_steps]
                    .map(|steps| steps as f64 / 1e6);
            println!(" {executed:.0} M | {forwarded:.0} M | {remembered:.0} M |");
        }
        let [jit, one, two] = columns.map(|ratios| geometric_mean(&ratios));
        println!(
            "| **{age}, geometric mean** | | **{jit:.1}x** | **{one:.1}x** | **{two:.1}x** | | | |"
        );
    }
}
