//! Makes new genomes: a first generation, and each later one from its parents.

mod classic;
mod structured;
mod vocabulary;

use lithos_machine::Genome;
use lithos_machine::random::derive;
use rand::SeedableRng;
use rayon::prelude::*;

pub use self::classic::Classic;
pub use self::structured::Structured;

pub use self::vocabulary::Vocabulary;
use crate::Stream;
use crate::params::{Instructions, Params};
use crate::select::Selector;

/// The generator that selection and variation draw from. It gives the same numbers everywhere.
pub type Random = rand_pcg::Pcg64Mcg;

/// A way to make genomes. A task can bring its own, through [`Task::variation`](crate::Task::variation).
///
/// No genome may be longer than Max Size, and all chance must come from `random`.
pub trait Variation: Sync {
    /// A member of a first generation.
    fn random(&self, random: &mut Random) -> Genome;

    /// A child of one or more of `parents`.
    fn child(&self, parents: &Parents, random: &mut Random) -> Genome;
}

/// A generation that has been played.
pub struct Parents<'a> {
    genomes: &'a [Genome],
    selector: &'a dyn Selector,
}

impl<'a> Parents<'a> {
    pub(crate) fn new(genomes: &'a [Genome], selector: &'a dyn Selector) -> Self {
        Self { genomes, selector }
    }

    /// One that selection favours.
    pub fn choose(&self, random: &mut Random) -> &'a Genome {
        &self.genomes[self.selector.choose(random)]
    }
}

/// A first generation of classic genomes, with uniform lengths from 1 to 50 or to Max Size.
/// Structured ones depend on the task, so they are left empty for evolution to draw.
pub fn random_population(params: &Params, seed: u64) -> Vec<Genome> {
    match params.instructions {
        Instructions::Classic => first_generation(&Classic::new(params), params, seed),
        Instructions::Structured => Vec::new(),
    }
}

pub(crate) fn first_generation(
    variation: &dyn Variation,
    params: &Params,
    key: u64,
) -> Vec<Genome> {
    fill(params, Stream::RandomStart.under(key), |_, random| variation.random(random))
}

/// The generation after `parents`: their best, unchanged, and then their children.
pub(crate) fn next_generation(
    variation: &dyn Variation,
    parents: &Parents,
    ranking: &[usize],
    params: &Params,
    generation_key: u64,
) -> Vec<Genome> {
    fill(params, Stream::Breeding.under(generation_key), |slot, random| {
        match slot < params.overselection_rate as usize {
            true => parents.genomes[ranking[slot]].clone(),
            false => variation.child(parents, random),
        }
    })
}

/// Each slot of a population has a generator of its own, so threads can fill them in any order.
fn fill(
    params: &Params,
    key: u64,
    make: impl Fn(usize, &mut Random) -> Genome + Sync,
) -> Vec<Genome> {
    let genome = |slot| make(slot, &mut Random::seed_from_u64(derive(key, slot as u64)));
    (0..params.population as usize).into_par_iter().with_min_len(128).map(genome).collect()
}
