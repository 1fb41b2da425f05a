//! Users' text, for both languages: decoding it, and showing it again harmlessly.

/// Reads UTF-8, or UTF-16 with a byte-order mark, and drops the mark.
///
/// Other bytes become U+FFFD. That is harmless in a comment, and anywhere else the parser names the place.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// At most `most` characters of a user's text, with nothing in it that a terminal would act on.
pub fn printable(text: &str, most: usize) -> String {
    let harmless = |c: char| match c {
        _ if c.is_control() && c.is_whitespace() => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    let mut characters = text.chars();
    let shown: String = characters.by_ref().take(most).map(harmless).collect();
    if characters.all(char::is_whitespace) { shown } else { shown + "..." }
}

/// The start of a user's word, for a message. What cannot be seen is spelt out, as it may be the fault.
pub fn excerpt(text: &str) -> String {
    text.chars().take(40).collect::<String>().escape_debug().to_string()
}

/// A cell that no spreadsheet takes for a formula, even one that splits cells at semicolons or tabs.
pub fn inert(cell: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches([' ', '"']).trim_end_matches([';', '\t']);
        let is_number = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || ".,eE".contains(c));
        let is_formula = start.starts_with(['=', '@'])
            || start.strip_prefix(['+', '-']).is_some_and(|rest| !is_number(rest));
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    cell.split_inclusive([';', '\t']).map(guard).collect()
}
