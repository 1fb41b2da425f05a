//! A program that has passed every check.

use rustc_hash::FxHashMap;

use crate::ast::Procedure;
use crate::calls::CallGraph;
use crate::code::Code;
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
    pub(crate) code: Code,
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
        let code = Code::new(&source, &procedures, &index, main);
        Self { source, procedures, names, index, main, warnings, graph, code }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn procedures(&self) -> &[Procedure] {
        &self.procedures
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn main(&self) -> usize {
        self.main
    }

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
