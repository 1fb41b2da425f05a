//! The exponential, logarithm, sine and cosine, from operations that round alike everywhere.
//!
//! A system's own functions differ in their last bits, which would make a run depend on the machine.
//! These are written once over [`Floats`], for the interpreter, the compiler and exported code.

use std::f32::consts::{FRAC_1_PI, LN_2, LOG2_E, SQRT_2};

/// 32-bit float arithmetic, done now or written down to be done later.
pub(crate) trait Floats {
    type Float: Copy;

    fn constant(&mut self, value: f32) -> Self::Float;
    fn add(&mut self, x: Self::Float, y: Self::Float) -> Self::Float;
    fn mul(&mut self, x: Self::Float, y: Self::Float) -> Self::Float;
    fn div(&mut self, x: Self::Float, y: Self::Float) -> Self::Float;
    fn abs(&mut self, x: Self::Float) -> Self::Float;
    /// The nearest to `x` from `low` to `high`. NaN gives `low`.
    fn clamp(&mut self, x: Self::Float, low: f32, high: f32) -> Self::Float;
    /// 2 to the power of a whole number from -126 to 127.
    fn power_of_two(&mut self, exponent: Self::Float) -> Self::Float;
    /// The base-2 logarithm of a positive normal number, rounded down.
    fn exponent(&mut self, x: Self::Float) -> Self::Float;
}

/// Adding this rounds a float below 2^22 to a whole number, which is then in the sum's low bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

/// Does the arithmetic now.
pub(crate) struct Plain;

impl Floats for Plain {
    type Float = f32;

    #[inline(always)]
    fn constant(&mut self, value: f32) -> f32 {
        value
    }

    #[inline(always)]
    fn add(&mut self, x: f32, y: f32) -> f32 {
        x + y
    }

    #[inline(always)]
    fn mul(&mut self, x: f32, y: f32) -> f32 {
        x * y
    }

    #[inline(always)]
    fn div(&mut self, x: f32, y: f32) -> f32 {
        x / y
    }

    #[inline(always)]
    fn abs(&mut self, x: f32) -> f32 {
        x.abs()
    }

    #[inline(always)]
    fn clamp(&mut self, x: f32, low: f32, high: f32) -> f32 {
        let raised = if x > low { x } else { low };
        if raised < high { raised } else { high }
    }

    #[inline(always)]
    fn power_of_two(&mut self, exponent: f32) -> f32 {
        f32::from_bits((exponent + (ROUNDER + 127.0)).to_bits() << 23)
    }

    #[inline(always)]
    fn exponent(&mut self, x: f32) -> f32 {
        (x.to_bits() as i32 >> 23).wrapping_sub(127) as f32
    }
}

/// e to the power of `x`, which is first brought between -80 and 80.
#[inline(always)]
pub(crate) fn exp<F: Floats>(floats: &mut F, x: F::Float) -> F::Float {
    let x = floats.clamp(x, -80.0, 80.0);
    let (doublings, rest) = reduce(floats, x, LOG2_E, [0.693_359_4, -2.121_944_4e-4]);
    let series = [1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0];
    let (near_one, scale) = (polynomial(floats, rest, series), floats.power_of_two(doublings));
    floats.mul(near_one, scale)
}

/// The natural logarithm of the size of `x`, which is first brought between 1e-30 and 1e30.
#[inline(always)]
pub(crate) fn log<F: Floats>(floats: &mut F, x: F::Float) -> F::Float {
    let size = floats.abs(x);
    let x = floats.clamp(size, 1e-30, 1e30);
    let centred = times(floats, x, SQRT_2);
    let doublings = floats.exponent(centred);
    let scale = floats.power_of_two(doublings);
    let near_one = floats.div(x, scale);
    // ln m = 2 atanh((m - 1) / (m + 1))
    let (below, above) = (plus(floats, near_one, -1.0), plus(floats, near_one, 1.0));
    let ratio = floats.div(below, above);
    let square = floats.mul(ratio, ratio);
    let series = polynomial(floats, square, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0]);
    let (fraction, whole) = (floats.mul(ratio, series), times(floats, doublings, LN_2));
    floats.add(whole, fraction)
}

/// The sine of `x`, which is first brought between -100,000 and 100,000.
#[inline(always)]
pub(crate) fn sin<F: Floats>(floats: &mut F, x: F::Float) -> F::Float {
    let (sign, rest, square) = half_turns(floats, x);
    let series =
        [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
    let (series, signed) = (polynomial(floats, square, series), floats.mul(sign, rest));
    floats.mul(signed, series)
}

/// The cosine of `x`, which is first brought between -100,000 and 100,000.
#[inline(always)]
pub(crate) fn cos<F: Floats>(floats: &mut F, x: F::Float) -> F::Float {
    let (sign, _, square) = half_turns(floats, x);
    let series = [1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0];
    let series = polynomial(floats, square, series);
    floats.mul(sign, series)
}

/// Splits `x` into nπ + r. Gives -1 to the power of n, r, and the square of r.
#[inline(always)]
fn half_turns<F: Floats>(floats: &mut F, x: F::Float) -> (F::Float, F::Float, F::Float) {
    let x = floats.clamp(x, -1e5, 1e5);
    let (turns, rest) = reduce(floats, x, FRAC_1_PI, [3.140_625, 9.676_536e-4]);
    let (_, parity) = reduce(floats, turns, 0.5, [2.0]);
    let is_odd = floats.abs(parity);
    (polynomial(floats, is_odd, [1.0, -2.0]), rest, floats.mul(rest, rest))
}

/// The nearest whole number of periods in `x`, and what is left. The period is the sum of `parts`,
/// the first of which has so few bits that its multiples are exact.
#[inline(always)]
fn reduce<F: Floats, const PARTS: usize>(
    floats: &mut F,
    x: F::Float,
    per_period: f32,
    parts: [f32; PARTS],
) -> (F::Float, F::Float) {
    let periods = times(floats, x, per_period);
    let shifted = plus(floats, periods, ROUNDER);
    let (whole, mut rest) = (plus(floats, shifted, -ROUNDER), x);
    for part in parts {
        let taken = times(floats, whole, -part);
        rest = floats.add(rest, taken);
    }
    (whole, rest)
}

/// Horner's rule. The constant term comes first.
#[inline(always)]
fn polynomial<F: Floats, const TERMS: usize>(
    floats: &mut F,
    x: F::Float,
    coefficients: [f32; TERMS],
) -> F::Float {
    let mut sum = floats.constant(coefficients[TERMS - 1]);
    for power in 1..TERMS {
        let product = floats.mul(sum, x);
        sum = plus(floats, product, coefficients[TERMS - 1 - power]);
    }
    sum
}

#[inline(always)]
fn plus<F: Floats>(floats: &mut F, x: F::Float, constant: f32) -> F::Float {
    let constant = floats.constant(constant);
    floats.add(x, constant)
}

#[inline(always)]
fn times<F: Floats>(floats: &mut F, x: F::Float, constant: f32) -> F::Float {
    let constant = floats.constant(constant);
    floats.mul(x, constant)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_within_a_millionth_of_the_true_value() {
        for x in (-7900..7900).filter(|&step| step != 0).map(|step| step as f32 / 100.0) {
            let (wide, scaled) = (f64::from(x), x * x * x * x * x);
            for (name, got, expected, scale) in [
                ("exp", exp(&mut Plain, x), wide.exp(), wide.exp()),
                ("log", log(&mut Plain, scaled), f64::from(scaled).abs().ln(), 3.0),
                ("sin", sin(&mut Plain, x), wide.sin(), 1.0),
                ("cos", cos(&mut Plain, x), wide.cos(), 1.0),
            ] {
                assert!((f64::from(got) - expected).abs() < 1e-6 * scale, "{name}({x}) is {got}");
            }
        }
    }

    #[test]
    fn every_result_is_finite() {
        for x in [0.0, 1e-45, f32::MAX, f32::MIN, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
            let results = [exp, log, sin, cos].map(|function| function(&mut Plain, x));
            assert!(results.iter().all(|result| result.is_finite()), "{x}: {results:?}");
        }
    }
}
