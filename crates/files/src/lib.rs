//! Users' files, for both commands.

mod read;
mod write;

pub use read::{ReadError, read_bytes, read_text};
pub use write::{Output, WriteError};
