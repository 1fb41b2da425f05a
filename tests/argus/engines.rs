//! Holds compiled code against the interpreter, on random programs in random worlds.

use std::ops::ControlFlow::Continue;

use argus_lithos::argus::runtime::{
    Bone, Cell, Command, DEFAULT_MAX_STEPS, Door, Heading, Outcome, Report, Scene, Size, State,
    Test, Wall, World,
};
use argus_lithos::argus::{Compiled, Event, Interpreter, Options, Program, world_file};
use native::OptLevel;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::common::refuse_executable_memory;
use crate::support::{Folder, Ran, example, program};

const PROCEDURES: usize = 4;

pub fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

fn condition() -> impl Strategy<Value = String> {
    let test = prop_oneof![
        select(&Test::ALL[..]),
        select(&[Test::IsClear, Test::AtBone, Test::HasBone][..])
    ];
    test.prop_map(|test| test.name().to_owned()).prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            inner.clone().prop_map(|a| format!("!{a}")),
            (inner.clone(), select(&["&&", "||"][..]), inner)
                .prop_map(|(a, op, b)| format!("({a} {op} {b})")),
        ]
    })
}

/// Mostly commands that cannot crash, so that runs go far.
fn statement(callees: std::ops::Range<usize>) -> impl Strategy<Value = String> {
    const SAFE: &[&str] = &[
        "turn;",
        "if (isClear) forward;",
        "while (isClear) forward;",
        "if (!isClear) turn; else forward;",
        "if (atDoor && !hasBone) bark;",
        "if (hasBone) drop; else if (atBone) pickup;",
    ];
    let simple = prop_oneof![
        12 => select(SAFE).prop_map(|text| format!("{{ {text} }}")),
        2 => select(&Command::ALL[..]).prop_map(|command| format!("{};", command.name())),
        6 => callees.prop_map(|callee| format!("p{callee};")),
        1 => (condition(), condition()).prop_map(|(a, b)| format!("assert({a} || !{b});")),
    ];
    simple.prop_recursive(3, 12, 4, |inner| {
        prop_oneof![
            3 => prop::collection::vec(inner.clone(), 0..5).prop_map(|body| format!("{{\n{}\n}}", body.join("\n"))),
            1 => (condition(), inner.clone()).prop_map(|(test, then)| format!("if ({test})\n{then}")),
            1 => (condition(), inner.clone(), inner.clone())
                .prop_map(|(test, then, otherwise)| format!("if ({test})\n{then}\nelse {otherwise}")),
            1 => (condition(), inner).prop_map(|(test, body)| format!("while ({test})\n{{ {body} turn; }}")),
        ]
    })
}

pub fn source() -> impl Strategy<Value = String> {
    // Some procedures are long enough to be split.
    (prop::bool::weighted(0.3), prop::bool::weighted(0.08)).prop_flat_map(
        |(is_recursive, is_long)| {
            let procedure = move |n: usize| {
                let callees = if is_recursive { 0 } else { n + 1 }..PROCEDURES + 1;
                prop::collection::vec(
                    statement(callees),
                    if is_long && n < 2 { 60..90 } else { 1..5 },
                )
                .prop_map(move |body| format!("procedure p{n} {{\n{}\n}}\n", body.join("\n")))
            };
            (0..PROCEDURES).map(procedure).collect::<Vec<_>>().prop_map(|procedures| {
                format!(
                    "procedure main {{ p0; p1; }}\n{}procedure p{PROCEDURES} {{ turn; }}",
                    procedures.concat()
                )
            })
        },
    )
}

pub fn scene() -> impl Strategy<Value = Scene> {
    let size = prop_oneof![4 => Just((4, 3)), 4 => (4..10u16, 3..9u16), 1 => (4..1500u16, 3..9u16)];
    size.prop_flat_map(|(width, height)| {
        let size = Size::new(width.into(), height.into()).unwrap();
        let cell = || (1..=width, 1..=height).prop_map(|(x, y)| Cell::new(x, y));
        let heading = || select(&Heading::ALL[..]);
        let wall = (cell(), heading()).prop_map(|(cell, side)| Wall { cell, side });
        let bone = prop_oneof![3 => cell().prop_map(Bone::At), 1 => Just(Bone::Held)];
        let state = (cell(), heading(), bone, select(&Door::ALL[..]))
            .prop_map(|(at, facing, bone, door)| State { at, facing, bone, door });
        (prop::collection::vec(wall, 0..6), state).prop_map(move |(walls, state)| {
            let walls = walls.into_iter().filter(|&wall| World::check_wall(size, wall).is_ok());
            Scene::new(World::new(size, walls).unwrap(), state).unwrap()
        })
    })
}

fn interpret(program: &Program, scene: &Scene, max_steps: u64) -> Report {
    Interpreter::new(program, scene.world(), scene.state(), max_steps).run(drop)
}

#[test]
fn compiled_code_agrees_with_the_interpreter() {
    let seen = std::sync::Mutex::new(std::collections::HashSet::new());
    let max_steps = prop_oneof![2 => Just(DEFAULT_MAX_STEPS), 1 => 0..30u64, 1 => 1000..3000u64];
    let cases = (source(), prop::collection::vec((scene(), max_steps), 24));
    let result = runner(150).run(&cases, |(text, runs)| {
        let program = program(&text);
        let compile = |level, guards| Compiled::new(&program, Options { level, guards }).unwrap();
        let engines = [compile(OptLevel::Plain, true), compile(OptLevel::Optimised, true)];
        let unguarded = compile(OptLevel::Optimised, false);
        for (scene, max_steps) in &runs {
            let case = format!("{text}\n--max-steps {max_steps}, in\n{}", world_file::write(scene));
            let unlimited = interpret(&program, scene, DEFAULT_MAX_STEPS);
            let expected = interpret(&program, scene, *max_steps);
            seen.lock().unwrap().insert(expected.outcome());
            for engine in &engines {
                let report = engine.run(scene, *max_steps).unwrap();
                // Engines may notice at different times that a run is endless, but only if it is.
                match (unlimited.outcome(), report.outcome()) {
                    (Outcome::Endless, Outcome::Endless) => {}
                    (Outcome::Endless, Outcome::Limit)
                        if expected.outcome() == Outcome::Endless =>
                    {
                        prop_assert!(
                            *max_steps < DEFAULT_MAX_STEPS || unlimited.steps > 10_000,
                            "{case}"
                        );
                    }
                    _ => prop_assert_eq!(&report, &expected, "{}", case),
                }
            }
            if unlimited.outcome() != Outcome::Endless {
                let report = unguarded.run(scene, DEFAULT_MAX_STEPS).unwrap();
                prop_assert_eq!(Report { steps: unlimited.steps, ..report }, unlimited, "{}", case);
            }
        }
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(reason, _)) = &result {
        panic!("{reason}");
    }
    result.unwrap();
    assert_eq!(seen.into_inner().unwrap().len(), 5, "every outcome comes up");
}

/// The worst case for a watch that looks only now and then: one loop, with a long period.
#[test]
fn a_repeat_within_ten_thousand_steps_is_reported_as_endless() {
    for text in [
        "procedure main { while (true) if (isClear) forward; else turn; }",
        "procedure main { if (isClear) forward; else turn; main; }",
        "procedure main { while (isClear) forward; turn; main; }",
    ] {
        let folder = Folder::with_program(text);
        for engine in ["jit", "interp"] {
            let flags = "--size 2498x2499 --at 1,1 --facing east --allow-recursion --json";
            let result = folder.argusc(&format!("run p.argus {flags} --engine {engine}")).json(1);
            assert_eq!(result["outcome"], "endless", "{engine}: {text}");
        }
    }
}

#[test]
fn stepping_shows_each_statement_with_the_calls_in_progress() {
    let program = program("procedure main {\nif (atDoor)\nopen;\n}\nprocedure open {\nbark;\n}");
    let scene = Scene::default();
    let mut run = Interpreter::new(&program, scene.world(), scene.state(), 10);
    let mut steps = Vec::new();
    while let Continue(step) = run.step() {
        steps.push((
            step.event,
            step.place.line,
            run.calls().map(|call| call.line).collect::<Vec<_>>(),
        ));
    }
    let expected = [
        (Event::Called(0), 1, vec![]),
        (Event::Tested(true), 2, vec![]),
        (Event::Called(1), 3, vec![3]),
        (Event::Acted(Command::Bark), 6, vec![3]),
        (Event::Returned, 5, vec![]),
        (Event::Returned, 1, vec![]),
    ];
    assert_eq!(steps, expected);
}

#[test]
fn without_executable_memory_the_interpreter_runs_and_says_so() {
    let folder = Folder::with_program(example("fetch.argus"));
    let compiled = folder.argusc("run p.argus");
    assert_eq!(compiled.stderr, "");

    let mut command = folder.argusc_command("run p.argus");
    if !refuse_executable_memory(&mut command) {
        return eprintln!("skipped: this system cannot be asked to refuse executable memory");
    }
    let refused = Ran::of(&mut command);
    assert!(refused.stderr.contains("refused executable memory"), "{refused:?}");
    assert!(refused.stderr.contains("the interpreter ran the program"), "{refused:?}");
    assert_eq!(refused.exits(0), compiled.exits(0));
}
