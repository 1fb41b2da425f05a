//! Guesses what a misspelt word or character was meant to be, and mends the tokens accordingly.

use argus_runtime::{Command, Test};
use rustc_hash::FxHashSet;

use crate::diagnostic::{MAX_DIAGNOSTICS, quoted};
use crate::lexer::{Token, TokenKind, lex};
use crate::{Diagnostic, Source, Span};

/// The tokens that the parser should see: no comments, and nothing whose meaning is plain but whose
/// spelling is wrong.
pub(crate) fn mended_tokens(source: &Source, errors: &mut Vec<Diagnostic>) -> Vec<Token> {
    let mut reported = FxHashSet::default();
    let mend = |token: Token| {
        let text = source.slice(token.span);
        let (error, kind) = match token.kind {
            TokenKind::Comment => return None,
            TokenKind::ForeignComment | TokenKind::BadName | TokenKind::Unknown
                if errors.len() >= MAX_DIAGNOSTICS =>
            {
                return Some(token);
            }
            TokenKind::ForeignComment => (foreign_comment(token, source), None),
            TokenKind::BadName => bad_name(token, text),
            TokenKind::Unknown => match stray_symbol(token, text) {
                Some(mended) => mended,
                None => return Some(token),
            },
            _ => return Some(token),
        };
        // Text pasted from a web page can have a no-break space on every line.
        if !text.starts_with(char::is_whitespace) || reported.insert(text) {
            errors.push(error);
        }
        kind.map(|kind| Token { kind, ..token })
    };
    lex(source.text()).filter_map(mend).collect()
}

fn foreign_comment(token: Token, source: &Source) -> Diagnostic {
    let text = source.slice(token.span);
    let (marker, words) = match text.strip_prefix("/*") {
        Some(rest) => ("/*", rest.strip_suffix("*/")),
        None => ("#", Some(&text[1..])),
    };
    let span = Span::new(token.span.start, token.span.start + marker.len());
    let error = Diagnostic::error(span, format!("`{marker}` does not start a comment in Argus"));
    let help = "a comment starts with `//` and ends with its line";
    let rest_of_line = token.span.end..source.line_span(source.line_of(token.span.end)).end;
    match words {
        Some(words) if !words.contains('\n') && source.text()[rest_of_line].trim().is_empty() => {
            error.fix(help, token.span, format!("//{}", words.trim_end()))
        }
        _ => error.help(help),
    }
}

fn bad_name(token: Token, word: &str) -> (Diagnostic, Option<TokenKind>) {
    let ascii: String =
        word.chars().filter(|&c| !is_invisible(c)).map(|c| plain(c).unwrap_or(c)).collect();
    let mut parts = ascii.split(['_', '-']).filter(|part| !part.is_empty());
    let respelt =
        parts.next().unwrap_or("").to_owned() + &parts.map(capitalised).collect::<String>();
    let keywords = TokenKind::KEYWORDS.map(|(keyword, _)| keyword);
    let mut built_in = keywords.into_iter().chain(commands()).chain(tests());
    let respelt = built_in.find(|name| name.eq_ignore_ascii_case(&respelt)).unwrap_or(&respelt);

    let message = match word.chars().find(|c| !c.is_ascii_alphanumeric()) {
        Some(c) if c.is_ascii() => format!("a name cannot contain `{c}`"),
        Some(c) => impostor(c).unwrap_or_else(|| format!("a name cannot contain `{c}`")),
        None => "a name cannot start with a digit".into(),
    };
    let error = Diagnostic::error(token.span, message);
    match TokenKind::of_word(respelt) {
        TokenKind::BadName | TokenKind::Unknown => {
            let help = "a name is a letter from A to Z, then such letters and digits";
            (error.help(help), Some(TokenKind::Name))
        }
        kind => (error.respell(respelt), Some(kind)),
    }
}

/// Mends a symbol that has only one likely meaning. The parser reports the others, knowing more.
fn stray_symbol(token: Token, text: &str) -> Option<(Diagnostic, Option<TokenKind>)> {
    let error = |message: String| Diagnostic::error(token.span, message);
    let operator = |meaning, spelling, kind| {
        let message = format!("\"{meaning}\" is written `{spelling}`, not {}", quoted(text));
        Some((error(message).respell(spelling), Some(kind)))
    };
    match text.parse::<char>().ok()? {
        '&' | '∧' => operator("and", "&&", TokenKind::And),
        '|' | '∨' => operator("or", "||", TokenKind::Or),
        '~' | '¬' => operator("not", "!", TokenKind::Not),
        c if is_invisible(c) => Some((error(impostor(c)?).fix("remove it", token.span, ""), None)),
        c if c.is_whitespace() => {
            let help = "use an ordinary space, here and wherever else it was pasted";
            Some((error(impostor(c)?).fix(help, token.span, " "), None))
        }
        c => {
            let meant = plain(c)?.to_string();
            let kind = lex(&meant).next()?.kind;
            (kind.class() != "invalid").then_some((error(impostor(c)?).respell(&meant), Some(kind)))
        }
    }
}

/// Says what is wrong with a character that does not look wrong.
fn impostor(c: char) -> Option<String> {
    let code = format!("U+{:04X}", u32::from(c));
    match c {
        _ if is_invisible(c) => Some(format!("there is an invisible character here, {code}")),
        _ if c.is_whitespace() => Some(format!("this looks like a space, but is {code}")),
        _ => plain(c).map(|meant| format!("`{c}` looks like `{meant}`, but is {code}")),
    }
}

pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

/// The ASCII character that `c` looks like: full-width forms, then Cyrillic and Greek letters and
/// the Greek question mark.
fn plain(c: char) -> Option<char> {
    const IMPOSTORS: &str = "аеорсухіјѕԁАВЕКМНОРСТХІЅοινΑΒΕΖΗΙΚΜΝΟΡΤΥΧıǃ\u{37e}";
    const ORIGINALS: &str = "aeopcyxijsdABEKMHOPCTXISoivABEZHIKMNOPTYXi!;";
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - u32::from('！') + u32::from('!')),
        _ => IMPOSTORS.chars().zip(ORIGINALS.chars()).find(|pair| pair.0 == c).map(|pair| pair.1),
    }
}

pub(crate) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

pub(crate) fn commands<'a>() -> impl Iterator<Item = &'a str> {
    Command::ALL.into_iter().map(|command| command.name())
}

pub(crate) fn tests<'a>() -> impl Iterator<Item = &'a str> {
    Test::ALL.into_iter().map(|test| test.name())
}

/// The candidate that is most like `word`, if any is near. It may well mean something else.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 64;
    let word = word.to_ascii_lowercase();
    let slips = (word.len() / 3).max(1);
    candidates
        .into_iter()
        .filter(|name| name.len() <= LONGEST && name.len().abs_diff(word.len()) <= slips)
        .map(|name| (strsim::osa_distance(&word, &name.to_ascii_lowercase()), name))
        .filter(|&(distance, _)| distance <= slips && distance < word.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// The one candidate that `word` is plainly a slip for. Names that differ in a digit, a capital or one
/// of their few letters are often different on purpose: `step2`, `turnL`, `back`.
pub fn slip_for<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let is_slip = |name: &&str| {
        let same = |(a, b): &(u8, u8)| a.eq_ignore_ascii_case(b);
        let start = word.bytes().zip(name.bytes()).take_while(same).count();
        let (word, name) = (&word.as_bytes()[start..], &name.as_bytes()[start..]);
        let end =
            word.iter().copied().rev().zip(name.iter().copied().rev()).take_while(same).count();
        match (&word[..word.len() - end], &name[..name.len() - end]) {
            ([], []) => true,
            ([letter], []) | ([], [letter]) => letter.is_ascii_lowercase() && start + end >= 3,
            ([a], [b]) => {
                a.is_ascii_lowercase() && b.is_ascii_lowercase() && start + end >= 5 && end > 0
            }
            (&[a, b], &[c, d]) => {
                same(&(a, d)) && same(&(b, c)) && a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
            }
            _ => false,
        }
    };
    let mut slips = candidates.into_iter().filter(is_slip);
    slips.next().filter(|_| slips.next().is_none())
}

/// Suggests `meant` for the `word` that an error is about.
pub fn did_you_mean(error: Diagnostic, word: &str, meant: &str) -> Diagnostic {
    let span = error.span;
    match word.eq_ignore_ascii_case(meant) {
        true => error.fix(format!("capital letters matter: write `{meant}`"), span, meant),
        false => error.fix(format!("did you mean `{meant}`?"), span, meant),
    }
}
