//! Stands in for MPI in a build without it, where there is never a world to join.

use crate::failure::Failure;

pub enum World {}

impl World {
    pub fn join() -> Result<Option<Self>, Failure> {
        let is_many = |name| std::env::var_os(name).is_some_and(|size| size != "1");
        if is_many("OMPI_COMM_WORLD_SIZE") || is_many("PMI_SIZE") {
            return Err("this program was built without MPI, so its ranks cannot share a run. Install Open MPI \
                 and libclang (on Debian: openmpi-bin libopenmpi-dev libclang-dev), then build it with \
                 `cargo install --locked --path . --features mpi`"
                .into());
        }
        Ok(None)
    }

    pub fn rank(&self) -> usize {
        match *self {}
    }

    pub fn size(&self) -> usize {
        match *self {}
    }

    pub fn broadcast(&self, _: Vec<u8>) -> Vec<u8> {
        match *self {}
    }

    pub fn send_to_leader(&self, _: &[u8]) {
        match *self {}
    }

    pub fn receive_from(&self, _: usize) -> Vec<u8> {
        match *self {}
    }
}
