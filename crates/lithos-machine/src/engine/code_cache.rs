//! The compiled code of the living genomes, shared among relatives and threads.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::prefixes::{Member, PrefixId};
use crate::compile::{Code, Profile};

/// Code with the profile of the segments in it, from which a larger version can be planned.
pub struct ProfiledCode {
    pub code: Code,
    pub profile: Profile,
}

impl ProfiledCode {
    /// The code that reaches further into a genome came from a closer relative, so it is better.
    pub fn merit(&self) -> (usize, usize, usize) {
        let wrapping = self.profile.values().filter(|segment| segment.wrap_rate > 0.0).count();
        (self.code.extent(), self.profile.len(), wrapping)
    }
}

#[derive(Default)]
pub struct CodeCache(Mutex<FxHashMap<PrefixId, Vec<Arc<ProfiledCode>>>>);

impl CodeCache {
    /// The best code that is right for `member`.
    pub fn best(&self, member: &Member) -> Option<Arc<ProfiledCode>> {
        let by_prefix = self.0.lock().expect("no thread panicked");
        let usable = member.prefixes.ranges().iter().flat_map(|range| {
            let versions = by_prefix.get(&range.id).into_iter().flatten();
            versions.filter(|compiled| compiled.code.extent() <= range.up_to as usize)
        });
        usable.max_by_key(|compiled| compiled.merit()).cloned()
    }

    /// Keeps code that was compiled for `member`.
    pub fn add(&self, member: &Member, compiled: Arc<ProfiledCode>) {
        let id = member.prefixes.id(compiled.code.extent() as u32);
        self.0.lock().expect("no thread panicked").entry(id).or_default().push(compiled);
    }

    /// Frees all code but the best for each of `members`.
    pub fn keep_only_for(&self, members: &[Arc<Member>]) {
        let by_prefix = || self.0.lock().expect("no thread panicked");
        if by_prefix().is_empty() {
            return;
        }
        let in_use: Vec<_> = members.iter().map(|member| self.best(member)).collect();
        by_prefix().retain(|_, versions| {
            versions.retain(|compiled| Arc::strong_count(compiled) > 1);
            !versions.is_empty()
        });
        drop(in_use);
    }
}
