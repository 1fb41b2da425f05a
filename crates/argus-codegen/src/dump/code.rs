//! Listings of Cranelift IR, of its control flow, and of machine code.

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{Block, ExternalName, Function, SourceLoc, UserFuncName};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::write::write_block_header;

use super::{LineKind, Listing};
use crate::Options;
use crate::lower::{Lowerer, Origin};
use argus_core::{Program, Source};
use native::{self, NativeError, OptLevel};

/// The IR, as Cranelift's reader takes it. If `options` say so, it has been through the optimiser.
pub fn ir(
    program: &Program,
    options: Options,
    target: Option<&str>,
) -> Result<Listing, NativeError> {
    list_functions(program, options, target, |listing, lowered, isa| {
        let lowered = lowered.tuned(options.level, isa)?;
        let function = &lowered.function;
        let heading = format!("function {}{} {{", function.name, function.signature);
        listing.push(LineKind::Heading, heading, Some(lowered.line));

        let slots =
            function.sized_stack_slots.iter().map(|(slot, data)| format!("{slot} = {data}"));
        let signatures =
            function.dfg.signatures.iter().map(|(sig, data)| format!("{sig} = {data}"));
        let callees = (function.dfg.ext_funcs.iter())
            .map(|(callee, data)| format!("{callee} = {}", data.display(None)));
        for entity in slots.chain(signatures).chain(callees) {
            listing.push(LineKind::Code, format!("    {entity}"), None);
        }
        let mut quoted = 0;
        for block in &function.layout {
            lowered.list_block(listing, program.source(), block, &mut quoted);
        }
        listing.push(LineKind::Heading, "}", Some(lowered.line));
        Ok(())
    })
}

/// The basic blocks and the jumps between them, for Graphviz.
pub fn control_flow(
    program: &Program,
    options: Options,
    target: Option<&str>,
) -> Result<Listing, NativeError> {
    let graphs = list_functions(program, options, target, |graph, lowered, isa| {
        let lowered = lowered.tuned(options.level, isa)?;
        let (function, name) = (&lowered.function, lowered.name);
        graph.push(LineKind::Heading, format!("  subgraph cluster_{name} {{"), Some(lowered.line));
        graph.push(
            LineKind::Code,
            format!("    label = \"procedure {name}\";"),
            Some(lowered.line),
        );
        for block in &function.layout {
            let mut contents = Listing::default();
            lowered.list_block(&mut contents, program.source(), block, &mut 0);
            let line = contents.lines.iter().find_map(|line| line.source_line);
            let label: String = contents.render(false).lines().map(graphviz_line).collect();
            let style = if function.layout.is_cold(block) {
                ", color=gray50, fontcolor=gray40"
            } else {
                ""
            };
            graph.push(
                LineKind::Code,
                format!("    {name}_{block} [label=\"{label}\"{style}];"),
                line,
            );

            let targets: Vec<_> = function.block_successors(block).collect();
            for (target, label) in targets.iter().zip([" [label=\"not 0\"]", " [label=\"0\"]"]) {
                let label = if targets.len() == 2 { label } else { "" };
                graph.push(
                    LineKind::Label,
                    format!("    {name}_{block} -> {name}_{target}{label};"),
                    line,
                );
            }
        }
        graph.push(LineKind::Heading, "  }", Some(lowered.line));
        Ok(())
    })?;
    let mut listing = Listing::default();
    listing.push(LineKind::Heading, "digraph program {", None);
    listing.push(LineKind::Code, "  node [shape=box, fontname=monospace, fontsize=10];", None);
    listing.lines.extend(graphs.lines);
    listing.push(LineKind::Heading, "}", None);
    Ok(listing)
}

/// One left-aligned line of a label, in which nothing has a meaning to Graphviz.
fn graphviz_line(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;") + "\\l"
}

/// The machine code, with each instruction's offset in its function.
pub fn assembly(
    program: &Program,
    options: Options,
    target: Option<&str>,
) -> Result<Listing, NativeError> {
    list_functions(program, options, target, |listing, lowered, isa| {
        listing.push(LineKind::Heading, format!("{}:", lowered.name), Some(lowered.line));
        let mut code = Vec::new();
        for instruction in native::listing::assemble(lowered.function.clone(), isa)?.lines {
            code.extend(instruction.label.map(|label| (format!("{label}:"), None)));
            let text = format!("{:6x}  {}", instruction.offset, instruction.text);
            let mut origin = instruction.source.and_then(|source| lowered.origin(source));
            // A move that the register allocator adds shares the origin of the instruction before it.
            if let Some(origin) = &mut origin
                && origin.is_field()
                && !text.contains(['[', '('])
            {
                origin.note = "";
            }
            code.push((text, origin));
        }
        // The prologue belongs to the procedure's heading.
        if let Some((_, origin @ None)) = code.first_mut() {
            *origin = Some(Origin { line: lowered.line, note: "" });
        }
        listing.push_code(program.source(), code, &mut 0);
        Ok(())
    })
}

/// A function that calls itself and others by their names in the source.
struct Lowered<'p> {
    name: &'p str,
    line: u32,
    function: Function,
    origins: Vec<Origin>,
}

fn list_functions(
    program: &Program,
    options: Options,
    target: Option<&str>,
    list: impl Fn(&mut Listing, Lowered, &dyn TargetIsa) -> Result<(), NativeError>,
) -> Result<Listing, NativeError> {
    let isa = native::object_isa(target, options.level)?;
    let mut lowerer = Lowerer::new(program, options, &*isa)?;
    let mut listing = Listing::default();
    for index in 0.. {
        let Some((mut function, origins)) = lowerer.next() else { break };
        let name = lowerer.name(index);
        function.name = UserFuncName::testcase(&name);
        let callees = function.params.user_named_funcs().clone();
        for callee in function.dfg.ext_funcs.values_mut() {
            if let ExternalName::User(reference) = callee.name {
                callee.name =
                    ExternalName::testcase(lowerer.name(callees[reference].index as usize));
            }
        }
        if index > 0 {
            listing.push(LineKind::Code, "", None);
        }
        let lowered = Lowered { name: &name, line: origins[0].line, function, origins };
        list(&mut listing, lowered, &*isa)?;
    }
    Ok(listing)
}

impl Lowered<'_> {
    fn tuned(mut self, level: OptLevel, isa: &dyn TargetIsa) -> Result<Self, NativeError> {
        if level == OptLevel::Optimised {
            let mut context = Context::for_function(self.function);
            context.optimize(isa, &mut ControlPlane::default())?;
            self.function = context.func;
        }
        self.function.dfg.resolve_all_aliases();
        Ok(self)
    }

    fn origin(&self, source: SourceLoc) -> Option<Origin> {
        self.origins.get(source.bits() as usize).copied()
    }

    fn list_block(&self, listing: &mut Listing, source: &Source, block: Block, quoted: &mut u32) {
        let function = &self.function;
        let mut header = String::new();
        write_block_header(&mut header, function, block, 4).expect("a string takes it");
        let note =
            if function.layout.entry_block() == Some(block) { "the machine's address" } else { "" };
        listing.push_noted(LineKind::Label, header.trim_end(), note, None);

        let instruction = |instruction| {
            let text = function.dfg.display_inst(instruction).to_string();
            // Cranelift's own comment repeats the constants, which stand just above.
            let text = text.split_once(';').map_or(text.as_str(), |(code, _)| code).trim_end();
            (format!("    {text}"), self.origin(function.srcloc(instruction)))
        };
        listing.push_code(
            source,
            function.layout.block_insts(block).map(instruction).collect(),
            quoted,
        );
    }
}
