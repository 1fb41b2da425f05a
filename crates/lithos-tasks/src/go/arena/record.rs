//! A finished game.

use std::cmp::Ordering;

use super::gtp::Fault;
use crate::go::{Colour, Point, Side};

/// The moves of a game, and how it ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    /// The board.
    pub side: Side,
    /// Black's first, then in turn. `None` is a pass.
    pub moves: Vec<Option<Point>>,
    /// The points of Black and of White in the last position.
    pub score: [i64; 2],
    /// Why it stopped.
    pub ending: Ending,
}

/// Why a game stopped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    /// Both players passed.
    TwoPasses,
    /// It reached the limit on moves.
    MaxMoves,
    /// This player gave up.
    Resigned(Colour),
    /// An engine lost the game by failing.
    Forfeited(Colour, Fault),
}

impl Record {
    /// Nobody, for a tie.
    pub fn winner(&self) -> Option<Colour> {
        match (&self.ending, self.score[0].cmp(&self.score[1])) {
            (Ending::Resigned(loser) | Ending::Forfeited(loser, _), _) => Some(loser.other()),
            (_, Ordering::Greater) => Some(Colour::Black),
            (_, Ordering::Less) => Some(Colour::White),
            (_, Ordering::Equal) => None,
        }
    }

    /// The result as SGF spells it: `B+7`, `W+R`, `B+F` or `0`.
    pub fn result(&self) -> String {
        match &self.ending {
            Ending::Resigned(loser) => format!("{:.1}+R", loser.other()),
            Ending::Forfeited(loser, _) => format!("{:.1}+F", loser.other()),
            Ending::TwoPasses | Ending::MaxMoves => {
                score_text((self.score[0] - self.score[1]) as f32)
            }
        }
    }
}

/// Black's lead as GTP and SGF spell it: `B+7`, `W+0.5` or `0`.
pub fn score_text(lead: f32) -> String {
    match lead {
        0.0 => "0".into(),
        0.0.. => format!("B+{lead}"),
        _ => format!("W+{}", -lead),
    }
}
