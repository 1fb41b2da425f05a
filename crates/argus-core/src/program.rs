//! A program that has passed every check.

use rustc_hash::FxHashMap;

use crate::ast::{Procedure, StatementKind};
use crate::bytecode::Bytecode;
use crate::calls::CallGraph;
use crate::{Diagnostic, Source};

/// What [`check`](crate::check) gives, and what every engine takes.
///
/// Procedures are known by their index in source order, as in [`Place::procedure`](argus_runtime::Place::procedure).
#[derive(Debug, Clone)]
pub struct Program {
    source: Source,
    procedures: Vec<Procedure>,
    names: Vec<String>,
    index: FxHashMap<String, usize>,
    main: usize,
    warnings: Vec<Diagnostic>,
    graph: CallGraph,
    pub(crate) code: Bytecode,
    pub(crate) measures: Measures,
}

/// What a goal can ask about a program's text.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Measures {
    /// The procedures that `main` leads to, other than itself and those that are empty.
    /// Its procedures, in source order.
    pub procedures: u32,
    /// Commands, calls, `if`s and `while`s. An `assert` costs nothing, so that none is left out.
    pub statements: u32,
}

impl Program {
    pub(crate) fn new(
        source: Source,
        procedures: Vec<Procedure>,
        index: FxHashMap<String, usize>,
        main: usize,
        graph: CallGraph,
        warnings: Vec<Diagnostic>,
    ) -> Self {
        let names = procedures.iter().map(|procedure| procedure.name.text.clone()).collect();
        let code = Bytecode::new(&source, &procedures, &index, main);
        let mut measures = Measures::default();
        for (number, procedure) in procedures.iter().enumerate() {
            let before = measures.statements;
            procedure.body.walk(&mut |statement| {
                use StatementKind::{Assert, Block, Call, Command, If, While};
                measures.statements += match statement.kind {
                    Command(_) | Call(_) | If(..) | While(..) => 1,
                    Block(_) | Assert(_) => 0,
                };
            });
            let is_used =
                number != main && graph.is_reached[number] && measures.statements > before;
            measures.procedures += u32::from(is_used);
        }
        Self { source, procedures, names, index, main, warnings, graph, code, measures }
    }

    /// The text that it was made from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Its procedures, in source order.
    pub fn procedures(&self) -> &[Procedure] {
        &self.procedures
    }

    /// Their names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The index of `main`.
    pub fn main(&self) -> usize {
        self.main
    }

    /// What is suspicious about it, in source order.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Who calls whom.
    pub fn graph(&self) -> &CallGraph {
        &self.graph
    }

    /// The procedure that a call statement of this program names.
    pub fn callee(&self, name: &str) -> usize {
        self.index[name]
    }
}
