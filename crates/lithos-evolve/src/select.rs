//! Ranks a generation, and chooses parents from it.

use std::cell::RefCell;
use std::cmp::Reverse;

use lithos_machine::Genome;
use lithos_machine::bits::bits_of;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Format;
use super::breed::Random;
use super::evaluate::Standing;

/// The indices of the genomes, best first: by wins, then the shorter, then the lower index.
/// Where there are cases and not games, points come between wins and length.
pub(crate) fn rank(format: Format, genomes: &[Genome], standings: &[Standing]) -> Vec<usize> {
    let mut ranking: Vec<usize> = (0..standings.len()).collect();
    ranking.sort_by_cached_key(|&index| {
        let Standing { wins, points } = standings[index];
        (Reverse((wins, if format == Format::Game { 0 } else { points })), genomes[index].len())
    });
    ranking
}

/// A way to choose parents. A task can bring its own, through [`Task::selector`](crate::Task::selector).
pub trait Selector: Sync {
    /// The index of a parent. All chance must come from `random`.
    fn choose(&self, random: &mut Random) -> usize;
}

/// What a generation's parents are chosen by.
pub struct Results<'a> {
    /// The genomes that played.
    pub genomes: &'a [Genome],
    /// Each one's totals.
    pub standings: &'a [Standing],
    /// Their indices, best first.
    pub ranking: &'a [usize],
    /// Each one's result on each case or against each opponent, if Selection is lexicase.
    pub cases: &'a [Vec<i64>],
    /// The number of the search's attempt.
    pub attempt: u32,
}

/// Chooses the best of some uniform picks.
pub struct Tournament<'a> {
    /// The indices of the genomes, best first.
    pub ranking: &'a [usize],
    /// How many picks, which is at least 1.
    pub size: u32,
}

impl Selector for Tournament<'_> {
    fn choose(&self, random: &mut Random) -> usize {
        let picks = (0..self.size).map(|_| random.random_range(0..self.ranking.len()));
        self.ranking[picks.min().expect("Tournament Size is at least 1")]
    }
}

/// A generation's results, arranged for lexicase selection.
///
/// Genomes with the same results on every case stand or fall together, so they are filtered as one group.
pub struct Lexicase {
    /// The genomes, group by group.
    members: Vec<u32>,
    /// Where each group's members start, and where the last group's end.
    starts: Vec<u32>,
    /// The cases on which the groups differ.
    cases: Vec<Case>,
    /// Each genome's length, if that is to break ties.
    lengths: Option<Vec<usize>>,
}

struct Case {
    /// Each group's result.
    results: Vec<i64>,
    /// The groups that do best, as bits.
    leaders: Vec<u64>,
    /// The same without its empty words.
    first_survivors: Vec<GroupWord>,
}

/// Up to 64 groups: the index of a word of a set, and its bits.
type GroupWord = (u32, u64);

thread_local! {
    static SURVIVORS: RefCell<Vec<GroupWord>> = const { RefCell::new(Vec::new()) };
}

impl Lexicase {
    /// `rows` holds each genome's result on each case. More is better.
    pub fn new(rows: &[Vec<i64>]) -> Self {
        let mut distinct = Vec::<&[i64]>::new();
        let mut numbers = FxHashMap::with_capacity_and_hasher(rows.len(), FxBuildHasher);
        let mut group_of = |row| {
            *numbers.entry(row).or_insert_with(|| {
                distinct.push(row);
                distinct.len() - 1
            })
        };
        let groups: Vec<usize> = rows.iter().map(|row| group_of(row.as_slice())).collect();
        let mut starts = vec![0; distinct.len() + 1];
        groups.iter().for_each(|&group| starts[group] += 1);
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let mut members = vec![0; rows.len()];
        for (genome, &group) in groups.iter().enumerate().rev() {
            starts[group] -= 1;
            members[starts[group] as usize] = genome as u32;
        }

        let case = |case: usize| {
            let results: Vec<i64> = distinct.iter().map(|row| row[case]).collect();
            let best = *results.iter().max()?;
            let word = |results: &[i64]| {
                results.iter().rev().fold(0, |word, &result| word << 1 | u64::from(result == best))
            };
            let leaders: Vec<u64> = results.chunks(64).map(word).collect();
            let first_survivors =
                (0..).zip(leaders.iter().copied()).filter(|it| it.1 != 0).collect();
            results.iter().any(|&result| result != best).then_some(Case {
                results,
                leaders,
                first_survivors,
            })
        };
        let cases = (0..rows[0].len()).into_par_iter().with_min_len(128).filter_map(case).collect();
        Self { members, starts, cases, lengths: None }
    }

    /// Of genomes with equal results, takes the shorter of two picks. That holds back bloat, and
    /// still lets a group drift.
    pub fn favouring_short(self, genomes: &[Genome]) -> Self {
        Self { lengths: Some(genomes.iter().map(|genome| genome.len()).collect()), ..self }
    }

    fn last_group_standing(&self, alive: &mut Vec<GroupWord>, random: &mut Random) -> usize {
        // Meeting a case again removes nobody, so drawing with replacement equals shuffling.
        let mut draw = || &self.cases[random.random_range(0..self.cases.len())];
        alive.clone_from(&draw().first_survivors);
        while alive.len() > 1 || !alive[0].1.is_power_of_two() {
            let Case { results, leaders, .. } = draw();
            if alive.iter().any(|&(index, bits)| bits & leaders[index as usize] != 0) {
                alive.iter_mut().for_each(|(index, bits)| *bits &= leaders[*index as usize]);
            } else {
                let result = |index: u32, bit: usize| results[index as usize * 64 + bit];
                let best_of =
                    |&(index, bits): &GroupWord| bits_of(bits).map(|bit| result(index, bit)).max();
                let best = alive.iter().filter_map(best_of).max();
                for (index, bits) in alive.iter_mut() {
                    let kept = |bit| u64::from(Some(result(*index, bit)) == best) << bit;
                    *bits = bits_of(*bits).map(kept).sum();
                }
            }
            alive.retain(|&(_, bits)| bits != 0);
        }
        alive[0].0 as usize * 64 + alive[0].1.trailing_zeros() as usize
    }
}

impl Selector for Lexicase {
    fn choose(&self, random: &mut Random) -> usize {
        let group = match self.cases.is_empty() {
            true => 0,
            false => SURVIVORS.with_borrow_mut(|alive| self.last_group_standing(alive, random)),
        };
        let members = &self.members[self.starts[group] as usize..self.starts[group + 1] as usize];
        let mut any = || *members.choose(random).expect("no group is empty") as usize;
        match &self.lengths {
            Some(lengths) => std::cmp::min_by_key(any(), any(), |&genome| lengths[genome]),
            None => any(),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64Mcg;

    use super::*;

    fn shares(selector: &dyn Selector, count: usize) -> Vec<f64> {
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
        let selector = Tournament { ranking: &[2, 0, 1], size: 2 };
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
            assert_near(&shares(&Lexicase::new(&rows), count), &expected);
        }
    }
}
