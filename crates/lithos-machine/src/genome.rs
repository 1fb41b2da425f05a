//! What evolution breeds.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::Opcode;

/// A list of opcodes. Clones share their storage.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Genome(Arc<[Opcode]>);

impl Genome {
    /// The longest genome that files and parameters may ask for.
    pub const MAX_SIZE: usize = 100_000;
}

impl Deref for Genome {
    type Target = [Opcode];

    fn deref(&self) -> &[Opcode] {
        &self.0
    }
}

impl From<Vec<Opcode>> for Genome {
    fn from(opcodes: Vec<Opcode>) -> Self {
        Self(opcodes.into())
    }
}

impl FromIterator<Opcode> for Genome {
    fn from_iter<I: IntoIterator<Item = Opcode>>(opcodes: I) -> Self {
        Self(opcodes.into_iter().collect())
    }
}

/// One line of a population file: the mnemonics, or `-` for the empty genome.
impl fmt::Display for Genome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some((first, rest)) = self.split_first() else { return formatter.write_str("-") };
        write!(formatter, "{first}")?;
        rest.iter().try_for_each(|opcode| write!(formatter, " {opcode}"))
    }
}
