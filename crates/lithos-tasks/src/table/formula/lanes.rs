//! Arithmetic on columns of floats, 32 rows at a time.
//!
//! The compiler turns these loops into the widest vector instructions that [`vectorised`] finds. Every
//! sum has one order whatever that width is, and nothing is fused, so all processors give the same bits.

use pulp::{Arch, Simd, WithSimd};

pub const LANES: usize = 32;

/// A float for each of 32 rows.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn map(mut self, operation: impl Fn(f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn zip(mut self, other: &Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn plus(self, other: &Self) -> Self {
        self.zip(other, |a, b| a + b)
    }

    #[inline(always)]
    pub fn plus_product(self, a: &Self, b: &Self) -> Self {
        self.plus(&a.zip(b, |a, b| a * b))
    }

    #[inline(always)]
    pub fn sum(&self) -> f32 {
        let halves: [f32; 16] = std::array::from_fn(|lane| self.0[lane] + self.0[lane + 16]);
        let quarters: [f32; 8] = std::array::from_fn(|lane| halves[lane] + halves[lane + 8]);
        let eighths: [f32; 4] = std::array::from_fn(|lane| quarters[lane] + quarters[lane + 4]);
        (eighths[0] + eighths[2]) + (eighths[1] + eighths[3])
    }
}

/// `values`, with zeros to fill the last lanes.
pub fn padded(values: impl Iterator<Item = f32>) -> Vec<Lanes> {
    let mut column = Vec::new();
    for (row, value) in values.enumerate() {
        if row % LANES == 0 {
            column.push(Lanes::ZERO);
        }
        column[row / LANES].0[row % LANES] = value;
    }
    column
}

/// Fills `centred` with the floats in `words` less `centre`, and its last lanes with zeros.
#[inline(always)]
pub fn subtract(words: &[i32], centre: f32, centred: &mut [Lanes]) {
    let (whole, rest) = words.as_chunks::<LANES>();
    for (words, lanes) in whole.iter().zip(&mut *centred) {
        *lanes = floats(words).map(|value| value - centre);
    }
    if let Some(last) = centred.get_mut(whole.len()) {
        *last = Lanes::ZERO;
        last.0.iter_mut().zip(rest).for_each(|(lane, &word)| *lane = float(word) - centre);
    }
}

/// The mean of the floats in `words`, which is exact if they are all the same.
#[inline(always)]
pub fn mean(words: &[i32]) -> f32 {
    let ((whole, rest), first) = (words.as_chunks::<LANES>(), float(words[0]));
    let mut total = Lanes::ZERO;
    for words in whole {
        total = total.plus(&floats(words).map(|value| value - first));
    }
    total.0.iter_mut().zip(rest).for_each(|(lane, &word)| *lane += float(word) - first);
    first + total.sum() / words.len() as f32
}

/// The sum of the products of two columns.
#[inline(always)]
pub fn dot(a: &[Lanes], b: &[Lanes]) -> f64 {
    // A float would lose digits in a longer sum.
    const BLOCK: usize = 128;
    let mut total = 0.0;
    for (a, b) in a.chunks(BLOCK).zip(b.chunks(BLOCK)) {
        let mut block = Lanes::ZERO;
        for (a, b) in a.iter().zip(b) {
            block = block.plus_product(a, b);
        }
        total += f64::from(block.sum());
    }
    total
}

#[inline(always)]
pub fn float(word: i32) -> f32 {
    f32::from_bits(word as u32)
}

#[inline(always)]
fn floats(words: &[i32; LANES]) -> Lanes {
    Lanes(pulp::bytemuck::cast(*words))
}

/// Does `work` with this processor's widest vectors. They reach only what is inlined into it, so the
/// closure and what it calls must be `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);

    impl<T, F: FnOnce() -> T> WithSimd for Work<F> {
        type Output = T;

        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> T {
            self.0()
        }
    }

    Arch::new().dispatch(Work(work))
}
