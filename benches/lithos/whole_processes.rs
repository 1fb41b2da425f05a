//! Times whole processes, so that starting, reading and compiling all count.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use argus_lithos::lithos::engine::Work;

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/lithos");
/// Seeds that the engine was not tuned on.
const FRESH_SEEDS: [u64; 3] = [901, 902, 903];

struct Timed {
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    seconds: f64,
}

fn time(command: &mut Command) -> Timed {
    let start = Instant::now();
    let output = command.output().expect("the program starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Timed { stdout: output.stdout, stderr: output.stderr, seconds: start.elapsed().as_secs_f64() }
}

/// A short run is timed five times, since its noise is as large as itself.
fn best_time(command: &mut Command) -> Timed {
    let first = time(command);
    let repeats = if first.seconds < 0.25 { 4 } else { 0 };
    let all = (0..repeats).map(|_| time(command)).chain([first]);
    all.min_by(|left, right| left.seconds.total_cmp(&right.seconds)).unwrap()
}

fn lithos(arguments: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lithos"));
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// One generation of each stored population, against the C baseline.
pub fn populations() {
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
    for age in ["mature", "young"] {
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

/// Runs `arguments` on both engines, checks that `result` is the same, and prints a row.
fn compare_engines(
    title: &str,
    arguments: &str,
    folder: &Path,
    result: impl Fn(&str, Timed) -> Vec<u8>,
) -> f64 {
    let [(slow, expected), (fast, got)] = ["interp", "auto"].map(|engine| {
        let arguments = format!("{} --engine {engine}", arguments.replace("ENGINE", engine));
        let timed = time(&mut lithos(&arguments, folder));
        (timed.seconds, result(engine, timed))
    });
    assert!(got == expected, "the engines differ on {title}");
    println!("| {title} | {slow:.1} s | {fast:.2} s | {:.1}x |", slow / fast);
    slow / fast
}

/// Whole runs from the empty population, on all cores.
pub fn evolve() {
    println!("\n| `evolve --generations 150` | `interp` | `auto` | Gain |\n|---|---|---|---|");
    let ratios = FRESH_SEEDS.map(|seed| {
        let scratch = tempfile::tempdir().unwrap();
        let data = |engine: &str, _| fs::read(scratch.path().join(engine).join("data")).unwrap();
        let arguments = format!("evolve --dir ENGINE --generations 150 --seed {seed}");
        compare_engines(&format!("seed {seed}"), &arguments, scratch.path(), data)
    });
    println!("| geometric mean | | | {:.1}x |", geometric_mean(&ratios));
}

/// One generation at ten times the usual Max Time, Max Memory or Population, on all cores.
///
/// Each population evolves at the defaults, and then for a while at the larger setting.
pub fn large() {
    println!("\n| One generation | `interp` | `auto` | Gain |\n|---|---|---|---|");
    for (setting, growing, seeds) in [
        ("--max-time 100000", "", &FRESH_SEEDS[..]),
        ("--max-memory 100000", "", &FRESH_SEEDS[..]),
        ("--population 1000", " --opponents 10", &FRESH_SEEDS[..1]),
    ] {
        for seed in seeds {
            let scratch = tempfile::tempdir().unwrap();
            let run = |arguments: String| time(&mut lithos(&arguments, scratch.path())).stdout;
            run(format!("evolve --seed {seed} --generations 150"));
            run(format!("evolve --generations 160 {setting}{growing}"));
            fs::write(scratch.path().join("grown.pop"), run("export".into())).unwrap();
            let arguments =
                format!("tournament grown.pop --seed {seed} --generation 160 {setting}");
            compare_engines(
                &format!("`{setting}`, seed {seed}"),
                &arguments,
                scratch.path(),
                |_, timed| timed.stdout,
            );
        }
    }
}
