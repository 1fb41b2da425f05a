//! The text in the editor: its colours, its problems, and the program that it is.

use argus_core::{Diagnostic, Exercise, Program, Recursion, Severity, Source, Span, check, lex};
use serde::{Deserialize, Serialize};

use crate::{Answer, MAX_PROGRAM_BYTES, Refusal, Session};

/// The start and the end of a stretch of a JavaScript string.
type Range = (usize, usize);

/// A program as the page sends it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Draft {
    text: String,
    /// The "Allow Recursion" box, which an exercise overrules.
    #[serde(default)]
    recursion: bool,
    exercise: Option<String>,
}

impl Draft {
    pub fn source(&self) -> Answer<Source> {
        if self.text.len() as u64 > MAX_PROGRAM_BYTES {
            let limit = format!("the editor's limit of {MAX_PROGRAM_BYTES} bytes");
            return Err(Refusal(format!("the program is larger than {limit}")));
        }
        Ok(Source::new("program", &self.text))
    }

    pub fn exercise<'a>(&self, session: &'a Session) -> Answer<Option<&'a Exercise>> {
        self.exercise.as_deref().map(|id| session.exercise(id)).transpose()
    }

    pub fn recursion(&self, session: &Session) -> Answer<Recursion> {
        let asked_for = Recursion::allowed_if(self.recursion);
        Ok(self.exercise(session)?.map_or(asked_for, |exercise| exercise.recursion))
    }

    /// The checked program, or else its first error.
    pub fn program(&self, session: &Session) -> Answer<Program> {
        let source = self.source()?;
        check(&source, self.recursion(session)?).map_err(|errors| first_error(&source, &errors))
    }
}

pub fn first_error(source: &Source, errors: &[Diagnostic]) -> Refusal {
    let line = source.line_of(errors[0].span.start);
    Refusal(format!("fix line {line} first: {}", errors[0].message))
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Check {
    /// Where each token is, and the class that colours it.
    tokens: Vec<(Range, &'static str)>,
    problems: Vec<Problem>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Problem {
    #[cfg_attr(test, ts(type = r#""error" | "warning""#))]
    severity: Severity,
    message: String,
    line: u32,
    range: Range,
    label: String,
    related: Vec<Related>,
    help: Option<String>,
    fix: Option<Fix>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Related {
    line: u32,
    label: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Fix {
    range: Range,
    replacement: String,
}

pub fn examine(session: &Session, draft: Draft) -> Answer<Check> {
    let source = draft.source()?;
    let diagnostics = match check(&source, draft.recursion(session)?) {
        Ok(program) => program.warnings().to_vec(),
        Err(errors) => errors,
    };
    let offsets = utf16_offsets(source.text());
    let range = |span: Span| (offsets[span.start], offsets[span.end]);
    let problem = |diagnostic: Diagnostic| {
        let diagnostic = diagnostic.offer_recursion("tick Allow Recursion");
        let related = (diagnostic.related.into_iter())
            .map(|(span, label)| Related { line: source.line_of(span.start), label });
        Problem {
            severity: diagnostic.severity,
            message: diagnostic.message,
            line: source.line_of(diagnostic.span.start),
            range: range(diagnostic.span),
            label: diagnostic.label,
            related: related.collect(),
            help: diagnostic.help,
            fix: (diagnostic.fix)
                .map(|fix| Fix { range: range(fix.span), replacement: fix.replacement }),
        }
    };
    Ok(Check {
        tokens: lex(source.text()).map(|token| (range(token.span), token.kind.class())).collect(),
        problems: diagnostics.into_iter().map(problem).collect(),
    })
}

/// For each byte and for the end, its index in a JavaScript string.
fn utf16_offsets(text: &str) -> Vec<usize> {
    let (mut offsets, mut units) = (Vec::with_capacity(text.len() + 1), 0);
    for character in text.chars() {
        offsets.extend(std::iter::repeat_n(units, character.len_utf8()));
        units += character.len_utf16();
    }
    offsets.push(units);
    offsets
}
