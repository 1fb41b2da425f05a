//! `lithos evolve --seeds`, and what a build without MPI does under `mpirun`.

use argus_lithos::lithos::folder::RunFolder;

use crate::sandbox::{SMALL, Sandbox};

#[test]
fn each_run_is_what_its_seed_gives_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("all/params", "[Tournament Size] 2");
    sandbox.write("alone/params", "[Tournament Size] 2");
    sandbox.ok(&format!("evolve --dir all --seeds 10 --generations 2 {SMALL}"));
    sandbox.ok(&format!("evolve --dir all --seeds 1..2 --generations 3 {SMALL}"));
    let shown = sandbox
        .ok(&format!("evolve --dir all --seeds 1..3,10 --generations 8 --threads 3 {SMALL}"));
    sandbox.ok(&format!("evolve --dir alone --seed 2 --generations 8 {SMALL}"));
    assert_eq!(sandbox.files("all/seed-2"), sandbox.files("alone"));

    let runs = RunFolder::new(sandbox.path("all")).seed_runs().unwrap();
    assert!(runs.iter().map(|&(seed, _)| seed).eq([1, 2, 3, 10]));
    let mut scores: Vec<_> = runs.iter().map(|(_, run)| run.log().unwrap()[7].score).collect();
    scores.sort_unstable();
    let median = (scores[1] + scores[2]) as f64 / 2.0;
    assert!(shown.contains(&format!("runs: 4\nfinal score: median {median},")), "{shown}");
}

#[test]
fn the_summary_gives_the_success_rate() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "x,y\n2,3\n7,8\n");
    let run = "evolve --task table --cases t.csv --seeds 1..4 --init empty --population 60 --quiet";
    assert!(
        sandbox
            .ok(&format!("{run} --generations 1"))
            .contains("solved: 0 of 4, 0% (95% interval 0% to 49%)")
    );
    let summary = sandbox.ok(run);
    assert!(summary.starts_with(
        "runs: 4\nsolved: 4 of 4, 100% (95% interval 51% to 100%)\nsolved in generation"
    ));
}

#[test]
fn with_no_end_every_run_gets_its_turn() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("evolve --seeds 1..3 --threads 1 --quiet {SMALL}"));
    let mut child = command.spawn().unwrap();
    crate::sandbox::wait_until(|| sandbox.rows("seed-3") > 100);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(sandbox.ok("evolve --seeds 1..3 --time-limit 0s").contains("provisional"));
}

#[test]
fn one_bad_run_does_not_hold_up_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("seed-2/data", "junk");
    let (shown, errors) = sandbox.exits(2, &format!("evolve --seeds 1..3 --generations 2 {SMALL}"));
    assert!(
        errors.contains("seed 2:") && errors.contains("1 of 3 runs could not go on"),
        "{errors}"
    );
    assert!(shown.contains("runs: 2 of 3 begun"), "{shown}");
    for seeds in ["3..1", "1..", "a", "0..18446744073709551615"] {
        sandbox.refuses(&format!("evolve --seeds {seeds}"), "--seeds");
    }
    sandbox.refuses("evolve --dir seed-1 --seeds 1..3", "holds a single run");
}

#[test]
#[cfg(not(feature = "mpi"))]
fn under_mpirun_the_default_build_says_how_to_get_mpi() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .command("evolve --generations 1")
        .env("OMPI_COMM_WORLD_SIZE", "3")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--features mpi"));
    assert!(!sandbox.path("data").exists());
}
