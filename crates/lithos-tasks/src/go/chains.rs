//! The chains on a board and their liberties, kept up to date from one position to the next.

use super::points::STRIDE;
use super::{Board, Colour, Point, Points, Side};

/// Cells before the first point and after the last, so that every point has eight neighbours.
const MARGIN: usize = STRIDE + 1;
/// One more than the greatest number of a point.
pub(super) const POINTS: usize = 19 * STRIDE;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    OffBoard,
    Empty,
    /// A stone, and the point under which its chain is filed.
    Stone(Colour, Point),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Chain {
    pub stones: Points,
    pub liberties: Points,
    pub size: usize,
    pub liberty_count: usize,
}

pub(super) struct Chains {
    stones: [Points; 2],
    cells: Box<[Cell; POINTS + 2 * MARGIN]>,
    chains: Box<[Chain]>,
}

impl Chains {
    pub fn new(side: Side) -> Self {
        let mut cells = Box::new([Cell::OffBoard; POINTS + 2 * MARGIN]);
        side.points().for_each(|point| cells[cell_index(point)] = Cell::Empty);
        let chains = vec![Chain::default(); side.get() * STRIDE].into();
        Self { stones: [Points::NONE; 2], cells, chains }
    }

    #[inline]
    pub fn filed_under(&self, Point(root): Point) -> &Chain {
        &self.chains[usize::from(root)]
    }

    /// The chain through `point`, if a stone is there.
    #[inline]
    pub fn through(&self, point: Point) -> Option<&Chain> {
        self.root(point).map(|root| self.filed_under(root))
    }

    /// The four cells next to `point`, each with its place, which may be off the board.
    #[inline]
    pub fn neighbours(&self, point: Point) -> [(Point, Cell); 4] {
        const ROW: i16 = STRIDE as i16;
        [-ROW, -1, 1, ROW].map(|step| {
            let cell = self.cells[cell_index(point).wrapping_add_signed(step.into())];
            (Point(point.0.wrapping_add_signed(step)), cell)
        })
    }

    #[inline]
    pub fn diagonals(&self, point: Point) -> [Cell; 4] {
        let (above, below) = (cell_index(point) - STRIDE, cell_index(point) + STRIDE);
        [above - 1, above + 1, below - 1, below + 1].map(|index| self.cells[index])
    }

    /// Catches up with `board`, which may differ in any way. Gives, for each colour, the points where
    /// a move that captures nothing may now have other features.
    pub fn follow(&mut self, board: &Board) -> [Points; 2] {
        let mut changed = Points::NONE;
        for colour in Colour::BOTH {
            let gone = self.stones[colour as usize] - board.stones(colour);
            gone.for_each(|point| self.remove_chain(colour, point));
            changed = changed | gone;
        }
        for colour in Colour::BOTH {
            let new = board.stones(colour) - self.stones[colour as usize];
            new.for_each(|point| self.add_stone(colour, point));
            self.stones[colour as usize] = board.stones(colour);
            changed = changed | new;
        }

        let empty = board.empty();
        let mut affected = [changed.grown(); 2];
        for colour in Colour::BOTH {
            let (own, enemy) = (colour as usize, colour.other() as usize);
            let mut uncounted = changed.grown() & self.stones[own];
            while let Some(root) = uncounted.first().and_then(|stone| self.root(stone)) {
                let chain = &mut self.chains[usize::from(root.0)];
                chain.liberties = chain.stones.grown() & empty;
                let before = std::mem::replace(&mut chain.liberty_count, chain.liberties.len());
                affected[own] = affected[own] | chain.liberties;
                // The enemy cares only for chains that it can capture or put in atari.
                if before.min(chain.liberty_count) <= 2 {
                    affected[enemy] = affected[enemy] | chain.liberties;
                }
                uncounted = uncounted - chain.stones;
            }
        }
        affected
    }

    #[inline]
    fn root(&self, point: Point) -> Option<Point> {
        match self.cells[cell_index(point)] {
            Cell::Stone(_, root) => Some(root),
            Cell::OffBoard | Cell::Empty => None,
        }
    }

    fn remove_chain(&mut self, colour: Colour, point: Point) {
        let Some(&Chain { stones, .. }) = self.through(point) else { return };
        stones.for_each(|stone| self.cells[cell_index(stone)] = Cell::Empty);
        self.stones[colour as usize] = self.stones[colour as usize] - stones;
    }

    fn add_stone(&mut self, colour: Colour, point: Point) {
        let mut root = point;
        self.cells[cell_index(point)] = Cell::Stone(colour, root);
        self.chains[usize::from(root.0)] =
            Chain { stones: Points::only(point), size: 1, liberty_count: 4, ..Chain::default() };
        for (neighbour, cell) in self.neighbours(point) {
            if matches!(cell, Cell::Stone(owner, _) if owner == colour)
                && let Some(other) = self.root(neighbour).filter(|&other| other != root)
            {
                root = self.join(colour, root, other);
            }
        }
    }

    /// Files the smaller of two chains under the larger, whose root it gives.
    fn join(&mut self, colour: Colour, one: Point, other: Point) -> Point {
        let one_is_larger = self.filed_under(one).size > self.filed_under(other).size;
        let (root, joining) = if one_is_larger { (one, other) } else { (other, one) };
        let Chain { stones, size, liberty_count, .. } = *self.filed_under(joining);
        stones.for_each(|stone| self.cells[cell_index(stone)] = Cell::Stone(colour, root));
        let chain = &mut self.chains[usize::from(root.0)];
        chain.stones = chain.stones | stones;
        chain.size += size;
        // Until it is counted afresh, the chain remembers that a part was short of liberties.
        chain.liberty_count = chain.liberty_count.min(liberty_count);
        root
    }
}

#[inline]
fn cell_index(Point(bit): Point) -> usize {
    usize::from(bit) + MARGIN
}
