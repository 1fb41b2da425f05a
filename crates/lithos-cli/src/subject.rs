//! The genome that a command is about, with the settings under which it acts as it did in its run.

use std::path::Path;

use lithos_evolve::folder::RunFolder;
use lithos_evolve::genome_file::read_genome;
use lithos_evolve::params::{CheckedParams, Overrides};
use lithos_evolve::plugin::{AnySetup, Registry, Request};
use lithos_machine::Genome;

use crate::failure::Failure;

/// What is said of a run that has no champion.
pub const NOT_PLAYED: &str = "this run has not played a generation yet";

/// A run's champion, or its best genome of at most `size` instructions.
pub fn champion_within(
    state: &lithos_evolve::State,
    size: Option<usize>,
) -> Result<lithos_evolve::Outcome, Failure> {
    let least = state
        .by_size
        .first()
        .map_or(state.champion().ok_or(NOT_PLAYED)?.champion.len(), |it| it.genome.len());
    let too_small = || {
        format!("--size is too small: the shortest genome that this run has kept has {least}")
            .into()
    };
    state.champion_within(size.unwrap_or(usize::MAX)).ok_or_else(too_small)
}

/// The genome in a file, or the champion of a run.
pub struct Subject {
    /// Its instructions.
    pub genome: Genome,
    /// Its task.
    pub setup: AnySetup,
    /// The parameters that it is to run under.
    pub params: CheckedParams,
    /// Those that the flags, its run or its header gave. The rest are its task's defaults.
    pub stated: Overrides,
    /// The seed of its run, or 0.
    pub seed: u64,
}

impl Subject {
    /// Reads a genome file or a run folder. Either may know its task; all else that `asked` sets wins.
    pub fn read(path: &Path, mut asked: Request, registry: &Registry) -> Result<Self, Failure> {
        let (genome, setup, stated, seed) = if path.is_dir() {
            let data = RunFolder::new(path).data()?;
            let no_champion = || format!("{} has no champion yet", path.display());
            let outcome = data.state.champion().ok_or_else(no_champion)?;
            let mut setup = registry.load(&data.settings.task)?;
            if !asked.flags.is_empty() {
                asked.task = None;
                setup = registry.choose(&asked, Some(&setup))?;
            }
            let stated = asked.params.or((*outcome.params).into());
            (outcome.champion.clone(), setup, stated, data.settings.seed)
        } else {
            let (genome, header) = read_genome(path)?;
            let own = registry.read_header(&header)?;
            asked.task = own.task.clone().or(asked.task);
            let request = asked.or(own);
            (genome, registry.choose(&request, None)?, request.params, 0)
        };
        let params = setup.check(setup.defaults_with(stated))?;
        Ok(Self { genome, setup, params, stated, seed })
    }
}
