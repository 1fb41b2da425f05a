//! What the structured instructions mean, by the reference interpreter.

use lithos_machine::flow::{Flow, Place};
use lithos_machine::interpret::{Halt, run};
use lithos_machine::{Genome, Input, Limits, Program, word_float};

fn genome(text: &str) -> Genome {
    text.parse().unwrap()
}

/// Runs on the inputs `[4 7 9]` and 12.
fn halt(text: &str) -> Halt {
    let lists = [vec![4, 7, 9]];
    run(&Program::link(&genome(text)), Limits::default(), Input::with_lists(&[3, 12], &lists), 0)
}

#[test]
fn each_instruction_does_what_the_manual_says() {
    for (text, top) in [
        ("POP POP -5 POP IN1", 12),
        ("IN2", 0),
        ("5 SET7 GET7 GET0 ADD", 5),
        ("1 2 OVER", 1),
        ("1 2 9 SELECT", 2),
        ("1 2 0 SELECT", 1),
        ("-7 3 MOD", 2),
        ("7 -3 MOD", -2),
        ("7 0 MOD", 7),
        ("-2147483648 -1 MOD", 0),
        ("-7 ABS 3 MAX 5 MIN", 5),
        ("0 EACH0 ITEM0 2 MOD ADD", 2),
        ("0 EACH1 INC", 0),
        ("0 4 TIMES INDEX ADD END", 6),
        ("0 -4 TIMES INC END", 0),
        ("0 2 TIMES 3 TIMES END 1 IF INDEX ADD", 1),
        ("18 IN1 WHILE SWAP OVER MOD END POP", 6),
        ("0 1 10 TIMES OVER OVER ADD END", 89),
        ("2 AT0 3 AT0 ADD -1 AT0 ADD", 9),
        ("7 HAS0", -1),
        ("0 HAS0", 0),
        ("EACH0 ITEM0 5 GT INDEX RETURNIF END -1", 1),
        ("8 1 9 RETURNUNLESS", 8),
        ("END END 6", 6),
    ] {
        assert_eq!(halt(text).top, top, "{text}");
    }
}

#[test]
fn end_restores_the_depth_and_keeps_the_top_three_words() {
    let stack = |text: &str| {
        let Halt { memory, sp, .. } = halt(text);
        memory[sp..].iter().rev().copied().collect::<Vec<_>>()
    };
    assert_eq!(stack("1 2 3 4 5 1 IF 6 7 END"), [1, 2, 5, 6, 7]);
    assert_eq!(stack("1 2 3 4 5 6 1 IF POP POP END"), [1, 0, 0, 2, 3, 4]);
}

#[test]
fn a_ninth_block_is_not_opened() {
    assert_eq!(halt(&format!("0 {} INC", "2 TIMES ".repeat(8))).top, 256);
    assert_eq!(halt(&format!("0 {} 0 IF 7", "1 IF ".repeat(8))).top, 7);
}

#[test]
fn floats_have_one_zero_and_divide_by_it_harmlessly() {
    assert_eq!(halt("-1.0 0.0 FMUL").top, 0);
    for (text, top) in
        [("2.5 0.0 FDIV", 2.5), ("-9.0 FSQRT", 3.0), ("2.0 1.5 FGT 0.0 FEXP FADD", 2.0)]
    {
        assert_eq!(word_float(halt(text).top), top, "{text}");
    }
}

#[test]
fn text_and_the_stored_form_give_the_genome_back() {
    for seed in 0..200 {
        for original in lithos_machine::difftest::generate(seed).genomes {
            let stored = serde_json::to_string(&original).unwrap();
            assert_eq!(serde_json::from_str::<Genome>(&stored).unwrap(), original);
            assert_eq!(genome(&original.to_string()), original);
        }
    }
}

#[test]
fn a_bad_operand_is_named() {
    for (text, reason) in [
        ("GET8", "GET needs a number from 0 to 7"),
        ("in", "IN needs a number"),
        ("3000000000", "a whole number must be from"),
        ("1e99", "not a finite"),
        ("ADD2", "not an instruction"),
    ] {
        let error = text.parse::<Genome>().unwrap_err();
        assert!(error.reason.contains(reason), "{text}: {error}");
    }
}

#[test]
fn dead_code_and_stack_shuffling_leave_no_trace_in_a_flow() {
    let flow = |text| Flow::of(&genome(text), Limits::default(), 2, &[Place::Top]);
    assert_eq!(flow("IN0 IN1 MUL POP 1 2 ADD IN0 SWAP IN1 IF 5 SET3 END SUB"), flow("IN0 3 SUB"));
    assert_eq!(flow("IN0 3 SUB").unwrap().nodes().len(), 4);
    assert_eq!(flow("IN0 RANDOM ADD"), None);
}
