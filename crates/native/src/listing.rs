//! Machine code as text, disassembled from the very bytes that Cranelift emits.

use capstone::prelude::*;
use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{Function, SourceLoc};
use cranelift_codegen::isa::TargetIsa;
use target_lexicon::Architecture;

use super::NativeError;

/// One machine instruction.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Instruction {
    /// Bytes from the start of the function.
    pub offset: u32,
    /// Mnemonic and operands; Intel syntax on x86-64.
    pub text: String,
    /// What `set_srcloc` said of the IR that it came from. The optimiser loses some.
    pub source: Option<SourceLoc>,
    /// The function or data that the linker will point it at.
    pub symbol: Option<String>,
}

/// Compiles a function and lists the result.
pub fn disassemble(
    function: Function,
    isa: &dyn TargetIsa,
) -> Result<Vec<Instruction>, NativeError> {
    let mut context = Context::for_function(function);
    context.compile(isa, &mut ControlPlane::default()).map_err(|error| error.inner)?;
    let buffer = &context.compiled_code().expect("just compiled").buffer;
    let failed = |error| NativeError::Codegen(format!("no disassembly: {error}"));
    let disassembler = disassembler(isa).map_err(failed)?;
    let decoded = disassembler.disasm_all(buffer.data(), 0).map_err(failed)?;

    let (sources, relocations) = (buffer.get_srclocs_sorted(), buffer.relocs());
    let instructions = decoded.iter().map(|instruction| {
        let offset = instruction.address() as u32;
        let end = offset + instruction.len() as u32;
        let source = sources.get(sources.partition_point(|range| range.end <= offset));
        let relocation = relocations.get(relocations.partition_point(|each| each.offset < offset));
        let [mnemonic, operands] =
            [instruction.mnemonic(), instruction.op_str()].map(Option::unwrap_or_default);
        Instruction {
            offset,
            text: format!("{mnemonic:7} {operands}").trim_end().into(),
            source: source.filter(|r| r.start <= offset && !r.loc.is_default()).map(|r| r.loc),
            symbol: (relocation.filter(|each| each.offset < end))
                .map(|each| each.target.display(Some(&context.func.params))),
        }
    });
    Ok(instructions.collect())
}

fn disassembler(isa: &dyn TargetIsa) -> CsResult<Capstone> {
    let new = Capstone::new();
    let mut disassembler = match isa.triple().architecture {
        Architecture::Aarch64(_) => new.arm64().mode(arch::arm64::ArchMode::Arm).build(),
        Architecture::Riscv64(_) => (new.riscv().mode(arch::riscv::ArchMode::RiscV64))
            .extra_mode([arch::riscv::ArchExtraMode::RiscVC].into_iter())
            .build(),
        Architecture::S390x => new.sysz().mode(arch::sysz::ArchMode::Default).build(),
        _ => new.x86().mode(arch::x86::ArchMode::Mode64).build(),
    }?;
    // Constants lie among the instructions; they are listed as bytes.
    disassembler.set_skipdata(true)?;
    Ok(disassembler)
}
