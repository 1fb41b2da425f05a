//! Tasks as plug-ins: how a kind of task is chosen, set up and stored.
//!
//! A kind of task is a type that implements [`Setup`]. A program lists its kinds in a [`Registry`].

mod fixed;
mod flags;
mod registry;
mod stored;

use std::any::Any;
use std::fmt::{self, Display};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use text::excerpt;

use crate::params::{CheckedParams, Instructions, Overrides, Params, ParamsError, TaskParameter};
use crate::{Champion, Task, TaskError};
pub use flags::{Flag, Flags};
pub use registry::{Plugin, Registry, Request};
pub use stored::StoredTask;

/// The settings of a kind of task, from which the [`Task`] is built.
///
/// A run stores them as JSON, and they cannot change while it lasts. Every later release must read what
/// an earlier one stored. They display as a phrase such as "the go task on a 9x9 board".
pub trait Setup:
    Serialize + DeserializeOwned + PartialEq + Display + Send + Sync + 'static
{
    /// What users call this kind of task, and what its runs are stored under.
    const NAME: &'static str;
    /// One line that says what a genome does.
    const ABOUT: &'static str;
    /// The flags that [`Setup::from_flags`] reads. Any other is refused.
    const FLAGS: &'static [Flag] = &[];
    /// Parameters beside those of every task. Unlike the settings, they may change during a run.
    const PARAMETERS: &'static [TaskParameter] = &[];

    /// The settings that `flags` ask for. For a run that exists, `stored` supplies what they leave out.
    fn from_flags(flags: &Flags, stored: Option<&Self>) -> Result<Self, TaskError>;

    /// The task, for the run with these parameters and this seed.
    fn build(&self, params: &Params, seed: u64) -> Result<Arc<dyn Task>, TaskError>;

    /// The parameters that suit these settings.
    fn defaults(&self) -> Params {
        Params::default()
    }

    /// Those that suit them when the user asks for classic instructions, where that is not the default.
    fn classic_defaults(&self) -> Params {
        self.defaults()
    }

    /// Whether the first generation is best made of random genomes, and not of empty ones.
    fn starts_at_random(&self) -> bool {
        false
    }

    /// Whether a run that has the `stored` settings may go on with these.
    fn is_same_task(&self, stored: &Self) -> bool {
        self == stored
    }

    /// The paths of the files that these settings were read from, which no output may replace.
    fn input_files(&self) -> Vec<&str> {
        Vec::new()
    }

    /// The flags that an exported genome must carry to act as it did. Each value is one plain word.
    fn exported_flags(&self) -> Vec<(Flag, String)> {
        Vec::new()
    }
}

/// A [`Setup`] of any type.
#[derive(Clone)]
pub struct AnySetup(Arc<dyn Erased>);

impl<S: Setup> From<S> for AnySetup {
    fn from(setup: S) -> Self {
        Self(Arc::new(setup))
    }
}

impl AnySetup {
    /// The settings, if they are of this type.
    pub fn get<S: Setup>(&self) -> Option<&S> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// What users call this kind of task.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// See [`Setup::PARAMETERS`].
    pub fn parameters(&self) -> &'static [TaskParameter] {
        self.0.parameters()
    }

    /// See [`Setup::defaults`].
    pub fn defaults(&self) -> Params {
        self.0.defaults().for_task(self.parameters())
    }

    /// The same, for the instructions that `overrides` may ask for, and with all that it sets.
    pub fn defaults_with(&self, overrides: Overrides) -> Params {
        let is_classic = overrides.instructions == Some(Instructions::Classic);
        let defaults = if is_classic { self.0.classic_defaults() } else { self.0.defaults() };
        defaults.for_task(self.parameters()).with(overrides)
    }

    /// Checks `params`, with a value for each of this task's own parameters and for no other task's.
    pub fn check(&self, params: Params) -> Result<CheckedParams, ParamsError> {
        params.for_task(self.parameters()).check()
    }

    /// See [`Setup::starts_at_random`].
    pub fn starts_at_random(&self) -> bool {
        self.0.starts_at_random()
    }

    /// See [`Setup::is_same_task`].
    pub fn is_same_task(&self, stored: &Self) -> bool {
        self.0.is_same_task(stored)
    }

    /// See [`Setup::input_files`].
    pub fn input_files(&self) -> Vec<&str> {
        self.0.input_files()
    }

    /// See [`Setup::exported_flags`].
    pub fn exported_flags(&self) -> Vec<(Flag, String)> {
        self.0.exported_flags()
    }

    /// Builds the task, and checks that `params` suit it.
    pub fn build(&self, params: &CheckedParams, seed: u64) -> Result<Arc<dyn Task>, TaskError> {
        let task = self.0.build(params, seed)?;
        crate::evaluate::Round::check(&*task, params).map_err(TaskError::new)?;
        Ok(task)
    }

    /// The champion of the run with this seed as source code, by default in the task's first language.
    pub fn source(
        &self,
        champion: &Champion,
        seed: u64,
        language: Option<&str>,
    ) -> Result<String, TaskError> {
        let task = self.build(&champion.outcome.params, seed)?;
        let is_asked = |known: &&&str| language.is_none_or(|it| it.eq_ignore_ascii_case(known));
        match (task.languages().iter().find(is_asked), task.languages()) {
            (Some(language), _) => task.source(champion, language),
            (None, []) => Err(TaskError(format!("the champions of {self} have no source code"))),
            (None, known) => {
                let (asked, known) = (excerpt(language.unwrap_or_default()), known.join(", "));
                Err(TaskError(format!("{self} cannot write `{asked}`; choose from {known}")))
            }
        }
    }

    /// These settings as a run stores them.
    pub fn stored(&self) -> StoredTask {
        self.0.stored()
    }
}

impl Display for AnySetup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The part of [`Setup`] that a trait object can have.
trait Erased: Any + Display + Send + Sync {
    fn name(&self) -> &str;
    fn parameters(&self) -> &'static [TaskParameter];
    fn build(&self, params: &Params, seed: u64) -> Result<Arc<dyn Task>, TaskError>;
    fn defaults(&self) -> Params;
    fn classic_defaults(&self) -> Params;
    fn starts_at_random(&self) -> bool;
    fn is_same_task(&self, stored: &AnySetup) -> bool;
    fn exported_flags(&self) -> Vec<(Flag, String)>;
    fn input_files(&self) -> Vec<&str>;
    fn stored(&self) -> StoredTask;
}

impl<S: Setup> Erased for S {
    fn name(&self) -> &str {
        S::NAME
    }

    fn parameters(&self) -> &'static [TaskParameter] {
        S::PARAMETERS
    }

    fn build(&self, params: &Params, seed: u64) -> Result<Arc<dyn Task>, TaskError> {
        Setup::build(self, params, seed)
    }

    fn defaults(&self) -> Params {
        Setup::defaults(self)
    }

    fn classic_defaults(&self) -> Params {
        Setup::classic_defaults(self)
    }

    fn starts_at_random(&self) -> bool {
        Setup::starts_at_random(self)
    }

    fn is_same_task(&self, stored: &AnySetup) -> bool {
        stored.get().is_some_and(|stored| Setup::is_same_task(self, stored))
    }

    fn exported_flags(&self) -> Vec<(Flag, String)> {
        Setup::exported_flags(self)
    }

    fn input_files(&self) -> Vec<&str> {
        Setup::input_files(self)
    }

    fn stored(&self) -> StoredTask {
        StoredTask::new(S::NAME, self)
    }
}
