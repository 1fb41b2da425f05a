//! The rules: where the walls are, what each test answers and what each command does.

use std::collections::{BTreeSet, HashSet};

use crate::{Bone, Cell, Command, Crash, Door, Heading, Invalid, Senses, Size, State, Test, Wall};

/// The bit of a sight that says that a wall is ahead. The bits below it are those of [`Test::bit`].
pub(crate) const WALL_AHEAD: u32 = Test::IsClear.bit();

const DOORWAY: Wall = Wall { cell: Cell::new(1, 2), side: Heading::East };

/// The part of a world that no program can change: its size and its walls.
///
/// What Argus can tell from a cell and heading alone is a *sight*, a set of bits. The sights along
/// one row or column in one heading form a *lane*, so a step forward is a step to the next sight.
/// All rows of plain ground share their lanes, as do all such columns, which keeps the largest world
/// within a processor's cache.
#[derive(Debug, Clone)]
pub struct World {
    size: Size,
    walls: BTreeSet<Wall>,
    pub(crate) sights: Vec<u16>,
    /// `by_x[x][heading] + by_y[y][heading]` is an index into `sights`.
    pub(crate) by_x: Vec<[u32; 4]>,
    pub(crate) by_y: Vec<[u32; 4]>,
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
        let mut world = Self {
            size,
            walls: extra,
            sights: Vec::new(),
            by_x: vec![[0; 4]; usize::from(size.width()) + 1],
            by_y: vec![[0; 4]; usize::from(size.height()) + 1],
        };
        Heading::ALL.into_iter().for_each(|heading| world.lay_lanes(heading));
        Ok(world)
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
        self.sights[self.sight_index(cell, heading)].into()
    }

    #[inline]
    pub(crate) fn sight_index(&self, cell: Cell, heading: Heading) -> usize {
        let heading = heading as usize;
        (self.by_x[usize::from(cell.x)][heading] + self.by_y[usize::from(cell.y)][heading]) as usize
    }

    /// Lays out the lanes of one heading. A line is a row or a column, whichever runs that way.
    fn lay_lanes(&mut self, heading: Heading) {
        let is_row = matches!(heading, Heading::East | Heading::West);
        let (along, across) = match is_row {
            true => (&mut self.by_x, &mut self.by_y),
            false => (&mut self.by_y, &mut self.by_x),
        };
        let length = along.len() as u16 - 1;
        let nth_ahead = |n: u16| match heading {
            Heading::East | Heading::South => n + 1,
            Heading::West | Heading::North => length - n,
        };
        for n in 0..length {
            along[usize::from(nth_ahead(n))][heading as usize] = n.into();
        }

        let both_faces = self.walls.iter().flat_map(|&wall| [wall, wall.from_behind()]);
        let faces: Vec<Cell> = both_faces.filter(|w| w.side == heading).map(|w| w.cell).collect();
        let walled: HashSet<u16> = faces.iter().map(|c| if is_row { c.y } else { c.x }).collect();
        let mut plain_lane: Option<usize> = None;
        for line in 1..across.len() as u16 {
            // Neither the house nor a test tells lines beyond the fourth apart.
            let is_plain = line > 4;
            let mut lane = self.sights.len();
            match plain_lane {
                Some(plain) if !walled.contains(&line) => lane = plain,
                Some(plain) => self.sights.extend_from_within(plain..plain + usize::from(length)),
                None => {
                    self.sights.extend((0..length).map(nth_ahead).map(|n| {
                        let cell = if is_row { Cell::new(n, line) } else { Cell::new(line, n) };
                        bare_sight(self.size, cell, heading)
                    }));
                    plain_lane = (is_plain && !walled.contains(&line)).then_some(lane);
                }
            }
            across[usize::from(line)][heading as usize] = lane as u32;
        }
        for cell in faces {
            let index = self.sight_index(cell, heading);
            self.sights[index] |= WALL_AHEAD as u16;
        }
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
fn bare_sight(size: Size, cell: Cell, heading: Heading) -> u16 {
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
