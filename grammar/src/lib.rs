//! The syntax of Argus: from text to a tree, or to messages that say what is wrong with it.

pub mod ast;
mod diagnostic;
mod lexer;
mod mistake;
mod parse;
mod repair;
mod source;
pub mod spelling;

pub use diagnostic::{Diagnostic, Fix, MAX_DIAGNOSTICS, Severity, excerpt, quoted, render_all};
pub use lexer::{Token, TokenKind, lex};
pub use parse::{parse, parse_condition};
pub use source::{MAX_SOURCE_BYTES, Source, Span};
