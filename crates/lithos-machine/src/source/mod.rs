//! Prints a genome as a standalone function in Python, C or Rust.
//!
//! A genome that has a [`Flow`](crate::flow::Flow) comes out as variables, conditions and loops.
//! A classic one that has none comes out as a table of instructions and a loop that runs them.

mod answers;
mod elementary;
mod expression;
mod function;
mod helpers;
mod names;
mod print;
mod structure;
mod syntax;

use crate::{Gene, Limits};

/// A language to print.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// Python 3, with only its standard library.
    Python,
    /// C99.
    C,
    /// Rust, with no crates.
    Rust,
}

impl Language {
    /// What users call each.
    pub const NAMES: [&str; 3] = ["python", "c", "rust"];

    /// The language with one of [`Language::NAMES`], in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let place = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some([Self::Python, Self::C, Self::Rust][place])
    }
}

/// Why a genome cannot be printed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SourceError {
    /// A float would have to be read as a whole number, or the reverse.
    #[error("it mixes whole-number arithmetic with floats")]
    MixedArithmetic,
    /// It has no flow, and the stack loop knows only the classic thirty.
    #[error("it mixes structured instructions with jumps, addresses or RANDOM")]
    MixedInstructions,
}

/// A genome, and how a function called `predict` wraps it.
#[derive(Debug, Clone)]
pub struct Function<'a> {
    /// Its arithmetic is in floats if any answer is a [`Meaning::Sum`] or a [`Meaning::Best`].
    pub genome: &'a [Gene],
    /// The machine that it runs on, with a key of 0.
    pub limits: Limits,
    /// Each parameter's name, which may be any text, and its type.
    pub parameters: Vec<(&'a str, Parameter<'a>)>,
    /// What each of the genome's inputs is.
    pub inputs: Vec<Source<'a>>,
    /// The name and meaning of each result.
    pub answers: Vec<(&'a str, Meaning<'a>)>,
    /// The texts, in any letter case, that stand for a missing text.
    pub missing: &'a [&'a str],
}

/// A parameter's type, and what stands in for a missing argument.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Parameter<'a> {
    /// A whole number of 32 bits. Only Python can pass a missing one.
    Whole { fill: i32 },
    /// A 64-bit float, of which the genome reads `(number - offset) / unit` as a 32-bit one.
    Number { fill: f64, offset: f64, unit: f64 },
    /// A category.
    Text { fill: &'a str },
    /// Whole numbers.
    List,
}

/// Where one of a genome's inputs comes from.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    /// The parameter's place.
    pub parameter: usize,
    /// For a text: the input is 1 if it is this, and otherwise 0.
    pub category: Option<&'a str>,
}

/// One of the answers that a classifier can give. Those of one result are all of one variant.
#[derive(Debug, Clone, Copy)]
pub enum Class<'a> {
    /// A whole number.
    Number(i32),
    /// A label.
    Text(&'a str),
}

/// How a result follows from the genome's [answers](crate::flow::Place::ANSWERS).
/// The first four read the answer that has the result's own place.
#[derive(Debug, Clone)]
pub enum Meaning<'a> {
    /// The word itself.
    Word,
    /// The word itself, unless it is one of these, which stand for labels.
    Labelled(Vec<(i32, &'a str)>),
    /// The first class for a word of 0, and otherwise the second.
    Truth([Class<'a>; 2]),
    /// The first class whose bound the word does not exceed, or else the last.
    Bounded(Vec<(i32, Class<'a>)>),
    /// A weighted sum of all the answers, unless that is not finite.
    Sum(&'a Sum),
    /// The first class with the highest sum.
    Best(Vec<(Class<'a>, &'a Sum)>),
}

/// An offset, plus each of a genome's answers times a weight, in 64-bit floats.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Sum {
    /// What the sum starts from.
    pub offset: f64,
    /// An answer whose weight is 0 is left out, even if it is not finite.
    pub weights: Vec<f64>,
}

impl Sum {
    /// The sum's value, exactly as printed code computes it.
    pub fn of(&self, answer: impl Fn(usize) -> f32) -> f64 {
        self.terms()
            .fold(self.offset, |sum, (place, weight)| sum + weight * f64::from(answer(place)))
    }

    /// The place and weight of each answer that counts.
    pub fn terms(&self) -> impl Iterator<Item = (usize, f64)> {
        self.weights.iter().copied().enumerate().filter(|&(_, weight)| weight != 0.0)
    }
}
