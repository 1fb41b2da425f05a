//! Names for the beginnings of programs, so that relatives can share code and results.
//!
//! Evolved genomes run only their first few dozen instructions, and breeding mostly changes the
//! rest. What was compiled or remembered for one therefore holds for many, over many generations.

use std::sync::{Arc, OnceLock};

use super::pairs::Pairs;
use crate::Program;

/// The serial number of the first program that began in some way. With a length, it stands for
/// exactly those instructions: numbers are never reused.
pub type Founder = u64;

/// The founder of each of a program's beginnings. The end of a program counts as an instruction.
#[derive(Debug, Default)]
pub struct Lineage(Vec<Stretch>);

#[derive(Debug, Clone, Copy)]
pub struct Stretch {
    pub founder: Founder,
    /// The longest beginning that the program shares with this founder.
    pub up_to: u32,
}

impl Lineage {
    /// From the shortest beginnings to the whole program.
    #[inline]
    pub fn stretches(&self) -> &[Stretch] {
        &self.0
    }

    /// The founder of the first `length` instructions.
    #[inline]
    pub fn founder(&self, length: u32) -> Founder {
        let stretch = self.0.iter().find(|stretch| stretch.up_to >= length);
        stretch.expect("a length within the program").founder
    }

    fn shortened(&self, length: u32) -> Self {
        let kept = self.0.iter().take_while(|stretch| stretch.up_to < length).copied();
        Self(kept.chain([Stretch { founder: self.founder(length), up_to: length }]).collect())
    }
}

/// A loaded program.
pub struct Member {
    pub program: Program,
    pub lineage: Lineage,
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
    births: Founder,
}

impl Family {
    /// Replaces the living programs, and gives their members in the same order.
    /// If `shares`, newcomers descend from the old ones and each other.
    pub fn replace(&mut self, programs: Vec<Program>, shares: bool) -> Vec<Arc<Member>> {
        let mut sorted: Vec<_> = programs.into_iter().zip(0..).collect();
        sorted.sort_unstable();
        let mut places = vec![0; sorted.len()];
        let mut elders = std::mem::take(&mut self.members).into_iter().peekable();
        let mut before = None;
        for (program, index) in sorted {
            while let Some(elder) = elders.next_if(|elder| elder.program <= program) {
                before = Some(elder);
            }
            let member = before.take_if(|known| known.program == program).unwrap_or_else(|| {
                let relatives = before.iter().chain(elders.peek()).filter(|_| shares);
                self.admit(program, relatives)
            });
            places[index] = self.members.len();
            self.members.push(before.insert(member).clone());
        }
        places.into_iter().map(|place| self.members[place].clone()).collect()
    }

    /// A newcomer, with the lineage of the longest beginning that it shares with one of `relatives`.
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
        let mut lineage =
            closest.map(|(length, other)| other.lineage.shortened(length)).unwrap_or_default();
        self.births += 1;
        lineage.0.push(Stretch { founder: self.births, up_to: program.len() as u32 + 1 });
        Arc::new(Member { program, lineage, pairs: OnceLock::new() })
    }
}
