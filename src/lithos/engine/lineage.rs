//! Names for the beginnings of programs, so that relatives can share code and results.
//!
//! Evolved genomes run only their first few dozen instructions, and breeding mostly changes the
//! rest. What was compiled or remembered for one therefore holds for many, over many generations.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::pairs::Pairs;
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
pub struct Member {
    pub program: Arc<Program>,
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
    members: BTreeMap<Arc<Program>, Arc<Member>>,
    births: Founder,
}

impl Family {
    /// Replaces the living programs. If `shares`, newcomers descend from the old ones and each other.
    pub fn replace(
        &mut self,
        programs: impl Iterator<Item = Program>,
        shares: bool,
    ) -> Vec<Arc<Member>> {
        let members: Vec<_> = programs.map(|program| self.admit(program, shares)).collect();
        self.members =
            members.iter().map(|member| (member.program.clone(), member.clone())).collect();
        members
    }

    fn admit(&mut self, program: Program, shares: bool) -> Arc<Member> {
        if let Some(member) = self.members.get(&program) {
            return member.clone();
        }
        let mut lineage = shares.then(|| self.inheritance(&program)).flatten().unwrap_or_default();
        self.births += 1;
        lineage.0.push(Stretch { founder: self.births, up_to: program.len() as u32 + 1 });
        let member = Arc::new(Member { program: program.into(), lineage, pairs: OnceLock::new() });
        self.members.insert(member.program.clone(), member.clone());
        member
    }

    /// The lineage of the longest beginning that a new program shares with a living one.
    fn inheritance(&self, program: &Program) -> Option<Lineage> {
        let before = self.members.range::<Program, _>(..program).next_back();
        let after = self.members.range::<Program, _>(program..).next();
        let shared =
            |other: &Program| program.iter().zip(&**other).take_while(|(a, b)| a == b).count();
        let (length, closest) = (before.into_iter().chain(after))
            .map(|(other, member)| (shared(other), member))
            .max_by_key(|&(length, _)| length)?;
        Some(closest.lineage.shortened(length as u32))
    }
}
