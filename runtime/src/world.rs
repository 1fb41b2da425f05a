//! The rules: where the walls are, what each test answers and what each command does.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::lanes::Lanes;
use crate::{Bone, Cell, Command, Crash, Door, Heading, Invalid, Senses, Size, State, Test, Wall};

/// The bit of a sight that says that a wall is ahead. The bits below it are those of [`Test::bit`].
pub(crate) const WALL_AHEAD: u32 = Test::IsClear.bit();

const DOORWAY: Wall = Wall { cell: Cell::new(1, 2), side: Heading::East };

/// Each row or column with a wall needs lanes of its own. Past this many sights in those, they are
/// laid only for compiled code, and the interpreter looks walls up one by one.
const MAX_EAGER_SIGHTS: usize = 2 << 20;

/// The part of a world that no program can change: its size and its walls.
#[derive(Debug, Clone)]
pub struct World {
    size: Size,
    walls: BTreeSet<Wall>,
    lanes: Lanes,
    /// Present if `lanes` leaves out `walls`, and then filled on first use.
    walled_lanes: Option<OnceLock<Lanes>>,
}

impl PartialEq for World {
    fn eq(&self, other: &Self) -> bool {
        (self.size, &self.walls) == (other.size, &other.walls)
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new(Size::SMALLEST, []).expect("no walls to refuse")
    }
}

impl World {
    /// A world with the house, and with `walls` besides.
    pub fn new(size: Size, walls: impl IntoIterator<Item = Wall>) -> Result<Self, Invalid> {
        let mut extra = BTreeSet::new();
        for wall in walls {
            Self::check_wall(size, wall)?;
            if !is_built_in(size, wall) {
                extra.insert(wall.min(wall.from_behind()));
            }
        }
        let (width, height) = (usize::from(size.width()), usize::from(size.height()));
        let own_sights = (2 * extra.len() * width.max(height)).min(4 * width * height);
        let (lanes, walled_lanes) = match own_sights <= MAX_EAGER_SIGHTS {
            true => (Lanes::new(size, &extra), None),
            false => (Lanes::new(size, &BTreeSet::new()), Some(OnceLock::new())),
        };
        Ok(Self { size, walls: extra, lanes, walled_lanes })
    }

    /// Whether a world of this size can have this wall.
    pub fn check_wall(size: Size, wall: Wall) -> Result<(), Invalid> {
        if !size.contains(wall.cell) {
            Err(Invalid(format!("the wall \"{wall}\" is outside the {size} world")))
        } else if is_doorway(wall) {
            Err(Invalid(format!("the wall \"{wall}\" is where the door is")))
        } else {
            Ok(())
        }
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The walls other than the edge and the house, each named once, as an east or south side.
    pub fn walls(&self) -> impl ExactSizeIterator<Item = Wall> + '_ {
        self.walls.iter().copied()
    }

    /// Whether there is any wall on this side of a cell of the world. The door is not one.
    pub fn has_wall(&self, cell: Cell, side: Heading) -> bool {
        self.sight(cell, side) & WALL_AHEAD != 0
    }

    /// Whether the door is on this side of a cell of the world.
    pub fn has_door(&self, cell: Cell, side: Heading) -> bool {
        self.sight(cell, side) & Test::AtDoor.bit() != 0
    }

    /// The usual start: in the house, facing the shut door, with the bone in the north-east corner.
    pub fn reset(&self) -> State {
        let bone = Bone::At(Cell::new(self.size.width(), 1));
        State { at: Cell::new(2, 2), facing: Heading::West, bone, door: Door::Shut }
    }

    /// Answers every test, for a state that lies within the world.
    #[inline]
    pub fn senses(&self, state: &State) -> Senses {
        let sight = self.sight(state.at, state.facing);
        let bit = |test: Test, holds: bool| u32::from(holds) * test.bit();
        let held = state.bone == Bone::Held;
        Senses(
            sight & !WALL_AHEAD
                | bit(Test::IsClear, sight & obstacles(state.door) == 0)
                | bit(Test::AtBone, held || state.bone == Bone::At(state.at))
                | bit(Test::HasBone, held)
                | bit(Test::True, true),
        )
    }

    /// Carries out a command. A crash changes nothing.
    #[inline]
    pub fn apply(&self, command: Command, state: &mut State) -> Result<(), Crash> {
        for &(test, answer, crash) in command.needs() {
            let senses = self.senses(state);
            if senses.holds(test) != answer {
                let is_door = crash == Crash::Wall && senses.holds(Test::AtDoor);
                return Err(if is_door { Crash::ShutDoor } else { crash });
            }
        }
        match command {
            Command::Turn => state.facing = state.facing.clockwise(),
            Command::Forward => state.at = state.at.toward(state.facing),
            Command::Bark if state.door == Door::Shut => state.door = Door::Open,
            Command::Bark => state.door = Door::Shut,
            Command::Pickup => state.bone = Bone::Held,
            Command::Drop => state.bone = Bone::At(state.at),
        }
        Ok(())
    }

    #[inline]
    fn sight(&self, cell: Cell, heading: Heading) -> u32 {
        let sight = self.lanes.sights[self.lanes.sight_index(cell, heading)].into();
        match self.walled_lanes {
            None => sight,
            Some(_) => sight | self.extra_wall_bit(Wall { cell, side: heading }),
        }
    }

    #[cold]
    fn extra_wall_bit(&self, wall: Wall) -> u32 {
        if self.walls.contains(&wall.min(wall.from_behind())) { WALL_AHEAD } else { 0 }
    }

    /// The lanes with every wall in them.
    pub(crate) fn lanes(&self) -> &Lanes {
        let lay = || Lanes::new(self.size, &self.walls);
        self.walled_lanes.as_ref().map_or(&self.lanes, |lanes| lanes.get_or_init(lay))
    }
}

/// The bits of a sight that stop Argus.
#[inline]
pub(crate) fn obstacles(door: Door) -> u32 {
    match door {
        Door::Shut => WALL_AHEAD | Test::AtDoor.bit(),
        Door::Open => WALL_AHEAD,
    }
}

/// The sight in a world without extra walls.
pub(crate) fn bare_sight(size: Size, cell: Cell, heading: Heading) -> u16 {
    let ahead = Wall { cell, side: heading };
    // The tests of a kind have consecutive bits.
    let nth = |first: Test, n: u16, count| if n < count { first.bit() << n } else { 0 };
    let bit = |bit: u32, holds: bool| u32::from(holds) * bit;
    (bit(WALL_AHEAD, is_built_in(size, ahead))
        | bit(Test::AtDoor.bit(), is_doorway(ahead))
        | bit(Test::IsInside.bit(), cell.is_inside())
        | nth(Test::AtX1, cell.x - 1, 4)
        | nth(Test::AtY1, cell.y - 1, 3)
        | nth(Test::FacingNorth, heading as u16, 4)) as u16
}

fn is_doorway(wall: Wall) -> bool {
    wall == DOORWAY || wall == DOORWAY.from_behind()
}

/// Whether this is a wall of the house or the edge of the world.
fn is_built_in(size: Size, wall: Wall) -> bool {
    let beyond = wall.cell.toward(wall.side);
    !size.contains(beyond) || (wall.cell.is_inside() != beyond.is_inside() && !is_doorway(wall))
}
