//! Remembered results. A run that draws no random bit depends only on its input and on the part of
//! the genome that it reached, and the same positions come up in game after game.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::prefixes::{Member, PrefixId};
use crate::Input;
use crate::footprint::Footprint;
use crate::input::InputKey;
use crate::interpret::Output;

/// Enough that threads seldom wait for each other.
const SHARDS: usize = 64;
/// A shard is emptied when it reaches either bound, so that all of them stay under 90 MB.
const SHARD_RECORDS: usize = 7168;
const SHARD_WORDS: usize = 1 << 18;

pub struct Memo(Box<[Mutex<Shard>]>);

#[derive(Default)]
#[repr(align(128))]
struct Shard {
    records: HashTable<Record>,
    /// The identities of the records' inputs, end to end.
    words: Vec<i32>,
}

struct Record {
    hash: u64,
    id: PrefixId,
    footprint: Footprint,
    is_identity: bool,
    identity: std::ops::Range<u32>,
    remembered: Remembered,
}

#[derive(Clone, Copy)]
pub struct Remembered {
    pub output: Output,
    pub steps: u32,
}

impl Default for Memo {
    fn default() -> Self {
        Self((0..SHARDS).map(|_| Mutex::default()).collect())
    }
}

impl Memo {
    pub fn recall(&self, member: &Member, input: Input) -> Option<Remembered> {
        let InputKey { is_identity, words: identity } = input.key()?;
        let (shard, input_hash) = self.shard(identity);
        member.prefixes.ranges().iter().find_map(|range| {
            let hash = FxBuildHasher.hash_one((input_hash, range.id));
            let applies = |record: &Record| {
                let words = record.identity.start as usize..record.identity.end as usize;
                record.id == range.id
                    && record.footprint.extent <= range.up_to
                    && record.footprint.overshoot as usize > member.program.len()
                    && record.is_identity == is_identity
                    && shard.words[words] == *identity
            };
            shard.records.find(hash, applies).map(|record| record.remembered)
        })
    }

    pub fn remember(
        &self,
        member: &Member,
        input: Input,
        footprint: Footprint,
        remembered: Remembered,
    ) {
        let Some(InputKey { is_identity, words: identity }) = input.key() else { return };
        if identity.len() > SHARD_WORDS {
            return;
        }
        let (mut shard, input_hash) = self.shard(identity);
        if shard.records.len() == SHARD_RECORDS || shard.words.len() + identity.len() > SHARD_WORDS
        {
            shard.records.clear();
            shard.words.clear();
        }
        let start = shard.words.len() as u32;
        shard.words.reserve_exact(SHARD_WORDS - start as usize);
        shard.words.extend_from_slice(identity);
        let identity = start..shard.words.len() as u32;
        let id = member.prefixes.id(footprint.extent);
        let hash = FxBuildHasher.hash_one((input_hash, id));
        let record = Record { hash, id, footprint, is_identity, identity, remembered };
        shard.records.insert_unique(hash, record, |record| record.hash);
    }

    fn shard(&self, identity: &[i32]) -> (MutexGuard<'_, Shard>, u64) {
        let hash = FxBuildHasher.hash_one(identity);
        (self.0[hash as usize % SHARDS].lock().expect("no thread panicked"), hash)
    }
}
