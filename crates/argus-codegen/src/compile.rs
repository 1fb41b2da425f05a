//! From IR to machine code, for running in place or for an object file.

use argus_core::Program;
use argus_runtime::MAX_DEPTH;
use argus_runtime::compiled::Manifest;
use cranelift_codegen::Context;
use cranelift_codegen::isa::TargetIsa;
use cranelift_module::{FuncId, Linkage, Module};
use native::{CompiledFunction, NativeError};

use crate::lower::{Lowerer, Options, signature};

/// A whole program's code, not yet placed anywhere.
pub struct CompilationUnit {
    /// The name and the code of each function.
    pub functions: Vec<(String, CompiledFunction)>,
    pub manifest: Manifest,
}

impl CompilationUnit {
    pub fn compile(
        program: &Program,
        options: Options,
        isa: &dyn TargetIsa,
    ) -> Result<Self, NativeError> {
        let mut lowerer = Lowerer::new(program, options.into(), isa)?;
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
    pub fn define_in(&self, module: &mut dyn Module) -> Result<FuncId, NativeError> {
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
