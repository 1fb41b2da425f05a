//! Object files and executables.

use argus_core::Program;
use argus_runtime::{STANDALONE_LIBRARY, STANDALONE_NEEDS, Start};
use cranelift_module::{DataDescription, Linkage, Module, default_libcall_names};
use cranelift_object::{ObjectBuilder, ObjectModule};
use native::{LinkError, NativeError};

use crate::Options;
use crate::compile::CompilationUnit;

/// An object file, for this machine or another. It defines `argus_main`, `argus_program_manifest`, and
/// `argus_program_start`, which is where an executable starts unless its flags say otherwise.
pub fn object(
    program: &Program,
    options: Options,
    target: Option<&str>,
    start: &Start,
) -> Result<Vec<u8>, NativeError> {
    let isa = native::object_isa(target, options.level)?;
    let unit = CompilationUnit::compile(program, options, &*isa)?;
    let mut module = ObjectModule::new(ObjectBuilder::new(isa, "argus", default_libcall_names())?);
    unit.define_in(&mut module)?;

    for (symbol, text) in [
        ("argus_program_manifest", unit.manifest.encode()),
        ("argus_program_start", start.encode()),
    ] {
        let mut data = DataDescription::new();
        data.define((text + "\0").into_bytes().into());
        let id = module.declare_data(symbol, Linkage::Export, false, false)?;
        module.define_data(id, &data)?;
    }
    module.finish().emit().map_err(|error| NativeError::Codegen(error.to_string()))
}

/// Links an [`object`] for this machine with the runtime, and gives the executable's bytes.
pub fn executable(object: &[u8]) -> Result<Vec<u8>, LinkError> {
    native::link(object, STANDALONE_LIBRARY, STANDALONE_NEEDS)
}
