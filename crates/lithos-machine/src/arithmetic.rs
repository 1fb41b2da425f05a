//! The instructions that only compute a word from one or two others.

use crate::Opcode::{self, *};
use crate::elementary::{self, Plain};

/// The one NaN that float instructions give. Processors differ in which they make.
pub(crate) const NAN: i32 = 0x7fc0_0000;

/// The word for a float. There is only one zero and one NaN.
#[inline(always)]
pub fn float_word(value: f32) -> i32 {
    // Adding zero turns -0 into 0, and changes nothing else.
    if value.is_nan() { NAN } else { (value + 0.0).to_bits() as i32 }
}

/// The float that a word stands for.
#[inline(always)]
pub fn word_float(word: i32) -> f32 {
    f32::from_bits(word as u32)
}

impl Opcode {
    /// What a float instruction that takes one word makes of `x`, which is the same on every processor.
    #[inline(always)]
    pub fn on_float(self, x: f32) -> f32 {
        word_float(apply(self, float_word(x), 0))
    }
}

/// What an arithmetic opcode makes of `x` and, above it on the stack, `y`. Those that take one
/// word ignore `y`.
#[inline(always)]
pub(crate) fn apply(opcode: Opcode, x: i32, y: i32) -> i32 {
    let truth = |holds: bool| -i32::from(holds);
    let (a, b) = (word_float(x), word_float(y));
    match opcode {
        Inc => x.wrapping_add(1),
        Dec => x.wrapping_sub(1),
        Not => !x,
        Abs => x.wrapping_abs(),
        Add => x.wrapping_add(y),
        Sub => x.wrapping_sub(y),
        Mul => x.wrapping_mul(y),
        Div => x.checked_div(y).unwrap_or(x),
        Mod if y == 0 => x,
        Mod => match x.wrapping_rem(y) {
            rest if rest != 0 && (rest < 0) != (y < 0) => rest + y,
            rest => rest,
        },
        Min => x.min(y),
        Max => x.max(y),
        Eq => truth(x == y),
        Ne => truth(x != y),
        Lt => truth(x < y),
        Gt => truth(x > y),
        Le => truth(x <= y),
        Ge => truth(x >= y),
        And => x & y,
        Or => x | y,
        FAdd => float_word(a + b),
        FSub => float_word(a - b),
        FMul => float_word(a * b),
        FDiv => float_word(a / if b == 0.0 { 1.0 } else { b }),
        FMin if a > b => y,
        FMax if b > a => y,
        FMin | FMax => x,
        FGt => float_word(if a > b { 1.0 } else { 0.0 }),
        FAbs => x & i32::MAX,
        FSqrt => float_word(a.abs().sqrt()),
        FExp => float_word(elementary::exp(&mut Plain, a)),
        FLog => float_word(elementary::log(&mut Plain, a)),
        FSin => float_word(elementary::sin(&mut Plain, a)),
        FCos => float_word(elementary::cos(&mut Plain, a)),
        _ => unreachable!(),
    }
}

/// A `match` on an opcode whose first arm is copied for each arithmetic one, with `$name` as a
/// constant, so that [`apply`] costs no second dispatch and its loops can be vectorised.
macro_rules! match_arithmetic {
    ($opcode:expr, { $name:ident => $body:expr, $($others:tt)* }) => {
        $crate::arithmetic::match_arithmetic!(@ $opcode, $name, $body, { $($others)* },
            Inc Dec Not Abs Add Sub Mul Div Mod Min Max Eq Ne Lt Gt Le Ge And Or
            FAdd FSub FMul FDiv FMin FMax FGt FAbs FSqrt FExp FLog FSin FCos)
    };
    (@ $opcode:expr, $name:ident, $body:expr, { $($others:tt)* }, $($each:ident)*) => {
        match $opcode {
            $($crate::Opcode::$each => {
                const $name: $crate::Opcode = $crate::Opcode::$each;
                $body
            })*
            $($others)*
        }
    };
}
pub(crate) use match_arithmetic;

/// The same as [`apply`], by means that vector units have. None of them divides whole numbers, but
/// a 64-bit float holds each such quotient closely enough to round it rightly.
#[inline(always)]
pub(crate) fn apply_in_lane(opcode: Opcode, x: i32, y: i32) -> i32 {
    // Adding 1.5 * 2^52 to a whole number leaves it in the low bits. A cast would saturate, slowly.
    let low_bits = |whole: f64| (whole + 6_755_399_441_055_744.0).to_bits() as i32;
    let quotient = || f64::from(x) / f64::from(if y == 0 { 1 } else { y });
    match opcode {
        Div => low_bits(quotient().trunc()),
        Mod => x.wrapping_sub(y.wrapping_mul(low_bits(quotient().floor()))),
        _ => apply(opcode, x, y),
    }
}
