//! The owner of executable memory.

use std::mem::ManuallyDrop;
use std::sync::OnceLock;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::target::flags;
use super::{NativeError, OptLevel};

/// A Cranelift module that frees its code when dropped; a bare `JITModule` leaks it.
///
/// Whoever takes a function pointer from the module keeps the `Jit` beside it, and lets neither out.
pub struct Jit(ManuallyDrop<JITModule>);

// SAFETY: the module is reachable only through `&mut self`, so a shared `Jit` gives access to nothing.
unsafe impl Sync for Jit {}

impl Jit {
    /// An empty module. Each piece of code gets its own mapping, and mappings can lie far apart, so
    /// a module of several functions needs [`Jit::with_arena`].
    pub fn new(isa: OwnedTargetIsa) -> Self {
        Self::with_builder(JITBuilder::with_isa(isa, default_libcall_names()))
    }

    /// An empty module with one mapping for `bytes` of code, so that any function can call any other.
    pub fn with_arena(isa: OwnedTargetIsa, bytes: usize) -> Result<Self, NativeError> {
        // Where executable memory is refused, an arena panics.
        check_host()?;
        // It grows by a whole function's worth of pages at a time. What is not used costs nothing.
        const LARGEST_PAGE: usize = 64 << 10;
        let arena = ArenaMemoryProvider::new_with_size(2 * bytes + LARGEST_PAGE)
            .map_err(|error| NativeError::MemoryRefused(error.to_string()))?;
        let mut builder = JITBuilder::with_isa(isa, default_libcall_names());
        builder.memory_provider(Box::new(arena));
        Ok(Self::with_builder(builder))
    }

    fn with_builder(builder: JITBuilder) -> Self {
        Self(ManuallyDrop::new(JITModule::new(builder)))
    }

    /// The module, in which to define functions.
    pub fn module(&mut self) -> &mut JITModule {
        &mut self.0
    }
}

impl Drop for Jit {
    fn drop(&mut self) {
        // SAFETY: the module is not used again, and no pointer into it outlives its `Jit`.
        unsafe { ManuallyDrop::take(&mut self.0).free_memory() }
    }
}

/// The instruction set of this machine, with all of its extensions, for code that runs in place.
pub fn host_isa(level: OptLevel) -> Result<OwnedTargetIsa, NativeError> {
    cranelift_native::builder()
        .map_err(|reason| NativeError::UnsupportedHost(reason.into()))?
        .finish(flags(level, false))
        .map_err(|error| NativeError::UnsupportedHost(error.to_string()))
}

/// Whether this process can make and run native code. If not, callers fall back to an interpreter.
pub fn check_host() -> Result<(), NativeError> {
    static VERDICT: OnceLock<Result<(), NativeError>> = OnceLock::new();
    VERDICT.get_or_init(map_one_executable_page).clone()
}

fn map_one_executable_page() -> Result<(), NativeError> {
    let mut jit = Jit::new(host_isa(OptLevel::Plain)?);
    let module = jit.module();
    let never_called = module.declare_anonymous_function(&module.make_signature())?;
    module.define_function_bytes(never_called, 16, &[0; 16], &[])?;
    module.finalize_definitions().map_err(|error| NativeError::MemoryRefused(error.to_string()))
}
