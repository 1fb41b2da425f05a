//! What both ends of the protocol read and write: lines, colours and vertices.

use std::io::{self, BufRead, Read};

use crate::go::{Colour, Point, Side};

/// The longest line, in bytes.
pub const MAX_LINE: usize = 1 << 16;
/// The protocol's columns skip I.
const COLUMNS: &[u8; 25] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";

pub struct Line {
    /// With tabs as spaces, and no other control character.
    pub text: String,
    /// Whether the line goes on past [`MAX_LINE`]. The rest is not yet read.
    pub is_cut: bool,
}

/// Reads a line, or nothing at the end of the input.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    if input.take(MAX_LINE as u64).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let is_cut = bytes.len() == MAX_LINE && !bytes.ends_with(b"\n");
    let text = encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.replace('\t', " ");
    Ok(Some(Line { text: text.replace(char::is_control, ""), is_cut }))
}

pub fn parse_colour(word: &str) -> Option<Colour> {
    match word.to_ascii_lowercase().as_str() {
        "b" | "black" => Some(Colour::Black),
        "w" | "white" => Some(Colour::White),
        _ => None,
    }
}

pub enum BadVertex {
    Syntax,
    OffBoard,
}

/// `pass`, or a column's letter and a row's number, counted from the bottom.
pub fn parse_vertex(word: &str, side: Side) -> Result<Option<Point>, BadVertex> {
    if word.eq_ignore_ascii_case("pass") {
        return Ok(None);
    }
    let (letter, digits) = word.split_at_checked(1).ok_or(BadVertex::Syntax)?;
    let column = COLUMNS.iter().position(|&name| letter.as_bytes().eq_ignore_ascii_case(&[name]));
    let (x, row) = column.zip(parse_int(digits)).ok_or(BadVertex::Syntax)?;
    side.point(x as i32, side.get() as i32 - row).map(Some).ok_or(BadVertex::OffBoard)
}

/// The protocol's integers have no sign, and fit in 31 bits.
pub fn parse_int(word: &str) -> Option<i32> {
    word.parse().ok().filter(|_| word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The name of column `x` of a board.
pub fn column_letter(x: usize) -> char {
    COLUMNS[x].into()
}

/// The name of a point, such as `D4`, or `pass`.
pub fn vertex_text(choice: Option<Point>, side: Side) -> String {
    let name = |point: Point| format!("{}{}", column_letter(point.x()), side.get() - point.y());
    choice.map_or_else(|| "pass".into(), name)
}
