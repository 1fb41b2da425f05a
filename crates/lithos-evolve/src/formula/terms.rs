//! A formula as a row of terms, each an expression in postfix.
//!
//! While a formula is bred, every term ends in `SET`, and `DUP` alone stands for a square. Any
//! subexpression is then a stretch of genes that can take another's place.

use std::ops::Range;

use lithos_machine::{Gene, Genome, Opcode, VARIABLES, word_float};

use super::Interval;

/// The most words that a term may hold on the stack.
const DEEPEST: usize = 7;

/// How many expressions a gene takes.
#[inline]
pub(super) fn arity(gene: Gene) -> Option<usize> {
    use Opcode::*;
    match gene.opcode() {
        In | Float => Some(0),
        Set | Dup | FAbs | FSqrt | FExp | FLog | FSin | FCos => Some(1),
        FAdd | FSub | FMul | FDiv | FMin | FMax | FGt => Some(2),
        _ => None,
    }
}

/// What ends a term.
pub(super) fn end() -> Gene {
    Opcode::Set.into()
}

pub(super) fn is_end(gene: Gene) -> bool {
    gene.opcode() == Opcode::Set
}

/// What starts a formula that would otherwise have no float instruction, and so pass for a program.
fn float_mark() -> [Gene; 2] {
    [Gene::float(0.0), Opcode::Pop.into()]
}

/// How many of a genome's answers can be other than 0.
pub fn term_count(genome: &[Gene]) -> usize {
    genome
        .iter()
        .map(|&gene| if is_end(gene) { gene.operand() as usize + 2 } else { 1 })
        .max()
        .unwrap_or(1)
}

/// Puts the terms of `genome` in `terms`. A genome that is not a row of terms has none.
pub(super) fn unpack(genome: &[Gene], terms: &mut Vec<Gene>) {
    terms.clear();
    let genome = genome.strip_prefix(&float_mark()).unwrap_or(genome);
    let (mut genes, mut depth) = (genome.iter().copied().chain([end()]), 0);
    while let Some(gene) = genes.next() {
        let is_paired = gene.opcode() != Opcode::Dup
            || genes.next().is_some_and(|it| it.opcode() == Opcode::FMul);
        depth = match arity(gene) {
            Some(_) if gene.opcode() == Opcode::Set && depth == 1 => 0,
            Some(arity) if gene.opcode() != Opcode::Set && arity <= depth && is_paired => {
                depth + 1 - arity
            }
            _ => return terms.clear(),
        };
        terms.push(gene);
    }
}

/// The genes of the expression or term that ends at `last`.
#[inline]
pub(super) fn span(terms: &[Gene], last: usize) -> Range<usize> {
    let (mut first, mut wanted) = (last + 1, 1);
    while wanted > 0 {
        first -= 1;
        wanted = wanted + arity(terms[first]).unwrap_or(0) - 1;
    }
    first..last + 1
}

/// The values that one expression takes.
pub(super) fn interval(expression: &[Gene], inputs: &[Interval]) -> Option<Interval> {
    let mut stack = Stack::default();
    expression.iter().try_for_each(|&gene| stack.apply(gene, inputs))?;
    Some(stack.values[0])
}

/// The genome for `terms`, built in `genes`, without the constants that the fitted weights make needless.
/// There is none if a term is constant, may be undefined, or does not fit the machine.
pub(super) fn pack(
    terms: &[Gene],
    inputs: &[Interval],
    max_size: usize,
    genes: &mut Vec<Gene>,
) -> Option<Genome> {
    use Opcode::*;
    genes.clear();
    let (mut stack, mut count) = (Stack::default(), 0);
    for &gene in terms {
        if gene.opcode() == Set {
            while let [.., operand, operator] = genes[..]
                && operand.opcode() == Float
                && matches!(operator.opcode(), FAdd | FSub | FMul | FDiv)
            {
                genes.truncate(genes.len() - 2);
            }
            genes.push(Gene::numbered(Set, count).unwrap_or(gene));
            (stack.depth, count) = (0, count + 1);
            if stack.values[0].is_point() {
                return None;
            }
            continue;
        }
        stack.apply(gene, inputs)?;
        match gene.opcode() {
            Dup => genes.extend([gene, FMul.into()]),
            _ => genes.push(gene),
        }
    }
    // The last term stays on the stack.
    genes.pop()?;
    if !genes.iter().any(|gene| gene.opcode().is_float()) {
        genes.splice(..0, float_mark());
    }
    (count <= VARIABLES + 1 && genes.len() <= max_size).then(|| genes[..].into())
}

#[derive(Default)]
struct Stack {
    values: [Interval; DEEPEST],
    depth: usize,
}

impl Stack {
    #[inline]
    fn apply(&mut self, gene: Gene, inputs: &[Interval]) -> Option<()> {
        let arity = arity(gene)?;
        let top = self.depth - arity;
        let value = match (arity, gene.opcode()) {
            (0, Opcode::In) => *inputs.get(gene.operand() as usize)?,
            (0, _) => Interval::point(word_float(gene.operand())),
            // A shorter formula has a literal in place of arithmetic on literals.
            (1, opcode) if !self.values[top].is_point() => self.values[top].unary(opcode)?,
            (2, opcode) if !(self.values[top].is_point() && self.values[top + 1].is_point()) => {
                self.values[top].binary(opcode, self.values[top + 1])?
            }
            _ => return None,
        };
        *self.values.get_mut(top)? = value;
        self.depth = top + 1;
        Some(())
    }
}
