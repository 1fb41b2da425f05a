//! The values that describe a world and a moment in it, and their spellings.

use std::fmt::{self, Display};
use std::str::FromStr;

/// A value that cannot describe a world, with a message for the user.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invalid(pub String);

impl Invalid {
    fn expected(what: &str, found: &str) -> Self {
        Self(format!("expected {what}, found {found:?}"))
    }
}

impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Invalid {}

/// Everything that a program can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State {
    /// Argus's cell.
    pub at: Cell,
    /// His heading.
    pub facing: Heading,
    /// Where the bone is.
    pub bone: Bone,
    /// The door.
    pub door: Door,
}

impl Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { at, facing, bone, door } = self;
        write!(f, "Argus is at ({at}) facing {facing}, ")?;
        match bone {
            Bone::Held => write!(f, "he holds the bone")?,
            Bone::At(cell) => write!(f, "the bone lies at ({cell})")?,
        }
        write!(f, ", and the door is {door}.")
    }
}

/// A square of the grid. Both coordinates start at 1; `x` grows eastward and `y` southward.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
}

impl Cell {
    /// The cell in this column and row.
    #[inline]
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }

    /// The next cell that way, which may lie just outside the world.
    #[inline]
    pub fn toward(self, heading: Heading) -> Self {
        let (dx, dy) = heading.offset();
        Self::new(self.x.wrapping_add_signed(dx), self.y.wrapping_add_signed(dy))
    }

    /// Whether the cell is part of the house.
    pub fn is_inside(self) -> bool {
        matches!(self, Self { x: 2 | 3, y: 2 })
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

impl FromStr for Cell {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (x, y) =
            pair(text, &[',']).ok_or_else(|| Invalid::expected("a cell like 2,3", text))?;
        Ok(Self { x, y })
    }
}

fn pair<T: FromStr>(text: &str, separators: &[char]) -> Option<(T, T)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

/// The way that Argus faces, in clockwise order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Heading {
    North,
    East,
    South,
    West,
}

impl Heading {
    /// Clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The heading after a `turn`.
    #[inline]
    pub fn clockwise(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    /// The heading after two.
    pub fn opposite(self) -> Self {
        self.clockwise().clockwise()
    }

    /// What one step this way adds to `x` and `y`.
    #[inline]
    pub fn offset(self) -> (i16, i16) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }
}

impl Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["north", "east", "south", "west"][*self as usize])
    }
}

impl FromStr for Heading {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        spelt(Self::ALL, text).ok_or_else(|| Invalid::expected("north, east, south or west", text))
    }
}

fn spelt<T: Display>(values: impl IntoIterator<Item = T>, text: &str) -> Option<T> {
    values.into_iter().find(|value| value.to_string().eq_ignore_ascii_case(text.trim()))
}

/// Where the bone is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Bone {
    /// Lying on a cell.
    At(Cell),
    /// In Argus's mouth.
    Held,
}

impl Display for Bone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::At(cell) => cell.fmt(f),
            Self::Held => f.write_str("held"),
        }
    }
}

impl FromStr for Bone {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        spelt([Self::Held], text)
            .or(text.parse().ok().map(Self::At))
            .ok_or_else(|| Invalid::expected("a cell like 2,3, or held", text))
    }
}

/// The door of the house.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Door {
    /// In the way, like a wall.
    Shut,
    /// Out of the way.
    Open,
}

impl Door {
    /// Both states.
    pub const ALL: [Self; 2] = [Self::Shut, Self::Open];
}

impl Display for Door {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["shut", "open"][*self as usize])
    }
}

impl FromStr for Door {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        spelt(Self::ALL, text).ok_or_else(|| Invalid::expected("open or shut", text))
    }
}

/// The extent of a world, from 4x3 to 4096x4096.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Size {
    width: u16,
    height: u16,
}

impl Size {
    /// The usual world: the house, and a path around it.
    pub const SMALLEST: Self = Self { width: 4, height: 3 };
    /// The limit.
    pub const LARGEST: Self = Self { width: 4096, height: 4096 };

    /// Fails for a size outside the limits.
    pub fn new(width: u64, height: u64) -> Result<Self, Invalid> {
        let (min, max) = (Self::SMALLEST, Self::LARGEST);
        let within = |n, range: std::ops::RangeInclusive<u16>| {
            u16::try_from(n).ok().filter(|n| range.contains(n))
        };
        within(width, min.width..=max.width)
            .zip(within(height, min.height..=max.height))
            .map(|(width, height)| Self { width, height })
            .ok_or_else(|| Invalid(format!("a world is {min} to {max}, not {width}x{height}")))
    }

    /// The number of columns.
    pub fn width(self) -> u16 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> u16 {
        self.height
    }

    /// Whether a cell is in the world.
    pub fn contains(self, cell: Cell) -> bool {
        (1..=self.width).contains(&cell.x) && (1..=self.height).contains(&cell.y)
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (1..=self.height).flat_map(move |y| (1..=self.width).map(move |x| Cell { x, y }))
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (width, height) = pair(text, &['x', 'X', ','])
            .ok_or_else(|| Invalid::expected("a size like 7x5", text))?;
        Self::new(width, height)
    }
}

/// One side of one cell, spelt `3,1 east`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Wall {
    /// The cell on one face of it.
    pub cell: Cell,
    /// The side of that cell.
    pub side: Heading,
}

impl Wall {
    /// The same wall, named from the cell on its other side.
    pub fn from_behind(self) -> Self {
        Self { cell: self.cell.toward(self.side), side: self.side.opposite() }
    }
}

impl Display for Wall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.cell, self.side)
    }
}

impl FromStr for Wall {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parse = |(cell, side): (&str, &str)| {
            Some(Self { cell: cell.trim_end_matches(',').parse().ok()?, side: side.parse().ok()? })
        };
        (text.trim().rsplit_once([' ', ',']).and_then(parse))
            .ok_or_else(|| Invalid::expected("a wall like \"3,1 east\"", text))
    }
}
