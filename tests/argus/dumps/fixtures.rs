//! Small programs beside their listings. Each snapshot pins one pass, or one stage's source lines.

use native::TARGETS;

use crate::support::Folder;

/// Listings for this machine would differ from one machine to the next.
const X86: &str = "--target x86_64-unknown-linux-gnu";

/// A program that gives each pass something to do. `split` needs one too long to show.
const PASSES: [(&str, &str); 10] = [
    ("inline", "procedure main {\n  put;\n}\nprocedure put {\n  assert(true);\n}"),
    ("unroll", "procedure main {\n  if (hasBone)\n    main;\n}"),
    ("registers", "procedure main {\n  forward;\n}"),
    ("known-tests", "procedure main {\n  if (hasBone)\n    drop;\n}"),
    ("merge-turns", "procedure main {\n  turn;\n  turn;\n}"),
    ("rotate-loops", "procedure main {\n  while (hasBone)\n    drop;\n}"),
    ("unreachable-code", "procedure main {\n  if (false)\n    assert(hasBone);\n}"),
    ("constant-phis", "procedure main {\n  if (false)\n    turn;\n}"),
    ("simplify", "procedure main {\n  pickup;\n  drop;\n}"),
    (
        "hoist",
        "procedure main {\n  if (hasBone) {\n    while (atBone)\n      if (atX1)\n        turn;\n  }\n}",
    ),
];

fn dump(text: &str, flags: &str) -> String {
    Folder::with_program(text).argusc(&format!("dump p.argus --allow-recursion {flags}")).exits(0)
}

fn pin(name: &str, text: &str, listing: &str) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, format!("{text}\n\n{listing}"));
    });
}

fn pass(text: &str, name: &str) -> String {
    let all = dump(text, &format!("--emit passes --no-guards {X86}"));
    let section =
        all.split("\n== ").find(|section| section.starts_with(&format!("{name}:"))).unwrap();
    assert!(!section.contains("no change"), "{section}");
    section.into()
}

#[test]
fn each_pass() {
    for (name, text) in PASSES {
        pin(&format!("pass-{name}"), text, &pass(text, name));
    }
    let long = format!("procedure main {{ {} }}", "assert(true);".repeat(300));
    assert!(pass(&long, "split").contains("+ function %main_part1"));

    let all = dump("procedure main {}", "--emit passes");
    assert_eq!(all.lines().filter(|line| line.starts_with("== ")).count(), PASSES.len() + 2);
}

#[test]
fn the_front_end() {
    let text = "procedure main {
    while (isClear && !atBone) forward; // \"on\" \\ on
    if (atDoor) open; else { assert(false || hasBone); }
}
procedure open { bark; }";
    for stage in ["tokens", "ast"] {
        pin(stage, text, &dump(text, &format!("--emit {stage}")));
    }
}

#[test]
fn the_guards_and_the_graph() {
    let text = "procedure main {\n  while (hasBone) // \"on\" \\ &\n    drop;\n}";
    pin("guards", text, &dump(text, &format!("--emit clif {X86}")));
    pin("cfg", text, &dump(text, &format!("--emit cfg --no-guards {X86}")));
}

#[test]
fn the_source_line_of_each_instruction() {
    let text = "procedure main {\n  bark;\n  while (isClear) {\n    forward;\n  }\n  turn;\n}";
    pin("lines-clif-opt", text, &dump(text, &format!("--emit clif-opt --no-guards {X86}")));
    for target in TARGETS {
        let listing = dump(text, &format!("--emit asm --no-guards --target {target}"));
        let processor = target.split_once('-').unwrap().0;
        assert_eq!(listing, dump(text, &format!("--emit asm --no-guards --target {processor}")));
        pin(&format!("lines-{processor}"), text, &listing);
    }

    // The optimiser makes one addition of the two arms', and then copies it back into each.
    let text = "procedure main {\n  if (hasBone)\n    drop;\n  else\n    take;\n}\n\
                procedure take {\n  pickup;\n}";
    pin(
        "lines-shared-and-inlined",
        text,
        &dump(text, &format!("--emit clif-opt --no-guards {X86}")),
    );
}

#[test]
fn registers_and_spills() {
    let text = "procedure main {\n  while (isClear)\n    forward;\n  main;\n}";
    let listing = dump(text, "--emit regalloc --target s390x");
    pin("regalloc", text, &listing.split_inclusive('\n').take(70).collect::<String>());
}
