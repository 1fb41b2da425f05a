//! Epsilon-lexicase selection (La Cava, Spector and Danai, 2016), in its static form.
//!
//! On noisy data no two genomes tie, so plain lexicase would choose each parent on a single case.
//! Here a genome passes a case if it is within the results' median absolute deviation of the best.

use rand::RngExt;

use crate::breed::Random;
use crate::select::{Results, Selector};

/// How many genomes, spread over the ranking, a deviation is estimated from.
const WITNESSES: usize = 31;
/// How many cases filter the genomes for each parent.
const DEPTH: usize = 8;

/// A generation's results, arranged for selection.
pub struct EpsilonLexicase<'a> {
    ranking: &'a [usize],
    /// For each case in turn, a bit for each place in the ranking whose genome passes it.
    passes: Vec<u64>,
    cases: usize,
}

impl<'a> EpsilonLexicase<'a> {
    /// `results` must hold each genome's result on each case.
    pub fn new(&Results { ranking, cases: rows, .. }: &Results<'a>) -> Self {
        let (cases, words) = (rows[0].len(), ranking.len().div_ceil(64));
        let mut marks = vec![i64::MIN; cases];
        for row in rows {
            marks.iter_mut().zip(row).for_each(|(best, &result)| *best = result.max(*best));
        }
        for (case, mark) in marks.iter_mut().enumerate() {
            let mut results: [i64; WITNESSES] =
                std::array::from_fn(|nth| rows[ranking[nth * ranking.len() / WITNESSES]][case]);
            let centre = median(&mut results);
            *mark = mark.saturating_sub(median(
                &mut results.map(|result| result.saturating_sub(centre).saturating_abs()),
            ));
        }
        let (mut passes, mut bits) = (vec![0; cases * words], vec![0; cases]);
        for (word, genomes) in ranking.chunks(64).enumerate() {
            bits.fill(0);
            for (bit, &genome) in genomes.iter().enumerate() {
                for ((bits, result), mark) in bits.iter_mut().zip(&rows[genome]).zip(&marks) {
                    *bits |= u64::from(result >= mark) << bit;
                }
            }
            bits.iter().enumerate().for_each(|(case, &bits)| passes[case * words + word] = bits);
        }
        Self { ranking, passes, cases }
    }
}

impl Selector for EpsilonLexicase<'_> {
    fn choose(&self, random: &mut Random) -> usize {
        let words = self.passes.len() / self.cases;
        let mut case = || &self.passes[random.random_range(0..self.cases) * words..][..words];
        let mut alive = case().to_vec();
        for _ in 1..DEPTH {
            let passes = case();
            if alive.iter().zip(passes).fold(0, |any, (alive, passes)| any | alive & passes) != 0 {
                alive.iter_mut().zip(passes).for_each(|(alive, passes)| *alive &= passes);
            }
        }
        // The better of two survivors wins.
        let count: u32 = alive.iter().map(|bits| bits.count_ones()).sum();
        let mut nth = random.random_range(0..count).min(random.random_range(0..count));
        for (word, &bits) in alive.iter().enumerate() {
            if nth < bits.count_ones() {
                let rest = (0..nth).fold(bits, |bits, _| bits & (bits - 1));
                return self.ranking[word * 64 + rest.trailing_zeros() as usize];
            }
            nth -= bits.count_ones();
        }
        unreachable!("the best on a case pass it")
    }
}

fn median(values: &mut [i64; WITNESSES]) -> i64 {
    *values.select_nth_unstable(WITNESSES / 2).1
}
