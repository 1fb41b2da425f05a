//! What structured genomes are made of: single instructions, and phrases that are well formed.

use lithos_machine::Gene;
use lithos_machine::Opcode::{self, *};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Random;

/// What a task gives a structured genome to work with, and wants from it.
#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    /// How many inputs there are.
    pub inputs: usize,
    /// The numbers of those that are lists.
    pub lists: Vec<usize>,
    /// Words that are answers in themselves, such as class labels or commands.
    pub labels: Vec<i32>,
    /// Words that occur in the cases, and may serve as thresholds or answers.
    pub samples: Vec<i32>,
    /// How many answers there are beyond the top of the stack. They are read from the variables.
    pub more_answers: usize,
    /// Whether words are floats, not whole numbers.
    pub floats: bool,
    /// Whether to leave out loops, so that no run can time out.
    pub no_loops: bool,
}

const ARITHMETIC: &[Opcode] = &[Add, Add, Add, Sub, Sub, Mul, Mul, Div, Mod, Mod, Min, Max];
const COMPARISONS: &[Opcode] = &[Eq, Eq, Ne, Lt, Gt, Le, Ge];
const FLOAT_ARITHMETIC: &[Opcode] = &[FAdd, FAdd, FSub, FSub, FMul, FMul, FMul, FDiv, FMin, FMax];

/// Writes random code in a vocabulary.
pub(super) struct Writer {
    vocabulary: Vocabulary,
    /// Each opcode as many times as it is likely.
    opcodes: Vec<Opcode>,
    /// Likewise, those that push a word which is not a literal.
    variables: Vec<Opcode>,
}

impl Writer {
    pub fn new(vocabulary: Vocabulary) -> Self {
        let Vocabulary { floats, no_loops, more_answers, .. } = vocabulary;
        let (has_lists, has_loops) = (!vocabulary.lists.is_empty(), !no_loops && !floats);
        let weighted = |groups: &[(bool, &[Opcode])]| -> Vec<Opcode> {
            groups.iter().filter(|group| group.0).flat_map(|group| group.1).copied().collect()
        };
        let opcodes = weighted(&[
            (true, &[Integer; 7]),
            (true, &[In; 6]),
            (
                true,
                &[Dup, Dup, Swap, Swap, Over, Over, Pop, Get, Set, Select, ReturnIf, ReturnUnless],
            ),
            (more_answers > 0, &[Set, Set, Get]),
            (floats, FLOAT_ARITHMETIC),
            (floats, &[FGt, FAbs, FSqrt, FExp, FLog, FSin, FCos]),
            (!floats, ARITHMETIC),
            (!floats, &[Eq, Ne, Lt, Gt, And, Or, Inc, Dec, Abs, If, End]),
            (has_loops, &[While, While, Times, Index, End, End]),
            (has_lists, &[Each, Each, Item, Item, Item, Item, At, Has, End]),
        ]);
        let variables = weighted(&[
            (true, &[In, In, In, In, In, In, Dup, Dup, Get]),
            (has_loops, &[Over, Index, Index]),
            (has_lists, &[Item, Item, Item, Item, Item, Item, Item, Index]),
        ]);
        Self { vocabulary, opcodes, variables }
    }

    /// Any one instruction.
    pub fn gene(&self, random: &mut Random) -> Gene {
        self.complete(pick(&self.opcodes, random), random)
    }

    /// Gives an opcode its operand.
    fn complete(&self, opcode: Opcode, random: &mut Random) -> Gene {
        let Vocabulary { inputs, lists, more_answers, .. } = &self.vocabulary;
        let number = match opcode {
            Integer => return self.literal(random),
            In => random.random_range(0..*inputs.max(&1)),
            Get | Set => random.random_range(0..*more_answers.max(&2)),
            Each | Item | At | Has => pick(lists, random),
            _ => return opcode.into(),
        };
        Gene::numbered(opcode, number)
            .expect("a task has no more inputs or answers than the machine")
    }

    fn literal(&self, random: &mut Random) -> Gene {
        let Vocabulary { labels, samples, floats, .. } = &self.vocabulary;
        match random.random_range(0..16) {
            0..3 if !labels.is_empty() => self.spell(pick(labels, random)),
            3..5 if !samples.is_empty() => self.spell(pick(samples, random)),
            _ if *floats => Gene::float(random.random_range(-300..=300) as f32 / 100.0),
            5 => Gene::integer(random.random_range(-10..=100)),
            6..11 => {
                let most = pick(&[5, 10, 25], random);
                Gene::integer(random.random_range(2..=most))
            }
            _ => Gene::integer(pick(&[-1, 0, 0, 0, 1, 1, 2, 2], random)),
        }
    }

    fn spell(&self, word: i32) -> Gene {
        match self.vocabulary.floats {
            true => Gene::float(lithos_machine::word_float(word)),
            false => Gene::integer(word),
        }
    }

    /// An instruction like `gene`: a literal near it, or another that fits the same place.
    pub fn variant(&self, gene: Gene, random: &mut Random) -> Gene {
        let (opcode, word) = (gene.opcode(), gene.operand());
        match opcode {
            Integer if !self.vocabulary.labels.contains(&word) && random.random_ratio(2, 3) => {
                let most = pick(&[1, 1, 3, (word / 8).abs().max(5)], random);
                let step = random.random_range(1..=most);
                Gene::integer(word.wrapping_add(if random.random() { step } else { -step }))
            }
            Float if random.random_ratio(2, 3) => {
                let change = random.random_range(-1.0..1.0) * pick(&[0.01, 0.1, 0.5], random);
                Gene::float(lithos_machine::word_float(word) * (1.0 + change))
            }
            _ => {
                let shape = |it: Opcode| (it.pops(), it.pushes(), it.opens_block());
                let mut tries = (0..20).map(|_| pick(&self.opcodes, random));
                let alike = tries.find(|&other| shape(other) == shape(opcode));
                self.complete(alike.unwrap_or(self.opcodes[0]), random)
            }
        }
    }

    /// Adds a few instructions that leave the stack as deep as they find it.
    pub fn phrase(&self, code: &mut Vec<Gene>, random: &mut Random) {
        let Vocabulary { lists, more_answers, floats, no_loops, .. } = &self.vocabulary;
        match random.random_range(0..16) {
            0..4 => {
                self.condition(code, random);
                self.answer(code, random);
                code.push(pick(&[ReturnIf, ReturnUnless], random).into());
            }
            4 => {
                self.answer(code, random);
                self.condition(code, random);
                code.push(Select.into());
            }
            15 if !floats && !no_loops => {
                self.variable(code, random);
                self.block(Times, code, random);
            }
            5 if !floats => {
                self.condition(code, random);
                self.block(If, code, random);
            }
            6..9 if !lists.is_empty() => self.block(Each, code, random),
            9 if !floats && !no_loops => {
                self.expression(code, random);
                self.block(Times, code, random);
            }
            10 if !floats && !no_loops => self.recurrence(code, random),
            11 | 12 if *more_answers > 0 => {
                self.expression(code, random);
                code.push(self.complete(Set, random));
            }
            _ => self.fold(code, random),
        }
    }

    fn block(&self, opener: Opcode, code: &mut Vec<Gene>, random: &mut Random) {
        code.push(self.complete(opener, random));
        if random.random_ratio(1, 3) {
            self.phrase(code, random)
        } else {
            self.fold(code, random)
        }
        code.push(End.into());
    }

    /// A loop that works on the top few words alone, and then folds the top two into one.
    fn recurrence(&self, code: &mut Vec<Gene>, random: &mut Random) {
        (0..random.random_range(0..=2)).for_each(|_| self.variable(code, random));
        code.push(While.into());
        for _ in 0..random.random_range(1..=2) {
            (0..random.random_range(1..=2))
                .for_each(|_| code.push(pick(&[Swap, Over, Over, Dup], random).into()));
            self.operator(code, random);
        }
        code.push(End.into());
        self.operator(code, random);
    }

    /// Combines the top word with a small expression.
    fn fold(&self, code: &mut Vec<Gene>, random: &mut Random) {
        match random.random_range(0..8) {
            0 => self.condition(code, random),
            _ => self.expression(code, random),
        }
        self.operator(code, random);
    }

    fn answer(&self, code: &mut Vec<Gene>, random: &mut Random) {
        match self.vocabulary.labels.choose(random).filter(|_| random.random_ratio(3, 4)) {
            Some(&label) => code.push(self.spell(label)),
            None => self.operand(code, random),
        }
    }

    fn condition(&self, code: &mut Vec<Gene>, random: &mut Random) {
        let Vocabulary { lists, floats, .. } = &self.vocabulary;
        let kind = random.random_range(0..8);
        if kind < 2 && !floats {
            self.variable(code, random);
            return code.extend([self.literal(random), Mod.into()]);
        }
        if random.random() {
            self.variable(code, random)
        } else {
            self.formula(code, random)
        }
        match kind {
            2 if !floats => {}
            3 if !lists.is_empty() => code.push(self.complete(Has, random)),
            _ => {
                self.operand(code, random);
                code.push(if *floats { FGt } else { pick(COMPARISONS, random) }.into());
            }
        }
    }

    fn expression(&self, code: &mut Vec<Gene>, random: &mut Random) {
        if random.random() { self.operand(code, random) } else { self.formula(code, random) }
    }

    fn formula(&self, code: &mut Vec<Gene>, random: &mut Random) {
        self.variable(code, random);
        self.operand(code, random);
        self.operator(code, random);
    }

    fn operand(&self, code: &mut Vec<Gene>, random: &mut Random) {
        if random.random() { code.push(self.literal(random)) } else { self.variable(code, random) }
    }

    fn variable(&self, code: &mut Vec<Gene>, random: &mut Random) {
        code.push(self.complete(pick(&self.variables, random), random));
    }

    fn operator(&self, code: &mut Vec<Gene>, random: &mut Random) {
        let choices = match random.random_range(0..8) {
            _ if self.vocabulary.floats => FLOAT_ARITHMETIC,
            0 => &[And, Or, Eq, Ne],
            _ => ARITHMETIC,
        };
        code.push(pick(choices, random).into());
    }
}

pub(super) fn pick<T: Copy>(choices: &[T], random: &mut Random) -> T {
    *choices.choose(random).expect("there are choices")
}
