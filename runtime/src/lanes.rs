//! Tables of what Argus can tell from his cell and heading alone.

use std::collections::{BTreeSet, HashSet};

use crate::world::{WALL_AHEAD, bare_sight};
use crate::{Cell, Heading, Size, Wall};

/// What Argus can tell from a cell and heading alone is a *sight*, a set of bits. The sights along
/// one row or column in one heading form a *lane*, so a step forward is a step to the next sight.
/// All rows of plain ground share their lanes, as do all such columns, which keeps the largest world
/// within a processor's cache.
#[derive(Debug, Clone)]
pub(crate) struct Lanes {
    pub sights: Vec<u16>,
    /// `by_x[x][heading] + by_y[y][heading]` is an index into `sights`.
    pub by_x: Vec<[u32; 4]>,
    pub by_y: Vec<[u32; 4]>,
}

impl Lanes {
    pub fn new(size: Size, walls: &BTreeSet<Wall>) -> Self {
        let mut lanes = Self {
            sights: Vec::new(),
            by_x: vec![[0; 4]; usize::from(size.width()) + 1],
            by_y: vec![[0; 4]; usize::from(size.height()) + 1],
        };
        Heading::ALL.into_iter().for_each(|heading| lanes.lay(size, walls, heading));
        lanes
    }

    #[inline]
    pub fn sight_index(&self, cell: Cell, heading: Heading) -> usize {
        let heading = heading as usize;
        (self.by_x[usize::from(cell.x)][heading] + self.by_y[usize::from(cell.y)][heading]) as usize
    }

    /// Lays out the lanes of one heading. A line is a row or a column, whichever runs that way.
    fn lay(&mut self, size: Size, walls: &BTreeSet<Wall>, heading: Heading) {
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

        let both_faces = walls.iter().flat_map(|&wall| [wall, wall.from_behind()]);
        let faces: Vec<Cell> = both_faces.filter(|w| w.side == heading).map(|w| w.cell).collect();
        let walled: HashSet<u16> = faces.iter().map(|c| if is_row { c.y } else { c.x }).collect();
        let mut plain_lane: Option<usize> = None;
        for line in 1..across.len() as u16 {
            // Rows and columns past the fourth all look alike to the dog, so they share a lane.
            let is_plain = line > 4;
            let mut lane = self.sights.len();
            match plain_lane {
                Some(plain) if !walled.contains(&line) => lane = plain,
                Some(plain) => self.sights.extend_from_within(plain..plain + usize::from(length)),
                None => {
                    self.sights.extend((0..length).map(nth_ahead).map(|n| {
                        let cell = if is_row { Cell::new(n, line) } else { Cell::new(line, n) };
                        bare_sight(size, cell, heading)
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
