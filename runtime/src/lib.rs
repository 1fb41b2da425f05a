//! The Argus world.
