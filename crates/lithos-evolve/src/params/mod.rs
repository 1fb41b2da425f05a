//! The parameters of evolution: their names, defaults and limits.

mod file;
mod of_task;

use std::fmt::{self, Display};
use std::ops::{Deref, RangeInclusive};

use lithos_machine::notation::MAX_GENOMES;
use lithos_machine::{Genome, Limits};
use serde::{Deserialize, Serialize};
use text::excerpt;

pub use of_task::{TaskParameter, TaskValues};

/// The most that Population times Max Size may be.
pub(crate) const MAX_INSTRUCTIONS: u64 = 100_000_000;

/// A parameter, or a combination of them, that is not allowed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParamsError(pub(crate) String);

/// How a parent is chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Selection {
    /// The best of Tournament Size uniform picks.
    Tournament,
    /// Go through the cases or opponents in random order, keeping only those who do best on each.
    Lexicase,
}

impl Display for Selection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Tournament => "tournament",
            Self::Lexicase => "lexicase",
        })
    }
}

/// Which instructions breeding draws from. Every engine runs both kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Instructions {
    /// Wallace's thirty.
    Classic,
    /// Literals, named inputs, lists, blocks and early return, and no jumps or addresses.
    Structured,
}

impl Display for Instructions {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Classic => "classic",
            Self::Structured => "structured",
        })
    }
}

/// The values that a parameter may take.
trait Allowed<T> {
    fn find(&self, text: &str) -> Option<T>;
    fn describe(&self) -> String;

    fn parse(&self, name: &str, text: &str) -> Result<T, ParamsError> {
        let refuse = || format!("{name} is `{}`, but must be {}", excerpt(text), self.describe());
        self.find(text).ok_or_else(|| ParamsError(refuse()))
    }

    /// Parses the value of an entry, which must have no `earlier` one.
    fn parse_once(&self, name: &str, text: &str, earlier: Option<T>) -> Result<T, ParamsError> {
        let value = self.parse(name, text)?;
        let refuse = || format!("{name} is repeated; give it once, as {}", self.describe());
        earlier.map_or(Ok(value), |_| Err(ParamsError(refuse())))
    }
}

impl Allowed<u32> for RangeInclusive<u64> {
    fn find(&self, text: &str) -> Option<u32> {
        text.parse().ok().filter(|&value| self.contains(&u64::from(value)))
    }

    fn describe(&self) -> String {
        format!("a whole number from {} to {}", self.start(), self.end())
    }
}

impl<T: Copy + Display> Allowed<T> for [T; 2] {
    fn find(&self, text: &str) -> Option<T> {
        self.iter().copied().find(|choice| choice.to_string().eq_ignore_ascii_case(text))
    }

    fn describe(&self) -> String {
        format!("{} or {}", self[0], self[1])
    }
}

macro_rules! parameters {
    ($(#[doc = $help:literal] $field:ident $name:literal: $type:ty = $default:expr, $allowed:expr;)*) => {
        /// A value for every parameter.
        ///
        /// The defaults are those of Wallace's design. A stored run that lacks a parameter gets its default.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Params {
            $(#[doc = $help] pub $field: $type,)*
            /// The parameters that the task adds
            #[serde(flatten)]
            pub of_task: TaskValues,
        }

        /// The parameters that a file or a command line sets.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub struct Overrides {
            $(#[doc = $help] #[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$type>,)*
            /// The parameters that tasks add
            #[serde(flatten)]
            pub of_task: TaskValues,
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($field: $default,)* of_task: TaskValues::default() }
            }
        }

        impl Params {
            /// The name of each parameter that every task has, and a line of help.
            pub const COMMON: &[(&str, &str)] = &[$(($name, $help.trim_ascii())),*];

            /// These parameters, but for those that `overrides` sets.
            pub fn with(self, overrides: Overrides) -> Self {
                let of_task = TaskValues::collect(self.of_task.iter().chain(overrides.of_task.iter()));
                Self { $($field: overrides.$field.unwrap_or(self.$field),)* of_task }
            }

            /// Each parameter's name and value, as in a `params` file.
            pub fn entries(&self) -> Vec<(&'static str, String)> {
                let of_task = self.of_task.iter().map(|(name, value)| (name, value.to_string()));
                [$(($name, self.$field.to_string())),*].into_iter().chain(of_task).collect()
            }

            fn check_ranges(&self) -> Result<(), ParamsError> {
                $(Allowed::<$type>::parse(&($allowed), $name, &self.$field.to_string())?;)*
                Ok(())
            }
        }

        impl From<Params> for Overrides {
            fn from(params: Params) -> Self {
                Self { $($field: Some(params.$field),)* of_task: params.of_task }
            }
        }

        impl Overrides {
            /// These entries, and those of `weaker` where these set nothing.
            pub fn or(self, weaker: Self) -> Self {
                let of_task = TaskValues::collect(weaker.of_task.iter().chain(self.of_task.iter()));
                Self { $($field: self.$field.or(weaker.$field),)* of_task }
            }

            /// The entries that are new or different since `earlier`.
            pub fn changed_since(self, earlier: Self) -> Self {
                let is_new = |&(name, value): &_| earlier.of_task.find(name) != Some(value);
                let of_task = TaskValues::collect(self.of_task.iter().filter(is_new));
                Self { $($field: self.$field.filter(|_| self.$field != earlier.$field),)* of_task }
            }

            /// Sets the entry called `name`, which is one of [`Params::COMMON`] or of `extra`.
            pub fn set(&mut self, name: &str, text: &str, extra: &[TaskParameter]) -> Result<(), ParamsError> {
                match name {
                    $($name => self.$field = Some(($allowed).parse_once(name, text, self.$field)?),)*
                    _ => {
                        let unknown = || ParamsError(format!("`{}` is not a parameter", excerpt(name)));
                        let parameter = extra.iter().find(|it| it.name == name).ok_or_else(unknown)?;
                        let value = parameter.allowed.parse_once(name, text, self.of_task.find(name))?;
                        self.of_task = TaskValues::collect(self.of_task.iter().chain([(parameter.name, value)]));
                    }
                }
                Ok(())
            }
        }
    };
}

parameters! {
    /// Genomes in each generation
    population "Population": u32 = 100, 2..=MAX_GENOMES as u64;
    /// Instructions in the longest genome
    max_size "Max Size": u32 = 1000, 1..=Genome::MAX_SIZE as u64;
    /// Words of memory, at least the task's input
    max_memory "Max Memory": u32 = 1000, Limits::MEMORY;
    /// Instructions before a run times out
    max_time "Max Time": u32 = 10_000, Limits::TIME;
    /// How many of the best genomes pass on unchanged
    overselection_rate "Overselection Rate": u32 = 2, 0..=MAX_GENOMES as u64;
    /// Picks for each parent, in tournament selection
    tournament_size "Tournament Size": u32 = 4, 1..=10_000;
    /// Share of children made by crossover
    crossover_rate "Crossover Rate": u32 = 50, 0..=1_000_000;
    /// Share of children made by mutation
    mutation_rate "Mutation Rate": u32 = 50, 0..=1_000_000;
    /// Generations between saves; 0 saves only on exit
    autosave_frequency "Autosave Frequency": u32 = 100, 0..=1_000_000_000;
    /// Generations between log rows; 0 logs nothing
    log_frequency "Log Frequency": u32 = 1, 0..=1_000_000_000;
    /// How parents are chosen: tournament or lexicase
    selection "Selection": Selection = Selection::Tournament, [Selection::Tournament, Selection::Lexicase];
    /// Seeded opponents that each genome meets, once from each side; 0 is the round robin
    opponents "Opponents": u32 = 0, 0..=MAX_GENOMES as u64;
    /// Champions of earlier generations that each genome also meets
    past_champions "Past Champions": u32 = 0, 0..=1000;
    /// What breeding draws from: classic or structured
    instructions "Instructions": Instructions = Instructions::Classic, [Instructions::Classic, Instructions::Structured];
}

/// A parameter's name as a flag has it, with no dashes in front: `max-size`.
pub fn flag_name(name: &str) -> String {
    name.to_ascii_lowercase().replace(' ', "-")
}

/// A parameter's name as it is stored, and as a keyword: `max_size`.
pub fn key(name: &str) -> String {
    name.to_ascii_lowercase().replace(' ', "_")
}

/// Parameters that are known to be in range, and to go together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Params", into = "Params")]
pub struct CheckedParams {
    params: Params,
    limits: Limits,
}

impl CheckedParams {
    /// The size of the machine.
    pub fn limits(&self) -> Limits {
        self.limits
    }
}

impl Deref for CheckedParams {
    type Target = Params;

    fn deref(&self) -> &Params {
        &self.params
    }
}

impl TryFrom<Params> for CheckedParams {
    type Error = ParamsError;

    fn try_from(params: Params) -> Result<Self, ParamsError> {
        params.check()
    }
}

impl From<CheckedParams> for Params {
    fn from(checked: CheckedParams) -> Self {
        checked.params
    }
}

impl Params {
    /// What suits a search for a structured program on this many inputs.
    ///
    /// The limits are generous, as a [`Plan`](crate::search::Plan) keeps the search itself cheap.
    pub fn structured(inputs: usize) -> Self {
        Self {
            population: 1000,
            max_size: 200,
            max_memory: inputs as u32 + 1000,
            max_time: 100_000,
            crossover_rate: 0,
            autosave_frequency: 10_000,
            selection: Selection::Lexicase,
            instructions: Instructions::Structured,
            ..Self::default()
        }
    }

    /// Whether breeding draws from the structured instructions.
    pub fn is_structured(&self) -> bool {
        self.instructions == Instructions::Structured
    }

    /// The names of the common parameters, and then of `extra`.
    pub fn names(extra: &[TaskParameter]) -> impl Iterator<Item = &'static str> {
        Self::COMMON.iter().map(|&(name, _)| name).chain(extra.iter().map(|it| it.name))
    }

    /// These parameters, with a value for each of a task's `own`, and for none that another task adds.
    pub(crate) fn for_task(self, own: &[TaskParameter]) -> Self {
        let values = own.iter().map(|parameter| (parameter.name, self.of_task.get(parameter)));
        Self { of_task: TaskValues::collect(values), ..self }
    }

    /// Checks each parameter's range, and how they go together.
    pub fn check(&self) -> Result<CheckedParams, ParamsError> {
        self.check_ranges()?;
        let Self { population, max_size, overselection_rate, .. } = *self;
        let refuse = |reason| Err(ParamsError(reason));
        if self.crossover_rate == 0 && self.mutation_rate == 0 {
            return refuse("Crossover Rate and Mutation Rate are both 0; raise one".into());
        }
        if overselection_rate > population {
            return refuse(format!(
                "Overselection Rate is {overselection_rate}, but must be from 0 to the Population of {population}"
            ));
        }
        if u64::from(population) * u64::from(max_size) > MAX_INSTRUCTIONS {
            return refuse(format!(
                "Population {population} times Max Size {max_size} is over the limit of {MAX_INSTRUCTIONS} instructions"
            ));
        }
        let limits = Limits::new(self.max_memory.into(), self.max_time.into());
        let limits = limits.map_err(|error| ParamsError(error.to_string()))?;
        Ok(CheckedParams { params: *self, limits })
    }

    /// Checks that no genome is longer than Max Size.
    pub fn admit<'a>(
        &self,
        genomes: impl IntoIterator<Item = &'a Genome>,
    ) -> Result<(), ParamsError> {
        match genomes.into_iter().map(|genome| genome.len()).max() {
            Some(longest) if longest > self.max_size as usize => Err(ParamsError(format!(
                "Max Size is {}, but a genome already has {longest} instructions",
                self.max_size
            ))),
            _ => Ok(()),
        }
    }
}
