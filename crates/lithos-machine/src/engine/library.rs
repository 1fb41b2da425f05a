//! The compiled code of the living genomes, shared among relatives and threads.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::lineage::{Founder, Member};
use crate::compile::{Code, Profile};

/// Code with the profile of the legs in it, from which a larger version can be planned.
pub struct Edition {
    pub code: Code,
    pub profile: Profile,
}

impl Edition {
    /// The code that reaches further into a genome came from a closer relative, so it is better.
    pub fn merit(&self) -> (usize, usize, usize) {
        let wrapping = self.profile.values().filter(|leg| leg.wrap_rate > 0.0).count();
        (self.code.extent(), self.profile.len(), wrapping)
    }
}

#[derive(Default)]
pub struct Library(Mutex<FxHashMap<Founder, Vec<Arc<Edition>>>>);

impl Library {
    /// The best code that is right for `member`.
    pub fn best(&self, member: &Member) -> Option<Arc<Edition>> {
        let shelves = self.0.lock().expect("no thread panicked");
        let usable = member.lineage.stretches().iter().flat_map(|stretch| {
            let shelf = shelves.get(&stretch.founder).into_iter().flatten();
            shelf.filter(|edition| edition.code.extent() <= stretch.up_to as usize)
        });
        usable.max_by_key(|edition| edition.merit()).cloned()
    }

    /// Shelves code that was compiled for `member`.
    pub fn add(&self, member: &Member, edition: Arc<Edition>) {
        let founder = member.lineage.founder(edition.code.extent() as u32);
        self.0.lock().expect("no thread panicked").entry(founder).or_default().push(edition);
    }

    /// Frees all code but the best for each of `members`.
    pub fn keep_only_for(&mut self, members: &[Arc<Member>]) {
        if self.0.get_mut().expect("no thread panicked").is_empty() {
            return;
        }
        let in_use: Vec<_> = members.iter().map(|member| self.best(member)).collect();
        self.0.get_mut().expect("no thread panicked").retain(|_, shelf| {
            shelf.retain(|edition| Arc::strong_count(edition) > 1);
            !shelf.is_empty()
        });
        drop(in_use);
    }
}
