//! Makes formulas. Changes are made to whole subexpressions, so every child is well formed.

use std::cell::RefCell;
use std::ops::Range;

use lithos_machine::{Gene, Genome, Opcode, word_float};
use rand::{Rng, RngExt};

use super::Interval;
use super::terms::{self, arity, end, is_end, span};
use crate::breed::{Parents, Random, Variation};

/// Each operator is here as often as it should be drawn.
const OPERATORS: &[Opcode] = {
    use Opcode::*;
    &[
        FAdd, FAdd, FAdd, FSub, FSub, FSub, FMul, FMul, FMul, FMul, FMul, FDiv, FDiv, FDiv, FDiv,
        FMin, FMax, FGt,
    ]
};
const FUNCTIONS: &[Opcode] = {
    use Opcode::*;
    &[Dup, Dup, Dup, FSqrt, FSqrt, FExp, FLog, FSin, FCos, FAbs]
};
/// How often a change that gives no valid formula is tried again.
const ATTEMPTS: usize = 20;

/// Breeds formulas.
#[derive(Debug, Clone, PartialEq)]
pub struct Formulas {
    /// The values that each input takes.
    pub inputs: Vec<Interval>,
    /// The most genes in a formula.
    pub max_size: usize,
}

impl Variation for Formulas {
    fn random(&self, random: &mut Random) -> Genome {
        self.with_breeder(|breeder| breeder.random(random))
    }

    fn child(&self, parents: &Parents, random: &mut Random) -> Genome {
        self.with_breeder(|breeder| breeder.child(parents, random))
    }
}

impl Formulas {
    fn with_breeder(&self, breed: impl FnOnce(&mut Breeder) -> Genome) -> Genome {
        thread_local! {
            static BUFFERS: RefCell<[Vec<Gene>; 4]> = RefCell::default();
        }
        BUFFERS.with_borrow_mut(|[parent, mate, child, packed]| {
            breed(&mut Breeder {
                inputs: &self.inputs,
                max_size: self.max_size,
                parent,
                mate,
                child,
                packed,
            })
        })
    }
}

struct Breeder<'a> {
    inputs: &'a [Interval],
    max_size: usize,
    parent: &'a mut Vec<Gene>,
    mate: &'a mut Vec<Gene>,
    child: &'a mut Vec<Gene>,
    packed: &'a mut Vec<Gene>,
}

impl Breeder<'_> {
    /// A formula of a few small terms, for a first generation.
    fn random(&mut self, random: &mut impl Rng) -> Genome {
        let attempt = |_| {
            self.child.clear();
            for _ in 0..random.random_range(1..=3) {
                self.grow(random.random_range(0..=3), random);
                self.child.push(end());
            }
            self.pack()
        };
        (0..ATTEMPTS).find_map(attempt).unwrap_or_default()
    }

    /// A formula that differs from its parent in one place, where it may have a part of a mate.
    fn child(&mut self, parents: &Parents, random: &mut Random) -> Genome {
        let parent = parents.choose(random);
        terms::unpack(parent, self.parent);
        if self.parent.is_empty() {
            return self.random(random);
        }
        let attempt = |_| {
            self.child.clear();
            match random.random_range(0..100) {
                kind @ 0..25 => {
                    terms::unpack(parents.choose(random), self.mate);
                    self.cross(kind < 8, random)
                }
                25..35 => self.add_term(random),
                35..43 => self.drop_term(random),
                43..53 => self.regrow(random),
                53..73 => self.wrap(random),
                73..81 => self.hoist(random),
                81..90 => self.replace_gene(random),
                _ => self.nudge(random),
            }?;
            (self.child != self.parent).then(|| self.pack())?
        };
        (0..ATTEMPTS).find_map(attempt).unwrap_or_else(|| parent.clone())
    }

    fn pack(&mut self) -> Option<Genome> {
        terms::pack(self.child, self.inputs, self.max_size, self.packed)
    }

    /// Makes the child from the parent, with what `write` adds in place of the genes in `replaced`.
    fn splice(
        &mut self,
        replaced: Range<usize>,
        write: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.child.extend_from_slice(&self.parent[..replaced.start]);
        write(self)?;
        self.child.extend_from_slice(&self.parent[replaced.end..]);
        Some(())
    }

    fn cross(&mut self, is_new_term: bool, random: &mut impl Rng) -> Option<()> {
        let given = any_expression(self.mate, random)?;
        let replaced = if is_new_term { 0..0 } else { any_expression(self.parent, random)? };
        self.splice(replaced, |it| {
            it.child.extend_from_slice(&it.mate[given]);
            it.child.extend(is_new_term.then_some(end()));
            Some(())
        })
    }

    fn add_term(&mut self, random: &mut impl Rng) -> Option<()> {
        self.splice(0..0, |it| {
            it.grow([0, 0, 1, 2][random.random_range(0..4)], random);
            it.child.push(end());
            Some(())
        })
    }

    fn drop_term(&mut self, random: &mut impl Rng) -> Option<()> {
        let last = any_place(self.parent, is_end, random)?;
        self.splice(span(self.parent, last), |_| Some(()))
    }

    fn regrow(&mut self, random: &mut impl Rng) -> Option<()> {
        self.splice(any_expression(self.parent, random)?, |it| {
            it.grow(random.random_range(0..=2), random);
            Some(())
        })
    }

    /// Makes an expression the operand of something new.
    fn wrap(&mut self, random: &mut impl Rng) -> Option<()> {
        let inner = any_expression(self.parent, random)?;
        self.splice(inner.clone(), |it| {
            let first = it.child.len();
            it.child.extend_from_slice(&it.parent[inner]);
            it.extend(first, usize::from(random.random_ratio(1, 4)), random);
            Some(())
        })
    }

    /// Puts a part of an expression in its place.
    fn hoist(&mut self, random: &mut impl Rng) -> Option<()> {
        let is_operation = |gene| !is_end(gene) && arity(gene) != Some(0);
        let outer = span(self.parent, any_place(self.parent, is_operation, random)?);
        let last = span(self.parent, outer.end - 2);
        let kept = if last.start > outer.start && random.random() {
            outer.start..last.start
        } else {
            last
        };
        self.splice(outer, |it| {
            it.child.extend_from_slice(&it.parent[kept]);
            Some(())
        })
    }

    fn replace_gene(&mut self, random: &mut impl Rng) -> Option<()> {
        let place = any_expression(self.parent, random)?.end - 1;
        let gene = match arity(self.parent[place])? {
            0 => self.any_input(random),
            1 => any(FUNCTIONS, random),
            _ => any(OPERATORS, random),
        };
        self.child.clone_from(self.parent);
        self.child[place] = gene;
        Some(())
    }

    /// Tunes a literal by a step of anything from half its size to a thousandth, or rounds it.
    fn nudge(&mut self, random: &mut impl Rng) -> Option<()> {
        let place = any_place(self.parent, |gene| gene.opcode() == Opcode::Float, random)?;
        let old = word_float(self.parent[place].operand());
        let step = random.random_range(-1.0..1.0) / (2 << random.random_range(0..8)) as f32;
        let new =
            if random.random_ratio(1, 8) { rounded(old, 1) } else { rounded(old + old * step, 4) };
        self.child.clone_from(self.parent);
        self.child[place] = Gene::float(new);
        Some(())
    }

    /// Adds a random expression with this many operations to the child.
    fn grow(&mut self, mut operations: usize, random: &mut impl Rng) {
        let first = self.child.len();
        self.child.push(self.any_input(random));
        while operations > 0 {
            let nested = random.random_range(0..operations);
            self.extend(first, nested, random);
            operations -= nested + 1;
        }
    }

    /// Applies a random operation to the child's last expression, which starts at `first`.
    /// Any other operand that is not a literal has `nested` operations.
    fn extend(&mut self, first: usize, nested: usize, random: &mut impl Rng) {
        let (last, operator) = (self.child.len(), any(OPERATORS, random));
        match random.random_range(0..8) {
            0..2 => return self.child.push(any(FUNCTIONS, random)),
            2..4 => {
                let values = terms::interval(&self.child[first..], self.inputs).unwrap_or_default();
                self.child.push(Gene::float(any_literal(operator.opcode(), values, random)));
            }
            _ => self.grow(nested, random),
        }
        if matches!(operator.opcode(), Opcode::FSub | Opcode::FDiv) && random.random() {
            self.child[first..].rotate_left(last - first);
        }
        self.child.push(operator);
    }

    fn any_input(&self, random: &mut impl Rng) -> Gene {
        Gene::numbered(Opcode::In, random.random_range(0..self.inputs.len()))
            .expect("inputs fit in memory")
    }
}

fn any(opcodes: &[Opcode], random: &mut impl Rng) -> Gene {
    opcodes[random.random_range(0..opcodes.len())].into()
}

fn any_place(
    terms: &[Gene],
    is_wanted: impl Fn(Gene) -> bool,
    random: &mut impl Rng,
) -> Option<usize> {
    let count = terms.iter().filter(|&&gene| is_wanted(gene)).count();
    let chosen = (count > 0).then(|| random.random_range(0..count))?;
    (0..terms.len()).filter(|&place| is_wanted(terms[place])).nth(chosen)
}

/// A whole term's expression is twice as likely as any other.
fn any_expression(terms: &[Gene], random: &mut impl Rng) -> Option<Range<usize>> {
    let place = (!terms.is_empty()).then(|| random.random_range(0..terms.len()))?;
    Some(span(terms, place - usize::from(is_end(terms[place]))))
}

/// A literal that is of some use beside an expression that takes these values.
fn any_literal(operator: Opcode, values: Interval, random: &mut impl Rng) -> f32 {
    let size = values.least.abs().max(values.most.abs());
    let value = match (operator, random.random_range(0..3)) {
        (Opcode::FMul | Opcode::FDiv, 0) => [-1.0, 0.5, 2.0, 3.0][random.random_range(0..4)],
        (Opcode::FMul | Opcode::FDiv, 1) if size > 0.0 => random.random_range(-4.0..4.0) / size,
        (Opcode::FMul | Opcode::FDiv, _) => random.random_range(-3.0..3.0),
        (Opcode::FAdd | Opcode::FSub, 0) => 1.0,
        (Opcode::FAdd | Opcode::FSub, _) => random.random_range(-1.5..1.5) * size,
        _ => values.least + random.random::<f32>() * (values.most - values.least),
    };
    rounded(value, 3)
}

/// `value` to so many significant digits, so that formulas are short to print.
fn rounded(value: f32, digits: u32) -> f32 {
    let (value, mut scale) = (f64::from(value), 1.0);
    if !value.is_normal() {
        return 0.0;
    }
    let limit = f64::from(10_u32.pow(digits));
    while value.abs() * scale >= limit {
        scale /= 10.0;
    }
    while value.abs() * scale * 10.0 < limit {
        scale *= 10.0;
    }
    ((value * scale).round() / scale) as f32
}
