//! Many inputs, laid out so that a genome can run on them together, and its answers to them.

use crate::Input;

/// How many inputs go through branches and loops together.
pub(super) const NARROW: usize = 32;
/// How many go through straight code together. More would outgrow the fastest cache.
pub(super) const WIDE: usize = 128;

/// Inputs that are all run with one key.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    count: usize,
    /// Each word of every input, with zeros up to a multiple of [`WIDE`].
    columns: Vec<Vec<i32>>,
    /// Each input's lists, or nothing if no input has any.
    lists: Vec<Vec<Vec<i32>>>,
    /// The same, for each batch of [`NARROW`] inputs.
    batched_lists: Vec<Vec<Lists>>,
}

/// One list of each input of a batch.
#[derive(Debug, Clone, Default)]
pub(super) struct Lists {
    pub lengths: [i32; NARROW],
    /// The first item of each, the second of each and so on, with 0 where a list has ended.
    pub items: Vec<[i32; NARROW]>,
}

impl Inputs {
    /// Inputs with no lists. Those shorter than the longest get zeros at the end.
    pub fn new(inputs: &[impl AsRef<[i32]>]) -> Self {
        let width = inputs.iter().map(|input| input.as_ref().len()).max().unwrap_or(0);
        let column = |number| {
            inputs.iter().map(|input| input.as_ref().get(number).copied().unwrap_or(0)).collect()
        };
        Self::from_columns(inputs.len(), (0..width).map(column).collect())
    }

    /// `count` inputs, whose word k is in `columns[k]`.
    pub fn from_columns(count: usize, mut columns: Vec<Vec<i32>>) -> Self {
        for column in &mut columns {
            assert_eq!(column.len(), count, "a word for each input");
            column.resize(count.next_multiple_of(WIDE), 0);
        }
        Self { count, columns, ..Self::default() }
    }

    /// The same inputs, each with its lists as [`Input::with_lists`] takes them.
    pub fn with_lists(self, lists: Vec<Vec<Vec<i32>>>) -> Self {
        assert_eq!(lists.len(), self.count, "lists for each input");
        let width = lists.iter().map(Vec::len).max().unwrap_or(0);
        if width == 0 {
            return self;
        }
        let transpose = |batch: &[Vec<Vec<i32>>], number: usize| {
            let mut together = Lists::default();
            for (lane, lists) in batch.iter().enumerate() {
                let list = lists.get(number).map_or(&[][..], Vec::as_slice);
                together.lengths[lane] = list.len() as i32;
                together.items.resize(together.items.len().max(list.len()), [0; NARROW]);
                together.items.iter_mut().zip(list).for_each(|(items, &item)| items[lane] = item);
            }
            together
        };
        let batched = |batch| (0..width).map(|number| transpose(batch, number)).collect();
        Self { batched_lists: lists.chunks(NARROW).map(batched).collect(), lists, ..self }
    }

    /// The inputs with these indices, in that order.
    pub fn select(&self, indices: &[usize]) -> Self {
        let pick = |column: &Vec<i32>| indices.iter().map(|&index| column[index]).collect();
        let picked = Self::from_columns(indices.len(), self.columns.iter().map(pick).collect());
        match self.lists.is_empty() {
            true => picked,
            false => picked.with_lists(indices.iter().map(|&it| self.lists[it].clone()).collect()),
        }
    }

    /// How many inputs there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// How many words each has.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The word with this number, of every input.
    pub fn column(&self, number: usize) -> &[i32] {
        &self.columns[number][..self.count]
    }

    /// The input at `index`, whose words are put in `words`.
    pub fn get<'a>(&'a self, index: usize, words: &'a mut Vec<i32>) -> Input<'a> {
        words.clear();
        words.extend(self.columns.iter().map(|column| column[index]));
        Input::with_lists(words, self.lists.get(index).map_or(&[], Vec::as_slice))
    }

    /// The word with this number, of the `LANES` inputs from `first` on.
    #[inline(always)]
    pub(super) fn lanes<const LANES: usize>(&self, number: usize, first: usize) -> &[i32; LANES] {
        self.columns[number][first..].first_chunk().expect("columns are padded")
    }

    /// The lists with this number, of the batch that starts with input `first`.
    #[inline(always)]
    pub(super) fn lists(&self, number: u32, first: usize) -> &Lists {
        static NONE: Lists = Lists { lengths: [0; NARROW], items: Vec::new() };
        let batch = self.batched_lists.get(first / NARROW);
        batch.and_then(|lists| lists.get(number as usize)).unwrap_or(&NONE)
    }
}

/// What a genome answered to each of some [`Inputs`].
#[derive(Debug, Default)]
pub struct Answers {
    count: usize,
    /// A column for each answer, and last one for timeouts, each padded as the inputs' are.
    words: Vec<i32>,
    stride: usize,
    columns: usize,
}

impl Answers {
    /// Answer number `output` to each input: 0 is the top of the stack, and the variables follow.
    /// It is 0 where the run timed out.
    #[inline]
    pub fn column(&self, output: usize) -> &[i32] {
        assert!(output < self.columns, "an answer that was asked for");
        &self.words[output * self.stride..][..self.count]
    }

    /// For each input, -1 if the run timed out, and otherwise 0.
    #[inline]
    pub fn timed_out(&self) -> &[i32] {
        &self.words[self.columns * self.stride..][..self.count]
    }

    /// Makes room. Every word is then to be written.
    pub(super) fn reshape(&mut self, count: usize, columns: usize) {
        (self.count, self.stride, self.columns) = (count, count.next_multiple_of(WIDE), columns);
        self.words.resize(self.words.len().max(self.stride * (columns + 1)), 0);
    }

    /// The words of a column for the `LANES` inputs from `first` on. The timeouts follow the answers.
    #[inline(always)]
    pub(super) fn lanes<const LANES: usize>(
        &mut self,
        column: usize,
        first: usize,
    ) -> &mut [i32; LANES] {
        self.words[column * self.stride + first..].first_chunk_mut().expect("columns are padded")
    }
}
