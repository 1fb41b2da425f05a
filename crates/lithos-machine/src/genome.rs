//! What evolution breeds.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::Opcode;
use crate::arithmetic::float_word;

/// How many variables the machine has.
pub const VARIABLES: usize = 8;

/// One instruction of a genome: an opcode, and an operand that is valid for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gene {
    opcode: Opcode,
    operand: i32,
}

impl Gene {
    /// Pushes a whole number.
    pub const fn integer(value: i32) -> Self {
        Self { opcode: Opcode::Integer, operand: value }
    }

    /// Pushes a float. One that is not finite has no spelling, and becomes 0.
    pub fn float(value: f32) -> Self {
        let operand = if value.is_finite() { float_word(value) } else { 0 };
        Self { opcode: Opcode::Float, operand }
    }

    /// An instruction on the input, list or variable with this number, if the opcode can name it.
    pub fn numbered(opcode: Opcode, number: usize) -> Option<Self> {
        (number < Self::numbers(opcode)).then_some(Self { opcode, operand: number as i32 })
    }

    /// How many things the opcode's operand can name. 0 if it names none.
    pub(crate) fn numbers(opcode: Opcode) -> usize {
        match opcode {
            Opcode::Get | Opcode::Set => VARIABLES,
            Opcode::In | Opcode::Each | Opcode::Item | Opcode::At | Opcode::Has => {
                *crate::Limits::MEMORY.end() as usize
            }
            _ => 0,
        }
    }

    /// What it does.
    #[inline(always)]
    pub fn opcode(self) -> Opcode {
        self.opcode
    }

    /// A literal's word, or the number of an input, list or variable. Otherwise 0.
    #[inline(always)]
    pub fn operand(self) -> i32 {
        self.operand
    }
}

/// The gene with an operand of 0.
impl From<Opcode> for Gene {
    fn from(opcode: Opcode) -> Self {
        Self { opcode, operand: 0 }
    }
}

impl fmt::Display for Gene {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { opcode, operand } = *self;
        match opcode {
            Opcode::Integer => formatter.pad(&operand.to_string()),
            Opcode::Float => formatter.pad(&format!("{:?}", f32::from_bits(operand as u32))),
            _ if Self::numbers(opcode) > 0 => formatter.pad(&format!("{opcode}{operand}")),
            _ => opcode.fmt(formatter),
        }
    }
}

/// A list of genes. Clones share their storage.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Genome(Arc<[Gene]>);

impl Genome {
    /// The longest genome that files and parameters may ask for.
    pub const MAX_SIZE: usize = 100_000;

    /// Whether it has only Wallace's thirty instructions.
    pub fn is_classic(&self) -> bool {
        self.iter().all(|gene| gene.opcode.is_classic())
    }
}

impl Deref for Genome {
    type Target = [Gene];

    #[inline]
    fn deref(&self) -> &[Gene] {
        &self.0
    }
}

impl From<Vec<Gene>> for Genome {
    fn from(genes: Vec<Gene>) -> Self {
        Self(genes.into())
    }
}

impl From<&[Gene]> for Genome {
    fn from(genes: &[Gene]) -> Self {
        Self(genes.into())
    }
}

impl<G: Into<Gene>> FromIterator<G> for Genome {
    fn from_iter<I: IntoIterator<Item = G>>(genes: I) -> Self {
        Self(genes.into_iter().map(G::into).collect())
    }
}

/// One line of a population file: the mnemonics, or `-` for the empty genome.
impl fmt::Display for Genome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some((first, rest)) = self.split_first() else { return formatter.write_str("-") };
        write!(formatter, "{first}")?;
        rest.iter().try_for_each(|gene| write!(formatter, " {gene}"))
    }
}
