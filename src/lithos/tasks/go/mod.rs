//! Go: the rules, the classic task in which a genome reads the board and names a point, and the
//! policy task in which it scores each point.

mod board;
mod chains;
mod classic;
mod picture;
mod points;
mod policy;
mod survey;

pub use board::{Board, Colour, IllegalMove, Side};
pub use classic::{Game, Go};
pub use points::{Point, Points};
pub use policy::{Chooser, GoPolicy};
pub use survey::{Features, Survey};
