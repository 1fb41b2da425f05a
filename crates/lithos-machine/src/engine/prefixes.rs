//! Names for the prefixes of programs, so that relatives can share code and results.
//!
//! Evolved genomes run only their first few dozen instructions, and breeding mostly changes the
//! rest. What was compiled or remembered for one therefore holds for many, over many generations.

use std::sync::{Arc, OnceLock};

use super::pairs::Pairs;
use crate::{Opcode, Program};

/// The serial number of the first program that began in some way. With a length, it stands for
/// exactly those instructions: numbers are never reused.
pub type PrefixId = u64;

/// The id of each of a program's prefixes. The end of a program counts as an instruction.
#[derive(Debug, Default)]
pub struct Prefixes(Vec<PrefixRange>);

#[derive(Debug, Clone, Copy)]
pub struct PrefixRange {
    pub id: PrefixId,
    /// The longest of the program's prefixes that has this id.
    pub up_to: u32,
}

impl Prefixes {
    /// From the shortest prefixes to the whole program.
    #[inline]
    pub fn ranges(&self) -> &[PrefixRange] {
        &self.0
    }

    /// The id of the first `length` instructions.
    #[inline]
    pub fn id(&self, length: u32) -> PrefixId {
        let range = self.0.iter().find(|range| range.up_to >= length);
        range.expect("a length within the program").id
    }

    fn shortened(&self, length: u32) -> Self {
        let kept = self.0.iter().take_while(|range| range.up_to < length).copied();
        Self(kept.chain([PrefixRange { id: self.id(length), up_to: length }]).collect())
    }
}

/// A loaded program.
pub struct Member {
    pub program: Program,
    pub prefixes: Prefixes,
    /// Whether it has a classic jump or `RET`.
    pub jumps: bool,
    /// Whether it has a `STORE`.
    pub stores: bool,
    pairs: OnceLock<Pairs>,
}

impl Member {
    #[inline]
    pub fn pairs(&self) -> &Pairs {
        self.pairs.get_or_init(|| Pairs::of(&self.program))
    }
}

/// The living programs in sorted order, where each one's closest relative is its neighbour.
#[derive(Default)]
pub struct Family {
    members: Vec<Arc<Member>>,
    births: PrefixId,
}

impl Family {
    /// Replaces the living programs, and gives their members in the same order.
    /// If `shares`, newcomers take prefix ids from the old ones and from each other.
    pub fn replace(&mut self, programs: Vec<Program>, shares: bool) -> Vec<Arc<Member>> {
        let mut sorted: Vec<_> = programs.into_iter().zip(0..).collect();
        sorted.sort_unstable();
        let mut places = vec![0; sorted.len()];
        let mut old = std::mem::take(&mut self.members).into_iter().peekable();
        let mut before = None;
        for (program, index) in sorted {
            while let Some(other) = old.next_if(|other| other.program <= program) {
                before = Some(other);
            }
            let member = before.take_if(|known| known.program == program).unwrap_or_else(|| {
                let relatives = before.iter().chain(old.peek()).filter(|_| shares);
                self.admit(program, relatives)
            });
            places[index] = self.members.len();
            self.members.push(before.insert(member).clone());
        }
        places.into_iter().map(|place| self.members[place].clone()).collect()
    }

    /// A newcomer, with the ids of the longest prefix that it shares with one of `relatives`.
    fn admit<'a>(
        &mut self,
        program: Program,
        relatives: impl Iterator<Item = &'a Arc<Member>>,
    ) -> Arc<Member> {
        let shared = |other: &Member| {
            program.iter().zip(&*other.program).take_while(|(a, b)| a == b).count() as u32
        };
        let closest =
            relatives.map(|other| (shared(other), other)).max_by_key(|&(length, _)| length);
        let mut prefixes =
            closest.map(|(length, other)| other.prefixes.shortened(length)).unwrap_or_default();
        self.births += 1;
        prefixes.0.push(PrefixRange { id: self.births, up_to: program.len() as u32 + 1 });
        let jumps = program.iter().any(|it| it.opcode.has_template() || it.opcode == Opcode::Ret);
        let stores = program.iter().any(|it| it.opcode == Opcode::Store);
        Arc::new(Member { program, prefixes, jumps, stores, pairs: OnceLock::new() })
    }
}
