//! The flags of `evolve`, but for those that choose a task and set parameters.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use crate::options::EngineArgs;

const MAX_SEEDS: usize = 100_000;

/// Evolve a population, or go on with the run in a folder
#[derive(clap::Args)]
#[command(after_help = "\
Parameters may also be set in a file called `params` in the run's folder, as in `[Max Size] 200`.
On a terminal, Space pauses, and any other key saves and exits.

Examples:
  lithos evolve --dir runs/first --generations 60 --seed 1
  lithos evolve --dir runs/big --board 9 --population 10000 --opponents 10 --time-limit 8h")]
#[group(skip)]
pub struct Args {
    /// The run's folder. If it holds a run, or a run for each of several seeds, that goes on
    #[arg(long, value_name = "D", default_value = ".")]
    pub(super) dir: PathBuf,
    /// Stop once this many generations have been played in all [default: never]
    #[arg(long, value_name = "N")]
    pub(super) generations: Option<u64>,
    /// Save and stop after this long, such as 90s, 8h or "2d 12h"
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub(super) time_limit: Option<Duration>,
    /// Fixes the whole run [default: a fresh one]
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,
    /// Do a run for each of these seeds, such as 1..30, in sub-folders, and then sum them up
    #[arg(long, value_name = "A..B", conflicts_with = "seed")]
    pub(super) seeds: Option<Seeds>,
    /// Start from the genomes in a genome or population file
    #[arg(long, value_name = "FILE", conflicts_with = "init")]
    pub(super) from: Option<PathBuf>,
    /// The first generation [default: whichever suits the task]
    #[arg(long, value_enum, value_name = "KIND")]
    pub(super) init: Option<Init>,
    /// Print plain lines, even on a terminal
    #[arg(long)]
    pub(super) plain: bool,
    /// Print only how the run ends
    #[arg(long, short)]
    pub(super) quiet: bool,
    /// Say at the end how many runs of genomes this command made
    #[arg(long, conflicts_with = "seeds")]
    pub(super) stats: bool,
    #[command(flatten)]
    pub(super) engine: EngineArgs,
    /// Repeat this share of the trials, from 0 to 1, on the interpreter, and fail if it disagrees
    #[arg(long, value_name = "FRACTION", default_value_t = 0.0, value_parser = parse_fraction)]
    pub(super) check_engine: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Init {
    /// Empty genomes
    Empty,
    /// Random genomes of up to 50 instructions
    Random,
}

fn parse_fraction(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("it must be a number from 0 to 1")
}

/// Distinct seeds, in order. They are written as numbers and ranges, such as `1..30,45`.
#[derive(Clone)]
pub(super) struct Seeds(pub Vec<u64>);

impl FromStr for Seeds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut seeds = BTreeSet::new();
        for part in text.split(',') {
            let (first, last) =
                part.split_once("..=").or(part.split_once("..")).unwrap_or((part, part));
            match (first.trim().parse::<u64>(), last.trim().parse()) {
                (Ok(first), Ok(last)) if first <= last => {
                    seeds.extend((first..=last).take(MAX_SEEDS + 1))
                }
                _ => {
                    return Err(format!(
                        "`{part}` is neither a seed nor a rising range such as 1..30"
                    ));
                }
            }
            if seeds.len() > MAX_SEEDS {
                return Err(format!("an experiment has at most {MAX_SEEDS} seeds"));
            }
        }
        Ok(Self(seeds.into_iter().collect()))
    }
}
