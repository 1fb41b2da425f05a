//! Runs that the first release made. Each must open whole, and go on as that release went on with it.
//!
//! The fixtures are never regenerated. Beside each run, `NAME.expected` holds the log and the population
//! that the first release reached in `GENERATIONS`.

use std::path::Path;

use walkdir::WalkDir;

use crate::evolve::genomes;
use crate::sandbox::Sandbox;

const GENERATIONS: u32 = 9;

fn fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lithos/fixtures/format-1");
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
            sandbox.write(name, std::fs::read(entry.path()).unwrap());
        }
    }
    sandbox
}

fn reached(sandbox: &Sandbox, dir: &str) -> String {
    sandbox.read(&format!("{dir}/log.tsv")) + &genomes(sandbox, &format!("--dir {dir}"))
}

#[test]
fn a_run_of_each_task_opens_and_resumes() {
    let sandbox = fixtures();
    for task in ["go", "go-policy", "table", "argus", "argus-file"] {
        assert!(sandbox.ok(&format!("report {task} -o - --games 2")).contains("<h2>Champion"));
        sandbox.ok(&format!("export --dir {task} --generation 2"));
        sandbox.ok(&format!("simplify {task} --games 2"));
        let (_, notes) =
            sandbox.exits(0, &format!("evolve --dir {task} --generations {GENERATIONS}"));
        assert_eq!(notes, "", "{task}");
        assert_eq!(reached(&sandbox, task), sandbox.read(&format!("{task}.expected")), "{task}");
    }
}

#[test]
fn a_folder_of_seeds_knows_its_task_from_its_runs() {
    let sandbox = fixtures();
    sandbox.ok(&format!("evolve --dir seeds --seeds 3 --generations {GENERATIONS}"));
    assert!(
        sandbox
            .ok(&format!("evolve --dir seeds --generations {GENERATIONS}"))
            .contains("runs: 3\n")
    );
    let all = [1, 2, 3].map(|seed| reached(&sandbox, &format!("seeds/seed-{seed}")));
    assert_eq!(all.concat(), sandbox.read("seeds.expected"));
}

#[test]
fn a_run_of_another_program_is_read_but_not_resumed() {
    let sandbox = fixtures();
    assert!(sandbox.ok("report nim -o -").contains("the nim task"));
    assert!(
        sandbox.ok("export --dir nim --best").starts_with("[lithos: --task nim --max-memory 8")
    );
    sandbox.refuses("evolve --dir nim", "only the program that defines the nim task");
}
