//! Programs far larger than anyone writes either work or are refused.

use argus_lithos::argus::ast::MAX_NESTING;
use argus_lithos::argus::runtime::{DEFAULT_MAX_STEPS, Outcome, Scene};
use argus_lithos::argus::{
    Engine, Exercise, MAX_DIAGNOSTICS, MAX_SOURCE_BYTES, Options, Recursion, Source, check, dump,
    run, verify,
};

use crate::support::{Folder, program};

fn nested(depth: usize) -> [String; 6] {
    [
        format!("{}turn;{}", "{".repeat(depth), "}".repeat(depth)),
        format!("if ({}true) turn;", "!".repeat(depth)),
        format!("if (atX2{}) turn;", " && atY2".repeat(depth)),
        format!("{} turn;", "if (atX1) turn; else ".repeat(depth)),
        format!("{} turn;", "if (atX2) ".repeat(depth)),
        format!("{} turn;", "while (facingWest) ".repeat(depth)),
    ]
    .map(|body| format!("procedure main {{ {body} }}"))
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let unclosed =
        ["{", "if ("].map(|opener| format!("procedure main {{ {opener}{}", "(".repeat(100_000)));
    for text in nested(100_000).into_iter().chain(unclosed) {
        Folder::with_program(text)
            .argusc("run p.argus")
            .is_refused("nested more than 1000 levels deep");
    }
}

/// A test's thread has 2 MB of stack, as do those that grade and serve.
#[test]
fn nesting_up_to_the_limit_works() {
    for text in nested(MAX_NESTING as usize - 2) {
        let program = program(&text);
        let (report, refusal) =
            run(&program, &Scene::default(), Engine::Jit(Options::default()), DEFAULT_MAX_STEPS);
        assert_eq!(
            (report.outcome(), report.actions, refusal.is_none()),
            (Outcome::Finished, 1, true)
        );
        assert_eq!(verify(&program, &Exercise::built_in("corner").unwrap()).passed, 0);
        assert!(dump::ast(program.source(), program.procedures()).lines.len() > 990);
    }
}

fn chain(length: usize, calls: usize, last: &str) -> String {
    let links = (0..length)
        .map(|n| format!("procedure p{n} {{ {} }}\n", format!("p{};", n + 1).repeat(calls)));
    format!(
        "procedure main {{ p0; }}\n{}procedure p{length} {{ {last} }}",
        links.collect::<String>()
    )
}

#[test]
fn a_chain_of_twenty_thousand_procedures() {
    let folder = Folder::with_program(chain(20_000, 1, "forward;"));
    let [default, jit] = ["", "--engine jit"]
        .map(|engine| folder.argusc(&format!("run p.argus --json {engine}")).json(1));
    assert_eq!(default["calls"].as_array().unwrap().len(), 20_001);
    assert_eq!(default, jit);
    assert!(folder.argusc("run p.argus").exits(1).contains("... 19991 more calls ..."));
    Folder::with_program(chain(20_000, 1, "p0;"))
        .argusc("check p.argus")
        .is_refused("(19993 more) -> `p0`");
}

#[test]
fn sixty_procedures_that_each_call_the_next_twice() {
    let folder = Folder::with_program(chain(60, 2, "turn;"));
    let [jit, interp] = ["jit", "interp"].map(|engine| {
        folder.argusc(&format!("run p.argus --json --max-steps 1000000 --engine {engine}")).json(1)
    });
    assert_eq!(jit["outcome"], "limit");
    assert_eq!(jit, interp);
}

#[test]
fn a_long_procedure_gives_the_same_on_every_engine() {
    let body = "if (isClear) forward; else turn;\nwhile (atDoor) turn;\n".repeat(700);
    let folder = Folder::with_program(format!(
        "procedure main {{ bark; walk; }}\nprocedure walk {{ while (true) {{\n{body} drop; }} }}"
    ));
    let run = |engine| {
        folder.argusc(&format!("run p.argus --json --at 1,2 --facing east {engine}")).json(1)
    };
    assert_eq!(run("")["line"], 1403);
    for engine in ["--engine jit", "--engine jit -O0"] {
        assert_eq!(run(engine), run(""));
    }
}

#[test]
fn what_is_too_large_to_compile_is_interpreted() {
    let folder = Folder::with_program(format!("procedure main {{ {} }}", "turn;".repeat(200_000)));
    folder.argusc("dump p.argus --emit asm").is_refused("too large to compile");
    let ran = folder.argusc("run p.argus --json --engine jit");
    assert!(ran.stderr.contains("the interpreter ran"));
    assert_eq!(ran.json(0)["actions"], 200_000);
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let text = format!("procedure main {{}}{}", " ".repeat(MAX_SOURCE_BYTES as usize));
    assert!(check(&Source::new("p.argus", &text), Recursion::Off).is_err());
    Folder::with_program(text)
        .argusc("run p.argus")
        .is_refused("larger than the limit of 4194304 bytes");
}

#[test]
fn straight_code_cannot_stall_a_verification_with_a_large_budget() {
    let program = program(&chain(60, 2, &"turn;".repeat(1000)));
    let exercise = crate::support::exercise("steps = 1000000000\ngoal.at = [1, 1]");
    let result = verify(&program, &exercise);
    assert!(result.passed == 0 && result.failures[0].report.actions < 100_000_000);
}

#[test]
#[cfg(target_os = "linux")]
fn sixteen_huge_worlds_full_of_walls_fit_in_little_memory() {
    let folder = Folder::with_program("procedure main { while (isClear) forward; }");
    let sizes: Vec<_> = (4081..=4096).map(|width| format!("{width}x4096")).collect();
    let walls: Vec<_> =
        (5..4080).flat_map(|n| ["east", "south"].map(|side| format!("{n},{n} {side}"))).collect();
    let rest = "start = { at = [1, 900], facing = 'east' }\ngoal.at = [900, 900]";
    folder.write("e.toml", format!("sizes = {sizes:?}\nwalls = {walls:?}\n{rest}"));
    let script = "-c 'ulimit -v 600000; exec \"$0\" verify p.argus --exercise e.toml --json'";
    let mut limited = folder.command("/bin/sh", script);
    assert_eq!(
        crate::support::Ran::of(limited.arg(env!("CARGO_BIN_EXE_argusc"))).json(0)["passed"],
        16
    );
    let [jit, interp] = ["jit", "interp"].map(|engine| {
        folder.argusc(&format!("run p.argus --world e.toml --json --engine {engine}")).json(0)
    });
    assert_eq!((jit["at"].to_string(), jit), ("[900,900]".into(), interp));
}

#[test]
fn errors_are_capped() {
    for statement in ["trun;\n", "turn\n", "go_home;\n", "/**/"] {
        let text = format!("procedure main {{ {} }}", statement.repeat(5000));
        assert_eq!(
            check(&Source::new("p.argus", &text), Recursion::Off).unwrap_err().len(),
            MAX_DIAGNOSTICS
        );
    }
}
