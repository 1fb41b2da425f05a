//! The built-in tasks.

pub mod go;
