//! Wallace's variation: one-point crossover, and mutation of a single instruction.

use lithos_machine::{Gene, Genome, Opcode};
use rand::{Rng, RngExt};

use super::{Parents, Random, Variation};
use crate::params::Params;

/// The longest genome of a random first generation, if Max Size allows it.
const LONGEST_RANDOM: u32 = 50;

/// Draws evenly from the thirty classic instructions.
pub struct Classic {
    max_size: u32,
    crossover_rate: u32,
    mutation_rate: u32,
}

impl Classic {
    /// With the size and the rates of `params`.
    pub fn new(&Params { max_size, crossover_rate, mutation_rate, .. }: &Params) -> Self {
        Self { max_size, crossover_rate, mutation_rate }
    }

    /// A child of `parent` and another, unless the lot falls on mutation.
    pub(super) fn crossover(
        &self,
        parent: &Genome,
        others: &Parents,
        random: &mut Random,
    ) -> Option<Genome> {
        let crosses =
            random.random_range(0..self.crossover_rate + self.mutation_rate) < self.crossover_rate;
        crosses.then(|| cross(parent, others.choose(random), self.max_size as usize, random))
    }
}

impl Variation for Classic {
    fn random(&self, random: &mut Random) -> Genome {
        let length = random.random_range(1..=self.max_size.min(LONGEST_RANDOM));
        (0..length).map(|_| any_opcode(random)).collect()
    }

    fn child(&self, parents: &Parents, random: &mut Random) -> Genome {
        let parent = parents.choose(random);
        let crossed = self.crossover(parent, parents, random);
        crossed.unwrap_or_else(|| mutate(parent, self.max_size as usize, random))
    }
}

fn any_opcode(random: &mut impl Rng) -> Gene {
    Opcode::CLASSIC[random.random_range(0..Opcode::CLASSIC.len())].into()
}

/// Inserts, replaces or deletes one instruction, equally likely among those that the length allows.
fn mutate(parent: &[Gene], max_size: usize, random: &mut impl Rng) -> Genome {
    // How many instructions each kind removes and adds.
    let kinds: &[(usize, usize)] = match parent.len() {
        0 => &[(0, 1)],
        length if length >= max_size => &[(1, 1), (1, 0)],
        _ => &[(0, 1), (1, 1), (1, 0)],
    };
    let (removed, added) = kinds[random.random_range(0..kinds.len())];
    let place = random.random_range(0..=parent.len() - removed);
    [&parent[..place], &[any_opcode(random)][..added], &parent[place + removed..]].concat().into()
}

/// Joins a head of `first` to a tail of `second`.
fn cross(first: &[Gene], second: &[Gene], max_size: usize, random: &mut impl Rng) -> Genome {
    let head = &first[..random.random_range(0..=first.len())];
    let tail = &second[random.random_range(0..=second.len())..];
    let mut child = [head, tail].concat();
    child.truncate(max_size);
    child.into()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::SeedableRng;

    use super::*;

    #[test]
    fn mutation_is_even_among_the_kinds_that_the_length_allows() {
        let random = &mut Random::seed_from_u64(1);
        for (length, expected) in [(0, [0, 0, 3000]), (2, [1000; 3]), (3, [1500, 1500, 0])] {
            let (parent, mut counts) = (vec![Opcode::Dup.into(); length], [0_u32; 3]);
            (0..3000).for_each(|_| counts[mutate(&parent, 3, random).len() + 1 - length] += 1);
            let near =
                counts.iter().zip(expected).all(|(count, even)| count.abs_diff(even) <= even / 10);
            assert!(near, "length {length}: {counts:?}");
        }
    }

    #[test]
    fn crossover_cuts_anywhere_and_truncates() {
        let random = &mut Random::seed_from_u64(1);
        let child = |_| {
            cross(&[Opcode::Inc.into()], &[Opcode::Add, Opcode::Sub].map(Gene::from), 2, random)
                .to_string()
        };
        let children: BTreeSet<_> = (0..200).map(child).collect();
        assert!(children.iter().eq(["-", "ADD SUB", "INC", "INC ADD", "INC SUB", "SUB"]));
    }
}
