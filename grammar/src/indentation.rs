//! Warns where indentation suggests braces that are not there.

use crate::ast::{Procedure, Statement, StatementKind};
use crate::{Diagnostic, MAX_DIAGNOSTICS, Source, Span};

/// A warning for each statement or `else` that is laid out as if it belonged elsewhere.
pub fn misleading_indentation(procedures: &[Procedure], source: &Source) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for procedure in procedures {
        procedure.body.walk(&mut |statement| {
            if let StatementKind::Block(body) = &statement.kind {
                warnings.extend(
                    body.windows(2).filter_map(|pair| not_governed(&pair[0], &pair[1], source)),
                );
            }
            warnings.extend(dangling_else(statement, source));
            warnings.truncate(MAX_DIAGNOSTICS);
        });
    }
    warnings
}

/// Whether both start their lines, the first further in. Tabs and spaces are not compared with each other.
fn is_further_in(inner: &Statement, outer: &Statement, source: &Source) -> bool {
    let [inner, outer] = [inner, outer].map(|statement| statement.span.start);
    source.starts_line(inner)
        && source.starts_line(outer)
        && source
            .indentation(inner)
            .strip_prefix(source.indentation(outer))
            .is_some_and(|more| !more.is_empty())
}

fn not_governed(head: &Statement, next: &Statement, source: &Source) -> Option<Diagnostic> {
    let mut last = head;
    let (keyword, body) = loop {
        match &last.kind {
            StatementKind::If(_, _, Some(otherwise))
                if matches!(otherwise.kind, StatementKind::If(..)) =>
            {
                last = otherwise
            }
            StatementKind::If(_, _, Some(otherwise)) => break ("else", otherwise),
            StatementKind::If(_, then, None) => break ("if", then),
            StatementKind::While(_, body) => break ("while", body),
            StatementKind::Command(_)
            | StatementKind::Call(_)
            | StatementKind::Block(_)
            | StatementKind::Assert(_) => return None,
        }
    };
    (!matches!(body.kind, StatementKind::Block(_)) && is_further_in(next, head, source)).then(|| {
        Diagnostic::warning(next.span, format!("this is indented as if it were part of the `{keyword}`, but it is not"))
            .related(body.span, format!("only this belongs to the `{keyword}`"))
            .help("put `{` and `}` around the statements that belong together, or indent this one less")
    })
}

fn dangling_else(outer: &Statement, source: &Source) -> Option<Diagnostic> {
    let StatementKind::If(_, inner, None) = &outer.kind else { return None };
    let StatementKind::If(_, _, Some(otherwise)) = &inner.kind else { return None };
    // The tree does not keep the `else`. It starts the line of its statement, or the line above.
    let else_on = |line| {
        let start = source.line_span(line).start;
        let start = start + source.indentation(start).len();
        source.text()[start..]
            .starts_with("else")
            .then_some(start)
            .filter(|&at| at > inner.span.end)
    };
    let at = [otherwise.line, (otherwise.line - 1).max(1)].into_iter().find_map(else_on)?;
    let lines_up = source.indentation(at) == source.indentation(outer.span.start);
    (lines_up && is_further_in(inner, outer, source)).then(|| {
        Diagnostic::warning(
            Span::new(at, at + "else".len()),
            "this `else` lines up with one `if`, but belongs to another",
        )
        .related(inner.span, "it belongs to the nearest")
        .help("put `{` and `}` around the inner `if`, or indent the `else` more")
    })
}
