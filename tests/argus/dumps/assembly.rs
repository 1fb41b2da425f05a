//! What holds of any machine code, on all four processors and for both languages.

use std::collections::HashMap;

use argus_lithos::argus::dump::{self, LineKind};
use lithos_machine::compile::dump::{Stage, dump};
use lithos_machine::{Genome, Limits, Program};
use native::TARGETS;

use super::{OPTIMISED, PLAIN, programs};

/// Whether an instruction names its target, on any of the four processors.
fn is_direct_branch(mnemonic: &str, operands: &str) -> bool {
    let branches =
        ["j", "b.", "cbz", "cbnz", "tbz", "tbnz", "beq", "bne", "blt", "bge", "bgt", "ble"];
    let is_indirect = match mnemonic {
        "jmp" => operands.starts_with('r'),
        // A call, or the jump into a table.
        "jalr" | "jr" => !operands.contains("%pcrel_lo"),
        _ => false,
    };
    !is_indirect && (mnemonic == "b" || branches.iter().any(|start| mnemonic.starts_with(start)))
}

/// Checks one function, and counts its branches and the entries of its jump tables.
fn check(function: &str) -> [usize; 2] {
    let (mut labelled, mut label, mut rows) = (HashMap::new(), None, Vec::new());
    for line in function.lines().map(|line| line.split(';').next().unwrap().trim()) {
        if let Some(name) = line.strip_suffix(':').filter(|name| name.starts_with('L')) {
            label = Some(name);
        } else if let Some((_offset, text)) = line.split_once("  ") {
            let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
            labelled.extend(label.map(|label| (label, mnemonic)));
            rows.push((label.take().is_some(), mnemonic, operands.trim()));
        }
    }
    let (mut counts, mut falls_through) = ([0; 2], true);
    for (is_labelled, mnemonic, operands) in rows {
        let fault = |what| format!("{mnemonic} {operands} {what} in\n{function}");
        let mut words = operands.split(|letter: char| !letter.is_alphanumeric());
        let target = words.find(|word| word.starts_with('L')).map(|label| labelled.get(label));
        assert_ne!(target, Some(None), "{}", fault("names no line"));
        assert_ne!(mnemonic, "(undecodable)", "{}", fault(""));
        if is_direct_branch(mnemonic, operands) || mnemonic == ".long" {
            let lands_on_code = target.flatten().is_some_and(|mnemonic| !mnemonic.starts_with('.'));
            assert!(lands_on_code, "{}", fault("goes to no labelled instruction"));
            counts[usize::from(mnemonic == ".long")] += 1;
        }
        if mnemonic.starts_with('.') {
            assert!(!falls_through, "{}", fault("would be executed"));
            let is_padding = operands.split(", ").all(|byte| byte == "0x00");
            assert!(mnemonic == ".long" || is_labelled || is_padding, "{}", fault("is never read"));
        } else {
            falls_through =
                !["jmp", "ret", "ud2", "b", "br", "udf", "j", "jr", "jalr", "jg", "unimp"]
                    .contains(&mnemonic);
        }
    }
    counts
}

#[test]
fn argus_branches_go_to_labelled_instructions() {
    let programs = programs();
    for target in TARGETS {
        let mut branches = 0;
        for (program, options) in
            programs.iter().flat_map(|each| [(each, PLAIN), (each, OPTIMISED)])
        {
            let listing = dump::assembly(program, options, Some(target)).unwrap().render(false);
            branches += listing.split("\n\n").map(|function| check(function)[0]).sum::<usize>();
        }
        assert!(branches > 1000, "{target}: {branches}");
    }
}

#[test]
fn lithos_branches_go_to_labelled_instructions_and_tables_are_data() {
    let evolved = include_str!("../../../crates/lithos-machine/src/difftest/evolved.pop");
    let arithmetic = "DUP INC DIV SWAP DUP MUL SWAP DIV RANDOM LOAD DIV DUP JT";
    for target in TARGETS {
        let mut counts = [0; 2];
        for genome in evolved.lines().chain([arithmetic]) {
            let program = Program::link(&genome.parse::<Genome>().unwrap());
            let listing = dump(
                &program,
                Limits::default(),
                (&[7, 3]).into(),
                0,
                Stage::Assembly,
                Some(target),
            );
            let [branches, entries] = check(&listing.unwrap());
            counts = [counts[0] + branches, counts[1] + entries];
        }
        // RISC-V's tables are made of jumps.
        assert!(
            counts[0] > 200 && (counts[1] > 15 || target.starts_with("riscv")),
            "{target}: {counts:?}"
        );
    }
}

/// The chart and the notes come from different records of Cranelift's, so each checks the other.
#[test]
fn a_field_is_stored_from_the_register_that_the_chart_gives_it() {
    let programs = programs();
    for target in TARGETS {
        let (mut stores, mut reloads) = (0, 0);
        for program in &programs {
            let listing = dump::register_allocation(program, OPTIMISED, Some(target)).unwrap();
            let (mut columns, mut places) = (Vec::new(), HashMap::new());
            for line in &listing.lines {
                if line.kind == LineKind::Comment && line.text.starts_with("machine") {
                    let start = |name| line.text.find(name).unwrap();
                    columns =
                        line.text.split_whitespace().map(|name| (name, start(name))).collect();
                }
                if line.kind != LineKind::Code {
                    continue;
                }
                if let Some(field) = line.note.strip_prefix("no line: reload ") {
                    let slot = format!(" {field}");
                    let is_listed = |text: &str| text.contains("; sp+") && text.contains(&slot);
                    assert!(listing.lines.iter().any(|line| is_listed(&line.text)), "{line:?}");
                    reloads += 1;
                } else if !line.note.starts_with("no line") {
                    for &(name, start) in &columns {
                        match line.text[start..].split(' ').next().unwrap() {
                            "|" => {}
                            place => _ = places.insert(name, place),
                        }
                    }
                }
                let Some(field) = line.note.strip_prefix("machine.") else { continue };
                let on_stack =
                    ["[rsp", "[sp", "(sp)", "(%r15)"].iter().any(|base| line.text.contains(base));
                assert!(!on_stack, "{target}: {line:?}");
                let stores_it = ["mov     qword", "str ", "stur ", "sd ", "stg "];
                let instruction =
                    stores_it.iter().find_map(|mnemonic| line.text.split_once(mnemonic));
                if let (Some((_, operands)), Some(&place)) = (instruction, places.get(field))
                    && !places["machine"].is_empty()
                {
                    let has = |place: &str| {
                        operands.split([' ', ',', '[', ']', '(', ')']).any(|word| {
                            place.split(',').any(|each| each == word && !word.is_empty())
                        })
                    };
                    assert!(
                        has(place) && has(places["machine"]),
                        "{target}: {line:?} in\n{}",
                        listing.render(false)
                    );
                    stores += 1;
                }
            }
        }
        assert!(stores > 100, "{target}: {stores}");
        assert!(reloads > 0 || !target.starts_with("x86"), "{target}");
    }
}
