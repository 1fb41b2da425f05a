//! Draws the world as text.

use std::fmt::{self, Display, Write};
use std::ops::RangeInclusive;

use crate::{Bone, Cell, Door, Heading, State, World};

/// The most columns and rows that are drawn; with their labels they fit an 80x24 terminal.
const WINDOW: (u16, u16) = (14, 8);

const YELLOW: &str = "\x1b[1;33m";
const RED: &str = "\x1b[1;31m";
const PLAIN: &str = "\x1b[0m";

/// A moment in a world, ready to print. Of a large world it shows the part around Argus.
pub struct Picture<'a> {
    /// The size and the walls.
    pub world: &'a World,
    /// Argus, the bone and the door.
    pub state: State,
    /// Puts an X beside Argus.
    pub crashed: bool,
    /// Uses a terminal's escape codes.
    pub colour: bool,
}

impl Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let size = self.world.size();
        let xs = window(self.state.at.x, size.width(), WINDOW.0);
        let ys = window(self.state.at.y, size.height(), WINDOW.1);
        let margin = format!("y={}  ", ys.end()).len();

        let prefix = if *xs.end() < 100 { "x=" } else { "" };
        let labels: String = xs.clone().map(|x| format!("{:5}", format!("{prefix}{x}"))).collect();
        writeln!(f, "{:margin$} {}", "", labels.trim_end())?;
        for y in ys.start() - 1..=*ys.end() {
            if ys.contains(&y) {
                writeln!(f, "{:margin$}{}", format!("y={y}"), self.cells(&xs, y).trim_end())?;
            }
            writeln!(f, "{}", format!("{:margin$}{}", "", self.border(&xs, y)).trim_end())?;
        }
        if size.width() > WINDOW.0 || size.height() > WINDOW.1 {
            writeln!(f, "{:margin$}(part of a {size} world)", "")?;
        }
        Ok(())
    }
}

impl Picture<'_> {
    fn cells(&self, xs: &RangeInclusive<u16>, y: u16) -> String {
        let mut line = String::from(self.east_side(xs.start() - 1, y));
        for x in xs.clone() {
            let here = Cell::new(x, y);
            let is_argus = self.state.at == here;
            let has_bone = match self.state.bone {
                Bone::At(cell) => cell == here,
                Bone::Held => is_argus,
            };
            let dog = ['^', '>', 'v', '<'][self.state.facing as usize];
            self.put(&mut line, is_argus && self.crashed, 'X', RED);
            self.put(&mut line, is_argus, dog, YELLOW);
            line.extend([if has_bone { 'o' } else { ' ' }, ' ', self.east_side(x, y)]);
        }
        line
    }

    fn put(&self, line: &mut String, is_there: bool, mark: char, colour: &str) {
        match (is_there, self.colour) {
            (true, true) => write!(line, "{colour}{mark}{PLAIN}").expect("a string takes it"),
            (true, false) => line.push(mark),
            (false, _) => line.push(' '),
        }
    }

    /// The line below row `y`.
    fn border(&self, xs: &RangeInclusive<u16>, y: u16) -> String {
        let mut line = String::from(self.corner(xs.start() - 1, y));
        for x in xs.clone() {
            line += if self.is_walled(x, y, Heading::South) { "----" } else { "    " };
            line.push(self.corner(x, y));
        }
        line
    }

    /// The south-east corner of a cell.
    fn corner(&self, x: u16, y: u16) -> char {
        let (up, down) = (self.east_side(x, y) != ' ', self.east_side(x, y + 1) != ' ');
        let [left, right] = [x, x + 1].map(|x| self.is_walled(x, y, Heading::South));
        match (up, down, left, right) {
            (false, false, false, false) => ' ',
            (true, true, false, false) => '|',
            (false, false, true, true) => '-',
            _ => '+',
        }
    }

    fn east_side(&self, x: u16, y: u16) -> char {
        let cell = Cell::new(x, y);
        let is_door = self.world.size().contains(cell) && self.world.has_door(cell, Heading::East);
        match self.state.door {
            Door::Shut if is_door => '‖',
            Door::Open if is_door => ':',
            _ if self.is_walled(x, y, Heading::East) => '|',
            _ => ' ',
        }
    }

    /// Like [`World::has_wall`], but the cell may be outside the world.
    fn is_walled(&self, x: u16, y: u16, side: Heading) -> bool {
        let cell = Cell::new(x, y);
        [(cell, side), (cell.toward(side), side.opposite())]
            .into_iter()
            .any(|(cell, side)| self.world.size().contains(cell) && self.world.has_wall(cell, side))
    }
}

/// At most `most` coordinates of `1..=extent`, around `centre`.
fn window(centre: u16, extent: u16, most: u16) -> RangeInclusive<u16> {
    let count = extent.min(most);
    let first = centre.saturating_sub(count / 2).clamp(1, extent - count + 1);
    first..=first + count - 1
}
