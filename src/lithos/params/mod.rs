//! The parameters of evolution: their names, defaults and limits.

mod file;

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::notation::MAX_GENOMES;
use super::{Genome, Limits};
use text::excerpt;

/// The most that Population times Max Size may be.
pub const MAX_INSTRUCTIONS: u64 = 100_000_000;

/// A parameter, or a combination of them, that is not allowed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParamsError(pub(super) String);

/// How a parent is chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Selection {
    /// The best of Tournament Size uniform picks.
    Tournament,
    /// Go through the cases or opponents in random order, keeping only those who do best on each.
    Lexicase,
}

impl fmt::Display for Selection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Tournament => "tournament",
            Self::Lexicase => "lexicase",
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
}

impl Allowed<u32> for RangeInclusive<u64> {
    fn find(&self, text: &str) -> Option<u32> {
        text.parse().ok().filter(|&value| self.contains(&u64::from(value)))
    }

    fn describe(&self) -> String {
        format!("a whole number from {} to {}", self.start(), self.end())
    }
}

impl Allowed<Selection> for [Selection; 2] {
    fn find(&self, text: &str) -> Option<Selection> {
        self.iter().copied().find(|choice| choice.to_string().eq_ignore_ascii_case(text))
    }

    fn describe(&self) -> String {
        format!("{} or {}", self[0], self[1])
    }
}

macro_rules! parameters {
    ($(#[doc = $help:literal] $field:ident $name:literal: $type:ty = $default:expr, $allowed:expr;)*) => {
        /// A value for every parameter. The defaults are those of the classic Go task.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Params { $(#[doc = $help] pub $field: $type),* }

        /// The parameters that a file or a command line sets.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
        #[command(about = None, long_about = None, next_help_heading = "Parameters")]
        pub struct Overrides {$(
            #[doc = $help]
            #[arg(
                long,
                value_name = "VALUE",
                allow_negative_numbers = true,
                value_parser = |text: &str| Allowed::<$type>::parse(&($allowed), $name, text),
                help = format!("{} [default for go: {}]", $help.trim(), $default),
            )]
            #[serde(skip_serializing_if = "Option::is_none")]
            pub $field: Option<$type>,
        )*}

        impl Default for Params {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }

        impl Params {
            const NAMES: &[&str] = &[$($name),*];

            /// These parameters, but for those that `overrides` sets.
            pub fn with(self, overrides: Overrides) -> Self {
                Self { $($field: overrides.$field.unwrap_or(self.$field)),* }
            }

            /// Each parameter's name and value, as in a `params` file.
            pub fn entries(&self) -> Vec<(&'static str, String)> {
                vec![$(($name, self.$field.to_string())),*]
            }
        }

        impl Overrides {
            /// These entries, and those of `weaker` where these set nothing.
            pub fn or(self, weaker: Self) -> Self {
                Self { $($field: self.$field.or(weaker.$field)),* }
            }

            /// The entries that are new or different since `earlier`.
            pub fn changed_since(self, earlier: Self) -> Self {
                Self { $($field: self.$field.filter(|_| self.$field != earlier.$field)),* }
            }

            /// Sets the entry called `name`, one of [`Params::NAMES`].
            fn set(&mut self, name: &str, text: &str) -> Result<(), ParamsError> {
                $(if name == $name && self.$field.replace(Allowed::<$type>::parse(&($allowed), name, text)?).is_some() {
                    let allowed = Allowed::<$type>::describe(&($allowed));
                    return Err(ParamsError(format!("{name} is repeated; give it once, as {allowed}")));
                })*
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
    /// Moves in the longest game, passes counted
    max_moves "Max Moves": u32 = 1000, 1..=1_000_000;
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
}

impl Params {
    /// Checks each parameter's range and how they go together, and gives the size of the machine.
    pub fn check(&self) -> Result<Limits, ParamsError> {
        for (name, value) in self.entries() {
            Overrides::default().set(name, &value)?;
        }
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
        Limits::new(self.max_memory.into(), self.max_time.into())
            .map_err(|error| ParamsError(error.to_string()))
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
