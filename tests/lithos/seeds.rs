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
fn a_failed_seed_sets_the_status_even_if_the_others_are_cut_short() {
    let sandbox = Sandbox::new();
    sandbox.write("seed-1/data", "junk");
    sandbox.write("endless.lithos", "LABEL0 RANDOM JMP LABEL0");
    let slow = "--from endless.lithos --max-time 1000000000 --engine interp --threads 1";
    sandbox.refuses(&format!("evolve --seeds 1..2 {slow} --time-limit 1s"), "seed 1:");
}

#[test]
fn a_folder_of_seeds_resumes_as_a_single_run_does() {
    let sandbox = Sandbox::new();
    let flags = format!("--init random --task go-policy {SMALL}");
    sandbox.ok(&format!("evolve --dir all --seeds 1..2 --generations 2 {flags}"));
    sandbox.ok("evolve --dir all --seeds 3 --generations 1");
    sandbox.ok("evolve --dir all --seeds 4 --time-limit 0s --generations 0");
    assert!(sandbox.ok("evolve --dir all --generations 3").contains("runs: 4\n"));
    sandbox.ok(&format!("evolve --dir alone --seed 3 --generations 3 {flags}"));
    assert_eq!(sandbox.files("all/seed-3"), sandbox.files("alone"));
    assert!(!sandbox.path("all/data").exists());

    sandbox.refuses("evolve --dir all --seeds 5 --task go", "cannot change to the go task");
    sandbox.refuses("evolve --dir all --seeds 5 --max-memory 2", "Max Memory is 2");
    assert!(!sandbox.path("all/seed-5").exists());
    let (_, notes) = sandbox.exits(0, "evolve --dir all --seed 5 --generations 1 --max-time 9");
    assert_eq!(notes, "note: Max Time changes from 200 to 9\n");
    sandbox.ok("evolve --dir all --generations 4");
    let data = RunFolder::new(sandbox.path("all/seed-1")).data().unwrap();
    assert_eq!(data.settings.params.max_time, 9);
}

#[cfg(not(feature = "mpi"))]
mod without_mpi {
    use std::process::{Output, Stdio};

    use super::*;
    use crate::sandbox::wait_until;

    fn launched(sandbox: &Sandbox, variable: &str, flags: &str) -> Output {
        let mut command = sandbox.command(&format!("evolve --generations 1 {SMALL} {flags}"));
        command.env(variable, "3").output().unwrap()
    }

    #[track_caller]
    fn assert_advised(output: Output) {
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("--features mpi"));
    }

    #[test]
    fn ranks_that_would_share_a_run_are_told_how_to_get_mpi() {
        let sandbox = Sandbox::new();
        for variable in ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"] {
            assert_advised(launched(&sandbox, variable, ""));
            assert!(!sandbox.path("data").exists());
        }
        let mut command = sandbox.command(&format!("evolve --seed 1 {SMALL}"));
        let mut first = command.stdout(Stdio::null()).spawn().unwrap();
        wait_until(|| sandbox.rows(".") > 0);
        let second = launched(&sandbox, "PMIX_RANK", "--seed 1");
        first.kill().unwrap();
        first.wait().unwrap();
        assert_advised(second);
    }

    #[test]
    fn tasks_with_a_seed_and_a_folder_each_go_ahead() {
        let sandbox = Sandbox::new();
        for variable in ["PMI_SIZE", "PMIX_RANK"] {
            let output = launched(&sandbox, variable, &format!("--seed 2 --dir {variable}"));
            assert!(output.status.success(), "{output:?}");
        }
    }
}
