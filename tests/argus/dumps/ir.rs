//! What holds of the IR of any program.

use std::collections::HashMap;

use argus_lithos::argus::dump::{self, Line, LineKind};
use native::{OptLevel, object_isa};

use super::{OPTIMISED, PLAIN, UNGUARDED, programs};

#[test]
fn cranelift_reads_and_verifies_the_ir() {
    for (program, options) in programs().iter().flat_map(|each| [(each, PLAIN), (each, OPTIMISED)])
    {
        let text = dump::ir(program, options, None).unwrap().render(false);
        let functions = cranelift_reader::parse_functions(&text).unwrap();
        assert!(
            options.level == OptLevel::Optimised || functions.len() == program.procedures().len()
        );
        for function in functions {
            let isa = object_isa(None, options.level).unwrap();
            cranelift_codegen::verify_function(&function, &*isa).unwrap();
        }
    }
}

/// Only the check before `forward` keeps an index into the world's tables in bounds. A load that
/// may move could be lifted above that check.
#[test]
fn only_loads_from_the_machine_itself_may_move() {
    let mut counts = [0; 2];
    for (program, options) in programs().iter().flat_map(|each| [(each, PLAIN), (each, OPTIMISED)])
    {
        for line in dump::ir(program, options, None).unwrap().lines {
            if line.kind == LineKind::Code && line.text.contains("readonly") {
                let may_move = line.text.contains("can_move");
                assert_eq!(may_move, line.note.starts_with("machine."), "{line:?}");
                counts[usize::from(may_move)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

/// A new `cell` can only be the work of `forward`, and a new `heading` that of `turn`.
#[test]
fn each_change_to_a_field_is_tied_to_a_command_that_makes_it() {
    let commands = |field: &str| match field.trim_start_matches("machine.") {
        "cell" => &["forward"][..],
        "heading" | "stride" => &["turn"],
        "sight" => &["forward", "turn"],
        "obstacles" => &["bark"],
        "actions" => &["forward", "turn", "bark", "pickup", "drop"],
        _ => &[],
    };
    let mut checked = 0;
    for (program, options) in
        programs().iter().flat_map(|each| [(each, OPTIMISED), (each, UNGUARDED)])
    {
        let lines = dump::ir(program, options, None).unwrap().lines;
        for function in lines.split(|line| line.text == "}") {
            let sums: HashMap<_, _> = (function.iter())
                .filter_map(|line| Some((line.text.trim().split_once(" = ")?, line)))
                .filter(|((_, operation), _)| {
                    operation.starts_with("iadd") || operation.starts_with("bxor")
                })
                .map(|((value, _), line)| (value, line))
                .collect();
            for (value, field) in field_values(function) {
                if let (Some(sum), words @ [_, ..]) = (sums.get(value), commands(field)) {
                    let source = program.source().quote_line(sum.source_lines[0]);
                    assert!(
                        words.iter().any(|word| source.contains(word)),
                        "{field}: {sum:?} in {source}"
                    );
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 1000, "{checked}");
}

/// Each value that is stored in a field, or passed to a block as one, with the field's name.
fn field_values(function: &[Line]) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    for line in function.iter().filter(|line| line.kind == LineKind::Code) {
        if let Some((_, operands)) = line.text.split_once("store.i64 notrap aligned ") {
            found.push((operands.split_once(',').unwrap().0, line.note.as_str()));
        }
        for call in line.text.split("block").skip(1) {
            let Some((number, arguments)) =
                call.split_once(')').and_then(|call| call.0.split_once('('))
            else {
                continue;
            };
            let label =
                function.iter().find(|line| line.text.starts_with(&format!("block{number}(")));
            found.extend(arguments.split(", ").zip(label.unwrap().note.split(", ")));
        }
    }
    found
}

/// The differences are true ones: applied in turn, they lead from the plain IR to the optimised.
#[test]
fn the_passes_add_up_to_the_optimised_ir() {
    // Names differ, so lines are compared without their digits.
    let shape = |text: &str| text.trim().replace(|letter: char| letter.is_ascii_digit(), "");
    for program in programs().iter().step_by(2) {
        let passes = dump::passes(program, OPTIMISED, None).unwrap().lines;
        let mut sections = passes.split(|line| line.kind == LineKind::Pass).skip(1);
        let mut lines: Vec<_> =
            sections.next().unwrap()[1..].iter().map(|line| line.text.as_str()).collect();
        for line in sections.flatten() {
            match line.kind {
                LineKind::Added => lines.push(&line.text[2..]),
                LineKind::Removed => {
                    let place = lines.iter().position(|text| *text == &line.text[2..]);
                    lines.swap_remove(place.unwrap_or_else(|| panic!("{line:?} was not there")));
                }
                _ => {}
            }
        }
        let optimised = dump::ir(program, OPTIMISED, None).unwrap().lines;
        let [reached, expected] =
            [lines, optimised.iter().map(|line| line.text.as_str()).collect()].map(|lines| {
                let mut shapes: Vec<_> =
                    lines.into_iter().filter(|text| !text.is_empty()).map(shape).collect();
                shapes.sort();
                shapes
            });
        assert_eq!(reached, expected);
    }
}
