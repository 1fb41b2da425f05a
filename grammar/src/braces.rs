//! Works out from indentation where a brace was left out.

use crate::lexer::Token;
use crate::lexer::TokenKind::{CloseBrace, CloseParen, Else, OpenBrace, OpenParen, Semicolon};
use crate::mistake::{Edit, Mistake, Repair};
use crate::{Diagnostic, Span};

impl Mistake<'_> {
    fn indentation(&self, index: usize) -> &str {
        self.source.indentation(self.tokens[index].span.start)
    }

    fn starts_line(&self, index: usize) -> bool {
        self.source.starts_line(self.tokens[index].span.start)
    }

    fn line(&self, index: usize) -> u32 {
        self.source.line_of(self.tokens[index].span.start)
    }

    /// The braces still open at the first `}` for which `is_odd` holds of its `{` and itself, or else
    /// at the mistake, with the index of that token.
    fn open_braces(&self, is_odd: impl Fn(usize, usize) -> bool) -> (Vec<usize>, usize) {
        let mut open = Vec::new();
        for index in self.procedure().start..self.at {
            match (self.tokens[index].kind, open.last()) {
                (OpenBrace, _) => open.push(index),
                (CloseBrace, Some(&opener)) if is_odd(opener, index) => return (open, index),
                (CloseBrace, _) => drop(open.pop()),
                _ => {}
            }
        }
        (open, self.at)
    }

    /// Blames the first `{` whose `}` is indented less than it is, or else the last that is still open.
    /// Where the `}` goes changes the meaning, so there is a fix only if the layout settles it.
    pub fn missing_closer(&self) -> Repair {
        let depth = |index| self.indentation(index).len();
        let (open, latest) = self.open_braces(|opener, closer| depth(closer) < depth(opener));
        let opener = *open.last().expect("the parser is inside a block");
        let within = opener + 1..latest;
        let dedent =
            within.clone().find(|&index| self.starts_line(index) && depth(index) <= depth(opener));
        let mut inner_openers =
            within.clone().filter(|&index| self.tokens[index].kind == OpenBrace);
        let is_only_block = open.len() == 1 && inner_openers.clone().next().is_none();
        let indents_with =
            |blank| (opener..latest).any(|index| self.indentation(index).contains(blank));
        let is_unclear = indents_with(' ') && indents_with('\t')
            || inner_openers.any(|index| self.line(index) == self.line(opener));
        let before = match dedent {
            _ if is_only_block => Some(latest),
            _ if is_unclear => None,
            Some(index)
                if open.len() > 1
                    && matches!(self.tokens[index - 1].kind, Semicolon | CloseBrace) =>
            {
                Some(index)
            }
            Some(_) => None,
            None => Some(latest),
        };

        let at = Span::at(self.tokens[before.unwrap_or(latest) - 1].span.end);
        let error = match before {
            None => Diagnostic::error(self.tokens[opener].span, "this `{`, or one after it, is never closed")
                .help("indent what is inside each pair of braces, and the place of the missing `}` will show"),
            Some(_) => {
                let is_one_line = self.line(opener) == self.source.line_of(at.end);
                let text = if is_one_line { " }".into() } else { format!("\n{}}}", self.indentation(opener)) };
                Diagnostic::error(self.tokens[opener].span, "this `{` is never closed")
                    .fix("add the missing `}`, probably here", at, text)
            }
        };
        let before = before.unwrap_or(latest);
        (
            error,
            Some(Edit { range: before..before, with: vec![Token { kind: CloseBrace, span: at }] }),
        )
    }

    /// If a `}` lines up with an `if`, `else` or `while` that has no `{`, blames that.
    pub fn missing_opener(&self) -> Option<Repair> {
        let depth = |index| self.indentation(index).len();
        let (open, closer) = self.open_braces(|opener, closer| {
            self.starts_line(closer) && depth(closer) > depth(opener)
        });
        let mut above = (*open.last()? + 1..closer).rev().filter(|_| closer < self.at);
        let line = above.find(|&index| self.starts_line(index) && depth(index) <= depth(closer))?;
        let last =
            (line..closer).take_while(|&index| self.line(index) == self.line(line)).last()?;
        let kinds = || self.tokens[line..=last].iter().map(|token| token.kind);
        let count = |wanted| kinds().filter(|&kind| kind == wanted).count();
        let is_bare_head = kinds().any(|kind| kind.governs_statement())
            && matches!(self.tokens[last].kind, CloseParen | Else)
            && count(OpenParen) == count(CloseParen);
        (is_bare_head && depth(line) == depth(closer)).then(|| {
            let at = Span::at(self.tokens[last].span.end);
            let error = Diagnostic::error(at, "missing `{`")
                .related(self.tokens[closer].span, "for this `}`");
            let edit =
                Edit { range: last + 1..last + 1, with: vec![Token { kind: OpenBrace, span: at }] };
            (error.fix("add it here", at, " {"), Some(edit))
        })
    }
}
