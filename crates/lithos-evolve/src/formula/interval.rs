//! The values that an expression can take while each input stays within its range.
//!
//! Breeding uses them to refuse a formula that has a pole between two training rows (Keijzer, 2003).

use lithos_machine::Opcode;

/// Beyond this, sums of squares overflow.
const LARGEST: f32 = 1e16;
/// A sine that swings this often over the data fits only noise.
const WIDEST_ANGLE: f32 = 40.0;

/// The floats from `least` to `most`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub least: f32,
    /// The upper end.
    pub most: f32,
}

impl Interval {
    pub(super) fn point(value: f32) -> Self {
        Self { least: value, most: value }
    }

    fn between(a: f32, b: f32) -> Self {
        Self { least: lesser(a, b), most: greater(a, b) }
    }

    pub(super) fn is_point(self) -> bool {
        self.least == self.most
    }

    fn holds_zero(self) -> bool {
        self.least <= 0.0 && self.most >= 0.0
    }

    fn bounded(self) -> Option<Self> {
        (self.least > -LARGEST && self.most < LARGEST).then_some(self)
    }

    /// The results of a function, or none if it may be undefined or would change nothing.
    /// `DUP` stands for the square.
    #[inline]
    pub(super) fn unary(self, opcode: Opcode) -> Option<Self> {
        let Self { least, most } = self;
        let ends = |function: fn(f32) -> f32| Self::between(function(least), function(most));
        let from_zero =
            |ends: Self| if self.holds_zero() { Self { least: 0.0, ..ends } } else { ends };
        match opcode {
            Opcode::Dup => from_zero(ends(|x| x * x)),
            Opcode::FAbs if least < 0.0 && most > 0.0 => from_zero(ends(f32::abs)),
            Opcode::FSqrt if least >= 0.0 => ends(f32::sqrt),
            Opcode::FLog if least > 0.0 => ends(|x| Opcode::FLog.on_float(x)),
            Opcode::FExp if most < 30.0 => ends(|x| Opcode::FExp.on_float(x)),
            Opcode::FSin | Opcode::FCos if !self.is_point() && most - least < WIDEST_ANGLE => {
                self.wave(opcode)
            }
            _ => return None,
        }
        .bounded()
    }

    fn wave(self, opcode: Opcode) -> Self {
        use std::f32::consts::TAU;
        let crest = if opcode == Opcode::FSin { 0.25 } else { 0.0 };
        let passes = |turn: f32| (self.least / TAU - turn).ceil() <= self.most / TAU - turn;
        match (passes(crest + 0.5), passes(crest)) {
            (true, true) => Self { least: -1.0, most: 1.0 },
            (trough, crest) => {
                let ends = Self::between(opcode.on_float(self.least), opcode.on_float(self.most));
                Self {
                    least: if trough { -1.0 } else { ends.least },
                    most: if crest { 1.0 } else { ends.most },
                }
            }
        }
    }

    /// The results of an operator, or none if it may be undefined or one side never matters.
    #[inline]
    pub(super) fn binary(self, opcode: Opcode, other: Self) -> Option<Self> {
        let corners = |operation: fn(f32, f32) -> f32| {
            let [a, b] = [self.least, self.most]
                .map(|x| Self::between(operation(x, other.least), operation(x, other.most)));
            Self { least: lesser(a.least, b.least), most: greater(a.most, b.most) }
        };
        let overlaps = self.least < other.most && other.least < self.most;
        match opcode {
            Opcode::FAdd => Self { least: self.least + other.least, most: self.most + other.most },
            Opcode::FSub => Self { least: self.least - other.most, most: self.most - other.least },
            Opcode::FMul => corners(|x, y| x * y),
            Opcode::FDiv if !other.holds_zero() => corners(|x, y| x / y),
            Opcode::FMin if overlaps => corners(lesser),
            Opcode::FMax if overlaps => corners(greater),
            Opcode::FGt if overlaps => Self { least: 0.0, most: 1.0 },
            _ => return None,
        }
        .bounded()
    }
}

// `f32::min` may give either zero, and must look out for NaN.
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
