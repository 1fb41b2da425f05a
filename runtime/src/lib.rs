//! The world that Argus programs run in: its state, commands and tests, and how a run is reported.
//!
//! There is no compiler in here, and no dependency, because this crate is also linked into every
//! executable that `argusc build` makes.
//!
//! ```
//! use argus_runtime::{Command, Crash, Test, World};
//!
//! let world = World::default();
//! let mut state = world.reset();
//! assert_eq!(world.apply(Command::Forward, &mut state), Err(Crash::ShutDoor));
//! assert_eq!(world.apply(Command::Bark, &mut state), Ok(()));
//! assert!(world.senses(&state).holds(Test::IsClear));
//! ```

pub mod compiled;
mod lanes;
mod picture;
mod report;
#[cfg(standalone)]
mod standalone;
mod start;
mod state;
mod words;
mod world;

pub use picture::Picture;
pub use report::{Cause, Outcome, Place, Report, Stop};
pub use start::{Scene, Start};
pub use state::{Bone, Cell, Door, Heading, Invalid, Size, State, Wall};
pub use words::{Command, Crash, Senses, Test};
pub use world::World;

/// How many calls can be in progress at once, `main`'s included.
pub const MAX_DEPTH: usize = 100_000;

/// How many steps a run may take unless told otherwise. A step is a call or an entry into a loop body.
pub const DEFAULT_MAX_STEPS: u64 = 1_000_000_000;

/// This crate as a static library with a `main`, which turns a compiled program into an executable.
#[cfg(feature = "standalone")]
pub static STANDALONE_LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/standalone.a"));

/// The linker arguments that name the system libraries which [`STANDALONE_LIBRARY`] needs.
#[cfg(feature = "standalone")]
pub const STANDALONE_NEEDS: &str = include_str!(concat!(env!("OUT_DIR"), "/standalone.libs"));
