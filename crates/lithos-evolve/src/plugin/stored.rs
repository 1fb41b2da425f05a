//! A task's settings as a run stores them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::fixed::{self, Identity};
use crate::TaskError;

/// The JSON `{"kind": settings}`. It can be read and written again without knowing the kind.
#[derive(Debug, Clone)]
pub struct StoredTask {
    pub(super) kind: String,
    settings: Arc<RawValue>,
}

impl StoredTask {
    pub(super) fn new(kind: &str, settings: &impl Serialize) -> Self {
        let settings = serde_json::value::to_raw_value(settings);
        Self { kind: kind.into(), settings: settings.expect("a task's settings are JSON").into() }
    }

    pub(super) fn read<T: DeserializeOwned>(&self) -> Result<T, TaskError> {
        serde_json::from_str(self.settings.get()).map_err(|error| {
            let kind = self.kind.escape_debug();
            TaskError(format!("the stored settings of the {kind} task are damaged: {error}"))
        })
    }

    /// What users call this kind of task.
    pub fn name(&self) -> String {
        let identity = (self.kind == fixed::KIND).then(|| self.read::<Identity>().ok()).flatten();
        identity.map_or_else(|| self.kind.clone(), |identity| identity.name)
    }
}

impl PartialEq for StoredTask {
    fn eq(&self, other: &Self) -> bool {
        (&self.kind, self.settings.get()) == (&other.kind, other.settings.get())
    }
}

impl Serialize for StoredTask {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(&self.kind, &*self.settings)])
    }
}

impl<'de> Deserialize<'de> for StoredTask {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut kinds = BTreeMap::<String, Box<RawValue>>::deserialize(deserializer)?;
        let only = kinds.pop_first().filter(|_| kinds.is_empty());
        let (kind, settings) = only.ok_or_else(|| D::Error::custom("a run has one task"))?;
        Ok(Self { kind, settings: settings.into() })
    }
}
