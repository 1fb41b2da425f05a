//! What one address of memory holds: a word, or a word for each of several runs.

/// A word in each lane.
pub trait Cell: Copy {
    const LANES: usize;

    fn from_fn(word: impl Fn(usize) -> i32) -> Self;

    fn get(&self, lane: usize) -> i32;

    fn set(&mut self, lane: usize, word: i32);

    #[inline(always)]
    fn all(word: i32) -> Self {
        Self::from_fn(|_| word)
    }
}

impl Cell for i32 {
    const LANES: usize = 1;

    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> i32) -> Self {
        word(0)
    }

    #[inline(always)]
    fn get(&self, _: usize) -> i32 {
        *self
    }

    #[inline(always)]
    fn set(&mut self, _: usize, word: i32) {
        *self = word;
    }
}

impl<const LANES: usize> Cell for [i32; LANES] {
    const LANES: usize = LANES;

    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> i32) -> Self {
        let mut cell = [0; LANES];
        (0..LANES).for_each(|lane| cell[lane] = word(lane));
        cell
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> i32 {
        self[lane]
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, word: i32) {
        self[lane] = word;
    }
}
