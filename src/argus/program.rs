//! A program that has passed every check.

use argus_runtime::Place;
use rustc_hash::FxHashMap;

use super::ast::Procedure;
use super::calls::CallGraph;
use super::interpret::Code;
use super::{Diagnostic, Source, Span};

/// What [`check`](super::check) gives, and what every engine takes.
///
/// Procedures are known by their index in source order, as in [`Place::procedure`].
#[derive(Debug, Clone)]
pub struct Program {
    source: Source,
    procedures: Vec<Procedure>,
    names: Vec<String>,
    index: FxHashMap<String, usize>,
    main: usize,
    warnings: Vec<Diagnostic>,
    pub(super) graph: CallGraph,
    pub(super) code: Code,
}

impl Program {
    pub(super) fn new(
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

    /// The procedure that a call statement of this program names.
    pub(super) fn callee(&self, name: &str) -> usize {
        self.index[name]
    }
}

/// The place of a span in a procedure. Offsets fit, since a source is at most a few megabytes.
pub(super) fn place(source: &Source, procedure: usize, span: Span) -> Place {
    let line = source.line_of(span.start);
    Place { procedure: procedure as u32, line, start: span.start as u32, end: span.end as u32 }
}

impl From<Place> for Span {
    fn from(place: Place) -> Self {
        Self::new(place.start as usize, place.end as usize)
    }
}
