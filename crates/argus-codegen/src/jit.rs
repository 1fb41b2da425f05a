//! A program as machine code in this process.

use std::io;

use argus_core::Program;
use argus_runtime::compiled::{Entry, Manifest};
use argus_runtime::{Report, Scene};
use native::{Jit, NativeError};

use crate::Options;
use crate::compile::CompilationUnit;

/// A compiled program, ready to be run any number of times.
pub struct Compiled {
    /// Owns the code that `entry` points into.
    _jit: Jit,
    entry: Entry,
    manifest: Manifest,
}

impl Compiled {
    /// Compiles for this processor, with all of its extensions.
    pub fn new(program: &Program, options: Options) -> Result<Self, NativeError> {
        let isa = native::host_isa(options.level)?;
        let unit = CompilationUnit::compile(program, options, &*isa)?;
        let mut jit =
            Jit::with_arena(isa, unit.functions.iter().map(|(_, code)| code.room()).sum())?;
        let module = jit.module();
        let main = unit.define_in(module)?;
        module.finalize_definitions()?;
        // SAFETY: the function was made with the C calling convention and the signature of `Entry`.
        let entry =
            unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(main)) };
        Ok(Self { _jit: jit, entry, manifest: unit.manifest })
    }

    /// Fails only if the program is recursive and the system has no room for its stack.
    pub fn run(&self, scene: &Scene, max_steps: u64) -> io::Result<Report> {
        // SAFETY: the code lives as long as `self`, and the manifest was made with it.
        unsafe { self.manifest.run(self.entry, scene, max_steps) }
    }
}
