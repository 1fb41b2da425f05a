//! Go: the rules, and the classic task in which a genome reads the board and names a point.

mod board;
mod classic;
mod points;

pub use board::{Board, Colour, IllegalMove, Side};
pub use classic::{Game, Go};
pub use points::{Point, Points};
