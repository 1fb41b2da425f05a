//! Carries bytes between ranks, over MPI.

use mpi::Threading;
use mpi::environment::Universe;
use mpi::traits::{Communicator, Destination, Root, Source};

use crate::failure::Failure;

/// What Open MPI's `mpirun`, MPICH's and Slurm's `srun` set for the processes that they launch.
const LAUNCH_VARIABLES: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"];

pub struct World(Universe);

impl World {
    pub fn join() -> Result<Option<Self>, Failure> {
        // Starting MPI takes time, and a daemon, which a lone process can do without.
        if LAUNCH_VARIABLES.iter().all(|name| std::env::var_os(name).is_none()) {
            return Ok(None);
        }
        match mpi::initialize_with_threading(Threading::Funneled) {
            Some((universe, level)) if level >= Threading::Funneled => Ok(Some(Self(universe))),
            _ => Err(Failure::Failed("this MPI library does not allow threads".into())),
        }
    }

    pub fn rank(&self) -> usize {
        self.0.world().rank() as usize
    }

    pub fn size(&self) -> usize {
        self.0.world().size() as usize
    }

    /// Gives every rank the leader's `bytes`.
    pub fn broadcast(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let (world, mut length) = (self.0.world(), bytes.len());
        world.process_at_rank(0).broadcast_into(&mut length);
        bytes.resize(length, 0);
        world.process_at_rank(0).broadcast_into(&mut bytes[..]);
        bytes
    }

    pub fn send_to_leader(&self, bytes: &[u8]) {
        self.0.world().process_at_rank(0).send(bytes);
    }

    pub fn receive_from(&self, rank: usize) -> Vec<u8> {
        self.0.world().process_at_rank(rank as i32).receive_vec().0
    }
}
