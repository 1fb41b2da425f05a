//! Names for the beginnings of programs, so that relatives can share code and results.
//!
//! Evolved genomes run only their first few dozen instructions, and breeding mostly changes the
//! rest. What was compiled or remembered for one therefore holds for many, over many generations.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use crate::lithos::Program;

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
#[derive(Clone)]
pub struct Member {
    pub program: Arc<Program>,
    pub lineage: Arc<Lineage>,
}

/// The living programs in sorted order, where each one's closest relative is its neighbour.
#[derive(Default)]
pub struct Family {
    members: BTreeMap<Arc<Program>, Arc<Lineage>>,
    births: Founder,
}

impl Family {
    /// Replaces the living programs. If `shares`, newcomers descend from the old ones and each other.
    pub fn replace(
        &mut self,
        programs: impl Iterator<Item = Program>,
        shares: bool,
    ) -> Vec<Member> {
        let members: Vec<Member> = programs.map(|program| self.admit(program, shares)).collect();
        self.members =
            members.iter().cloned().map(|member| (member.program, member.lineage)).collect();
        members
    }

    fn admit(&mut self, program: Program, shares: bool) -> Member {
        if let Some((program, lineage)) = self.members.get_key_value(&program) {
            return Member { program: program.clone(), lineage: lineage.clone() };
        }
        let before = self.members.range::<Program, _>((Unbounded, Excluded(&program))).next_back();
        let after = self.members.range::<Program, _>((Excluded(&program), Unbounded)).next();
        let shared = |relative: &Program| {
            program.iter().zip(&**relative).take_while(|(a, b)| a == b).count()
        };
        let inherited = (before.into_iter().chain(after))
            .map(|(relative, lineage)| (shared(relative), lineage))
            .max_by_key(|&(shared, _)| shared)
            .filter(|_| shares)
            .map(|(shared, lineage)| lineage.shortened(shared as u32));
        let mut lineage = inherited.unwrap_or_default();
        self.births += 1;
        lineage.0.push(Stretch { founder: self.births, up_to: program.len() as u32 + 1 });
        let member = Member { program: program.into(), lineage: lineage.into() };
        self.members.insert(member.program.clone(), member.lineage.clone());
        member
    }
}
