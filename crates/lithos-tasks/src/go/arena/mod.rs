//! Go outside evolution: players of every kind, matches between them, GTP and SGF.

mod contest;
pub mod gtp;
mod player;
mod record;
mod rules;
mod sgf;

pub use contest::{Match, Scorecard, Seat};
pub use player::{BuiltIn, Player, Style};
pub use record::{Ending, Record, score_text};
pub use rules::Rules;
pub use sgf::to_sgf;
