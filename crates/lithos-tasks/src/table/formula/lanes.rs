//! Arithmetic on columns of floats, 32 rows at a time, in whichever vectors the processor has.
//!
//! Every sum has one order whatever their width is, and nothing is fused, so all processors give the
//! same bits.

use lithos_machine::word_float;
use pulp::Simd;

pub const LANES: usize = 32;

/// A float for each of 32 rows.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn sum(&self) -> f32 {
        let mut sums = self.0;
        for half in [16, 8, 4, 2, 1] {
            (0..half).for_each(|lane| sums[lane] += sums[lane + half]);
        }
        sums[0]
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

/// Operations on lanes. Plain loops will not do, as the compiler vectorises those across the wrong
/// axis. They are fast only when inlined into a [`pulp::WithSimd`].
#[derive(Clone, Copy)]
pub struct Vectors<S>(pub S);

macro_rules! operators {
    ($($name:ident $instruction:ident),*) => {$(
        #[inline(always)]
        pub fn $name(self, mut a: Lanes, b: Lanes) -> Lanes {
            for (a, &b) in S::as_mut_simd_f32s(&mut a.0).0.iter_mut().zip(S::as_simd_f32s(&b.0).0) {
                *a = self.0.$instruction(*a, b);
            }
            a
        }
    )*};
}

impl<S: Simd> Vectors<S> {
    operators!(plus add_f32s, minus sub_f32s, times mul_f32s, greater max_f32s, lesser min_f32s);

    #[inline(always)]
    pub fn all(self, value: f32) -> Lanes {
        let mut lanes = Lanes::ZERO;
        S::as_mut_simd_f32s(&mut lanes.0).0.fill(self.0.splat_f32s(value));
        lanes
    }

    #[inline(always)]
    pub fn root(self, mut a: Lanes) -> Lanes {
        for a in S::as_mut_simd_f32s(&mut a.0).0 {
            *a = self.0.sqrt_f32s(*a);
        }
        a
    }

    #[inline(always)]
    pub fn plus_product(self, sum: Lanes, a: Lanes, b: Lanes) -> Lanes {
        self.plus(sum, self.times(a, b))
    }

    /// Fills `centred` with the floats in `words` less `centre`, and its last lanes with zeros.
    #[inline(always)]
    pub fn centre(self, words: &[i32], centre: f32, centred: &mut [Lanes]) {
        let ((whole, rest), centres) = (words.as_chunks::<LANES>(), self.all(centre));
        for (words, lanes) in whole.iter().zip(&mut *centred) {
            *lanes = self.minus(floats(words), centres);
        }
        if let Some(last) = centred.get_mut(whole.len()) {
            *last = self.minus(filled(rest, centre), centres);
        }
    }

    /// The mean of the floats in `words`, which is exact if they are all the same.
    #[inline(always)]
    pub fn mean(self, words: &[i32]) -> f32 {
        let ((whole, rest), first) = (words.as_chunks::<LANES>(), word_float(words[0]));
        let mut total = self.minus(filled(rest, first), self.all(first));
        for words in whole {
            total = self.plus(total, self.minus(floats(words), self.all(first)));
        }
        first + total.sum() / words.len() as f32
    }

    /// The sum of the products of two columns.
    #[inline(always)]
    pub fn dot(self, a: &[Lanes], b: &[Lanes]) -> f64 {
        // A float would lose digits in a longer sum.
        const BLOCK: usize = 128;
        let mut total = 0.0;
        for (a, b) in a.chunks(BLOCK).zip(b.chunks(BLOCK)) {
            let mut block = self.all(0.0);
            for (&a, &b) in a.iter().zip(b) {
                block = self.plus_product(block, a, b);
            }
            total += f64::from(block.sum());
        }
        total
    }
}

#[inline(always)]
fn floats(words: &[i32; LANES]) -> Lanes {
    Lanes(pulp::bytemuck::cast(*words))
}

/// Fewer words than there are lanes, and then `filler`.
#[inline(always)]
fn filled(words: &[i32], filler: f32) -> Lanes {
    let mut lanes = [filler; LANES];
    lanes[..words.len()].copy_from_slice(pulp::bytemuck::cast_slice(words));
    Lanes(lanes)
}
