//! Stands in for MPI in a build without it, where there is never a world to join.

pub enum World {}

impl World {
    pub fn join() -> Result<Option<Self>, crate::failure::Failure> {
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
