//! Variation for structured genomes: additions and deletions all along a genome, or one small edit.

use lithos_machine::{Gene, Genome};
use rand::{Rng, RngExt};

use super::classic::Classic;
use super::vocabulary::{Vocabulary, Writer};
use super::{Parents, Random, Variation};
use crate::params::Params;

pub(crate) fn tune(name: &'static str, default: u32) -> u32 {
    static ALL: std::sync::LazyLock<Vec<(String, u32)>> = std::sync::LazyLock::new(|| {
        let text = std::env::var("TUNE").unwrap_or_default();
        text.split_whitespace()
            .filter_map(|it| it.split_once('='))
            .map(|(a, b)| (a.into(), b.parse().unwrap()))
            .collect()
    });
    ALL.iter().find(|it| it.0 == name).map_or(default, |it| it.1)
}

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
    /// Phrases find most programs sooner, but crowd out those that juggle the stack, such as Euclid's.
    /// So the attempts of a search take turns with and without them.
    pub fn new(vocabulary: Vocabulary, params: &Params, attempt: u32) -> Self {
        let phrases = if attempt.is_multiple_of(2) { tune("P0", 50) } else { tune("P1", 0) };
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
        // About this many places change, however long the genome is.
        let places = (parent.len() as u32).max(tune("RATE", 11));
        let addition = tune("ADD", 12) * 0x1000 / places;
        // Deleting more from a longer genome keeps lengths useful, whatever Max Size allows.
        let deletion = addition * parent.len() as u32 / tune("LEN", 16);
        let mut code = Vec::with_capacity(parent.len() + 32);
        for place in 0..=parent.len() {
            let lots = random.next_u32();
            if lots & 0xffff < addition {
                self.add(&mut code, random);
            }
            code.extend(parent.get(place).filter(|_| lots >> 16 >= deletion.min(0x4000)));
        }
        code
    }

    fn edit(&self, parent: &[Gene], random: &mut Random) -> Vec<Gene> {
        let (mut code, place) = (parent.to_vec(), random.random_range(0..parent.len()));
        match random.random_range(0..tune("ED", 6)) {
            0 => _ = code.drain(place..parent.len().min(place + random.random_range(1..=6))),
            1 => {
                // A copy of a stretch can be changed into the next rule of a list.
                let stretch = &parent[place..parent.len().min(place + random.random_range(2..=8))];
                let to = random.random_range(0..=parent.len());
                let vary = |&gene| {
                    if random.random_ratio(1, 4) { self.writer.variant(gene, random) } else { gene }
                };
                code.splice(to..to, stretch.iter().map(vary));
            }
            2 => {
                let mut added = Vec::new();
                self.add(&mut added, random);
                code.splice(place..=place, added);
            }
            _ => code[place] = self.writer.variant(parent[place], random),
        }
        code
    }
}

impl Variation for Structured {
    fn random(&self, random: &mut Random) -> Genome {
        let (mut code, length) = (Vec::new(), random.random_range(1..=tune("INIT", 20) as usize));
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
        let code = match !parent.is_empty() && random.random_ratio(tune("EDIT", 3), 10) {
            true => self.edit(parent, random),
            false => self.add_and_delete(parent, random),
        };
        code[..code.len().min(self.max_size)].into()
    }
}
