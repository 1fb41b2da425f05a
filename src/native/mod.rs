//! Cranelift set-up and ownership of executable memory, shared by both languages.

mod jit;
#[cfg(unix)]
pub mod process;
mod target;

pub use jit::{Jit, check_host};
pub use target::{Tuning, host_isa};

/// Why native code could not be made.
#[derive(Debug, Clone, thiserror::Error)]
pub enum NativeError {
    #[error("Cranelift does not support this machine ({0})")]
    UnsupportedHost(String),
    #[error("the system refused executable memory ({0})")]
    MemoryRefused(String),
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
