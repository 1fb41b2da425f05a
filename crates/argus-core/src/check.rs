//! The rules that the grammar cannot state: names, `main` and recursion.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::ast::{Procedure, StatementKind};
use crate::calls::{Call, CallGraph};
use crate::{Diagnostic, Program, Source};
use argus_grammar::{
    MAX_DIAGNOSTICS, did_you_mean, misleading_indentation, quoted, slip_for, unknown_name,
};

/// Whether procedures may call themselves, directly or through others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recursion {
    /// Asked for, or allowed by an exercise.
    Allowed,
    /// Not asked for.
    Off,
    /// Ruled out by an exercise, whatever was asked for.
    Forbidden,
}

impl Recursion {
    /// What a user chose, outside any exercise.
    pub fn allowed_if(allow: bool) -> Self {
        if allow { Self::Allowed } else { Self::Off }
    }
}

/// The syntax tree alone, with no check of names, `main` or recursion.
pub fn parse(source: &Source) -> Result<Vec<Procedure>, Vec<Diagnostic>> {
    match argus_grammar::parse(source) {
        (Some(procedures), errors) if errors.is_empty() => Ok(procedures),
        (_, errors) => Err(errors),
    }
}

/// Parses and checks a program. Its warnings are in [`Program::warnings`].
///
/// The errors are in source order, and there are at most [`MAX_DIAGNOSTICS`] of them.
pub fn check(source: &Source, recursion: Recursion) -> Result<Program, Vec<Diagnostic>> {
    let (procedures, mut errors) = argus_grammar::parse(source);
    if let Some(procedures) = procedures {
        let mut checker = Checker { procedures: &procedures, errors: &mut errors };
        let index = checker.index_names();
        let main = index.get("main").copied().or_else(|| checker.missing_main());
        let graph = CallGraph::new(checker.resolve_calls(&index), main.unwrap_or(0));
        if recursion != Recursion::Allowed {
            errors.extend(graph.cycles.iter().map(|calls| cycle(calls, &procedures, recursion)));
        }
        if let (Some(main), []) = (main, &errors[..]) {
            let mut warnings = never_called(&procedures, &graph);
            warnings.extend(misleading_indentation(&procedures, source));
            warnings.sort_by_key(|warning| warning.span.start);
            warnings.truncate(MAX_DIAGNOSTICS);
            return Ok(Program::new(source.clone(), procedures, index, main, graph, warnings));
        }
    }
    // A word that was misspelt is not also unknown.
    errors.sort_by_key(|error| error.span.start);
    errors.dedup_by_key(|error| error.span);
    errors.truncate(MAX_DIAGNOSTICS);
    Err(errors)
}

struct Checker<'a> {
    procedures: &'a [Procedure],
    errors: &'a mut Vec<Diagnostic>,
}

impl Checker<'_> {
    /// Takes a function, since suggestions are too slow to work out for errors that are not shown.
    fn report(&mut self, error: impl FnOnce() -> Diagnostic) {
        if self.errors.len() < MAX_DIAGNOSTICS {
            self.errors.push(error());
        }
    }

    fn index_names(&mut self) -> FxHashMap<String, usize> {
        let (mut index, procedures) = (FxHashMap::default(), self.procedures);
        for (number, Procedure { name, .. }) in procedures.iter().enumerate() {
            match index.entry(name.text.clone()) {
                Entry::Vacant(entry) => drop(entry.insert(number)),
                Entry::Occupied(first) => self.report(|| {
                    Diagnostic::error(name.span, format!("{} is defined twice", quoted(&name.text)))
                        .label("and again here")
                        .related(procedures[*first.get()].name.span, "first here")
                        .help("rename or remove one of them")
                }),
            }
        }
        index
    }

    fn missing_main(&mut self) -> Option<usize> {
        let mut names = self.procedures.iter().map(|procedure| &procedure.name);
        let error = |span| Diagnostic::error(span, "there is no procedure called `main`");
        self.errors.push(match names.find(|name| slip_for(&name.text, ["main"]).is_some()) {
            Some(name) => did_you_mean(error(name.span), &name.text, "main"),
            None => error(self.procedures[0].name.span)
                .help("a run starts at `procedure main`; add one, or rename one of these"),
        });
        None
    }

    /// The calls that each procedure makes.
    fn resolve_calls(&mut self, index: &FxHashMap<String, usize>) -> Vec<Vec<Call>> {
        let procedures = self.procedures;
        let calls_of = |(caller, procedure): (usize, &Procedure)| {
            let mut calls = Vec::new();
            procedure.body.walk(&mut |statement| {
                let (StatementKind::Call(name), span) = (&statement.kind, statement.span) else {
                    return;
                };
                match index.get(name) {
                    Some(&callee) => calls.push(Call { caller, callee, span }),
                    None => self.report(|| {
                        unknown_name(
                            span,
                            name,
                            procedures.iter().map(|each| each.name.text.as_str()),
                        )
                    }),
                }
            });
            calls
        };
        procedures.iter().enumerate().map(calls_of).collect()
    }
}

fn cycle(calls: &[Call], procedures: &[Procedure], recursion: Recursion) -> Diagnostic {
    const SHOWN: usize = 8;
    let name = |procedure: usize| quoted(&procedures[procedure].name.text);
    let label = |call: &Call| format!("{} calls {}", name(call.caller), name(call.callee));
    let (last, earlier) = calls.split_last().expect("a cycle has a call");

    let mut path: Vec<_> = calls.iter().take(SHOWN).map(|call| name(call.caller)).collect();
    path.extend((calls.len() > SHOWN).then(|| format!("({} more)", calls.len() - SHOWN)));
    path.push(name(last.callee));
    let message = format!("recursion is not allowed: {}", path.join(" -> "));
    let error = Diagnostic::error(last.span, message).label(label(last)).help(match recursion {
        Recursion::Forbidden => "use a `while` loop; this exercise does not allow recursion",
        _ => "use a `while` loop",
    });
    let error = Diagnostic { needs_recursion: recursion == Recursion::Off, ..error };
    earlier.iter().take(SHOWN).fold(error, |error, call| error.related(call.span, label(call)))
}

fn never_called(procedures: &[Procedure], graph: &CallGraph) -> Vec<Diagnostic> {
    let unreached = procedures.iter().zip(&graph.is_reached).filter(|(_, reached)| !**reached);
    let warning = |(Procedure { name, .. }, _): (&Procedure, _)| {
        Diagnostic::warning(name.span, format!("{} is never called", quoted(&name.text)))
            .help("no chain of calls leads here from `main`; call it, or remove it")
    };
    unreached.take(MAX_DIAGNOSTICS).map(warning).collect()
}
