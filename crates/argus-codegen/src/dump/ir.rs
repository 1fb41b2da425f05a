//! Listings of Cranelift IR.

use argus_core::Program;
use cranelift_codegen::ir::Block;
use cranelift_codegen::write::write_block_header;
use native::listing::optimise;
use native::{NativeError, OptLevel};

use super::lowered::{CodeWriter, Lowered, lower};
use super::{Line, LineKind, Listing};
use crate::Options;

/// The IR, as Cranelift's reader takes it. If `options` say so, it has been through the optimiser.
pub fn ir(
    program: &Program,
    options: Options,
    target: Option<&str>,
) -> Result<Listing, NativeError> {
    Ok(Listing::of_functions(
        final_ir(program, options, target)?.iter().map(Lowered::list).collect(),
    ))
}

pub(super) fn final_ir<'p>(
    program: &'p Program,
    options: Options,
    target: Option<&str>,
) -> Result<Vec<Lowered<'p>>, NativeError> {
    let (mut functions, isa) = lower(program, options, target)?;
    if options.level == OptLevel::Optimised {
        for lowered in &mut functions {
            lowered.function = optimise(lowered.function.clone(), &*isa)?;
        }
    }
    Ok(functions)
}

impl Lowered<'_> {
    pub(super) fn list(&self) -> Vec<Line> {
        let (function, mut writer) = (&self.function, self.writer());
        writer
            .lines
            .push(self.heading(format!("function {}{} {{", function.name, function.signature)));
        let slots =
            function.sized_stack_slots.iter().map(|(slot, data)| format!("{slot} = {data}"));
        let signatures =
            function.dfg.signatures.iter().map(|(sig, data)| format!("{sig} = {data}"));
        let callees = (function.dfg.ext_funcs.iter())
            .map(|(callee, data)| format!("{callee} = {}", data.display(None)));
        for entity in slots.chain(signatures).chain(callees) {
            writer.lines.push(Line::new(LineKind::Comment, format!("    {entity}")));
        }
        for block in &function.layout {
            self.list_block(&mut writer, block);
        }
        writer.lines.push(self.heading("}"));
        writer.lines
    }

    pub(super) fn list_block(&self, writer: &mut CodeWriter, block: Block) {
        let function = &self.function;
        let mut header = String::new();
        write_block_header(&mut header, function, block, 4).expect("a string takes it");
        // The one parameter that is no field goes to the blocks that record where a run stopped.
        let parameters = function.dfg.block_params(block).iter();
        let names: Vec<_> = parameters.map(|&each| self.field_of(each).unwrap_or("site")).collect();
        writer.label(Line::new(LineKind::Label, header.trim_end()).noted(names.join(", ")));

        for inst in function.layout.block_insts(block) {
            let text = function.dfg.display_inst(inst).to_string();
            // Cranelift's own comment repeats the constants, which stand just above.
            let text = text.split_once(';').map_or(text.as_str(), |(code, _)| code).trim_end();
            let opcode = function.dfg.insts[inst].opcode();
            let touches_memory = opcode.can_load() || opcode.can_store();
            writer.instruction(format!("    {text}"), function.srcloc(inst), touches_memory);
        }
    }
}
