//! A figure over the generations, of one run or of many.

use lithos_evolve::statistics::quartiles;

/// One run's values, in order of generation.
pub struct Series {
    pub values: Vec<(u64, f64)>,
    /// Whether the run stopped because it was solved, so that its last value stands for ever.
    pub is_final: bool,
}

/// A point of a line, and of the band round it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub generation: u64,
    pub low: f64,
    pub middle: f64,
    pub high: f64,
}

impl Series {
    /// The latest value, if the run had come this far.
    fn at(&self, generation: u64) -> Option<f64> {
        let reached = self.is_final || generation <= self.values.last()?.0;
        let after = self.values.partition_point(|&(logged, _)| logged <= generation);
        after.checked_sub(1).filter(|_| reached).map(|latest| self.values[latest].1)
    }
}

/// The median and quartiles of `runs`, at no more than `most` generations.
pub fn summarise(runs: &[Series], most: usize) -> Vec<Spot> {
    let mut generations: Vec<u64> =
        runs.iter().flat_map(|run| &run.values).map(|at| at.0).collect();
    generations.sort_unstable();
    generations.dedup();
    let spot = |index: usize| {
        let generation = generations[index];
        let mut values: Vec<f64> = runs.iter().filter_map(|run| run.at(generation)).collect();
        let [low, middle, high] = (!values.is_empty()).then(|| quartiles(&mut values))?;
        Some(Spot { generation, low, middle, high })
    };
    evenly(generations.len(), most).filter_map(spot).collect()
}

/// At most `most` of the indices below `count`, evenly spaced and ending with the last.
pub fn evenly(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(most);
    (0..taken).rev().map(move |back| count - 1 - back * (count - 1) / (taken - 1).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_both_ends() {
        let indices = |count, most| evenly(count, most).collect::<Vec<_>>();
        assert_eq!(indices(3, 10), [0, 1, 2]);
        assert_eq!(indices(101, 3), [0, 50, 100]);
        assert_eq!(indices(5, 1), [4]);
        assert!(indices(0, 5).is_empty());
    }

    #[test]
    fn a_solved_run_keeps_its_last_value_and_an_unfinished_one_drops_out() {
        let run = |values: &[(u64, f64)], is_final| Series { values: values.to_vec(), is_final };
        let runs =
            [run(&[(0, 10.0)], true), run(&[(0, 0.0)], false), run(&[(0, 1.0), (5, 2.0)], false)];
        let medians: Vec<_> =
            summarise(&runs, 9).iter().map(|at| (at.generation, at.middle)).collect();
        assert_eq!(medians, [(0, 1.0), (5, 6.0)]);
    }
}
