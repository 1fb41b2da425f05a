//! The little that writing HTML needs.

use std::fmt::Display;

/// Text that stays text, in an element or a quoted attribute.
pub fn escape(text: impl Display) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    entities.iter().fold(text.to_string(), |text, &(sign, entity)| text.replace(sign, entity))
}

/// A table row of HTML cells, the first of which is its heading.
pub fn row(heading: &str, cells: impl IntoIterator<Item = String>) -> String {
    let cells: String = cells.into_iter().map(|cell| format!("<td>{cell}</td>")).collect();
    format!("<tr><th scope=row>{heading}</th>{cells}</tr>\n")
}

/// A table with these HTML column headings, and rows from [`row`].
pub fn table(headings: impl IntoIterator<Item = String>, rows: &str) -> String {
    let headings: String = headings.into_iter().map(|text| format!("<th>{text}</th>")).collect();
    format!("<div class=scroll><table><thead><tr>{headings}</tr></thead>\n{rows}</table></div>\n")
}

pub fn figure(title: &str, note: &str, content: &str) -> String {
    format!("<figure><figcaption><b>{title}</b> {note}</figcaption>\n{content}</figure>\n")
}
