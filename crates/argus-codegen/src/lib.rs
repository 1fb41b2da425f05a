//! Compiles Argus programs with Cranelift, and lists each stage.
//!
//! One lowering to IR is behind all three uses: [`dump`] lists it, the feature `jit` runs it in this
//! process, and the feature `link` writes it to an object file or an executable.

#[cfg(any(feature = "jit", feature = "link"))]
mod compile;
pub mod dump;
#[cfg(feature = "jit")]
mod engine;
#[cfg(feature = "jit")]
#[expect(unsafe_code, reason = "it calls compiled code")]
mod jit;
mod lower;
#[cfg(feature = "link")]
mod object;

#[cfg(feature = "jit")]
pub use engine::{Engine, run};
#[cfg(feature = "jit")]
pub use jit::Compiled;
pub use lower::Options;
pub use native::{NativeError, OptLevel, TARGETS};
#[cfg(feature = "link")]
pub use object::{executable, object};
