//! Sets of states, as a start or a goal names them: a choice for each part of the state.

use std::str::FromStr;

use argus_runtime::{Bone, Cell, Door, Heading, Invalid, Size, State};

/// The values that a part of a state may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Choice<T> {
    Is(T),
    Any,
    /// On a cell of the house. A bone that is held is neither inside nor outside.
    Inside,
    Outside,
}

/// A part of a state.
pub(crate) trait Part: Copy + PartialEq + FromStr<Err = Invalid> {
    /// Whether `inside` and `outside` make sense for it.
    const HAS_CELL: bool = false;

    fn cell(self) -> Option<Cell> {
        None
    }

    /// How many values it has in a world of this size.
    fn count(size: Size) -> u32;

    /// One of those values. Cells come first, in reading order.
    fn nth(size: Size, n: u32) -> Self;
}

impl Part for Heading {
    fn count(_: Size) -> u32 {
        Self::ALL.len() as u32
    }

    fn nth(_: Size, n: u32) -> Self {
        Self::ALL[n as usize]
    }
}

impl Part for Door {
    fn count(_: Size) -> u32 {
        Self::ALL.len() as u32
    }

    fn nth(_: Size, n: u32) -> Self {
        Self::ALL[n as usize]
    }
}

impl Part for Cell {
    const HAS_CELL: bool = true;

    fn cell(self) -> Option<Cell> {
        Some(self)
    }

    fn count(size: Size) -> u32 {
        u32::from(size.width()) * u32::from(size.height())
    }

    fn nth(size: Size, n: u32) -> Self {
        let width = u32::from(size.width());
        Self::new((n % width + 1) as u16, (n / width + 1) as u16)
    }
}

impl Part for Bone {
    const HAS_CELL: bool = true;

    fn cell(self) -> Option<Cell> {
        if let Self::At(cell) = self { Some(cell) } else { None }
    }

    fn count(size: Size) -> u32 {
        Cell::count(size) + 1
    }

    fn nth(size: Size, n: u32) -> Self {
        if n < Cell::count(size) { Self::At(Cell::nth(size, n)) } else { Self::Held }
    }
}

const HOUSE_CELLS: u32 = 2;

impl<T: Part> Choice<T> {
    pub fn only(self) -> Option<T> {
        if let Self::Is(value) = self { Some(value) } else { None }
    }

    pub fn allows(self, value: T) -> bool {
        match self {
            Self::Is(only) => value == only,
            Self::Any => true,
            Self::Inside => value.cell().is_some_and(Cell::is_inside),
            Self::Outside => value.cell().is_some_and(|cell| !cell.is_inside()),
        }
    }

    /// How many values it allows in a world of this size.
    pub fn count(self, size: Size) -> u32 {
        match self {
            Self::Is(_) => 1,
            Self::Any => T::count(size),
            Self::Inside => HOUSE_CELLS,
            Self::Outside => Cell::count(size) - HOUSE_CELLS,
        }
    }

    /// One of those values. They are worked out, since a list of them could take megabytes.
    pub fn nth(self, size: Size, n: u32) -> T {
        let before_house = u32::from(size.width()) + 1;
        match self {
            Self::Is(only) => only,
            Self::Inside => T::nth(size, before_house + n),
            Self::Outside if n >= before_house => T::nth(size, n + HOUSE_CELLS),
            Self::Any | Self::Outside => T::nth(size, n),
        }
    }
}

/// A choice for each part of a state that a file mentions.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Choices {
    pub at: Option<Choice<Cell>>,
    pub facing: Option<Choice<Heading>>,
    pub bone: Option<Choice<Bone>>,
    pub door: Option<Choice<Door>>,
}

impl Choices {
    pub const EVERY_STATE: Self = Self {
        at: Some(Choice::Any),
        facing: Some(Choice::Any),
        bone: Some(Choice::Any),
        door: Some(Choice::Any),
    };

    /// These choices, with `base` filling in those that are not made.
    pub fn over(self, base: Self) -> Self {
        Self {
            at: self.at.or(base.at),
            facing: self.facing.or(base.facing),
            bone: self.bone.or(base.bone),
            door: self.door.or(base.door),
        }
    }

    /// Whether each choice that is made allows the state.
    pub fn allow(&self, state: State) -> bool {
        self.at.is_none_or(|choice| choice.allows(state.at))
            && self.facing.is_none_or(|choice| choice.allows(state.facing))
            && self.bone.is_none_or(|choice| choice.allows(state.bone))
            && self.door.is_none_or(|choice| choice.allows(state.door))
    }
}
