//! Cranelift set-up, executable memory, linking and listings, shared by both languages.

mod function;
#[cfg(feature = "jit")]
#[expect(unsafe_code, reason = "it frees executable memory")]
mod jit;
#[cfg(feature = "link")]
#[expect(clippy::disallowed_types, clippy::disallowed_methods, reason = "it runs the linker")]
mod link;
#[cfg(feature = "listing")]
pub mod listing;
#[cfg(unix)]
#[expect(unsafe_code, reason = "it calls libc")]
pub mod process;
mod target;

pub use function::CompiledFunction;
#[cfg(feature = "jit")]
pub use jit::{Jit, check_host, host_isa};
#[cfg(feature = "link")]
pub use link::{LinkError, link};
pub use target::{OptLevel, TARGETS, object_isa};

/// Why native code could not be made.
#[derive(Debug, Clone, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum NativeError {
    #[error("Cranelift does not support this machine ({0})")]
    UnsupportedHost(String),
    #[error("cannot compile for {target:?} ({reason}); try one of {}", TARGETS.join(", "))]
    UnsupportedTarget { target: String, reason: String },
    #[error("the system refused executable memory ({0})")]
    MemoryRefused(String),
    #[error("the system refused a stack for deep recursion ({0})")]
    StackRefused(String),
    #[error("the program is too large to compile (the limit is {0})")]
    TooLarge(String),
    #[error("Cranelift could not compile the program ({0})")]
    Codegen(String),
}

impl From<cranelift_module::ModuleError> for NativeError {
    fn from(error: cranelift_module::ModuleError) -> Self {
        match error {
            cranelift_module::ModuleError::Allocation { err } => {
                Self::MemoryRefused(err.to_string())
            }
            other => Self::Codegen(other.to_string()),
        }
    }
}

impl From<cranelift_codegen::CodegenError> for NativeError {
    fn from(error: cranelift_codegen::CodegenError) -> Self {
        Self::Codegen(format!("{error:?}"))
    }
}
