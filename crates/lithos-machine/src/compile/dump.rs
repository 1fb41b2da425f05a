//! Shows what the `jit` engine compiles before a genome's first run.

use std::fmt::{self, Write};

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{Block, Function, Inst, SourceLoc, Value};
use cranelift_codegen::write::{FuncWriter, PlainWriter, decorate_function};
use native::listing::{assemble, optimise};
use native::{NativeError, OptLevel, host_isa, object_isa};

use super::lower::lower;
use super::{Plan, Profiler, Shape, plan};
use crate::footprint::Footprint;
use crate::interpret::{Locals, Machine, initial_memory};
use crate::{Input, Limits, Program};

/// How far the code has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The IR as it is built, which is what the engines compile.
    Clif,
    /// The same after Cranelift's optimiser. The engines skip that, as it costs more than it gains.
    OptimisedClif,
    /// The machine code for [`Stage::Clif`].
    Assembly,
}

/// The code for the paths that `program` takes on `input`, marked with the instructions it came from.
/// It is for this processor, with all of its extensions, unless `target` names another.
pub fn dump(
    program: &Program,
    limits: Limits,
    input: Input,
    key: u64,
    stage: Stage,
    target: Option<&str>,
) -> Result<String, NativeError> {
    let (memory, locals) = (&mut initial_memory(limits, input), &mut Locals::default());
    let mut machine = Machine::new(memory, locals, input, key);
    let profiler =
        Profiler::of_run(&mut machine, &mut Footprint::default(), program, limits.time());
    let plan = plan(program, &profiler.profile(), f32::MIN_POSITIVE);
    let level = if stage == Stage::OptimisedClif { OptLevel::Optimised } else { OptLevel::Plain };
    let isa = if target.is_some() { object_isa(target, level)? } else { host_isa(level)? };
    let function = lower(program, &plan, &Shape::of(program, &plan, limits), &*isa);

    let (mut text, mut marks) = (heading(&plan), Marks { program, last: None });
    let written = match stage {
        Stage::Clif => decorate_function(&mut marks, &mut text, &function),
        Stage::OptimisedClif => {
            decorate_function(&mut marks, &mut text, &optimise(function, &*isa)?)
        }
        Stage::Assembly => assemble(function, &*isa)?.lines.into_iter().try_for_each(|line| {
            line.label.map_or(Ok(()), |label| writeln!(text, "{label}:"))?;
            match line.role.note() {
                Some(note) => writeln!(text, "{:6x}:  {:40} ; {note}", line.offset, line.text),
                None => {
                    marks.mark(&mut text, line.source.unwrap_or_default())?;
                    writeln!(text, "{:6x}:  {}", line.offset, line.text)
                }
            }
        }),
    };
    written.expect("a string takes any text");
    Ok(text)
}

fn heading(plan: &Plan) -> String {
    let mut text = String::from(
        "; fn(frame, memory, entries), with these traces. The interpreter runs the rest.\n",
    );
    for trace in plan.values() {
        let segments: Vec<_> =
            trace.segments.iter().map(|segment| format!("{:?}", segment.indices)).collect();
        text += &format!(";   {}\n", segments.join(", "));
    }
    text
}

/// Writes a comment wherever the code passes to another instruction of the genome.
struct Marks<'a> {
    program: &'a Program,
    last: Option<SourceLoc>,
}

impl Marks<'_> {
    fn mark(&mut self, out: &mut dyn Write, source: SourceLoc) -> fmt::Result {
        if self.last.replace(source) == Some(source) {
            return Ok(());
        }
        match self.program.get(source.bits() as usize) {
            Some(instruction) => writeln!(out, "; {} {}", source.bits(), instruction.gene()),
            None => writeln!(out, "; from no instruction of the genome"),
        }
    }
}

impl FuncWriter for Marks<'_> {
    fn write_block_header(
        &mut self,
        out: &mut dyn Write,
        function: &Function,
        block: Block,
        indent: usize,
    ) -> fmt::Result {
        PlainWriter.write_block_header(out, function, block, indent)
    }

    fn write_instruction(
        &mut self,
        out: &mut dyn Write,
        function: &Function,
        aliases: &SecondaryMap<Value, Vec<Value>>,
        inst: Inst,
        indent: usize,
    ) -> fmt::Result {
        self.mark(out, function.srcloc(inst))?;
        PlainWriter.write_instruction(out, function, aliases, inst, indent)
    }
}
