//! Explains the point at which the parser gave up, and says how to carry on from there.

use argus_runtime::{Command, Test};

use crate::diagnostic::quoted;
use crate::lexer::Token;
use crate::lexer::TokenKind::{
    self, And, CloseBrace, CloseParen, Else, If, Name, Not, OpenBrace, OpenParen, Or, Procedure,
    Semicolon, Unknown,
};
use crate::mistake::{Mistake, Repair};
use crate::spelling::{capitalised, closest, did_you_mean};
use crate::words::unknown_test;
use crate::{Diagnostic, Span};

/// Words with which other languages start a procedure.
const FOREIGN_PROCEDURE: [&str; 9] =
    ["def", "define", "fn", "fun", "func", "function", "proc", "sub", "void"];

impl Mistake<'_> {
    pub fn explain(&self) -> Repair {
        let (wanted, repair) = match () {
            _ if self.expects("test") => ("a condition", self.in_place_of_test()),
            _ if self.expects("if") => ("a statement", self.in_place_of_statement()),
            _ if self.expects("procedure") => ("`procedure`", self.outside_procedures()),
            _ if self.expects("name") => ("the procedure's name", self.in_place_of_name()),
            _ if self.expects(";") => ("`;`", self.in_place_of_semicolon()),
            _ if self.expects("{") => ("`{`", self.in_place_of_body()),
            _ if self.expects("(") => ("`(`", self.without_parentheses()),
            _ => ("`&&`, `||` or the end of the condition", self.after_test()),
        };
        repair.unwrap_or_else(|| (self.unexpected(wanted), None))
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = self.text(0);
        let error = |found: &str| self.error(0, format!("expected {wanted}, found {found}"));
        match found.chars().next() {
            None => error("the end of the text"),
            Some('0'..='9') => error("a number")
                .help("Argus has no numbers; to repeat something, write it again or use `while`"),
            Some('=') => error(&quoted(found)).help("Argus has no variables"),
            Some(char::REPLACEMENT_CHARACTER) => {
                error("a byte that is not UTF-8").help("save the file as UTF-8")
            }
            Some(c) if c.is_control() => {
                error(&format!("the control character U+{:04X}", c as u32))
            }
            Some(_) => error(&quoted(found)),
        }
    }

    fn outside_procedures(&self) -> Option<Repair> {
        if let Some(repair) = self.missing_opener() {
            return Some(repair);
        }
        let shape = "a program is a list of procedures, like `procedure main { turn; }`";
        Some(match (self.kind(0), self.kind(1)) {
            (None, _) => (self.error(0, "there is no program here").help(shape), None),
            (Some(Semicolon), _) => self.needless_semicolon(),
            (Some(CloseBrace), _) => self.remove(self.error(0, "this `}` closes nothing"), 0..1),
            (Some(Name), _) if self.starts_procedure(0) => self.misspelt_procedure(0),
            (Some(Name), Some(OpenBrace)) => {
                let (error, at) =
                    (self.error(0, "missing `procedure`"), Span::at(self.span(0).start));
                (
                    error.fix("add it before the name", at, "procedure "),
                    self.edit(0..0, &[Procedure]),
                )
            }
            (Some(first), second)
                if first.starts_statement() || (first, second) == (Name, Some(Semicolon)) =>
            {
                let error = self.error(0, "this statement is outside any procedure");
                let help = if self.at == 0 { shape } else { "is there a `}` too many above it?" };
                (error.help(help), None)
            }
            _ => return None,
        })
    }

    /// Whether a word stands where `procedure` would, and is like it.
    fn starts_procedure(&self, offset: isize) -> bool {
        let word = self.text(offset);
        (FOREIGN_PROCEDURE.contains(&word) || closest(word, ["procedure"]).is_some())
            && self.kind(offset + 1) == Some(Name)
            && matches!(self.kind(offset + 2), Some(OpenBrace | OpenParen))
    }

    fn misspelt_procedure(&self, offset: isize) -> Repair {
        self.respell(self.error(offset, "a procedure starts with `procedure`"), offset, "procedure")
    }

    fn in_place_of_name(&self) -> Option<Repair> {
        let class = self.kind(0)?.class();
        ["keyword", "command", "test"].contains(&class).then(|| {
            let word = self.text(0);
            let own = format!("my{}", capitalised(word));
            let error =
                self.error(0, format!("`{word}` is a {class}, so it cannot name a procedure"));
            (
                error.help(format!("choose another name, like `{own}`, here and in its calls")),
                self.edit(0..1, &[Name]),
            )
        })
    }

    fn in_place_of_body(&self) -> Option<Repair> {
        match (self.kind(0)?, self.kind(1)) {
            (OpenParen, _) => self.needless_parentheses("a procedure"),
            (Semicolon, Some(OpenBrace)) => {
                Some(self.remove(self.error(0, "there is no `;` after a procedure's name"), 0..1))
            }
            (Name | TokenKind::Command(_), Some(OpenBrace)) if self.is_on_same_line() => {
                let error = Diagnostic::error(self.spans(-1..1), "a name cannot contain a space");
                Some((
                    error.respell(&format!("{}{}", self.text(-1), capitalised(self.text(0)))),
                    None,
                ))
            }
            _ if self.unclosed_braces() < 0 => Some(self.insert(OpenBrace, " {")),
            _ => None,
        }
    }

    fn in_place_of_statement(&self) -> Option<Repair> {
        Some(match self.kind(0) {
            None | Some(Procedure) if self.expects("}") => self.missing_closer(),
            Some(Else) if self.expects("}") && self.unclosed_braces() > 0 => self.missing_closer(),
            Some(Else) if let Some(repair) = self.missing_opener() => repair,
            Some(Else) if self.expects("}") => {
                let error = self
                    .error(0, "this `else` has no `if`")
                    .help("an `if` governs one statement; put `{` and `}` around several");
                (error, self.edit(0..1, &[]))
            }
            Some(Semicolon) => self.needless_semicolon(),
            Some(TokenKind::Test(_)) => {
                let test = self.text(0);
                let error = self.error(0, format!("`{test}` is a test, not a command"));
                let help = format!("a test goes in a condition, as in `if ({test}) turn;`");
                let edit = self.edit(0..1, &[TokenKind::Command(Command::Turn)]);
                (error.help(help), edit.filter(|_| self.kind(1) == Some(Semicolon)))
            }
            Some(OpenParen) if self.kind(-1) == Some(Else) => {
                let error = self.error(0, "`else` takes no condition");
                let at = Span::at(self.span(-1).end);
                (error.fix("write `else if`", at, " if"), self.edit(0..0, &[If]))
            }
            Some(CloseParen) => self.remove(self.error(0, "this `)` closes nothing"), 0..1),
            Some(And | Or) if self.kind(-1) == Some(CloseParen) => {
                let error = self.error(0, "the condition has already ended");
                (error.help("put one pair of parentheses around all of it"), None)
            }
            _ => return None,
        })
    }

    fn in_place_of_semicolon(&self) -> Option<Repair> {
        if let Some(repair) = self.mistaken_keyword() {
            return Some(repair);
        }
        match self.kind(0) {
            Some(OpenParen) if self.kind(-1) == Some(Name) => self.needless_parentheses("a call"),
            Some(OpenParen) => self.needless_parentheses("a command"),
            Some(Unknown) if [",", ":", "."].contains(&self.text(0)) => {
                Some(self.respell(self.error(0, "a statement ends with `;`"), 0, ";"))
            }
            Some(Name | TokenKind::Command(_))
                if self.is_on_same_line() && self.kind(-1) != Some(CloseParen) =>
            {
                Some(self.two_words())
            }
            // Perhaps a procedure without its keyword.
            Some(OpenBrace) if self.kind(-1) == Some(Name) => None,
            Some(Unknown | OpenBrace | CloseParen | And | Or) if self.is_on_same_line() => None,
            _ => Some(self.insert(Semicolon, ";")),
        }
    }

    /// A word that was parsed as a call, but is followed by what follows a keyword.
    fn mistaken_keyword(&self) -> Option<Repair> {
        let word = self.kind(-1).filter(|&kind| kind == Name).map(|_| self.text(-1))?;
        if self.starts_procedure(-1) {
            return Some(self.misspelt_procedure(-1));
        }
        let error = self.error(-1, format!("{} is not a keyword of Argus", quoted(word)));
        let has_condition = self.kind(0) == Some(OpenParen) && self.kind(1) != Some(CloseParen);
        let keyword = match word.to_ascii_lowercase().as_str() {
            "elif" | "elsif" | "elseif" => "else if",
            "then" => return Some(self.remove(error, -1..0)),
            "do" | "for" | "iterate" | "loop" | "repeat" | "until" if self.is_on_same_line() => {
                let help = "the only loop is `while`, as in `while (isClear) forward;`";
                return Some((error.help(help), None));
            }
            _ if has_condition => closest(word, ["if", "while", "assert"])?,
            _ if self.defined().any(|name| name == word) => return None,
            _ => closest(word, ["else"])?,
        };
        let (_, edit) = self.respell(error.clone(), -1, keyword);
        Some((did_you_mean(error, word, keyword), edit))
    }

    fn without_parentheses(&self) -> Option<Repair> {
        let is_condition = |token: &&Token| match token.kind {
            TokenKind::Test(_) | Not | And | Or => true,
            _ => self.source.slice(token.span) == "not",
        };
        let count = self.tokens[self.at..].iter().take_while(is_condition).count();
        let span = (count > 0).then(|| self.spans(0..count as isize))?;
        let error = Diagnostic::error(span, "a condition needs parentheses around it");
        let is_closed = self.kind(count as isize) == Some(CloseParen);
        let closer = if is_closed { "" } else { ")" };
        let error = error.fix("add them", span, format!("({}{closer}", self.source.slice(span)));

        let mut edit = self.edit(0..count as isize, &[OpenParen])?;
        edit.with.extend(&self.tokens[edit.range.clone()]);
        edit.with
            .extend((!is_closed).then_some(Token { kind: CloseParen, span: Span::at(span.end) }));
        // `if !(a && b)` goes on beyond what was counted.
        let is_complete = matches!(self.kind(count as isize - 1), Some(TokenKind::Test(_)));
        Some(match is_complete {
            true => (error, Some(edit)),
            false => (Diagnostic { fix: None, ..error.help("as in `if (!(atX1 && atY1))`") }, None),
        })
    }

    fn in_place_of_test(&self) -> Option<Repair> {
        let word = self.text(0);
        let error = match self.kind(0)? {
            Name if word.eq_ignore_ascii_case("not") => {
                return Some(self.respell(self.error(0, "\"not\" is written `!`"), 0, "!"));
            }
            Name => unknown_test(self.span(0), word),
            TokenKind::Command(_) => self
                .error(0, format!("`{word}` is a command, not a test"))
                .help("a condition can only ask, as `isClear`, `atDoor` and `hasBone` do"),
            CloseParen if self.kind(-1) == Some(OpenParen) => {
                let error = Diagnostic::error(self.spans(-1..1), "the condition is missing");
                let help = "put a test between the parentheses, like `isClear` or `true`";
                return Some((error.help(help), self.edit(0..0, &[TokenKind::Test(Test::True)])));
            }
            _ => return None,
        };
        Some((error, self.edit(0..1, &[TokenKind::Test(Test::True)])))
    }

    fn after_test(&self) -> Option<Repair> {
        let operator = |spelling: &str| {
            let message = format!("\"{}\" is written `{spelling}`", self.text(0).to_lowercase());
            Some(self.respell(self.error(0, message), 0, spelling))
        };
        match self.text(0).to_ascii_lowercase().as_str() {
            "and" => operator("&&"),
            "or" => operator("||"),
            "(" => self.needless_parentheses("a test"),
            "==" | "=" | "!=" => {
                let error = self.error(0, "Argus has no comparisons");
                let error =
                    error.help("a test is true or false by itself: write `isClear` or `!isClear`");
                Some((error, self.edit(0..1, &[And])))
            }
            ";" if self.kind(1) == Some(CloseParen) => {
                Some(self.remove(self.error(0, "there is no `;` in a condition"), 0..1))
            }
            _ if matches!(self.kind(0)?, TokenKind::Test(_) | Not) => {
                let error = self.error(0, "two tests need `&&` or `||` between them");
                Some((
                    error.help("`&&` means both, and `||` means either"),
                    self.edit(0..0, &[And]),
                ))
            }
            _ if self.kind(0) == Some(Unknown) || !self.expects(")") => None,
            _ => Some(self.insert(CloseParen, ")")),
        }
    }

    fn needless_parentheses(&self, what: &str) -> Option<Repair> {
        let ends = |token: &Token| matches!(token.kind, CloseParen | Semicolon | OpenBrace);
        let last = self.tokens[self.at..].iter().position(ends)? as isize;
        (self.kind(last) == Some(CloseParen)).then(|| {
            let error = |rule| Diagnostic::error(self.spans(0..last + 1), format!("{what} {rule}"));
            if last == 1 {
                return self.remove(error("is written without parentheses"), 0..2);
            }
            let help = "Argus has no numbers or variables; to repeat something, write it again or use `while`";
            (error("takes no arguments").help(help), self.edit(0..last + 1, &[]))
        })
    }

    fn needless_semicolon(&self) -> Repair {
        let error = match self.kind(-1) {
            Some(CloseBrace) => self.error(0, "there is no `;` after a `}`"),
            Some(CloseParen | Else) => {
                let error = self.error(0, "this `;` stands where the statement to run should be");
                let depth = |offset| self.source.indentation(self.span(offset).start).len();
                let next_is_apart =
                    self.source.starts_line(self.span(1).start) && depth(1) <= depth(-1);
                let help = "put the statement before it, or write `{}` to do nothing";
                let empty = self.edit(0..1, &[OpenBrace, CloseBrace]);
                match self.kind(1) {
                    Some(CloseBrace | Else) => {
                        return (error.fix(help, self.span(0), " {}"), empty);
                    }
                    Some(OpenBrace) => error,
                    _ if next_is_apart => return (error.help(help), empty),
                    _ => error,
                }
            }
            _ => self.error(0, "this `;` ends no statement"),
        };
        self.remove(error, 0..1)
    }
}
