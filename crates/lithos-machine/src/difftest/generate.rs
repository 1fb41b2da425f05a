//! Makes batches that reach the corners of the engines.

use std::sync::LazyLock;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg as Random;

use super::{Batch, Start};
use crate::Opcode::{self, *};
use crate::notation::parse_population;
use crate::{Gene, Genome, Limits, float_word};

const GENOMES: usize = 4;
const STARTS: usize = 16;
/// How many runs a batch has.
pub const CASES_PER_BATCH: u64 = (GENOMES * STARTS) as u64;

/// The beginnings of genomes that evolved to play Go.
static EVOLVED: LazyLock<Vec<Genome>> =
    LazyLock::new(|| parse_population(include_str!("evolved.pop")).expect("a valid population"));

/// The batch for a seed. One in three has structured instructions.
pub fn generate(seed: u64) -> Batch {
    let random = &mut Random::seed_from_u64(seed);
    let memory = match random.random_range(0..8) {
        0 => random.random_range(2..=8),
        1 | 2 => random.random_range(9..=100),
        3 | 4 => random.random_range(101..=1000),
        5 | 6 => 1000,
        _ => random.random_range(1001..=4000),
    };
    let longest_time = pick(random, &[20, 300, 300, 2000, 2000, 2000, 12_000]);
    let limits = Limits::new(memory, random.random_range(1..=longest_time)).expect("in range");

    let is_structured = random.random_ratio(1, 3);
    let first = if is_structured { structured_genome(random) } else { classic_genome(random) };
    let mut genomes = vec![first];
    while genomes.len() < GENOMES {
        let parent = genomes.choose(random).expect("there is a first");
        genomes.push(match is_structured {
            true => {
                mutant(random, parent, |random, added| structured_code(random, added, &INTEGERS))
            }
            false => mutant(random, parent, classic_genes),
        });
    }
    let mut starts: Vec<Start> = Vec::new();
    while starts.len() < STARTS {
        // Repeated inputs with fresh keys show up a remembered result that should not have been.
        let input = match starts.choose(random).filter(|_| random.random_ratio(1, 4)) {
            Some(earlier) => earlier.input.clone(),
            None => input(random, limits.memory(), genomes[0].len()),
        };
        let count = if is_structured { random.random_range(0..3) } else { 0 };
        let list = |_| (0..pick(random, &[0, 1, 3, 20])).map(|_| any_word(random)).collect();
        starts.push(Start { input, lists: (0..count).map(list).collect(), key: random.random() });
    }
    Batch { limits, genomes, starts }
}

fn classic_genome(random: &mut Random) -> Genome {
    let longest = pick(random, &[4, 12, 12, 40, 40, 200]);
    let length = random.random_range(0..=longest);
    let opcodes = match random.random_range(0..6) {
        0 => code(random, length, &[]),
        1 => code(random, length, &[Label0, Label0, Label1, Label1, Jmp, Jt, Jf, Call]),
        2 => code(random, length, &[Inc, Inc, Inc, Ret, Ret, Random, Pop, Add, Load]),
        3 => {
            let favoured = code(random, 4, &[]);
            let mut body = code(random, length.min(14), &favoured);
            body.retain(|opcode| !opcode.is_label());
            let (first, last): (&[_], &[_]) = pick(random, &LOOPS);
            [first, &body, last].concat()
        }
        4 => {
            let favoured = code(random, 5, &[]);
            let [before, after] = [(); 2].map(|()| code(random, length / 2, &favoured));
            [&before, pick(random, &LOOPS).1, &after].concat()
        }
        _ => {
            let evolved = EVOLVED.choose(random).expect("not empty");
            return mutant(random, evolved, classic_genes);
        }
    };
    opcodes.into_iter().collect()
}

const INTEGERS: [Opcode; 41] = [
    Integer,
    Integer,
    In,
    In,
    Get,
    Set,
    Dup,
    Swap,
    Pop,
    Over,
    Select,
    Const1,
    Inc,
    Not,
    Abs,
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Min,
    Max,
    Eq,
    Lt,
    Ge,
    And,
    Or,
    If,
    While,
    Times,
    Each,
    End,
    End,
    End,
    Index,
    Item,
    At,
    Has,
    ReturnIf,
    ReturnUnless,
    Label0,
];

/// Whole-number code, float code, code that favours a few instructions, or any mixture.
fn structured_genome(random: &mut Random) -> Genome {
    let longest = pick(random, &[4, 12, 12, 40, 40, 100]);
    let floats = Opcode::ALL.into_iter().filter(|opcode| opcode.is_float());
    let opcodes = match random.random_range(0..6) {
        0 => floats.chain([Float, In, In, In, In, Dup, Over, Select, Set, Get, ReturnIf]).collect(),
        1 => Opcode::ALL.to_vec(),
        2 | 3 => (0..6).map(|_| pick(random, &INTEGERS)).chain([In, Integer]).collect(),
        _ => INTEGERS.to_vec(),
    };
    let length = random.random_range(0..=longest);
    structured_code(random, length, &opcodes).into()
}

fn structured_code(random: &mut Random, length: usize, opcodes: &[Opcode]) -> Vec<Gene> {
    let gene = |_| match pick(random, opcodes) {
        Integer => Gene::integer(any_word(random)),
        Float => Gene::float(any_float(random)),
        opcode => {
            Gene::numbered(opcode, pick(random, &[0, 0, 1, 1, 2, 7])).unwrap_or(opcode.into())
        }
    };
    (0..length).map(gene).collect()
}

fn any_word(random: &mut Random) -> i32 {
    match random.random_range(0..10) {
        0 => pick(random, &[i32::MIN, i32::MAX, -1, 256, -257]),
        1 => random.random(),
        2 => float_word(any_float(random)),
        _ => random.random_range(-2..7),
    }
}

fn any_float(random: &mut Random) -> f32 {
    match random.random_range(0..4) {
        0 => pick(random, &[0.0, 1.0, -1.0, 1e-42, 1e30, f32::MIN, f32::INFINITY, f32::NAN]),
        _ => random.random_range(-9.0..9.0),
    }
}

fn classic_genes(random: &mut Random, length: usize) -> Vec<Gene> {
    code(random, length, &[]).into_iter().map(Gene::from).collect()
}

/// Ways to begin and end a loop.
const LOOPS: [(&[Opcode], &[Opcode]); 7] = [
    (&[Label0, Dup], &[Jmp, Label0]),
    (&[Label0, Pop], &[Call, Label0]),
    (&[Label1, Inc], &[Dup, Jt, Label1]),
    (&[], &[Const0, Ret]),
    (&[], &[Inc, Ret]),
    (&[], &[Random, Ret]),
    (&[], &[Random, Inc, Ret]),
];

/// Uniform opcodes, two in three of them replaced by one of `favoured` if there are any.
fn code(random: &mut Random, length: usize, favoured: &[Opcode]) -> Vec<Opcode> {
    let opcode = |_| match !favoured.is_empty() && random.random_ratio(2, 3) {
        true => pick(random, favoured),
        false => pick(random, &Opcode::CLASSIC),
    };
    (0..length).map(opcode).collect()
}

/// Replaces a short stretch, or the whole tail, which changes what `RET` finds in range.
fn mutant(
    random: &mut Random,
    parent: &[Gene],
    new: impl Fn(&mut Random, usize) -> Vec<Gene>,
) -> Genome {
    let any = random.random_range(0..=parent.len());
    let start = pick(random, &[any, any, parent.len()]);
    let removed = pick(random, &[0, 1, 1, 2, parent.len()]);
    let added = pick(random, &[0, 1, 1, 2, 8]);
    let tail = parent.get(start + removed..).unwrap_or_default();
    [&parent[..start], &new(random, added), tail].concat().into()
}

/// Stretches of zeros, of repeating patterns and of words that are awkward as data or addresses.
fn input(random: &mut Random, memory: usize, genome_length: usize) -> Vec<i32> {
    let (size, past_the_end) = (memory as i32, genome_length as i32 + 3);
    let word = |random: &mut Random| match random.random_range(0..9) {
        8 => any_word(random),
        0..=2 => random.random_range(-1..=2),
        3..=5 => random.random_range(0..=past_the_end),
        6 => pick(random, &[i32::MIN, i32::MAX, -1, size - 2, size - 1, size]),
        _ => random.random_range(-5..size + 5),
    };
    let longest = pick(random, &[3, 20, 400, memory]).min(memory);
    let length = random.random_range(0..=longest);
    let mut words = Vec::new();
    while words.len() < length {
        let pattern: Vec<i32> =
            (0..pick(random, &[0, 0, 1, 2, 3, 30])).map(|_| word(random)).collect();
        let stretch = random.random_range(1..=length);
        words.extend(
            (0..stretch).map(|at| at.checked_rem(pattern.len()).map_or(0, |at| pattern[at])),
        );
    }
    words.truncate(length);
    words
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    *choices.choose(random).expect("there are choices")
}
