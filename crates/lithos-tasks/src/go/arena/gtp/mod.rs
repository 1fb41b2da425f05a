//! The Go Text Protocol, version 2, from both ends.

mod client;
mod handicap;
mod server;
mod syntax;

pub use client::{Client, Fault, Reply};
pub use server::Server;
pub use syntax::{column_letter, vertex_text};
