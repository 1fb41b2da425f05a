//! The rules of Go: captures, suicide, simple ko and area scoring.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Point, Points};

/// A player, or the colour of its stones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Colour {
    /// Moves first.
    Black,
    /// Moves second.
    White,
}

impl Colour {
    /// In order of play.
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// The opponent.
    #[inline]
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(["Black", "White"][*self as usize])
    }
}

/// The width of a board, known to be in range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "u8")]
pub struct Side(u8);

impl TryFrom<u8> for Side {
    type Error = String;

    fn try_from(side: u8) -> Result<Self, String> {
        let (least, most) = Self::ALLOWED.into_inner();
        Self::new(side.into()).ok_or(format!("it must be a whole number from {least} to {most}"))
    }
}

impl FromStr for Side {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().unwrap_or(0_u8).try_into()
    }
}

/// As in `9x9`.
impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{0}x{0}", self.0)
    }
}

impl Side {
    /// The widths that a board may have.
    pub const ALLOWED: RangeInclusive<usize> = 5..=19;
    /// 9x9.
    pub const SMALL: Self = Self(9);
    /// 19x19.
    pub const FULL: Self = Self(19);

    /// Gives nothing for a width that is not allowed.
    pub fn new(side: usize) -> Option<Self> {
        Self::ALLOWED.contains(&side).then_some(Self(side as u8))
    }

    /// The number of lines.
    #[inline]
    pub fn get(self) -> usize {
        self.0.into()
    }

    /// The point in column `x` and row `y`, if that is on the board.
    #[inline]
    pub fn point(self, x: i32, y: i32) -> Option<Point> {
        let across = 0..i32::from(self.0);
        (across.contains(&x) && across.contains(&y)).then(|| Point::new(x as usize, y as usize))
    }

    /// Every point of the board.
    #[inline]
    pub fn points(self) -> Points {
        static SQUARES: [Points; 20] = {
            let (mut squares, mut side) = ([Points::NONE; 20], 0);
            while side < squares.len() {
                squares[side] = Points::block(0..side, 0..side);
                side += 1;
            }
            squares
        };
        SQUARES[self.get()]
    }
}

/// Why a stone cannot be placed.
#[expect(missing_docs, reason = "the messages say it")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    #[error("the point is occupied")]
    Occupied,
    #[error("it retakes a ko at once")]
    Ko,
    #[error("it is suicide")]
    Suicide,
}

/// A position. It does not know whose turn it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    side: Side,
    stones: [Points; 2],
    /// The player who just lost a stone in a ko, and may not play where it stood.
    ko: Option<(Colour, Point)>,
}

impl Board {
    /// An empty board.
    pub fn new(side: Side) -> Self {
        Self { side, stones: [Points::NONE; 2], ko: None }
    }

    /// Its width.
    #[inline]
    pub fn side(&self) -> Side {
        self.side
    }

    /// Where `colour` has stones.
    #[inline]
    pub fn stones(&self, colour: Colour) -> Points {
        self.stones[colour as usize]
    }

    /// Where nobody has.
    #[inline]
    pub fn empty(&self) -> Points {
        self.side.points() - self.stones[0] - self.stones[1]
    }

    /// Places a stone and gives the stones that it captured. An illegal move changes nothing.
    #[inline]
    pub fn play(&mut self, colour: Colour, point: Point) -> Result<Points, IllegalMove> {
        if self.stones.iter().any(|stones| stones.contains(point)) {
            return Err(IllegalMove::Occupied);
        }
        if self.ko == Some((colour, point)) {
            return Err(IllegalMove::Ko);
        }
        let stone = Points::only(point);
        let (own, enemy) = (self.stones(colour) | stone, self.stones(colour.other()));
        let empty = self.empty() - stone;
        let around = (stone.grown() & self.side.points()) - stone;
        let captured = (around & enemy)
            .iter()
            .fold(Points::NONE, |all, seed| all | dead_chain(Points::only(seed), enemy, empty));
        if (around & (empty | captured)).is_empty() && !dead_chain(stone, own, empty).is_empty() {
            return Err(IllegalMove::Suicide);
        }
        self.stones[colour as usize] = own;
        self.stones[colour.other() as usize] = enemy - captured;
        let is_ko = (around - enemy).is_empty() && captured.len() == 1;
        self.ko = is_ko.then(|| captured.first()).flatten().map(|at| (colour.other(), at));
        Ok(captured)
    }

    /// Lifts any ko.
    #[inline]
    pub fn pass(&mut self) {
        self.ko = None;
    }

    /// For Black and for White: their stones, and the empty regions that touch only their stones.
    pub fn areas(&self) -> [Points; 2] {
        let empty = self.empty();
        let open = self.bare_lines().flooded(empty);
        let (rest, shore) = (empty - open, open.grown());
        let reach = |stones: Points| {
            stones.flooded(rest) | if (stones & shore).is_empty() { Points::NONE } else { open }
        };
        let (black, white) = (reach(self.stones[0]), reach(self.stones[1]));
        [black - white, white - black]
    }

    /// The rows and columns with no stone, if there are both. They cross, so they lie in one region.
    /// Most games end on a nearly empty board, which this spares flooding a step at a time.
    fn bare_lines(&self) -> Points {
        let [rows, columns] = (self.stones[0] | self.stones[1]).lines();
        let (rows, columns) = (self.side.points() - rows, self.side.points() - columns);
        if rows.is_empty() || columns.is_empty() { Points::NONE } else { rows | columns }
    }

    /// The points of Black and of White, with no komi.
    pub fn score(&self) -> [i64; 2] {
        self.areas().map(|area| area.len() as i64)
    }
}

/// The chain of `stones` through `chain` if it has no liberty, and otherwise nothing.
#[inline]
fn dead_chain(mut chain: Points, stones: Points, empty: Points) -> Points {
    loop {
        let grown = chain.grown();
        if !(grown & empty).is_empty() {
            return Points::NONE;
        }
        if ((grown & stones) - chain).is_empty() {
            return chain;
        }
        chain = grown & stones;
    }
}
