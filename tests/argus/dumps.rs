//! The listings of every stage.

use std::fs;

use argus_lithos::argus::Options;
use argus_lithos::argus::dump::{self, LineKind};
use native::{OptLevel, TARGETS, object_isa};

use crate::support::{Folder, example, program, repository};

/// Listings for this machine would differ from one machine to the next.
const X86: &str = "--target x86_64-unknown-linux-gnu";

const WALK: &str = "\
procedure main {
    while (isClear && !atBone) forward; // \"on\" \\ on
    if (atDoor) open; else { assert(false || hasBone); }
}
procedure open { bark; }
";

#[test]
fn each_stage() {
    let folder = Folder::with_program(WALK);
    for stage in ["tokens", "ast", "clif", "clif-opt", "cfg", "asm"] {
        let flags = if stage == "cfg" { "--no-guards" } else { "" };
        insta::assert_snapshot!(
            stage,
            folder.argusc(&format!("dump p.argus --emit {stage} {X86} {flags}")).exits(0)
        );
    }
}

#[test]
fn each_target() {
    let folder = Folder::with_program("procedure main {\n    open;\n}\nprocedure open { bark; }");
    let listing = |target| {
        folder
            .argusc(&format!("dump p.argus --emit asm -O0 --no-guards --target {target}"))
            .exits(0)
    };
    for target in TARGETS {
        insta::assert_snapshot!(target, listing(target));
    }
    assert_eq!(listing("aarch64"), listing("aarch64-unknown-linux-gnu"));
    for target in [
        "mips-unknown-linux-gnu",
        "i686-unknown-linux-gnu",
        "aarch64_be",
        "aarch64-unknown-linux-gnu_ilp32",
        "pentium",
    ] {
        folder
            .argusc(&format!("dump p.argus --emit asm --target {target}"))
            .is_refused("try one of x86_64");
    }
}

#[test]
fn cranelift_reads_and_verifies_the_ir() {
    for name in ["tidy.argus", "there-and-back.argus"] {
        let program = program(&example(name));
        for (level, guards) in
            [(OptLevel::Plain, true), (OptLevel::Plain, false), (OptLevel::Optimised, true)]
        {
            let text = dump::ir(&program, Options { level, guards }, None).unwrap().render(false);
            let functions = cranelift_reader::parse_functions(&text).unwrap();
            assert!(level == OptLevel::Optimised || functions.len() == program.procedures().len());
            for function in functions {
                cranelift_codegen::verify_function(&function, &*object_isa(None, level).unwrap())
                    .unwrap();
            }
        }
    }
}

#[test]
fn every_instruction_has_a_source_line_and_is_understood() {
    let program = program(&example("tidy.argus"));
    for target in TARGETS {
        let listing = dump::assembly(&program, Options::default(), Some(target)).unwrap();
        for line in
            listing.lines.iter().filter(|line| line.kind == LineKind::Code && !line.text.is_empty())
        {
            assert!(
                line.source_line > Some(0) && !line.text.contains(".byte"),
                "{target}: {line:?}"
            );
        }
    }
}

/// Each `$ argusc` line in the manual is run, and must print what follows it. A line of `...` stands
/// for any number of lines.
#[test]
fn the_manual_shows_what_argusc_prints() {
    let mut commands = 0;
    for page in ["argus-language.md", "argus-compiler.md", "argus-exercises.md"] {
        let text = fs::read_to_string(repository("docs").join(page)).unwrap();
        let folder = Folder::new();
        for entry in fs::read_dir(repository("examples/argus")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            folder.write(&format!("examples/argus/{name}"), example(&name));
        }
        for session in
            text.split("```console\n").skip(1).map(|rest| rest.split_once("```").unwrap().0)
        {
            for exchange in format!("\n{session}").split("\n$ ").skip(1) {
                let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                let printed = match command.split_once(' ').unwrap_or((command, "")) {
                    ("cat", name) => {
                        folder.write(name, shown);
                        continue;
                    }
                    ("argusc", arguments) => folder.argusc(arguments),
                    (built, arguments) => {
                        crate::support::Ran::of(&mut folder.command(built, arguments))
                    }
                };
                let printed = printed.stderr + &printed.stdout;
                assert!(matches(shown, &printed), "{page}: {command} printed\n{printed}");
                commands += 1;
            }
        }
    }
    assert!(commands >= 15, "{commands}");
}

fn matches(shown: &str, printed: &str) -> bool {
    let shown = format!("{}\n", shown.trim_end());
    let mut parts = shown.split("...\n");
    let first = parts.next().and_then(|first| printed.strip_prefix(first.trim_start_matches('\n')));
    let rest =
        first.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)));
    rest.is_some_and(|rest| rest.trim().is_empty() || shown.ends_with("...\n"))
}
