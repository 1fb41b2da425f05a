//! Variation for structured genomes: additions and deletions all along a genome, or one small edit.

use lithos_machine::{Gene, Genome};
use rand::{Rng, RngExt};

use super::classic::Classic;
use super::vocabulary::{Vocabulary, Writer, pick};
use super::{Parents, Random, Variation};
use crate::params::Params;

/// How many children in ten get one edit, in place of additions and deletions.
const EDITS: u32 = 6;
/// The longest genome of a first generation, but for the end of its last phrase.
const LONGEST_RANDOM: usize = 20;
/// How many additions a child gets, on average, in 65,536ths.
const ADDITIONS: u32 = 3 << 14;
/// The chance that an instruction is deleted, likewise. So a longer genome loses more than it gains,
/// and lengths stay useful whatever Max Size allows.
const DELETION: u32 = 1 << 11;

/// Uniform mutation by addition and deletion (UMAD; Helmuth, McPhee and Spector, 2018), where an
/// addition may be a whole phrase.
pub struct Structured {
    writer: Writer,
    /// For its crossover, should the parameters ask for any.
    classic: Classic,
    max_size: usize,
    /// How many additions in a hundred are phrases.
    phrases: u32,
}

impl Structured {
    /// Phrases find most programs sooner, but crowd out those that no phrase leads to.
    /// So the attempts of a search take turns with many and with few.
    pub fn new(vocabulary: Vocabulary, params: &Params, attempt: u32) -> Self {
        let phrases = if attempt.is_multiple_of(2) { 60 } else { 20 };
        let (writer, max_size) = (Writer::new(vocabulary), params.max_size as usize);
        Self { writer, classic: Classic::new(params), max_size, phrases }
    }

    /// Any one instruction.
    pub(crate) fn gene(&self, random: &mut Random) -> Gene {
        self.writer.gene(random)
    }

    /// An instruction like `gene`.
    pub(crate) fn variant(&self, gene: Gene, random: &mut Random) -> Gene {
        self.writer.variant(gene, random)
    }

    fn add(&self, code: &mut Vec<Gene>, random: &mut Random) {
        match random.random_range(0..100) < self.phrases {
            true => self.writer.phrase(code, random),
            false => code.push(self.writer.gene(random)),
        }
    }

    fn add_and_delete(&self, parent: &[Gene], random: &mut Random) -> Vec<Gene> {
        let addition = ADDITIONS / (parent.len() as u32).max(11);
        let mut code = Vec::with_capacity(parent.len() + 32);
        for place in 0..=parent.len() {
            let lots = random.next_u32();
            if lots & 0xffff < addition {
                self.add(&mut code, random);
            }
            code.extend(parent.get(place).filter(|_| lots >> 16 >= DELETION));
        }
        code
    }

    fn edit(&self, parent: &[Gene], others: &Parents, random: &mut Random) -> Vec<Gene> {
        let (mut code, place) = (parent.to_vec(), random.random_range(0..parent.len()));
        let (mut added, to) = (Vec::new(), pick(&[0, place, place, parent.len()], random));
        match random.random_range(0..8) {
            0 => _ = code.drain(place..parent.len().min(place + random.random_range(1..=6))),
            // A changed copy of a stretch can become the next rule of a list.
            1 => added.extend(stretch(parent, random).iter().map(|&gene| {
                if random.random_ratio(1, 4) { self.variant(gene, random) } else { gene }
            })),
            // Another parent may have a part of the answer that this one lacks.
            2 => added.extend(stretch(others.choose(random), random)),
            3 => self.writer.phrase(&mut added, random),
            4 => {
                self.add(&mut added, random);
                code.splice(place..=place, added.drain(..));
            }
            _ => code[place] = self.variant(parent[place], random),
        }
        if !added.is_empty() {
            code.splice(to..to, added);
        }
        code
    }
}

fn stretch<'a>(genome: &'a [Gene], random: &mut Random) -> &'a [Gene] {
    let start = random.random_range(0..=genome.len());
    &genome[start..genome.len().min(start + random.random_range(2..=10))]
}

impl Variation for Structured {
    fn random(&self, random: &mut Random) -> Genome {
        let (mut code, length) = (Vec::new(), random.random_range(1..=LONGEST_RANDOM));
        while code.len() < length {
            self.add(&mut code, random);
        }
        code[..code.len().min(self.max_size)].into()
    }

    fn child(&self, parents: &Parents, random: &mut Random) -> Genome {
        let parent = parents.choose(random);
        if let Some(child) = self.classic.crossover(parent, parents, random) {
            return child;
        }
        let code = match !parent.is_empty() && random.random_ratio(EDITS, 10) {
            true => self.edit(parent, parents, random),
            false => self.add_and_delete(parent, random),
        };
        code[..code.len().min(self.max_size)].into()
    }
}
