//! Go outside evolution: players of every kind, matches between them, GTP and SGF.

mod contest;
mod evolved;
pub mod gtp;
mod player;
mod record;
mod sgf;

pub use contest::{Match, Seat, Tally};
pub use evolved::Evolved;
pub use player::{BuiltIn, Player, Style};
pub use record::{Ending, Record, score_text};
pub use sgf::to_sgf;
