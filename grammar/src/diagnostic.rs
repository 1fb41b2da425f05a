//! Errors and warnings as plain data, and the one place that draws them.

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};
use serde::Serialize;

use crate::{Source, Span};
use text::printable;

/// How many errors, or warnings, are reported for one file.
pub const MAX_DIAGNOSTICS: usize = 20;

/// How far an excerpt reaches from a diagnostic's line, and how many lines of a long span it shows.
const MAX_LINES: u32 = 100;

/// One thing that is wrong with a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    /// Whether it stops the program from running.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where.
    pub span: Span,
    /// Words for the underline; may be empty.
    pub label: String,
    /// Other places that have to do with it.
    pub related: Vec<(Span, String)>,
    /// What to do about it.
    pub help: Option<String>,
    /// The edit that `help` describes, where there is an obvious one.
    pub fix: Option<Fix>,
    /// Whether allowing recursion would lift the error; see [`Diagnostic::offer_recursion`].
    #[serde(skip)]
    pub needs_recursion: bool,
}

/// How much a diagnostic matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The file cannot be used.
    Error,
    /// It can, but probably does not say what was meant.
    Warning,
}

/// New text for a span.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fix {
    /// What to replace; empty to insert.
    pub span: Span,
    /// The new text; empty to remove.
    pub replacement: String,
}

impl Diagnostic {
    /// An error with nothing but a message.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            span,
            label: String::new(),
            related: Vec::new(),
            help: None,
            fix: None,
            needs_recursion: false,
        }
    }

    /// A warning with nothing but a message.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    /// Puts words under the place.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// Points at another place too.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    /// Adds advice.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds advice, with the edit that follows it.
    pub fn fix(self, help: impl Into<String>, span: Span, replacement: impl Into<String>) -> Self {
        Self { fix: Some(Fix { span, replacement: replacement.into() }), ..self.help(help) }
    }

    /// Suggests `replacement` for the text that the diagnostic is about.
    pub fn respell(self, replacement: &str) -> Self {
        let span = self.span;
        self.fix(format!("write {}", quoted(replacement)), span, replacement)
    }

    /// Adds `how` to the help if allowing recursion would lift the error. Only a front end knows how.
    pub fn offer_recursion(self, how: &str) -> Self {
        match self.help.as_ref().filter(|_| self.needs_recursion) {
            Some(help) => Self { help: Some(format!("{help}, or {how}")), ..self },
            None => self,
        }
    }

    /// The message with an excerpt of the source, and with a terminal's escape codes if `colour`.
    pub fn render(&self, source: &Source, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        // Places that are far apart get an excerpt each, the diagnostic's own first.
        let is_near = |span: Span| {
            source.line_of(span.start).abs_diff(source.line_of(self.span.start)) <= MAX_LINES
        };
        let (near, far): (Vec<_>, Vec<_>) =
            self.related.iter().partition(|(span, _)| is_near(*span));
        let lines = Lines::around(source, near.iter().map(|(span, _)| *span).chain([self.span]));
        let label = Some(self.label.as_str()).filter(|label| !label.is_empty());
        let primary = AnnotationKind::Primary.span(lines.range(self.span)).label(label);
        let context = |lines: &Lines, span| AnnotationKind::Context.span(lines.range(span));
        let near = near.into_iter().map(|(span, label)| context(&lines, *span).label(label));
        let excerpt = lines.snippet().path(source.name()).annotation(primary).annotations(near);
        let far = far.into_iter().map(|(span, label)| {
            let lines = Lines::around(source, [*span]);
            lines.snippet().path(source.name()).annotation(context(&lines, *span).label(label))
        });
        let problem = level.primary_title(&self.message).element(excerpt).elements(far);

        let fix = self.fix.as_ref().map(|fix| (fix, Lines::around(source, [fix.span])));
        let groups = match (&self.help, &fix) {
            // Patched lines are shown whole, which would bury the message under a long one.
            (Some(help), Some((fix, lines)))
                if lines.text.len() < 400 && fix.span.range().len() < 400 =>
            {
                let patch = Patch::new(lines.range(fix.span), &fix.replacement);
                vec![
                    problem,
                    Level::HELP.secondary_title(help).element(lines.snippet().patch(patch)),
                ]
            }
            (Some(help), _) => vec![problem.element(Level::HELP.message(help))],
            (None, _) => vec![problem],
        };
        renderer(colour).render(&groups) + "\n"
    }
}

/// Renders each diagnostic, with a blank line between them.
pub fn render_all(diagnostics: &[Diagnostic], source: &Source, colour: bool) -> String {
    let rendered: Vec<_> = diagnostics.iter().map(|each| each.render(source, colour)).collect();
    rendered.join("\n")
}

/// A piece of the source, underlined, with no message.
pub fn excerpt(source: &Source, span: Span, colour: bool) -> String {
    let lines = Lines::around(source, [span]);
    let underline = AnnotationKind::Primary.span(lines.range(span));
    let snippet = lines.snippet().path(source.name()).annotation(underline);
    renderer(colour).render(&[Group::with_level(Level::ERROR).element(snippet)]) + "\n"
}

/// A user's word in backticks, for a message.
pub fn quoted(word: &str) -> String {
    format!("`{}`", printable(word, 60))
}

fn renderer(colour: bool) -> Renderer {
    if colour { Renderer::styled() } else { Renderer::plain() }
}

/// The whole lines that cover some spans, so that drawing them does not cost as much as the file is long.
struct Lines<'s> {
    text: &'s str,
    offset: usize,
    first: u32,
}

impl<'s> Lines<'s> {
    fn around(source: &'s Source, spans: impl IntoIterator<Item = Span>) -> Self {
        let cover = |a: Span, b: Span| Span::new(a.start.min(b.start), a.end.max(b.end));
        let span = spans.into_iter().reduce(cover).expect("a span");
        let (first, last) = (source.line_of(span.start), source.line_of(span.end));
        let last = last.min(first + 2 * MAX_LINES);
        let whole = source.line_span(first).to(source.line_span(last));
        Self { text: source.slice(whole), offset: whole.start, first }
    }

    fn range(&self, span: Span) -> std::ops::Range<usize> {
        span.start - self.offset..(span.end - self.offset).min(self.text.len())
    }

    fn snippet<T: Clone>(&self) -> Snippet<'s, T> {
        Snippet::source(self.text).line_start(self.first as usize)
    }
}
