//! The listings of every stage.

mod assembly;
mod fixtures;
mod ir;

use std::fs;

use argus_lithos::argus::{Options, Program};
use native::{OptLevel, TARGETS};
use proptest::strategy::{Strategy, ValueTree};

use crate::engines;
use crate::support::{Folder, program, repository};

const PLAIN: Options = Options { level: OptLevel::Plain, guards: true };
const OPTIMISED: Options = Options { level: OptLevel::Optimised, guards: true };
const UNGUARDED: Options = Options { level: OptLevel::Optimised, guards: false };

/// The examples, and some random programs.
fn programs() -> Vec<Program> {
    let examples =
        fs::read_dir(repository("examples/argus")).unwrap().map(|each| each.unwrap().path());
    let examples = examples.filter(|path| path.extension().is_some_and(|ending| ending == "argus"));
    let mut runner = engines::runner(0);
    let random = (0..).map(|_| engines::source().new_tree(&mut runner).unwrap().current());
    let texts = (examples.map(|path| fs::read_to_string(path).unwrap()))
        .chain(random.filter(|text| text.len() < 1500).take(12));
    texts.map(|text| program(&text)).collect()
}

#[test]
fn a_program_that_only_parses_has_a_tree() {
    let folder = Folder::with_program("procedure walk { stroll; walk; }");
    assert!(folder.argusc("dump p.argus --emit ast").exits(0).contains("|- call stroll"));
    folder.argusc("dump p.argus --emit clif").is_refused("stroll");
    folder.write("p.argus", "procedure main { turn }");
    folder.argusc("dump p.argus --emit ast").is_refused("`;`");
}

#[test]
fn a_line_of_the_tree_is_short_however_deep_its_node_is() {
    let text = format!("procedure main{}turn; turn;{}", "{".repeat(990), "}".repeat(990));
    let tree = Folder::with_program(text).argusc("dump p.argus --emit ast").exits(0);
    assert_eq!(tree.lines().count(), 992);
    assert!(tree.lines().all(|line| line.len() < 100));
    assert!(tree.lines().last().unwrap().starts_with("(+969) "), "{tree}");
}

#[test]
fn the_graph_follows_the_level_and_marks_loops() {
    let text = "procedure main { while (isClear) step; } procedure step { forward; }";
    let folder = Folder::with_program(text);
    let graph =
        |level| folder.argusc(&format!("dump p.argus --emit cfg --no-guards {level}")).exits(0);
    let (plain, optimised) = (graph("-O0"), graph("-O1"));
    assert!(plain.contains("cluster_step") && !optimised.contains("cluster_step"));
    assert!(plain.contains("main_block4 -> main_block1 [label=\"\", color=blue"), "{plain}");
    assert!(
        optimised.contains("main_block1 -> main_block1 [label=\"true\", color=blue"),
        "{optimised}"
    );
}

/// Cranelift takes many triples that it then fails on. Each must work, or be refused by name.
#[test]
fn every_target_works_or_is_refused() {
    use argus_lithos::argus::{dump, object};
    let program = program("procedure main { while (isClear) { forward; main; } }");
    let systems = [
        "",
        "-unknown-none",
        "-unknown-linux-gnu",
        "-unknown-freebsd",
        "-unknown-uefi",
        "-apple-darwin",
        "-apple-ios",
        "-pc-windows-msvc",
        "-pc-windows-gnu",
        "-ibm-aix",
        "-unknown-wasi",
        "-unknown-emscripten",
        "-unknown-none-macho",
        "-unknown-none-coff",
        "-unknown-none-wasm",
    ];
    let mut accepted = Vec::new();
    for processor in TARGETS.map(|triple| triple.split_once('-').unwrap().0) {
        for target in systems.map(|system| format!("{processor}{system}")) {
            let listing = dump::assembly(&program, OPTIMISED, Some(&target)).map(drop);
            match listing.and(object(&program, OPTIMISED, Some(&target), &Default::default())) {
                Ok(_) => accepted.push(target),
                Err(error) => {
                    assert!(error.to_string().contains("try one of"), "{target}: {error}")
                }
            }
        }
    }
    for target in ["s390x", "x86_64-unknown-none", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"]
    {
        assert!(accepted.iter().any(|each| each == target), "{target}");
    }

    let folder = Folder::with_program("procedure main {}");
    for target in [
        "s390x-pc-windows-msvc",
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
