//! A listing: lines of text that each know the line of Argus that they came from.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::lower::Origin;
use argus_core::Source;

/// One stage of a program's compilation.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Listing {
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Line {
    pub kind: LineKind,
    pub text: String,
    /// What the line is for, such as the field of the world that it reads. May be empty.
    pub note: String,
    pub source_line: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LineKind {
    /// The start or end of a procedure.
    Heading,
    /// The start of a basic block.
    Label,
    /// A line of the source, quoted in a comment.
    Source,
    Code,
}

impl Listing {
    /// The listing as text, with a terminal's escape codes if `colour`.
    pub fn render(&self, colour: bool) -> String {
        const NOTE_COLUMN: usize = 54;
        let paint = |style: Style| if colour { style } else { Style::new() };
        let mut text = String::new();
        for line in &self.lines {
            let style = paint(match line.kind {
                LineKind::Heading => Style::new().bold(),
                LineKind::Label => AnsiColor::Yellow.on_default(),
                LineKind::Source => AnsiColor::Green.on_default(),
                LineKind::Code => Style::new(),
            });
            let _ = write!(text, "{style}{}{style:#}", line.text);
            if !line.note.is_empty() {
                let (gap, style) = (
                    NOTE_COLUMN.saturating_sub(line.text.len()),
                    paint(AnsiColor::Cyan.on_default()),
                );
                let _ = write!(text, "{:gap$} {style}; {}{style:#}", "", line.note);
            }
            text.push('\n');
        }
        text
    }

    pub(super) fn push(
        &mut self,
        kind: LineKind,
        text: impl Into<String>,
        source_line: Option<u32>,
    ) {
        self.push_noted(kind, text, "", source_line);
    }

    pub(super) fn push_noted(
        &mut self,
        kind: LineKind,
        text: impl Into<String>,
        note: impl Into<String>,
        source_line: Option<u32>,
    ) {
        self.lines.push(Line { kind, text: text.into(), note: note.into(), source_line });
    }

    /// Adds instructions, quoting the source wherever the line changes and noting what each is for.
    ///
    /// One that the optimiser made has no origin, and counts as part of the next, which uses it.
    pub(super) fn push_code(
        &mut self,
        source: &Source,
        code: Vec<(String, Option<Origin>)>,
        quoted: &mut u32,
    ) {
        let mut next = code.iter().rev().find_map(|(_, origin)| *origin).map(|origin| origin.line);
        let mut lines: Vec<_> = (code.iter().rev())
            .map(|(_, origin)| {
                next = origin.map(|origin| origin.line).or(next);
                next
            })
            .collect();
        let mut told = Vec::new();
        for (text, origin) in code {
            let line = lines.pop().flatten().unwrap_or(*quoted);
            if line != *quoted {
                *quoted = line;
                told.clear();
                self.push(
                    LineKind::Source,
                    format!("    ; {line}: {}", source.quote_line(line)),
                    Some(line),
                );
            }
            // A field is named at each use, and a purpose once.
            let note = origin.map_or("", |origin| origin.note);
            let is_told = told.contains(&note);
            if !is_told && !origin.is_some_and(Origin::is_field) {
                told.push(note);
            }
            self.push_noted(LineKind::Code, text, if is_told { "" } else { note }, Some(line));
        }
    }
}
