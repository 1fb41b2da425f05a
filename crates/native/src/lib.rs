//! Cranelift set-up, executable memory, linking and listings, shared by both languages.

mod code;
#[cfg(feature = "jit")]
#[expect(unsafe_code, reason = "it frees executable memory")]
mod jit;
#[cfg(feature = "link")]
mod link;
#[cfg(feature = "listing")]
mod listing;
#[cfg(unix)]
#[expect(unsafe_code, reason = "it calls libc")]
pub mod process;
mod target;

pub use code::Code;
#[cfg(feature = "jit")]
pub use jit::{Jit, check_host};
#[cfg(feature = "link")]
pub use link::{LinkError, link};
#[cfg(feature = "listing")]
pub use listing::{Instruction, disassemble};
pub use target::{TARGETS, Tuning, host_isa, object_isa};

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
        use cranelift_module::ModuleError::{Allocation, Backend};
        match error {
            Allocation { err } => Self::MemoryRefused(err.to_string()),
            Backend(cause) => Self::MemoryRefused(format!("{cause:#}")),
            other => Self::Codegen(format!("{other:?}")),
        }
    }
}

impl From<cranelift_codegen::CodegenError> for NativeError {
    fn from(error: cranelift_codegen::CodegenError) -> Self {
        Self::Codegen(format!("{error:?}"))
    }
}
