//! The syntax of Argus: from text to a tree, or to messages that say what is wrong with it.

pub mod ast;
mod braces;
mod diagnostic;
mod indentation;
mod lexer;
mod mistake;
mod parse;
mod repair;
mod source;
mod spelling;
mod words;

pub use diagnostic::{Diagnostic, Fix, MAX_DIAGNOSTICS, Severity, excerpt, quoted, render_all};
pub use indentation::misleading_indentation;
pub use lexer::{Token, TokenKind, lex};
pub use parse::{parse, parse_condition};
pub use source::{MAX_SOURCE_BYTES, Source, Span};
pub use spelling::{closest, did_you_mean, slip_for};
pub use words::unknown_name;
