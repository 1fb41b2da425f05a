//! The point at which the parser gave up: looking around it, and editing the tokens there.

use std::ops::Range;

use lalrpop_util::ParseError;

use crate::ast::TooDeep;
use crate::lexer::TokenKind::{self, CloseBrace, OpenBrace, Procedure};
use crate::lexer::{Token, lex};
use crate::parse::Rejection;
use crate::{Diagnostic, Source, Span};

/// Tokens to put in the place of others.
pub struct Edit {
    pub range: Range<usize>,
    pub with: Vec<Token>,
}

/// An error, and the edit that undoes it if the meaning is clear.
pub type Repair = (Diagnostic, Option<Edit>);

/// A token that cannot follow those before it.
///
/// Methods count tokens from it: 0 is the one found, and -1 the one before.
pub struct Mistake<'a> {
    pub source: &'a Source,
    pub tokens: &'a [Token],
    /// Its index, or the number of tokens if they ended too soon.
    pub at: usize,
    /// The grammar's names for the tokens that could.
    expected: Vec<String>,
}

impl<'a> Mistake<'a> {
    pub fn new(
        source: &'a Source,
        tokens: &'a [Token],
        at: usize,
        failure: Rejection,
    ) -> Result<Self, TooDeep> {
        let expected = match failure {
            ParseError::User { error } => return Err(error),
            ParseError::UnrecognizedEof { expected, .. }
            | ParseError::UnrecognizedToken { expected, .. } => expected,
            ParseError::InvalidToken { .. } | ParseError::ExtraToken { .. } => Vec::new(),
        };
        Ok(Self { source, tokens, at, expected })
    }

    /// Drops everything from the start of the faulty procedure to the start of the next.
    pub fn skip_procedure(&self) -> Edit {
        let range = self.procedure();
        let start = if self.expects("procedure") { self.at } else { range.start };
        Edit { range: start..range.end, with: Vec::new() }
    }

    pub fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|name| name.trim_matches('"') == terminal)
    }

    fn token(&self, offset: isize) -> Option<&Token> {
        self.tokens.get(self.at.checked_add_signed(offset)?)
    }

    pub fn kind(&self, offset: isize) -> Option<TokenKind> {
        self.token(offset).map(|token| token.kind)
    }

    pub fn span(&self, offset: isize) -> Span {
        let end = Span::at(self.tokens.last().map_or(0, |last| last.span.end));
        self.token(offset).map_or(end, |token| token.span)
    }

    pub fn spans(&self, offsets: Range<isize>) -> Span {
        self.span(offsets.start).to(self.span(offsets.end - 1))
    }

    pub fn text(&self, offset: isize) -> &str {
        self.source.slice(self.span(offset))
    }

    pub fn is_on_same_line(&self) -> bool {
        self.source.line_of(self.span(-1).end) == self.source.line_of(self.span(0).start)
    }

    /// The indices of the tokens of the procedure that the mistake is in.
    pub fn procedure(&self) -> Range<usize> {
        let (before, after) = self.tokens.split_at(self.at);
        let is_start = |token: &Token| token.kind == Procedure;
        let start = before.iter().rposition(is_start).unwrap_or(0);
        start..self.at + after.iter().position(is_start).unwrap_or(after.len())
    }

    /// The names of the program's procedures.
    pub fn defined(&self) -> impl Iterator<Item = &str> {
        let headings = self.tokens.windows(2).filter(|pair| pair[0].kind == Procedure);
        headings.map(|pair| self.source.slice(pair[1].span))
    }

    /// How many more `{` than `}` the procedure has.
    pub fn unclosed_braces(&self) -> isize {
        let count = |kind| self.tokens[self.procedure()].iter().filter(|t| t.kind == kind).count();
        count(OpenBrace) as isize - count(CloseBrace) as isize
    }

    pub fn error(&self, offset: isize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span(offset), message)
    }

    pub fn edit(&self, offsets: Range<isize>, kinds: &[TokenKind]) -> Option<Edit> {
        let span = match offsets.is_empty() {
            true => Span::at(self.token(offsets.start - 1).map_or(0, |before| before.span.end)),
            false => self.spans(offsets.clone()),
        };
        let index = |offset| self.at.checked_add_signed(offset);
        let with = kinds.iter().map(|&kind| Token { kind, span }).collect();
        Some(Edit { range: index(offsets.start)?..index(offsets.end)?, with })
    }

    pub fn insert(&self, kind: TokenKind, text: &str) -> Repair {
        let at = Span::at(self.span(-1).end);
        let error = Diagnostic::error(at, format!("missing `{}`", text.trim()));
        (error.fix("add it here", at, text), self.edit(0..0, &[kind]))
    }

    pub fn remove(&self, error: Diagnostic, offsets: Range<isize>) -> Repair {
        let help = if offsets.len() == 1 { "remove it" } else { "remove them" };
        (error.fix(help, self.spans(offsets.clone()), ""), self.edit(offsets, &[]))
    }

    pub fn respell(&self, error: Diagnostic, offset: isize, text: &str) -> Repair {
        let kinds: Vec<_> = lex(text).map(|token| token.kind).collect();
        (error.respell(text), self.edit(offset..offset + 1, &kinds))
    }
}
