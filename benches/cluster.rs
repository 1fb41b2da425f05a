//! Two local MPI ranks beside one, and the costs that decide how far a large population scales.
//!
//!     cargo bench --bench cluster --features mpi

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use argus_lithos::lithos::engine::Work;
use argus_lithos::lithos::folder::RunFolder;

const LITHOS: &str = env!("CARGO_BIN_EXE_lithos");
const POPULATIONS: [&str; 2] = ["mature-b", "mature-e"];

fn start(name: &str) -> String {
    format!("--from benches/lithos/populations/{name}.pop --seed 1")
}

/// The seconds that `mpirun` takes to evolve in `dir`, with one thread a rank.
fn evolve(ranks: u32, dir: &Path, flags: &str) -> f64 {
    let started = Instant::now();
    let status = Command::new("mpirun")
        .envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")])
        .args(["--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader"])
        .args(["-n", &ranks.to_string(), LITHOS, "evolve", "--quiet", "--threads", "1", "--dir"])
        .arg(dir)
        .args(flags.split(' '))
        .stdout(Stdio::null())
        .status();
    assert!(status.expect("this benchmark needs Open MPI").success());
    started.elapsed().as_secs_f64()
}

/// The seconds on one rank and on two, which must give the same run.
fn one_and_two(flags: &str) -> [f64; 2] {
    let [(one, expected), (two, got)] = [1, 2].map(|ranks| {
        let dir = tempfile::tempdir().unwrap();
        (evolve(ranks, dir.path(), flags), RunFolder::new(dir.path()).data().unwrap())
    });
    assert!(got == expected, "the runs differ");
    [one, two]
}

fn main() {
    for name in POPULATIONS {
        let [one, two] = one_and_two(&format!("{} --population 500 --generations 2", start(name)));
        println!(
            "{name}, Population 500: one rank {one:.2} s, two ranks {two:.2} s, {:.2}x",
            one / two
        );
    }
    for name in POPULATIONS {
        let (file, started) = (format!("benches/lithos/populations/{name}.pop"), Instant::now());
        let flags = "--seed 1 --generation 0 --threads 1 --stats".split(' ');
        let output = Command::new(LITHOS).args(["tournament", &file]).args(flags).output().unwrap();
        let compile = serde_json::from_slice::<Work>(&output.stderr).unwrap().compile_seconds;
        let (game, genome) =
            ((started.elapsed().as_secs_f64() - compile) / 9900.0, compile / 100.0);
        println!(
            "{name}: playing {:.0} us a game, compiling {:.2} ms a genome",
            game * 1e6,
            genome * 1e3
        );
    }
    // With next to nothing to play, what is left is breeding, loading and messages.
    let idle = format!(
        "{} --population 10000 --opponents 1 --max-time 1 --max-moves 1",
        start("mature-b")
    );
    let idle = format!("{idle} --crossover-rate 0 --tournament-size 1 --log-frequency 0");
    let [short, long] = [1, 11].map(|count| one_and_two(&format!("{idle} --generations {count}")));
    let [one, two] = [0, 1].map(|ranks| (long[ranks] - short[ranks]) / 10.0 * 1e3);
    println!(
        "Population 10000, all but playing: {one:.0} ms a generation on one rank, {two:.0} ms on two"
    );
}
