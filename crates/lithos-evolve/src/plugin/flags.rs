//! The flags with which users set up a task.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::str::FromStr;

use text::excerpt;

use crate::TaskError;

/// A flag that takes a value. Kinds of task may share one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Flag {
    /// Its name, with no dashes in front.
    pub name: &'static str,
    /// What stands for its value in the help, such as `N`.
    pub value_name: &'static str,
    /// One line of help.
    pub help: &'static str,
    /// Whether it may be given several times.
    pub repeats: bool,
}

impl Flag {
    /// A flag that is given at most once.
    pub const fn new(name: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self { name, value_name, help, repeats: false }
    }

    /// This flag, allowed any number of times.
    pub const fn repeated(self) -> Self {
        Self { repeats: true, ..self }
    }
}

/// The values that flags were given.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Flags(BTreeMap<&'static str, Vec<OsString>>);

impl Flags {
    /// Gives `flag` one more value.
    pub fn add(&mut self, flag: Flag, value: impl Into<OsString>) {
        self.0.entry(flag.name).or_default().push(value.into());
    }

    /// Whether no flag was given.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value of `flag` as it was given, which suits a path.
    pub fn value(&self, flag: Flag) -> Option<&OsStr> {
        Some(self.0.get(flag.name)?.last()?)
    }

    /// The value of `flag`, parsed.
    pub fn parse<T: FromStr<Err: Display>>(&self, flag: Flag) -> Result<Option<T>, TaskError> {
        Ok(self.parse_all(flag)?.pop())
    }

    /// Every value of `flag`, parsed, in the order given.
    pub fn parse_all<T: FromStr<Err: Display>>(&self, flag: Flag) -> Result<Vec<T>, TaskError> {
        let parse = |value: &OsString| {
            let parsed = match value.to_str() {
                Some(text) => text.parse().map_err(|error: T::Err| error.to_string()),
                None => Err("it is not Unicode".into()),
            };
            let value = excerpt(&value.to_string_lossy());
            parsed.map_err(|why| TaskError(format!("--{} cannot be `{value}`: {why}", flag.name)))
        };
        self.0.get(flag.name).into_iter().flatten().map(parse).collect()
    }

    /// These flags, and those of `weaker` that these leave out.
    pub(super) fn or(self, mut weaker: Self) -> Self {
        weaker.0.extend(self.0);
        weaker
    }

    /// The name of a flag that was given, but is not among `known`.
    pub(super) fn stray(&self, known: &[Flag]) -> Option<&'static str> {
        self.0.keys().copied().find(|&name| known.iter().all(|flag| flag.name != name))
    }
}
