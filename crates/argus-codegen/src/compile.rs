//! From IR to machine code, for running in place or for an object file.

use std::io;

use argus_runtime::compiled::{Entry, Manifest};
use argus_runtime::{MAX_DEPTH, Report, STANDALONE_LIBRARY, STANDALONE_NEEDS, Scene, Start};
use cranelift_codegen::Context;
use cranelift_codegen::isa::TargetIsa;
use cranelift_module::{DataDescription, FuncId, Linkage, Module, default_libcall_names};
use cranelift_object::{ObjectBuilder, ObjectModule};

use super::lower::{Lowerer, Options, signature};
use argus_core::Program;
use native::{self, CompiledFunction, Jit, LinkError, NativeError};

/// A program as machine code in this process.
pub struct Compiled {
    /// Owns the code that `entry` points into.
    _jit: Jit,
    entry: Entry,
    manifest: Manifest,
}

impl Compiled {
    pub fn new(program: &Program, options: Options) -> Result<Self, NativeError> {
        let isa = native::host_isa(options.level)?;
        let unit = Unit::compile(program, options, &*isa)?;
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

/// An object file, for this machine or another. It defines `argus_main`, `argus_program_manifest`, and
/// `argus_program_start`, which is where an executable starts unless its flags say otherwise.
pub fn object(
    program: &Program,
    options: Options,
    target: Option<&str>,
    start: &Start,
) -> Result<Vec<u8>, NativeError> {
    let isa = native::object_isa(target, options.level)?;
    let unit = Unit::compile(program, options, &*isa)?;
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

/// A whole program's code, not yet placed anywhere.
struct Unit {
    /// The name and the code of each function.
    functions: Vec<(String, CompiledFunction)>,
    manifest: Manifest,
}

impl Unit {
    fn compile(
        program: &Program,
        options: Options,
        isa: &dyn TargetIsa,
    ) -> Result<Self, NativeError> {
        let mut lowerer = Lowerer::new(program, options, isa)?;
        let mut context = Context::new();
        let mut functions = Vec::new();
        while let Some((function, _)) = lowerer.next() {
            context.clear();
            context.func = function;
            let code = CompiledFunction::compile(
                &mut context,
                FuncId::from_u32(functions.len() as u32),
                isa,
            )?;
            functions.push((lowerer.name(functions.len()), code));
        }

        let frames = functions.iter().map(|(_, code)| code.frame_bytes);
        let (max_frames, stack_bytes) = match lowerer.is_deep() {
            false => (functions.len(), frames.sum()),
            true => (MAX_DEPTH, MAX_DEPTH * frames.max().expect("main")),
        };
        let names = program.names().into();
        let manifest = Manifest { names, sites: lowerer.sites, max_frames, stack_bytes };
        Ok(Self { functions, manifest })
    }

    /// Fills an empty module, and gives the function of `main`.
    fn define_in(&self, module: &mut dyn Module) -> Result<FuncId, NativeError> {
        let signature = signature(module.isa());
        let mut main = None;
        for (name, _) in &self.functions {
            // The prefix keeps a procedure called `exit` or `malloc` apart from the C library's.
            let symbol = format!("argus_{name}");
            let is_main = name == "main";
            let linkage = if is_main { Linkage::Export } else { Linkage::Local };
            let id = module.declare_function(&symbol, linkage, &signature)?;
            main = main.or(is_main.then_some(id));
        }
        self.functions.iter().try_for_each(|(_, code)| code.define_in(module))?;
        Ok(main.expect("main is never inlined"))
    }
}
