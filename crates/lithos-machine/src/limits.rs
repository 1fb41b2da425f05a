//! The size of the machine.

use std::ops::RangeInclusive;

/// Max Memory and Max Time, known to be in range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "(u64, u64)", into = "(u64, u64)")]
pub struct Limits {
    memory: u32,
    time: u32,
}

/// A limit that is out of range.
#[derive(Debug, thiserror::Error)]
#[error("{name} is {value}, but must be from {} to {}", allowed.start(), allowed.end())]
pub struct LimitsError {
    name: &'static str,
    value: u64,
    allowed: RangeInclusive<u64>,
}

impl Limits {
    /// Words of memory.
    pub const MEMORY: RangeInclusive<u64> = 2..=10_000_000;
    /// Instructions in one run.
    pub const TIME: RangeInclusive<u64> = 1..=1_000_000_000;

    /// Checks both.
    pub fn new(memory: u64, time: u64) -> Result<Self, LimitsError> {
        let check = |name, value, allowed: RangeInclusive<u64>| match allowed.contains(&value) {
            true => Ok(value as u32),
            false => Err(LimitsError { name, value, allowed }),
        };
        Ok(Self {
            memory: check("Max Memory", memory, Self::MEMORY)?,
            time: check("Max Time", time, Self::TIME)?,
        })
    }

    /// Max Memory, in words.
    pub fn memory(self) -> usize {
        self.memory as usize
    }

    /// Max Time, in steps.
    pub fn time(self) -> u32 {
        self.time
    }
}

impl TryFrom<(u64, u64)> for Limits {
    type Error = LimitsError;

    fn try_from((memory, time): (u64, u64)) -> Result<Self, LimitsError> {
        Self::new(memory, time)
    }
}

impl From<Limits> for (u64, u64) {
    fn from(limits: Limits) -> Self {
        (limits.memory.into(), limits.time.into())
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory: 1000, time: 10_000 }
    }
}
