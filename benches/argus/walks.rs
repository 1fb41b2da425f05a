//! Long walks in the largest world, beside the same walks in C.

use std::fs;
use std::process::Command;
use std::time::Duration;

use argus_lithos::argus::ast::{Condition, ConditionKind, Statement, StatementKind};
use argus_lithos::argus::runtime::{
    Bone, Cell, DEFAULT_MAX_STEPS, Heading, Report, Scene, Size, Start,
};
use argus_lithos::argus::{Compiled, Interpreter, Options, Program, Recursion, Source, check};

use crate::{fastest, time};

const RUNS: usize = 9;
const FAR_CORNER: Bone = Bone::At(Cell::new(4096, 4096));

/// The name, the program, and the start.
const WALKS: [(&str, &str, Cell, Heading, Bone); 5] = [
    ("rows", include_str!("walks/rows.argus"), Cell::new(1, 4), Heading::East, FAR_CORNER),
    ("columns", include_str!("walks/columns.argus"), Cell::new(4, 1), Heading::South, FAR_CORNER),
    ("stairs", include_str!("walks/stairs.argus"), Cell::new(5, 1), Heading::East, FAR_CORNER),
    ("carry", include_str!("walks/carry.argus"), Cell::new(1, 4), Heading::East, Bone::Held),
    (
        "recursion",
        include_str!("walks/recursion.argus"),
        Cell::new(1, 4),
        Heading::East,
        FAR_CORNER,
    ),
];

pub fn beside_c() {
    println!("Walks in a 4096x4096 world, in ms; the JIT has its step limit and loop watch on");
    println!(
        "{:10} {:>10} {:>8} {:>8} {:>8} {:>14} {:>12}",
        "walk", "actions", "C -O2", "JIT", "JIT / C", "M actions/s", "interpreter"
    );
    for (name, text, at, facing, bone) in WALKS {
        let program = check(&Source::new(name, text), Recursion::Allowed).expect("a valid walk");
        let (size, at, facing, bone) = (Some(Size::LARGEST), Some(at), Some(facing), Some(bone));
        let scene =
            Start { size, at, facing, bone, ..Start::default() }.scene().expect("a valid start");

        let compiled = Compiled::new(&program, Options::default()).expect("a JIT");
        let run = || compiled.run(&scene, DEFAULT_MAX_STEPS).expect("a stack");
        let report = run();
        assert_eq!(report.stop, None, "{name} finishes");
        let jit = fastest(RUNS, || time(|| drop(run())));
        let c = ["-DCOORDINATES", "-DTABLE"].map(|walls| time_c(&program, walls, &scene, &report));
        let c = c[0].min(c[1]);
        let interpreter =
            Interpreter::new(&program, scene.world(), scene.state(), DEFAULT_MAX_STEPS);
        let interpreter = time(|| assert_eq!(interpreter.run(drop), report)).as_secs_f64() * 1e3;

        let (actions, ratio) = (report.actions, jit / c);
        let rate = actions as f64 / jit / 1e3;
        println!(
            "{name:10} {actions:10} {c:8.1} {jit:8.1} {ratio:8.2} {rate:14.0} {interpreter:12.0}"
        );
    }
}

fn time_c(program: &Program, walls: &str, scene: &Scene, expected: &Report) -> f64 {
    let folder = tempfile::tempdir().expect("a folder");
    let (source, executable) = (folder.path().join("walk.c"), folder.path().join("walk"));
    let mut text = include_str!("world.c").to_owned();
    text.extend(program.names().iter().map(|name| format!("static void argus_{name}(void);\n")));
    for procedure in program.procedures() {
        text += &format!(
            "static void argus_{}(void) {}\n",
            procedure.name.text,
            statement(&procedure.body)
        );
    }
    fs::write(&source, text).expect("room for a file");
    let built = Command::new("cc").args(["-O2", walls, "-o"]).args([&executable, &source]).status();
    assert!(built.expect("a C compiler").success());

    let start = scene.state();
    let bone = if let Bone::At(cell) = start.bone { cell } else { Cell::new(0, 0) };
    let arguments =
        [scene.world().size().width(), start.at.x, start.at.y, start.facing as u16, bone.x, bone.y];
    fastest(RUNS, || {
        let output = Command::new(&executable).args(arguments.map(|n| n.to_string())).output();
        let output = String::from_utf8(output.expect("it runs").stdout).expect("text");
        let (result, nanoseconds) = output.trim().rsplit_once(' ').expect("a result");
        assert_eq!(result, format!("{} {}", expected.actions, expected.state.at), "C agrees");
        Duration::from_nanos(nanoseconds.parse().expect("a number"))
    })
}

fn statement(node: &Statement) -> String {
    match &node.kind {
        StatementKind::Command(command) => format!("{}();", command.name()),
        StatementKind::Call(name) => format!("argus_{name}();"),
        StatementKind::Block(body) => {
            format!("{{ {} }}", body.iter().map(statement).collect::<String>())
        }
        StatementKind::Assert(test) => format!("if (!{}) exit(1);", condition(test)),
        StatementKind::If(test, then, otherwise) => {
            let otherwise = otherwise.as_deref().map(statement).unwrap_or_default();
            format!("if ({}) {{ {} }} else {{ {otherwise} }}", condition(test), statement(then))
        }
        StatementKind::While(test, body) => {
            format!("while ({}) {}", condition(test), statement(body))
        }
    }
}

fn condition(node: &Condition) -> String {
    match &node.kind {
        ConditionKind::Test(test) => format!("{}()", test.name()),
        ConditionKind::Not(inner) => format!("!{}", condition(inner)),
        ConditionKind::And(a, b) => format!("({} && {})", condition(a), condition(b)),
        ConditionKind::Or(a, b) => format!("({} || {})", condition(a), condition(b)),
    }
}
