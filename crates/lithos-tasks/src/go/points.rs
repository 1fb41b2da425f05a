//! Points of the board, and sets of them as bits.

use std::array;

use lithos_machine::bits::bits_of;
use std::ops::{BitAnd, BitOr, Range, Sub};

/// Bits to a row: one more than the widest board, so that a shift sideways never reaches another row.
pub(super) const STRIDE: usize = 20;
const WORDS: usize = 6;

/// A place on the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(pub(super) u16);

impl Point {
    #[inline]
    pub(super) fn new(x: usize, y: usize) -> Self {
        Self((y * STRIDE + x) as u16)
    }

    /// The column, from 0 at the left.
    #[inline]
    pub fn x(self) -> usize {
        usize::from(self.0) % STRIDE
    }

    /// The row, from 0 at the top.
    #[inline]
    pub fn y(self) -> usize {
        usize::from(self.0) / STRIDE
    }
}

/// A set of points. It iterates row by row from the top left.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Points(pub(super) [u64; WORDS]);

impl Points {
    /// The empty set.
    pub const NONE: Self = Self([0; WORDS]);

    /// The points of a rectangle.
    pub(super) const fn block(columns: Range<usize>, rows: Range<usize>) -> Self {
        let (mut words, mut bit) = ([0; WORDS], rows.start * STRIDE);
        while bit < rows.end * STRIDE {
            let is_inside = columns.start <= bit % STRIDE && bit % STRIDE < columns.end;
            words[bit / 64] |= (is_inside as u64) << (bit % 64);
            bit += 1;
        }
        Self(words)
    }

    /// The whole rows that these points are in, and the whole columns.
    #[inline]
    pub(super) fn lines(self) -> [Self; 2] {
        static LINES: [[Points; 2]; 19] = {
            let (mut lines, mut n) = ([[Points::NONE; 2]; 19], 0);
            while n < lines.len() {
                lines[n] = [Points::block(0..19, n..n + 1), Points::block(n..n + 1, 0..19)];
                n += 1;
            }
            lines
        };
        let (mut rows, mut columns) = (Self::NONE, Self::NONE);
        self.for_each(|point| {
            rows = rows | LINES[point.y()][0];
            columns = columns | LINES[point.x()][1];
        });
        [rows, columns]
    }

    /// The set of one point.
    #[inline]
    pub fn only(Point(bit): Point) -> Self {
        Self(array::from_fn(|word| u64::from(word == usize::from(bit / 64)) << (bit % 64)))
    }

    /// Whether the point is in the set.
    #[inline]
    pub fn contains(&self, Point(bit): Point) -> bool {
        self.0[usize::from(bit / 64)] >> (bit % 64) & 1 == 1
    }

    /// Whether there is no point.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// How many points there are.
    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The leftmost point of the top row.
    #[inline]
    pub fn first(self) -> Option<Point> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(Point(word as u16 * 64 + self.0[word].trailing_zeros() as u16))
    }

    /// The points, in order.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Point> {
        std::iter::from_fn(move || {
            self.first().inspect(|&Point(bit)| self.0[usize::from(bit / 64)] ^= 1 << (bit % 64))
        })
    }

    /// Quicker than [`Points::iter`] for a large set.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(Point)) {
        for (word, start) in self.0.into_iter().zip((0..).step_by(64)) {
            bits_of(word).for_each(|bit| visit(Point(start + bit as u16)));
        }
    }

    /// Adds a point.
    #[inline]
    pub fn insert(&mut self, Point(bit): Point) {
        self.0[usize::from(bit / 64)] |= 1 << (bit % 64);
    }

    /// These points and their neighbours, some of which may be off the board.
    #[inline]
    pub fn grown(self) -> Self {
        Self(array::from_fn(|index| {
            let word = self.0[index];
            let before = index.checked_sub(1).map_or(0, |index| self.0[index]);
            let after = self.0.get(index + 1).copied().unwrap_or(0);
            let spread = |by| word << by | before >> (64 - by) | word >> by | after << (64 - by);
            word | spread(1) | spread(STRIDE)
        }))
    }

    /// These points and all of `within` that is connected to them through `within`.
    #[inline]
    pub fn flooded(mut self, within: Self) -> Self {
        loop {
            let fresh = (self.grown() & within) - self;
            if fresh.is_empty() {
                return self;
            }
            self = self | fresh;
        }
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(array::from_fn(|word| combine(self.0[word], other.0[word])))
    }
}

impl BitOr for Points {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, u64::bitor)
    }
}

impl BitAnd for Points {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, u64::bitand)
    }
}

impl Sub for Points {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |kept, removed| kept & !removed)
    }
}
