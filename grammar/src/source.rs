//! Program text, and positions in it.

use std::ops::Range;
use std::sync::Arc;

use argus_runtime::Place;
use text::printable;

/// The largest program, in bytes.
pub const MAX_SOURCE_BYTES: u64 = 4 << 20;

/// A range of bytes in a [`Source`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
pub struct Span {
    /// The offset of the first byte.
    pub start: usize,
    /// The offset just past the last.
    pub end: usize,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The empty span at an offset.
    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    /// The span as an index for text.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Place> for Span {
    fn from(place: Place) -> Self {
        Self::new(place.start as usize, place.end as usize)
    }
}

/// The text of one file, with the name that messages call it by. Cheap to clone.
#[derive(Debug, Clone)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
    line_starts: Arc<[usize]>,
}

impl Source {
    /// Lines may end in LF, CRLF or CR. Offsets are the same as in `text`.
    pub fn new(name: &str, text: &str) -> Self {
        let lines: Vec<_> = text.split("\r\n").map(|part| part.replace('\r', "\n")).collect();
        let text = lines.join("\r\n");
        let later_starts = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = [0].into_iter().chain(later_starts).collect();
        Self { name: name.into(), text: text.into(), line_starts }
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of a span.
    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The number, from 1, of the line that holds a byte.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The number, from 1, of a character within its line.
    pub fn column_of(&self, offset: usize) -> usize {
        self.text[self.line_span(self.line_of(offset)).start..offset].chars().count() + 1
    }

    /// The place of a span in a procedure. Offsets fit, since a source is at most a few megabytes.
    pub fn place(&self, procedure: usize, span: Span) -> Place {
        let line = self.line_of(span.start);
        Place { procedure: procedure as u32, line, start: span.start as u32, end: span.end as u32 }
    }

    /// A line with its line ending.
    pub fn line_span(&self, line: u32) -> Span {
        let end = self.line_starts.get(line as usize).copied().unwrap_or(self.text.len());
        Span::new(self.line_starts[line as usize - 1], end)
    }

    /// The blanks that start the line of a byte. Callers ask for every token, so only the first 200 count.
    pub(crate) fn indentation(&self, offset: usize) -> &str {
        let line = self.slice(self.line_span(self.line_of(offset)));
        &line[..line.bytes().take(200).take_while(|byte| b" \t".contains(byte)).count()]
    }

    /// Whether only indentation comes before a byte on its line.
    pub(crate) fn starts_line(&self, offset: usize) -> bool {
        self.line_span(self.line_of(offset)).start + self.indentation(offset).len() == offset
    }

    /// A line without its indentation, fit to be quoted in a listing.
    pub fn quote_line(&self, line: u32) -> String {
        printable(self.slice(self.line_span(line)).trim_start(), 100).trim_end().into()
    }
}
