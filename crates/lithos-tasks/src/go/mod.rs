//! Go: the rules, the classic task in which a genome reads the board and names a point, and the
//! policy task in which it scores each point.

pub mod arena;
mod board;
mod chains;
mod classic;
mod picture;
mod points;
mod policy;
mod replay;
mod report;
mod sample;
mod settled;
mod setup;
mod survey;

pub use board::{Board, Colour, IllegalMove, Side};
pub use classic::{Game, Go};
pub use points::{Point, Points};
pub use policy::{Chooser, GoPolicy};
pub use setup::{BOARD, ClassicSetup, MAX_MOVES, PolicySetup};
pub use survey::{Features, Survey};
