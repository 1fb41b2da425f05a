//! Machine code that is not yet in any module.

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::TargetIsa;
use cranelift_module::{FuncId, Module, ModuleReloc};

use super::NativeError;

/// Functions start on one. Otherwise a loop's speed varies by a fifth with where the linker puts it.
const CACHE_LINE: u64 = 64;

/// One compiled function. Compiling needs no module, so functions can be compiled side by side.
pub struct CompiledFunction {
    id: FuncId,
    bytes: Vec<u8>,
    alignment: u64,
    relocations: Vec<ModuleReloc>,
    /// The most stack that one call of it takes.
    pub frame_bytes: usize,
}

impl CompiledFunction {
    /// Compiles the function in `context`, which a module will know as `id`.
    pub fn compile(
        context: &mut Context,
        id: FuncId,
        isa: &dyn TargetIsa,
    ) -> Result<Self, NativeError> {
        /// Covers what lies beyond the frame pointer; s390x has the most, a 160-byte save area.
        const LINKAGE_BYTES: usize = 192;
        context.compile(isa, &mut ControlPlane::default()).map_err(|error| error.inner)?;
        let buffer = &context.compiled_code().expect("just compiled").buffer;
        let relocation = |each| ModuleReloc::from_mach_reloc(each, &context.func, id);
        let frame = buffer.frame_layout().expect("every compiled function has one");
        Ok(Self {
            id,
            bytes: buffer.data().into(),
            alignment: CACHE_LINE.max(buffer.alignment.into()),
            relocations: buffer.relocs().iter().map(relocation).collect(),
            frame_bytes: frame.frame_to_fp_offset as usize + LINKAGE_BYTES,
        })
    }

    /// The most room that it takes in a module, with padding and with a veneer for each call.
    pub fn room(&self) -> usize {
        self.bytes.len() + self.alignment as usize + 32 * self.relocations.len()
    }

    /// Places it in a module that has declared its `id`.
    pub fn define_in(&self, module: &mut dyn Module) -> Result<(), NativeError> {
        Ok(module.define_function_bytes(self.id, self.alignment, &self.bytes, &self.relocations)?)
    }
}
