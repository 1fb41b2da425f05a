//! The text in the editor: its colours, its problems, and the program that it is.

use serde::Deserialize;
use serde_json::json;

use super::{Answer, MAX_PROGRAM_BYTES, Refusal, Session};
use argus_core::{Diagnostic, Program, Recursion, Source, Span, check, lex};

/// A program as the page sends it.
#[derive(Deserialize)]
pub struct Draft {
    text: String,
    /// The "Allow Recursion" box, which an exercise overrules.
    #[serde(default)]
    recursion: bool,
    pub exercise: Option<String>,
}

impl Draft {
    fn source(&self) -> Answer<Source> {
        if self.text.len() as u64 > MAX_PROGRAM_BYTES {
            let limit = format!("the editor's limit of {MAX_PROGRAM_BYTES} bytes");
            return Err(Refusal(format!("the program is larger than {limit}")));
        }
        Ok(Source::new("program", &self.text))
    }

    pub fn recursion(&self, session: &Session) -> Answer<Recursion> {
        match &self.exercise {
            Some(name) => Ok(session.exercise(name)?.recursion),
            None => Ok(Recursion::allowed_if(self.recursion)),
        }
    }

    /// The checked program, or else its first error.
    pub fn program(&self, session: &Session) -> Answer<Program> {
        let source = self.source()?;
        check(&source, self.recursion(session)?).map_err(|errors| {
            let line = source.line_of(errors[0].span.start);
            Refusal(format!("fix line {line} first: {}", errors[0].message))
        })
    }
}

/// The tokens and the diagnostics.
pub fn examine(session: &Session, draft: Draft) -> Answer {
    let source = draft.source()?;
    let diagnostics = match check(&source, draft.recursion(session)?) {
        Ok(program) => program.warnings().to_vec(),
        Err(errors) => errors,
    };
    let offsets = utf16_offsets(source.text());
    let range = |span: Span| [offsets[span.start], offsets[span.end]];
    let problem = |diagnostic: &Diagnostic| {
        let related = (diagnostic.related.iter())
            .map(|(span, label)| json!({ "line": source.line_of(span.start), "label": label }));
        let fix = (diagnostic.fix.as_ref())
            .map(|fix| json!({ "range": range(fix.span), "replacement": fix.replacement }));
        json!({
            "severity": diagnostic.severity,
            "message": diagnostic.message,
            "line": source.line_of(diagnostic.span.start),
            "range": range(diagnostic.span),
            "label": diagnostic.label,
            "related": related.collect::<Vec<_>>(),
            "help": diagnostic.clone().offer_recursion("tick Allow Recursion").help,
            "fix": fix,
        })
    };
    let tokens = lex(source.text()).map(|token| (range(token.span), token.kind.class()));
    Ok(json!({
        "tokens": tokens.collect::<Vec<_>>(),
        "problems": diagnostics.iter().map(problem).collect::<Vec<_>>(),
    }))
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
