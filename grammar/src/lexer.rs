//! Splits text into tokens. It never fails: what is not Argus becomes a token that says so.

use argus_runtime::{Command, Test};
use logos::{Lexer, Logos};

use crate::Span;
use crate::spelling::is_invisible;

/// One word, sign or comment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Where it stands.
    pub span: Span,
}

/// What a token is.
#[derive(Logos, Debug, Clone, Copy, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\u{feff}]+")]
#[expect(missing_docs, reason = "the names say it")]
pub enum TokenKind {
    Procedure,
    If,
    Else,
    While,
    Assert,
    Command(Command),
    Test(Test),
    Name,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token(";")]
    Semicolon,
    #[token("!")]
    Not,
    #[token("&&")]
    And,
    #[token("||")]
    Or,
    #[token("//", rest_of_line)]
    Comment,

    /// A comment as another language would write it.
    #[token("#", rest_of_line)]
    #[token("/*", rest_of_block_comment)]
    ForeignComment,
    /// A word that breaks the rules for names, like `go_home`.
    BadName,
    /// Anything else.
    #[token("==")]
    #[token("!=")]
    #[regex(r#""[^"\n]*""#)]
    #[regex(r"[^ \t\r\n\f\u{feff}]", priority = 0)]
    Unknown,
}

fn rest_of_line(lexer: &mut Lexer<TokenKind>) {
    lexer.bump(lexer.remainder().find(['\r', '\n']).unwrap_or(lexer.remainder().len()));
}

fn rest_of_block_comment(lexer: &mut Lexer<TokenKind>) {
    lexer.bump(lexer.remainder().find("*/").map_or(lexer.remainder().len(), |end| end + 2));
}

/// The tokens of a text, comments included.
pub fn lex(text: &str) -> impl Iterator<Item = Token> {
    let mut lexer = TokenKind::lexer(text);
    std::iter::from_fn(move || {
        let mut kind = lexer.next()?.unwrap_or(TokenKind::Unknown);
        if lexer.slice().starts_with(is_letter) {
            lexer.bump(rest_of_word(lexer.remainder()));
            kind = TokenKind::of_word(lexer.slice());
        }
        Some(Token { kind, span: Span::new(lexer.span().start, lexer.span().end) })
    })
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A word takes in all that its writer could have meant as part of it, so that it gets one message.
fn rest_of_word(text: &str) -> usize {
    let joins = |&(offset, c): &(usize, char)| {
        let is_joiner = || c == '-' || is_invisible(c);
        is_letter(c) || is_joiner() && text[offset + c.len_utf8()..].starts_with(is_letter)
    };
    text.char_indices().find(|each| !joins(each)).map_or(text.len(), |(offset, _)| offset)
}

impl TokenKind {
    pub(crate) const KEYWORDS: [(&str, Self); 5] = [
        ("procedure", Self::Procedure),
        ("if", Self::If),
        ("else", Self::Else),
        ("while", Self::While),
        ("assert", Self::Assert),
    ];

    pub(crate) fn of_word(word: &str) -> Self {
        if word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Self::Unknown;
        }
        let is_name = word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (Self::KEYWORDS.into_iter().find_map(|(keyword, kind)| (keyword == word).then_some(kind)))
            .or_else(|| Command::from_name(word).map(Self::Command))
            .or_else(|| Test::from_name(word).map(Self::Test))
            .unwrap_or(if is_name { Self::Name } else { Self::BadName })
    }

    /// Whether it can only be the first token of a statement, and whether a statement follows its head.
    fn role(self) -> (bool, bool) {
        use TokenKind::*;
        match self {
            If | While => (true, true),
            Command(_) | Assert => (true, false),
            Else => (false, true),
            Procedure | Test(_) | Name | OpenBrace | CloseBrace | OpenParen | CloseParen
            | Semicolon | Not | And | Or | Comment | ForeignComment | BadName | Unknown => {
                (false, false)
            }
        }
    }

    pub(crate) fn starts_statement(self) -> bool {
        self.role().0
    }

    pub(crate) fn governs_statement(self) -> bool {
        self.role().1
    }

    /// One of `keyword`, `command`, `test`, `name`, `punctuation`, `operator`, `comment` and `invalid`.
    pub fn class(self) -> &'static str {
        match self {
            Self::Procedure | Self::If | Self::Else | Self::While | Self::Assert => "keyword",
            Self::Command(_) => "command",
            Self::Test(_) => "test",
            Self::Name => "name",
            Self::OpenBrace
            | Self::CloseBrace
            | Self::OpenParen
            | Self::CloseParen
            | Self::Semicolon => "punctuation",
            Self::Not | Self::And | Self::Or => "operator",
            Self::Comment => "comment",
            Self::ForeignComment | Self::BadName | Self::Unknown => "invalid",
        }
    }
}
