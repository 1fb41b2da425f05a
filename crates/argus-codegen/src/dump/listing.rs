//! A listing: lines of text that each know the line of Argus that they came from.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

/// One stage of a program's compilation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Listing {
    /// In the order that they are shown.
    pub lines: Vec<Line>,
}

/// One line of a [`Listing`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    /// What sort of line it is.
    pub kind: LineKind,
    /// All but the note.
    pub text: String,
    /// What the line is for, such as the field of the world that it reads. May be empty.
    pub note: String,
    /// The source line that it came from, and then the line of each inlined call that led there,
    /// the innermost first. It is empty if no line of the source accounts for it.
    pub source_lines: Vec<u32>,
}

/// What sort of line a [`Line`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// The name of a compiler pass.
    Pass,
    /// The start or end of a procedure.
    Heading,
    /// The start of a basic block.
    Label,
    /// A line of the source, quoted in a comment.
    Source,
    /// An explanation.
    Comment,
    /// An instruction, a token or a node.
    Code,
    /// A line that a pass added.
    Added,
    /// A line that a pass removed.
    Removed,
}

impl Line {
    pub(super) fn new(kind: LineKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), note: String::new(), source_lines: Vec::new() }
    }

    pub(super) fn blank() -> Self {
        Self::new(LineKind::Comment, "")
    }

    pub(super) fn noted(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub(super) fn tied_to(self, lines: &[u32]) -> Self {
        Self { source_lines: lines.into(), ..self }
    }
}

impl Listing {
    /// The listing as text, with a terminal's escape codes if `colour`.
    pub fn render(&self, colour: bool) -> String {
        const NOTE_COLUMN: usize = 54;
        let paint = |style: Style| if colour { style } else { Style::new() };
        let mut text = String::new();
        for line in &self.lines {
            let style = paint(match line.kind {
                LineKind::Pass => Style::new().bold().underline(),
                LineKind::Heading => Style::new().bold(),
                LineKind::Label => AnsiColor::Yellow.on_default(),
                LineKind::Source => AnsiColor::Green.on_default(),
                LineKind::Comment => AnsiColor::Cyan.on_default(),
                LineKind::Code => Style::new(),
                LineKind::Added => AnsiColor::BrightBlue.on_default(),
                LineKind::Removed => AnsiColor::Red.on_default(),
            });
            let _ = write!(text, "{style}{}{style:#}", line.text);
            if !line.note.is_empty() {
                let gap = NOTE_COLUMN.saturating_sub(line.text.len());
                let style = paint(AnsiColor::Cyan.on_default());
                let _ = write!(text, "{:gap$} {style}; {}{style:#}", "", line.note);
            }
            text.push('\n');
        }
        text
    }

    /// Several functions' lines, with a blank line between them.
    pub(super) fn of_functions(functions: Vec<Vec<Line>>) -> Self {
        let lines =
            functions.into_iter().flat_map(|lines| [Line::blank()].into_iter().chain(lines));
        Self { lines: lines.skip(1).collect() }
    }
}

/// A count with its noun.
pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
