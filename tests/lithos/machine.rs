//! The machine's definition, on every engine, with values worked out from the manual.

use argus_lithos::lithos::engine::{Engine, EngineKind};
use argus_lithos::lithos::interpret::Halt;
use argus_lithos::lithos::random::derive;
use argus_lithos::lithos::{Genome, Limits, Program};

fn run_within(text: &str, input: &[i32], memory: u64, time: u64) -> Halt {
    let genome: Genome = text.parse().unwrap();
    let [interpreted, compiled, auto] = [EngineKind::Interp, EngineKind::Jit, EngineKind::Auto]
        .map(|kind| {
            let mut engine = Engine::new(kind, Limits::new(memory, time).unwrap());
            engine.load(std::slice::from_ref(&genome));
            engine.runner().run_whole(0, input, 5)
        });
    assert_eq!([&compiled, &auto], [&interpreted; 2], "{text}");
    interpreted
}

fn run(text: &str, input: &[i32]) -> Halt {
    run_within(text, input, 1000, 10_000)
}

#[test]
fn arithmetic_wraps_and_division_never_traps() {
    let (min, max) = (i32::MIN, i32::MAX);
    for (opcode, x, y, result) in [
        ("ADD", max, 1, min),
        ("SUB", min, 1, max),
        ("MUL", 65536, 65537, 65536),
        ("DIV", -7, 2, -3),
        ("DIV", 7, 0, 7),
        ("DIV", min, -1, min),
        ("DIV", 7, -1, -7),
        ("LT", -1, 1, -1),
        ("GE", -1, 1, 0),
        ("AND", 6, 3, 2),
        ("OR", 6, 3, 7),
    ] {
        assert_eq!(run(opcode, &[y, x]).top, result, "{x} {opcode} {y}");
    }
}

#[test]
fn the_stack_wraps_at_both_ends_and_leaves_popped_words() {
    let pushed = run("CONST1", &[]);
    assert_eq!((pushed.sp, pushed.memory[999]), (999, 1));
    assert_eq!(run("ADD", &[3, 4]).memory[..2], [3, 7]);
    let lapped = run_within("POP POP ADD", &[1, 2, 4], 3, 10);
    assert_eq!((lapped.sp, lapped.memory), (0, vec![5, 2, 4]));
}

#[test]
fn addresses_outside_memory_are_consumed() {
    assert_eq!(run("LOAD", &[2, 0, 9]).top, 9);
    for address in [-1, 1000, i32::MIN] {
        let loaded = run("LOAD", &[address, 8]);
        assert_eq!((loaded.sp, loaded.top), (1, 8));
        let stored = run("STORE", &[7, address]);
        assert_eq!((stored.sp, stored.memory.iter().filter(|&&word| word == 7).count()), (2, 1));
    }
}

#[test]
fn ret_goes_to_any_index_up_to_the_length_and_otherwise_on() {
    let increments = |address| run("RET INC INC INC", &[address]).top;
    assert_eq!([-1, 1, 2, 3, 4, 5].map(increments), [3, 3, 2, 1, 0, 3]);
}

#[test]
fn branches_go_past_the_nearest_matching_run() {
    let target =
        |text: &str, index: usize| Program::link(&text.parse::<Genome>().unwrap())[index].target;
    assert_eq!(target("LABEL0 INC INC JMP LABEL0 INC LABEL0", 3), 1, "the earlier on a tie");
    assert_eq!(target("LABEL0 INC INC INC JMP LABEL0 INC LABEL0", 4), 8);
    assert_eq!(target("LABEL0 LABEL0 INC JMP LABEL0", 3), 4, "a part of a run is no match");
    assert_eq!(target("LABEL0 JT INC", 1), 2, "no template");
}

#[test]
fn the_budget_is_exact() {
    for time in 1..=40 {
        let halt = run_within("LABEL0 INC INC INC JMP LABEL0", &[], 10, time);
        let turns = time as i32 - 1;
        assert_eq!((halt.steps, halt.top), (time as u32, turns - turns / 4));
        assert!(halt.timed_out);
    }
    assert!(!run_within("INC INC", &[], 10, 2).timed_out, "the last step reached the end");
}

#[test]
fn random_gives_the_bits_of_the_key_in_order() {
    let halt = run_within("LABEL0 RANDOM JMP LABEL0", &[], 6000, 10_001);
    let bits = (0..5000).map(|draw| (derive(5, draw / 64) >> (draw % 64)) as i32 & 1);
    assert_eq!(halt.draws, 5000);
    assert!(bits.eq(halt.memory.into_iter().rev().take(5000)));
}

#[test]
fn the_examples_compute_what_they_say() {
    assert_eq!(run(include_str!("../../examples/lithos/factorial.lithos"), &[10]).top, 3_628_800);
    assert_eq!(run(include_str!("../../examples/lithos/square.lithos"), &[7]).top, 50);
}
