//! `run`, `dump`, `difftest` and `tournament`, as users call them.

use std::path::Path;
use std::process::Command;

use crate::common::refuse_executable_memory;
use crate::sandbox::Sandbox;

fn with_factorial() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("f.lithos", include_str!("../../examples/lithos/factorial.lithos"));
    sandbox
}

#[test]
fn run_prints_a_line_for_each_genome() {
    let sandbox = Sandbox::new();
    sandbox.write("two.pop", "-\n\nadd dup\n");
    assert_eq!(
        sandbox.ok("run two.pop --input=-3,5 --max-memory 3 --max-time 1 --json"),
        concat!(
            r#"{"top":-3,"second":5,"sp":0,"steps":0,"timed_out":false,"draws":0,"variables":[0,0,0,0,0,0,0,0],"memory":[-3,5,0]}"#,
            "\n",
            r#"{"top":2,"second":0,"sp":1,"steps":1,"timed_out":true,"draws":0,"variables":[0,0,0,0,0,0,0,0],"memory":[-3,2,0]}"#,
            "\n"
        )
    );
}

#[test]
fn run_refuses_bad_input() {
    let sandbox = with_factorial();
    sandbox.refuses("run f.lithos --input=1,2,3 --max-memory 2", "--input has 3 words");
    sandbox.refuses("run f.lithos --input=1,2147483648", "`2147483648` is not a whole number");
    sandbox.refuses("run f.lithos --max-memory 1", "Max Memory is 1, but must be from 2");
    sandbox.refuses("run missing.lithos", "cannot read missing.lithos");
    sandbox.write("none.pop", "\n");
    sandbox.refuses("run none.pop", "none.pop holds no genomes");
}

#[test]
fn a_trace_shows_each_step() {
    insta::assert_snapshot!(with_factorial().ok("run f.lithos --input=2 --trace"));
}

#[test]
fn a_listing_shows_targets_and_counts() {
    insta::assert_snapshot!(with_factorial().ok("dump f.lithos --counts --input=10"));
}

#[test]
fn ir_and_machine_code_name_their_instructions() {
    let sandbox = with_factorial();
    for stage in ["clif", "clif-opt"] {
        let text = sandbox.ok(&format!("dump f.lithos --emit {stage} --input=10"));
        assert_eq!(cranelift_reader::parse_functions(&text).unwrap().len(), 1);
        assert!(text.contains("; 7 MUL\n") && text.contains("imul"), "{text}");
    }
    let assembly = sandbox.ok("dump f.lithos --emit asm --input=10");
    assert!(assembly.split_once("; 7 MUL\n").unwrap().1.contains("mul"), "{assembly}");
    sandbox.write("empty.lithos", "");
    assert!(sandbox.ok("dump empty.lithos --emit asm").contains("ret"));
}

#[test]
fn difftest_counts_its_cases_and_replays_a_batch() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .ok("difftest --seed 3 --cases 100")
            .starts_with("seed 3\n128 cases, no difference\n")
    );
    let replay = |input| {
        format!(
            r#"difftest --replay '{{"limits":[2,1],"genomes":["GE"],"starts":[{{"input":{input},"key":0}}]}}'"#
        )
    };
    assert!(sandbox.ok(&replay("[]")).starts_with("1 cases, no difference"));
    sandbox.refuses(&replay("[1,2,3]"), "longer than the memory");
}

#[test]
fn tournaments_match_the_c_baseline() {
    let (sandbox, bench) =
        (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/lithos"));
    let baseline = sandbox.path("baseline");
    assert!(
        Command::new("cc")
            .args(["-O1", "-o"])
            .arg(&baseline)
            .arg(bench.join("baseline.c"))
            .status()
            .unwrap()
            .success()
    );
    for (name, board) in [
        ("fights-5x5", "5"),
        ("mature-a", "19"),
        ("mature-e", "19"),
        ("mature-g-9x9", "9"),
        ("young-c", "19"),
    ] {
        let population =
            std::fs::read_to_string(bench.join(format!("populations/{name}.pop"))).unwrap();
        sandbox.write(
            "some.pop",
            population
                .split_inclusive('\n')
                .take(if board == "5" { 17 } else { 8 })
                .collect::<String>(),
        );
        let expected = Command::new(&baseline)
            .arg("tournament")
            .arg(sandbox.path("some.pop"))
            .args(["7", "3", board])
            .output()
            .unwrap()
            .stdout;
        for engine in ["auto", "jit", "interp"] {
            let got = sandbox.ok(&format!(
                "tournament some.pop --seed 7 --generation 3 --board {board} --engine {engine}"
            ));
            assert_eq!(got.as_bytes(), expected, "{name} on {engine}");
        }
    }
}

#[test]
fn without_executable_memory_the_interpreter_takes_over_and_says_so() {
    let sandbox = with_factorial();
    let mut command = sandbox.command("run f.lithos --input=10 --engine jit");
    if !refuse_executable_memory(&mut command) {
        return eprintln!("skipped: this system cannot refuse executable memory");
    }
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success() && stdout.starts_with("halted: top 3628800,"), "{stdout}");
    assert!(
        stderr.contains("using the interpreter, because the system refused executable memory"),
        "{stderr}"
    );
}

#[test]
fn every_command_has_help() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok("--help");
    let listed =
        help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|&name| name != "help").collect();
    assert!(names.contains(&"match") && names.len() >= 12, "{names:?}");
    for (name, flag) in names.iter().flat_map(|name| [(name, "--help"), (name, "-h")]) {
        assert!(sandbox.ok(&format!("{name} {flag}")).contains(&format!("Usage: lithos {name}")));
    }
}
