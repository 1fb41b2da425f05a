//! The parameters that a task adds to those of every run.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Mutex;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The most parameters that a task may add.
const MOST: usize = 6;

/// A whole number that a task adds to the parameters, such as Max Moves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TaskParameter {
    /// Capitalised words, as in a `params` file.
    pub name: &'static str,
    /// One line of help.
    pub help: &'static str,
    /// Its value, unless one is given.
    pub default: u32,
    /// The values that may be given.
    pub allowed: RangeInclusive<u64>,
}

/// Values of [`TaskParameter`]s, in order of name. They are held in place so that parameters are `Copy`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TaskValues([Option<(&'static str, u32)>; MOST]);

impl TaskValues {
    /// The value of `parameter`, or else its default.
    pub fn get(&self, parameter: &TaskParameter) -> u32 {
        self.find(parameter.name).unwrap_or(parameter.default)
    }

    /// Each parameter that has a value, by name.
    pub fn iter(self) -> impl Iterator<Item = (&'static str, u32)> {
        self.0.into_iter().flatten()
    }

    /// The value of the parameter called `name`, if it has one.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.iter().find(|&(known, _)| known == name).map(|(_, value)| value)
    }

    /// Of two values with one name, the later stands.
    pub(super) fn collect(values: impl IntoIterator<Item = (&'static str, u32)>) -> Self {
        let mut values = values.into_iter().collect::<BTreeMap<_, _>>().into_iter();
        let collected = Self(std::array::from_fn(|_| values.next()));
        assert!(values.next().is_none(), "tasks may add at most {MOST} parameters");
        collected
    }
}

/// Stored as the other parameters are: Max Moves under `max_moves`.
impl Serialize for TaskValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, value)| (super::key(name), value)))
    }
}

impl<'de> Deserialize<'de> for TaskValues {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = BTreeMap::<String, u32>::deserialize(deserializer)?;
        if values.len() > MOST {
            return Err(D::Error::custom("there are too many parameters"));
        }
        Ok(Self::collect(values.into_iter().map(|(key, value)| (name_of(&key), value))))
    }
}

/// The name that `key` stands for. Each distinct one is kept for as long as the process lives.
fn name_of(key: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let capitalise = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_ascii_uppercase() + rest
    };
    let name = key.split('_').map(capitalise).collect::<Vec<_>>().join(" ");
    let mut names = NAMES.lock().unwrap();
    let kept = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
    names.insert(kept);
    kept
}
