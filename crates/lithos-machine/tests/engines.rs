//! The compiler and the shortcuts against the reference interpreter.

use lithos_machine::difftest::{Batch, Ending, Start, Subject, check, engines, generate, search};
use lithos_machine::engine::{Engine, EngineKind, Work};
use lithos_machine::{Gene, Genome, Input, Limits, Opcode};

fn assert_agreement(batch: &Batch) -> Work {
    check(&engines(), batch).unwrap_or_else(|difference| panic!("{difference}"))
}

fn genome(text: &str) -> Genome {
    text.parse().unwrap()
}

fn starts(inputs: impl IntoIterator<Item = Vec<i32>>) -> Vec<Start> {
    inputs
        .into_iter()
        .zip(0..)
        .map(|(input, key)| Start { input, key, ..Start::default() })
        .collect()
}

#[test]
fn generated_cases_agree_and_take_every_shortcut() {
    let work =
        search(&engines(), 1, 12_000, |_| {}).unwrap_or_else(|difference| panic!("{difference}"));
    assert!(work.compiled_steps > 1_000_000, "{work:?}");
    assert!(work.fast_forwarded_steps > 1_000_000, "{work:?}");
    assert!(work.remembered_runs > 1000, "{work:?}");
    assert!(work.lockstep_runs > 5000, "{work:?}");
    assert!(work.vector_runs > 10_000, "{work:?}");
}

/// Like a table's rows, these inputs share a few paths, and fill several batches and part of another.
#[test]
fn many_inputs_of_small_words_agree_in_lockstep() {
    let mut work = Work::default();
    for seed in 0..100 {
        let inputs =
            (0..81).map(|n| [1, 3, 9, 27].map(|unit| n / unit % 3 * (n % 2 + 1) - 1).to_vec());
        let limits = Limits::new(4 + seed % 20, 60).unwrap();
        work += assert_agreement(&Batch { limits, starts: starts(inputs), ..generate(seed) });
    }
    assert!(work.lockstep_runs > 30_000 && work.vector_runs > 30_000, "{work:?}");
}

#[test]
fn ret_agrees_at_every_index() {
    for seed in 0..12 {
        let mut batch = generate(seed);
        let code: Genome = [&[Opcode::Ret.into()], &batch.genomes[0][..]].concat().into();
        batch.starts = starts((-1..=code.len() as i32 + 1).map(|address| vec![address, 3]));
        batch.genomes = vec![code];
        assert!(assert_agreement(&batch).compiled_steps > 0);
    }
}

#[test]
fn timeouts_agree_at_every_step_of_a_trace() {
    let genomes = vec![genome("DUP INC SWAP RANDOM ADD DUP LOAD MUL CONST1 STORE RANDOM RET")];
    for time in 1..=60 {
        let limits = Limits::new(50, time).unwrap();
        assert_agreement(&Batch {
            limits,
            genomes: genomes.clone(),
            starts: starts([vec![], vec![4, -1]]),
        });
    }
}

#[test]
fn wrapping_agrees_at_both_ends_of_memories_from_2_to_1000() {
    let falling = genome("LABEL0 DUP INC DUP SWAP DUP LOAD JMP LABEL0");
    let rising = genome("LABEL0 ADD INC SWAP SUB POP JMP LABEL0");
    for memory in (2..=24).chain([63, 64, 65, 383, 999, 1000]) {
        let (limits, genomes) =
            (Limits::new(memory, 4000).unwrap(), vec![falling.clone(), rising.clone()]);
        assert_agreement(&Batch { limits, genomes, starts: starts([vec![1, 2], vec![-3]]) });
    }
}

/// The compiler folds constants into arithmetic, and knows when two words are the same.
#[test]
fn arithmetic_agrees_on_every_pair_of_kinds_of_word() {
    let least = format!("CONST1 {}", "DUP ADD ".repeat(31));
    let constants = ["CONST0", "CONST1", "CONST0 DEC", &least];
    let kinds = [constants, ["DUP", "DUP INC", "RANDOM NOT", "CONST1 LOAD"]].concat();
    for (x, y) in kinds.iter().flat_map(|x| kinds.iter().map(move |y| (x, y))) {
        let code = "ADD SUB MUL DIV EQ NE LT GT LE GE AND OR".split(' ');
        let code: String = code.map(|opcode| format!("{x} {y} {opcode} ")).collect();
        let starts = starts([i32::MIN, -1, 0, 7].map(|word| vec![word, word]));
        let batch = Batch { limits: Limits::default(), genomes: vec![genome(&code)], starts };
        assert!(assert_agreement(&batch).compiled_steps > 0);
    }
}

/// Small divisors take another way through compiled code, which must round as division does.
#[test]
fn division_agrees_next_to_the_largest_and_smallest_multiples_of_each_small_divisor() {
    let inputs = (-260..=260).flat_map(|y: i32| {
        let largest = i32::MAX - i32::MAX.checked_rem(y).unwrap_or(0);
        let near = |x: i32| [-1, 0, 1].map(|step| vec![y, x.saturating_add(step)]);
        [0, y, -y, largest, -largest, i32::MIN].into_iter().flat_map(near).collect::<Vec<_>>()
    });
    let (limits, genomes) = (Limits::new(4, 1).unwrap(), vec![genome("DIV"), genome("MOD")]);
    let work = assert_agreement(&Batch { limits, genomes, starts: starts(inputs) });
    assert!(work.compiled_steps > 9000, "{work:?}");
}

#[test]
fn a_result_is_not_shared_with_a_relative_long_enough_to_take_another_path() {
    let short = format!("RET {}", "LABEL0 CONST1 JMP LABEL0 ".repeat(2));
    let genomes = vec![genome(&short), genome(&format!("{short} {}", "DEC ".repeat(30)))];
    let limits = Limits::new(1000, 500).unwrap();
    assert_agreement(&Batch {
        limits,
        genomes,
        starts: starts([vec![20], vec![20], vec![90], vec![90]]),
    });
}

#[test]
fn a_loop_over_a_large_memory_is_fast_forwarded() {
    let mut engine = Engine::new(EngineKind::Auto, Limits::new(1_000_000, 1_000_000).unwrap());
    engine.load(&[genome("INC INC POP RET")]);
    let mut runner = engine.runner();
    let halt = runner.run_whole(0, &[], 0);
    assert_eq!((halt.sp, &halt.memory[499_996..500_002]), (500_000, &[2, 0, 2, 0, 0, 0][..]));
    assert!(runner.work().fast_forwarded_steps > 990_000);
}

#[test]
fn code_lives_while_any_relative_does() {
    let relative = |tail: &str| genome(&format!("RANDOM ADD CONST0 RET {tail}"));
    let mut engine = Engine::new(EngineKind::Auto, Limits::default());
    let mut compilations_for = |genome: Genome| {
        engine.load(&[genome]);
        let mut runner = engine.runner();
        (0..2000).for_each(|key| _ = runner.run(0, (&[]).into(), key));
        runner.work().compilations
    };
    assert_eq!(compilations_for(relative("INC")), 1);
    assert_eq!(compilations_for(relative("DEC DEC")), 0);
    assert_eq!(compilations_for(genome("INC")), 0);
    assert_eq!(compilations_for(relative("INC")), 1, "the code was freed");
}

#[test]
fn timeouts_agree_at_every_step_of_nested_blocks() {
    let nested =
        genome("EACH0 ITEM0 TIMES INDEX IF 1 ADD END END DUP 9 GT 5 RETURNIF END 3 WHILE DEC END");
    let start = |list: &[i32]| Start { input: vec![0], lists: vec![list.to_vec()], key: 0 };
    let starts = [&[][..], &[1], &[3, 0, 2], &[6, 7, 8], &[i32::MAX]].map(start).to_vec();
    for time in 1..=130 {
        let limits = Limits::new(50, time).unwrap();
        let work = assert_agreement(&Batch {
            limits,
            genomes: vec![nested.clone()],
            starts: starts.clone(),
        });
        assert!(work.vector_runs > 0);
    }
}

#[test]
fn float_arithmetic_agrees_on_awkward_words() {
    let floats = [0.0, -0.0, 1.0, -2.5, 1e-44, 3e38, 77.7, f32::INFINITY, f32::NAN, -f32::NAN];
    let words = floats.map(|float| float.to_bits() as i32);
    let starts = starts(words.iter().flat_map(|&x| words.map(|y| vec![x, y])));
    let opcodes = Opcode::ALL.into_iter().filter(|opcode| opcode.is_float());
    let genomes = opcodes.map(|opcode| [opcode].into_iter().collect()).collect();
    let work = assert_agreement(&Batch { limits: Limits::default(), genomes, starts });
    assert!(work.compiled_steps > 1000 && work.vector_runs > 1000, "{work:?}");
}

#[test]
fn an_identity_is_not_taken_for_a_plain_input() {
    let mut engine = Engine::new(EngineKind::Auto, Limits::default());
    engine.load(&[genome(&"INC ".repeat(100))]);
    let mut runner = engine.runner();
    let inputs = [Input::with_identity(&[7], &[1]), (&[1]).into()];
    assert_eq!(
        [inputs, inputs].map(|inputs| inputs.map(|it| runner.run(0, it, 0).top)),
        [[107, 101]; 2]
    );
    assert_eq!(runner.work().remembered_runs, 2);
}

/// The interpreter, but with `GE` taken for `GT`.
struct WrongOnTies;

impl Subject for WrongOnTies {
    fn name(&self) -> &str {
        "wrong on ties"
    }

    fn run(&self, batch: &Batch) -> (Vec<Ending>, Work) {
        let miscompile =
            |&gene: &Gene| if gene.opcode() == Opcode::Ge { Opcode::Gt.into() } else { gene };
        let genomes =
            batch.genomes.iter().map(|genome| genome.iter().map(miscompile).collect()).collect();
        let interpreter = engines().into_iter().find(|engine| engine.name() == "interp").unwrap();
        interpreter.run(&Batch { genomes, ..batch.clone() })
    }
}

#[test]
fn a_wrong_engine_is_caught_and_its_case_shrunk() {
    let difference = search(&[Box::new(WrongOnTies)], 1, 10_000, |_| {}).unwrap_err();
    assert_eq!(difference.subject, "wrong on ties");
    assert_eq!(
        serde_json::to_string(&difference.batch).unwrap(),
        r#"{"limits":[2,1],"genomes":["GE"],"starts":[{"input":[],"key":0}]}"#
    );
}
