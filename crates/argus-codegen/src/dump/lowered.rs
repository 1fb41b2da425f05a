//! A program's functions made ready for listing, and the tie from their instructions to the source.

use std::iter;

use argus_core::{Program, Source};
use cranelift_codegen::ir::{
    Block, BlockArg, ExternalName, Function, SourceLoc, UserFuncName, Value, ValueLabelAssignments,
};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use native::NativeError;

use super::{Line, LineKind};
use crate::lower::{Lowerer, Options, Origin, Settings, label_name};

/// A function that calls itself and others by their names in the source.
#[derive(Clone)]
pub struct Lowered<'p> {
    pub name: String,
    pub function: Function,
    source: &'p Source,
    /// For each source location, its origin and all its lines. The first is the procedure's heading.
    origins: Vec<(Vec<u32>, Origin)>,
}

/// A program's functions, and the instruction set that they are for.
pub fn lower<'p>(
    program: &'p Program,
    options: Options,
    target: Option<&str>,
) -> Result<(Vec<Lowered<'p>>, OwnedTargetIsa), NativeError> {
    let isa = native::object_isa(target, options.level)?;
    Ok((lower_with(program, options.into(), &*isa)?, isa))
}

pub fn lower_with<'p>(
    program: &'p Program,
    settings: Settings,
    isa: &dyn TargetIsa,
) -> Result<Vec<Lowered<'p>>, NativeError> {
    let mut lowerer = Lowerer::new(program, settings, isa)?;
    lowerer.labels_values = true;
    let mut functions = Vec::new();
    while let Some((mut function, origins)) = lowerer.next() {
        let name = lowerer.name(functions.len());
        function.name = UserFuncName::testcase(&name);
        let callees = function.params.user_named_funcs().clone();
        for callee in function.dfg.ext_funcs.values_mut() {
            if let ExternalName::User(reference) = callee.name {
                callee.name =
                    ExternalName::testcase(lowerer.name(callees[reference].index as usize));
            }
        }
        function.dfg.resolve_all_aliases();
        label_block_parameters(&mut function);

        let site = |index: u32| lowerer.sites[index as usize];
        let origins = origins.iter().map(|origin| {
            let calls =
                iter::successors(origin.inlined_at.map(site), |call| call.inlined_at.map(site));
            (iter::once(origin.line).chain(calls.map(|call| call.place.line)).collect(), *origin)
        });
        functions.push(Lowered {
            name,
            function,
            source: program.source(),
            origins: origins.collect(),
        });
    }
    Ok(functions)
}

/// Gives each block parameter the label of what is passed to it. The builder makes them unseen.
fn label_block_parameters(function: &mut Function) {
    let mut labels = function.dfg.values_labels.take().unwrap_or_default();
    let (graph, mut passed) = (&function.dfg, Vec::new());
    for jump in function.layout.blocks().filter_map(|block| function.layout.last_inst(block)) {
        for call in
            graph.insts[jump].branch_destination(&graph.jump_tables, &graph.exception_tables)
        {
            let parameters = graph.block_params(call.block(&graph.value_lists));
            for (argument, &parameter) in call.args(&graph.value_lists).zip(parameters) {
                if let BlockArg::Value(argument) = argument {
                    passed.push((argument, parameter));
                }
            }
        }
    }
    let mut labelled = 0;
    while labelled < labels.len() {
        labelled = labels.len();
        for (argument, parameter) in &passed {
            if let Some(label) = labels.get(argument).cloned() {
                labels.entry(*parameter).or_insert(label);
            }
        }
    }
    function.dfg.values_labels = Some(labels);
}

impl<'p> Lowered<'p> {
    /// The same function at a later stage.
    pub fn with(&self, function: Function) -> Self {
        Self {
            name: self.name.clone(),
            function,
            source: self.source,
            origins: self.origins.clone(),
        }
    }

    /// A line that belongs to the procedure's heading.
    pub fn heading(&self, text: impl Into<String>) -> Line {
        Line::new(LineKind::Heading, text).tied_to(&self.origins[0].0)
    }

    /// The short name of the field that a value stands for.
    pub fn field_of(&self, value: Value) -> Option<&'static str> {
        match self.function.dfg.values_labels.as_ref()?.get(&value)? {
            ValueLabelAssignments::Starts(starts) => Some(label_name(starts.first()?.label)),
            ValueLabelAssignments::Alias { .. } => None,
        }
    }

    /// If a block ends with a test, its name, and where it goes when that holds.
    pub fn test_of(&self, block: Block) -> Option<(&'static str, Block)> {
        let location = self.function.srcloc(self.function.layout.last_inst(block)?);
        let (_, origin) = self.origins.get(location.bits() as usize)?;
        Some((origin.note, origin.if_true?))
    }

    pub fn writer(&self) -> CodeWriter<'_> {
        CodeWriter { lowered: self, lines: Vec::new(), quoted: &[], told: Vec::new() }
    }
}

/// Lists instructions, quoting the source wherever the line changes and noting what each is for.
pub struct CodeWriter<'a> {
    lowered: &'a Lowered<'a>,
    pub lines: Vec<Line>,
    quoted: &'a [u32],
    /// The purposes that have been noted since the last quotation.
    told: Vec<&'static str>,
}

impl CodeWriter<'_> {
    /// Starts a basic block. Control comes here from elsewhere, so the source is quoted afresh.
    pub fn label(&mut self, line: Line) {
        self.lines.push(line);
        self.quoted = &[];
    }

    pub fn instruction(&mut self, text: String, location: SourceLoc, touches_memory: bool) {
        let Some((lines, Origin { note, .. })) = self.lowered.origins.get(location.bits() as usize)
        else {
            return self.without_line(text, "");
        };
        if self.quoted != lines.as_slice() {
            self.quoted = lines;
            self.told.clear();
            let mut quotation =
                format!("    ; {}: {}", lines[0], self.lowered.source.quote_line(lines[0]));
            if lines.len() > 1 {
                let calls: Vec<_> = lines[1..].iter().map(u32::to_string).collect();
                quotation += &format!("  (inlined at {})", calls.join(", "));
            }
            self.lines.push(Line::new(LineKind::Source, quotation).tied_to(lines));
        }
        // A field is named at each load and store, and a purpose once.
        let is_field = note.starts_with("machine.");
        let is_shown = if is_field { touches_memory } else { !self.told.contains(note) };
        if is_shown && !is_field {
            self.told.push(note);
        }
        let note = if is_shown { note } else { "" };
        self.lines.push(Line::new(LineKind::Code, text).noted(note).tied_to(lines));
    }

    /// An instruction that no line of the source accounts for, whatever was quoted above it.
    pub fn without_line(&mut self, text: String, note: &str) {
        let note = if note.is_empty() { "no line".into() } else { format!("no line: {note}") };
        self.lines.push(Line::new(LineKind::Code, text).noted(note));
    }
}
