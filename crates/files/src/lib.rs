//! Users' files, for both commands.

mod read;

pub use read::{ReadError, read_bytes, read_text};
