//! Ranks a generation, and chooses parents from it.

use std::cmp::Reverse;

use lithos_machine::Genome;
use lithos_machine::bits::bits_of;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Format;
use super::evaluate::Standing;

/// The indices of the genomes, best first: by wins, then the shorter, then the lower index.
/// Where there are cases and not games, points come between wins and length.
pub fn rank(format: Format, genomes: &[Genome], standings: &[Standing]) -> Vec<usize> {
    let mut ranking: Vec<usize> = (0..standings.len()).collect();
    ranking.sort_by_cached_key(|&index| {
        let Standing { wins, points } = standings[index];
        (Reverse((wins, if format == Format::Game { 0 } else { points })), genomes[index].len())
    });
    ranking
}

/// A way to choose parents.
pub enum Selector<'a> {
    Tournament { ranking: &'a [usize], size: u32 },
    Lexicase(Lexicase<'a>),
}

impl Selector<'_> {
    /// The index of a parent.
    pub fn choose(&self, random: &mut impl Rng) -> usize {
        match self {
            Self::Tournament { ranking, size } => {
                let picks = (0..*size).map(|_| random.random_range(0..ranking.len()));
                ranking[picks.min().expect("Tournament Size is at least 1")]
            }
            Self::Lexicase(lexicase) => lexicase.choose(random),
        }
    }
}

/// A generation's results, arranged for lexicase selection.
///
/// Genomes with the same results on every case stand or fall together, so they are filtered as one group.
pub struct Lexicase<'a> {
    results: Vec<&'a [i64]>,
    members: Vec<Vec<usize>>,
    /// The cases on which the groups differ, each with the set of groups that do best on it, as bits.
    cases: Vec<(usize, Vec<u64>)>,
}

impl<'a> Lexicase<'a> {
    /// `rows` holds each genome's result on each case.
    pub fn new(rows: &'a [Vec<i64>]) -> Self {
        let (mut results, mut members) = (Vec::<&[i64]>::new(), Vec::<Vec<usize>>::new());
        let mut groups = FxHashMap::with_capacity_and_hasher(rows.len(), FxBuildHasher);
        for (genome, row) in rows.iter().enumerate() {
            let group = *groups.entry(row).or_insert_with(|| {
                results.push(row);
                members.push(Vec::new());
                results.len() - 1
            });
            members[group].push(genome);
        }
        let leaders = |case: usize| {
            let column: Vec<i64> = results.iter().map(|row| row[case]).collect();
            let best = *column.iter().max()?;
            let word = |results: &[i64]| {
                results.iter().rev().fold(0, |word, &result| word << 1 | u64::from(result == best))
            };
            let differ = column.iter().any(|&result| result != best);
            differ.then(|| (case, column.chunks(64).map(word).collect()))
        };
        let cases =
            (0..rows[0].len()).into_par_iter().with_min_len(128).filter_map(leaders).collect();
        Self { results, members, cases }
    }

    fn choose(&self, random: &mut impl Rng) -> usize {
        let group = if self.cases.is_empty() { 0 } else { self.last_group_standing(random) };
        *self.members[group].choose(random).expect("no group is empty")
    }

    fn last_group_standing(&self, random: &mut impl Rng) -> usize {
        // Meeting a case again removes nobody, so drawing with replacement equals shuffling.
        let mut draw = || &self.cases[random.random_range(0..self.cases.len())];
        let mut alive = draw().1.clone();
        while groups_in(&alive).nth(1).is_some() {
            let (case, leaders) = draw();
            if alive.iter().zip(leaders).any(|(alive, leaders)| alive & leaders != 0) {
                alive.iter_mut().zip(leaders).for_each(|(alive, leaders)| *alive &= leaders);
                continue;
            }
            let result = |group: usize| self.results[group][*case];
            let best = groups_in(&alive).map(result).max();
            for (index, word) in alive.iter_mut().enumerate() {
                let beaten = bits_of(*word).filter(|bit| Some(result(index * 64 + bit)) != best);
                *word = beaten.fold(*word, |word, bit| word ^ 1 << bit);
            }
        }
        groups_in(&alive).next().expect("the best on a case survive it")
    }
}

fn groups_in(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| bits_of(word).map(move |bit| index * 64 + bit))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64Mcg;

    use super::*;

    fn shares(selector: &Selector, count: usize) -> Vec<f64> {
        let (mut random, mut shares) = (Pcg64Mcg::seed_from_u64(1), vec![0.0; count]);
        (0..40_000).for_each(|_| shares[selector.choose(&mut random)] += 1.0 / 40_000.0);
        shares
    }

    fn assert_near(shares: &[f64], expected: &[f64]) {
        let near =
            shares.iter().zip(expected).all(|(share, expected)| (share - expected).abs() < 0.01);
        assert!(near, "{shares:?} against {expected:?}");
    }

    #[test]
    fn ranking_breaks_ties_by_length_then_index_and_counts_points_only_for_cases() {
        let genomes = ["DUP DUP", "DUP", "DUP", "DUP DUP DUP"].map(|text| text.parse().unwrap());
        let standings =
            [(1, 9), (1, 0), (1, 5), (2, 0)].map(|(wins, points)| Standing { wins, points });
        assert_eq!(rank(Format::Game, &genomes, &standings), [3, 1, 2, 0]);
        assert_eq!(rank(Format::Cases(2), &genomes, &standings), [3, 0, 2, 1]);
    }

    #[test]
    fn a_tournament_picks_with_replacement() {
        let selector = Selector::Tournament { ranking: &[2, 0, 1], size: 2 };
        assert_near(&shares(&selector, 3), &[3.0 / 9.0, 1.0 / 9.0, 5.0 / 9.0]);
    }

    #[test]
    fn lexicase_matches_its_definition_over_every_order_of_cases() {
        let mut random = Pcg64Mcg::seed_from_u64(2);
        for count in [1, 5, 20, 300] {
            let mut row = || {
                let [a, b] = [(); 2].map(|()| random.random_range(0..count.min(12) as i64));
                vec![a, b, (-a - b) / 2]
            };
            let rows: Vec<_> = (0..count).map(|_| row()).collect();
            let mut expected = vec![0.0; count];
            for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
                let key = |genome: usize| order.map(|case| rows[genome][case]);
                let best = (0..count).map(key).max().unwrap();
                let winners: Vec<_> = (0..count).filter(|&genome| key(genome) == best).collect();
                winners
                    .iter()
                    .for_each(|&genome| expected[genome] += 1.0 / 6.0 / winners.len() as f64);
            }
            assert_near(&shares(&Selector::Lexicase(Lexicase::new(&rows)), count), &expected);
        }
    }
}
