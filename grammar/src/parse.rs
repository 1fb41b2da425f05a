//! From text to a syntax tree.
//!
//! The grammar knows only correct programs. When it rejects one, `repair.rs` explains the mistake and
//! edits the tokens to what was probably meant, and parsing starts again. So one pass finds many
//! errors, and the later ones are not echoes of the first.

use lalrpop_util::ParseError;

use crate::ast::{Condition, MAX_NESTING, Procedure, TooDeep};
use crate::diagnostic::MAX_DIAGNOSTICS;
use crate::lexer::{Token, TokenKind};
use crate::mistake::{Edit, Mistake};
use crate::spelling;
use crate::{Diagnostic, MAX_SOURCE_BYTES, Source, Span};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/argus.rs"
);

/// No more repairs are tried once this many tokens have been parsed, so a huge file fails quickly.
const PATIENCE: usize = 2_000_000;

/// The procedures and the errors. There is a tree as long as every error could be repaired.
pub fn parse(source: &Source) -> (Option<Vec<Procedure>>, Vec<Diagnostic>) {
    if let Some(message) = not_a_program(source.text()) {
        return (None, vec![Diagnostic::error(Span::at(0), message)]);
    }
    let mut errors = Vec::new();
    let mut tokens = spelling::mended_tokens(source, &mut errors);
    if let Err(too_deep) = check_brackets(&tokens) {
        return (None, vec![too_deep.into()]);
    }
    if let Some(error) = java_class(source, &tokens) {
        return (None, vec![error]);
    }
    let (mut is_whole, mut parsed, mut last_found) = (true, 0, None);
    while errors.len() < MAX_DIAGNOSTICS && parsed < PATIENCE && (is_whole || !tokens.is_empty()) {
        let (error, at) = match feed(&tokens, |t| grammar::ProgramParser::new().parse(source, t)) {
            Ok(procedures) => return (is_whole.then_some(procedures), errors),
            Err(failure) => failure,
        };
        parsed += tokens.len() + 1;
        let mistake = match Mistake::new(source, &tokens, at, error) {
            Ok(mistake) => mistake,
            Err(too_deep) => return (None, [errors, vec![too_deep.into()]].concat()),
        };
        let (error, edit) = mistake.explain();
        // A fix that leaves the parser stuck on the same token, with no way on, was no fix.
        if last_found.replace(mistake.span(0)) == Some(mistake.span(0))
            && edit.is_none()
            && let Some(last) = errors.last_mut().filter(|last| last.fix.is_some())
        {
            (last.fix, last.help) = (None, None);
        }
        let Edit { range, with } = edit.unwrap_or_else(|| {
            is_whole = false;
            mistake.skip_procedure()
        });
        // Repairing one place twice means that the guess was wrong.
        if errors
            .last()
            .is_some_and(|last| last.span == error.span && last.message == error.message)
        {
            break;
        }
        errors.push(error);
        tokens.splice(range, with);
    }
    (None, errors)
}

/// Parses what could stand between the parentheses of an `if`.
pub fn parse_condition(source: &Source) -> Result<Condition, Box<Diagnostic>> {
    let mut errors = Vec::new();
    let tokens = spelling::mended_tokens(source, &mut errors);
    if let Some(error) = errors.into_iter().next() {
        return Err(error.into());
    }
    feed(&tokens, |tokens| grammar::OrParser::new().parse(source, tokens)).map_err(|(error, at)| {
        let mistake = Mistake::new(source, &tokens, at, error);
        Box::new(mistake.map_or_else(Into::into, |mistake| mistake.explain().0))
    })
}

pub(crate) type Rejection = ParseError<usize, TokenKind, TooDeep>;

/// Runs a parser. A failure comes with the index of the token that it failed on.
fn feed<T>(
    tokens: &[Token],
    parser: impl FnOnce(&mut dyn Iterator<Item = (usize, TokenKind, usize)>) -> Result<T, Rejection>,
) -> Result<T, (Rejection, usize)> {
    let mut rest = tokens.iter();
    let result = parser(&mut rest.by_ref().map(|t| (t.span.start, t.kind, t.span.end)));
    result.map_err(|error| match error {
        ParseError::UnrecognizedEof { .. } => (error, tokens.len()),
        _ => (error, tokens.len() - rest.len() - 1),
    })
}

/// The grammar measures a node only once it is complete, and by then millions of open brackets would
/// have filled memory.
fn check_brackets(tokens: &[Token]) -> Result<(), TooDeep> {
    let (mut open, mut nots) = (0u32, 0);
    for token in tokens {
        nots = if token.kind == TokenKind::Not { nots + 1 } else { 0 };
        open = match token.kind {
            TokenKind::Procedure => 0,
            TokenKind::OpenBrace | TokenKind::OpenParen => open + 1,
            TokenKind::CloseBrace | TokenKind::CloseParen => open.saturating_sub(1),
            _ => open,
        };
        if open + nots > MAX_NESTING {
            return Err(TooDeep(token.span));
        }
    }
    Ok(())
}

/// Karel the Robot is often taught in Java, and one message serves better than twenty.
fn java_class(source: &Source, tokens: &[Token]) -> Option<Diagnostic> {
    let start = tokens
        .iter()
        .position(|token| matches!(token.kind, TokenKind::OpenBrace | TokenKind::Procedure));
    let heading = tokens[..start?].windows(2).find(|pair| {
        let words = (source.slice(pair[0].span), source.slice(pair[1].span));
        matches!(words, ("class", _) | ("public" | "private" | "static", "void"))
    })?;
    Some(Diagnostic::error(heading[0].span.to(heading[1].span), "this looks like Java, not Argus").help(
        "leave out the class and the imports, write each method as `procedure name { ... }`, and call the\n\
         first one `main`. Calls and tests have no `()`: `procedure main { while (isClear) forward; }`",
    ))
}

fn not_a_program(text: &str) -> Option<String> {
    if text.len() as u64 > MAX_SOURCE_BYTES {
        Some(format!("the program is larger than the limit of {MAX_SOURCE_BYTES} bytes"))
    } else if text.contains('\0') || text.starts_with("{\\rtf") {
        Some("this is not plain text; save the program as a text file, in UTF-8".into())
    } else {
        None
    }
}

impl From<TooDeep> for Diagnostic {
    fn from(TooDeep(span): TooDeep) -> Self {
        Self::error(span, format!("this is nested more than {MAX_NESTING} levels deep")).help(
            "each block, `if`, `else if`, `while`, `(`, `!`, `&&` and `||` is a level; \
             move some of them into a procedure",
        )
    }
}
