//! Writes games in the Smart Game Format, version 4.

use super::{Ending, Record};
use crate::go::{Colour, Point};

/// None of the rule sets that `RU` can name has these rules, so they go in a comment.
const RULES: &str = "Area scoring with every stone alive, simple ko, no suicide.";
const MOVES_A_LINE: usize = 12;

/// `names` are Black's and White's.
pub fn to_sgf(record: &Record, names: [&str; 2]) -> String {
    let [black, white] = names.map(escape);
    let (side, result, version) = (record.side.get(), record.result(), env!("CARGO_PKG_VERSION"));
    let mut sgf = format!(
        "(;FF[4]GM[1]CA[UTF-8]AP[lithos:{version}]SZ[{side}]KM[0]\n\
         C[{RULES}]\n\
         PB[{black}]PW[{white}]RE[{result}]"
    );
    match &record.ending {
        Ending::Forfeited(loser, fault) => {
            sgf += &format!("GC[{}]", escape(&format!("{loser} {fault}")));
        }
        Ending::MaxMoves => sgf += "GC[Stopped at the move limit]",
        Ending::TwoPasses | Ending::Resigned(_) => {}
    }
    for (number, choice) in record.moves.iter().enumerate() {
        if number % MOVES_A_LINE == 0 {
            sgf.push('\n');
        }
        let place = choice.map(coordinates).unwrap_or_default();
        sgf += &format!(";{:.1}[{place}]", Colour::BOTH[number % 2]);
    }
    sgf + ")\n"
}

fn coordinates(point: Point) -> String {
    [point.x(), point.y()].into_iter().map(|line| char::from(b'a' + line as u8)).collect()
}

fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace(']', r"\]")
}
