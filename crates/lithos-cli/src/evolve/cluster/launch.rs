//! What a build without MPI does when a launcher starts it as one of several processes.
//!
//! They cannot share a run. But `srun` sets the same variables for tasks that have a run each.

use std::env;

use lithos_evolve::folder::{FolderError, OpenError, RunFolder};

use crate::evolve::args::Args;
use crate::failure::Failure;

const NO_MPI: &str = "this program was built without MPI, so its ranks cannot share a run. Give each its \
    own --seed and --dir, or install Open MPI and libclang (on Debian: openmpi-bin libopenmpi-dev \
    libclang-dev) and build it with `cargo install --locked --path . --features mpi`";

fn is_other_than(variable: &str, usual: &str) -> bool {
    env::var_os(variable).is_some_and(|value| value != usual)
}

/// PMIx tells a process its rank, but not how many there are.
fn is_one_of_several() -> bool {
    is_other_than("PMI_SIZE", "1")
        || is_other_than("PMIX_RANK", "0")
        || env::var_os("PMIX_RANK").is_some() && is_other_than("SLURM_STEP_NUM_TASKS", "1")
}

/// Refuses ranks that are plainly meant to share a run: those of `mpirun`, and those with nothing that
/// could tell their runs apart.
pub fn check(args: &Args) -> Result<(), Failure> {
    let folder = RunFolder::new(&args.dir);
    let may_be_apart =
        args.seed.is_some() || args.seeds.is_some() || folder.holds_run() || folder.holds_seeds();
    let is_shared =
        is_other_than("OMPI_COMM_WORLD_SIZE", "1") || is_one_of_several() && !may_be_apart;
    if is_shared && !cfg!(feature = "mpi") { Err(NO_MPI.into()) } else { Ok(()) }
}

/// Says why, if a run could not be opened because another rank has it.
pub fn explain(error: OpenError) -> Failure {
    let is_launched = is_one_of_several() || env::var_os("PMIX_RANK").is_some();
    match error {
        OpenError::Folder(FolderError::InUse(_)) if is_launched && !cfg!(feature = "mpi") => {
            format!("{error}: {NO_MPI}").into()
        }
        _ => error.into(),
    }
}
