//! Numbers as people, spreadsheets, pandas and R write them.

/// What stands between a number's whole part and its fraction. The other may group its thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

/// The cells that stand for no value. They match in any letter case.
pub const MISSING: [&str; 7] = ["", "NA", "NaN", "N/A", "#N/A", "<NA>", "NULL"];

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// `TRUE` or `False`, in any letter case.
pub fn truth(cell: &str) -> Option<bool> {
    let is = |word| cell.eq_ignore_ascii_case(word);
    (is("true") || is("false")).then(|| is("true"))
}

/// The finite number that a cell spells.
pub fn parse(cell: &str, mark: Mark) -> Option<f64> {
    let plain = (mark == Mark::Point).then(|| cell.parse().ok()).flatten();
    // Adding zero turns -0 into 0, which the machine requires.
    plain.or_else(|| parse_formatted(cell, mark)).filter(|it| it.is_finite()).map(|it| it + 0.0)
}

fn parse_formatted(cell: &str, mark: Mark) -> Option<f64> {
    let (decimal, grouping) = if mark == Mark::Point { ('.', ',') } else { (',', '.') };
    let (sign, unsigned) = match cell.strip_prefix(['-', '\u{2212}']) {
        Some(unsigned) => ("-", unsigned),
        None => ("", cell),
    };
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == decimal || c == '+') {
        return None;
    }
    let (whole, fraction) = unsigned.split_once(decimal).unwrap_or((unsigned, ""));
    let groups: Vec<_> = whole.split([grouping, ' ', '\u{a0}', '\u{202f}']).collect();
    if let [first, rest @ ..] = &groups[..]
        && !rest.is_empty()
    {
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !leads || rest.iter().any(|group| group.len() != 3) {
            return None;
        }
    }
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{}{point}{fraction}", groups.concat()).parse().ok()
}

/// Whether a cell is a number dressed in a currency, a unit or brackets, such as `$5` or `12 kg`.
pub fn has_unit(cell: &str) -> bool {
    let bare = match cell.rsplit_once([' ', '\u{a0}']) {
        Some((number, unit)) if unit.chars().count() <= 4 => number,
        _ => cell,
    };
    let digits = bare.trim_matches(|c: char| !c.is_alphanumeric());
    parse(digits, Mark::Point).or(parse(digits, Mark::Comma)).is_some()
}

/// The word that holds a number exactly, if one does.
pub fn whole(number: f64) -> Option<i32> {
    Some(number as i32).filter(|&word| f64::from(word) == number)
}

/// The shortest text that reads back as `number`.
pub fn spell(number: f64) -> String {
    match number.fract() == 0.0 && number.abs() < 1e16 {
        true => format!("{}", number as i64),
        false => format!("{number:?}"),
    }
}

/// `number` to so many significant digits.
pub fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// The greatest power of ten that is no more than `size`. Unlike `log10`, it is the same everywhere.
pub fn power_of_ten(size: f64) -> f64 {
    let text = format!("{size:e}");
    text.split_once('e')
        .and_then(|(_, exponent)| format!("1e{exponent}").parse().ok())
        .unwrap_or(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mark_reads_its_own_spellings() {
        for (cell, point, comma) in [
            ("12", Some(12.0), Some(12.0)),
            ("1e+05", Some(1e5), Some(1e5)),
            ("-1.5e-07", Some(-1.5e-7), None),
            ("\u{2212}2,5", None, Some(-2.5)),
            ("0.125", Some(0.125), None),
            ("1.000", Some(1.0), Some(1000.0)),
            ("1,234.5", Some(1234.5), None),
            ("1\u{a0}234,5", None, Some(1234.5)),
            ("1.234.567", None, Some(1_234_567.0)),
            ("1.2.2024", None, None),
            ("inf", None, None),
            ("1e999", None, None),
            ("-", None, None),
        ] {
            assert_eq!(
                [Mark::Point, Mark::Comma].map(|it| parse(cell, it)),
                [point, comma],
                "{cell}"
            );
        }
    }
}
