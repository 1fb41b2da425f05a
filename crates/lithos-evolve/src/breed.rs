//! Makes new genomes: at random, by mutation and by crossover.

use lithos_machine::random::derive;
use lithos_machine::{Gene, Genome, Opcode};
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::evaluate::Stream;
use super::params::Params;
use super::select::Selector;

/// The longest genome of a random first generation, if Max Size allows it.
const LONGEST_RANDOM: u32 = 50;

/// Each slot of a population has a generator of its own, so threads can fill them in any order.
fn generator(key: u64, slot: usize) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(derive(key, slot as u64))
}

/// A first generation of uniform instructions, with uniform lengths from 1 to 50 or to Max Size.
pub fn random_population(params: &Params, seed: u64) -> Vec<Genome> {
    let genome = |slot| {
        let mut random = generator(Stream::RandomStart.under(seed), slot);
        let length = random.random_range(1..=params.max_size.min(LONGEST_RANDOM));
        (0..length).map(|_| any_opcode(&mut random)).collect()
    };
    (0..params.population as usize).map(genome).collect()
}

/// The generation after `parents`: their best, unchanged, and then their children.
pub(super) fn next_population(
    parents: &[Genome],
    ranking: &[usize],
    selector: &Selector,
    params: &Params,
    generation_key: u64,
) -> Vec<Genome> {
    let (key, max_size) = (Stream::Breeding.under(generation_key), params.max_size as usize);
    let fill = |slot: usize| {
        if slot < params.overselection_rate as usize {
            return parents[ranking[slot]].clone();
        }
        let random = &mut generator(key, slot);
        let parent = &parents[selector.choose(random)];
        match random.random_range(0..params.crossover_rate + params.mutation_rate)
            < params.crossover_rate
        {
            true => cross(parent, &parents[selector.choose(random)], max_size, random),
            false => mutate(parent, max_size, random),
        }
    };
    (0..ranking.len()).into_par_iter().with_min_len(128).map(fill).collect()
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

    use super::*;

    #[test]
    fn mutation_is_even_among_the_kinds_that_the_length_allows() {
        let random = &mut generator(1, 0);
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
        let random = &mut generator(1, 0);
        let child = |_| {
            cross(&[Opcode::Inc.into()], &[Opcode::Add, Opcode::Sub].map(Gene::from), 2, random)
                .to_string()
        };
        let children: BTreeSet<_> = (0..200).map(child).collect();
        assert!(children.iter().eq(["-", "ADD SUB", "INC", "INC ADD", "INC SUB", "SUB"]));
    }
}
