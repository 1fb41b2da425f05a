//! What a move at each point would do: the words that a policy sees.

use super::chains::{Cell, Chains, POINTS};
use super::{Board, Colour, Game, Point, Points, Side};

/// What is known of one possible move. Counts stop at 255.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, align(8))]
pub struct Features {
    /// Liberties of the chain that the new stone would be part of.
    pub liberties: u8,
    /// Points next to it that hold enemy stones.
    pub enemy_neighbours: u8,
    /// Points next to it that hold own stones.
    pub own_neighbours: u8,
    /// Steps along the lines to the opponent's last move, up to [`Features::FAR`].
    pub last_move_distance: u8,
    /// 0 on the first line.
    pub edge_distance: u8,
    /// Enemy stones that it would capture.
    pub captured: u8,
    /// Own stones in atari that would then have two liberties or more.
    pub saved: u8,
    /// Enemy stones that it would put in atari.
    pub put_in_atari: u8,
}

impl Features {
    /// The length of the input that they make.
    pub const WORDS: usize = 8;

    /// The distance of anything further, and of a pass.
    pub const FAR: u8 = 4;

    /// A genome's input. The first word is the top of its stack, and the easiest to use, so those
    /// that are nearly always 0 come last.
    #[inline]
    pub fn words(self) -> [i32; Self::WORDS] {
        self.bytes().map(i32::from)
    }

    #[inline]
    pub(super) fn packed(self) -> u64 {
        u64::from_ne_bytes(self.bytes())
    }

    #[inline]
    fn bytes(self) -> [u8; Self::WORDS] {
        [
            self.liberties,
            self.enemy_neighbours,
            self.own_neighbours,
            self.last_move_distance,
            self.edge_distance,
            self.captured,
            self.saved,
            self.put_in_atari,
        ]
    }
}

/// Finds the candidate moves of a position: the legal ones that fill no eye of the player's own.
///
/// It may be shown any positions in any order, and is quick when each is near the one before.
pub struct Survey {
    side: Side,
    chains: Chains,
    views: Box<[View; 2]>,
}

/// One colour's candidates. What is noted of a `stale` point is out of date.
struct View {
    features: [Features; POINTS],
    candidates: Points,
    stale: Points,
}

impl Survey {
    /// A survey of an empty board.
    pub fn new(side: Side) -> Self {
        let view = |_| View {
            features: [Features::default(); POINTS],
            candidates: Points::NONE,
            stale: side.points(),
        };
        Self { side, chains: Chains::new(side), views: Box::new(Colour::BOTH.map(view)) }
    }

    /// Shows `visit` the candidates of `colour`, row by row from the top left.
    #[inline]
    pub fn for_each_candidate(
        &mut self,
        game: &Game,
        colour: Colour,
        mut visit: impl FnMut(Point, Features),
    ) {
        self.refresh(game.board(), colour);
        let last_move = game.last_move(colour.other());
        let view = &self.views[colour as usize];
        view.candidates.for_each(|point| {
            let steps = |to: Point| point.x().abs_diff(to.x()) + point.y().abs_diff(to.y());
            let last_move_distance =
                last_move.map_or(u8::MAX, |to| steps(to) as u8).min(Features::FAR);
            visit(point, Features { last_move_distance, ..view.features[usize::from(point.0)] });
        });
    }

    fn refresh(&mut self, board: &Board, colour: Colour) {
        if board.side() != self.side {
            *self = Self::new(board.side());
        }
        for (view, affected) in self.views.iter_mut().zip(self.chains.follow(board)) {
            view.stale = view.stale | affected;
        }

        let view = &mut self.views[colour as usize];
        let stale = std::mem::take(&mut view.stale);
        view.candidates = view.candidates - stale;
        (stale & board.empty()).for_each(|point| {
            let mut features = without_captures(&self.chains, self.side, colour, point);
            let is_enclosed = features.own_neighbours == neighbour_count(self.side, point);
            if is_enclosed || features.captured > 0 {
                // Eyes, kos and the effects of a capture depend on more than the chains next door.
                view.stale.insert(point);
                if is_enclosed && !is_false_eye(&self.chains, colour, point) {
                    return;
                }
            }
            if features.captured > 0 {
                (features.liberties, features.saved) =
                    after_capture(&self.chains, board, colour, point).unwrap_or_default();
            }
            if features.liberties > 0 {
                view.candidates.insert(point);
                view.features[usize::from(point.0)] = features;
            }
        });
    }
}

/// The features of an empty point, with `liberties` and `saved` as if captured stones stayed.
#[inline]
fn without_captures(chains: &Chains, side: Side, colour: Colour, point: Point) -> Features {
    let (x, y, last) = (point.x(), point.y(), side.get() - 1);
    let edge_distance = x.min(y).min(last - x).min(last - y) as u8;
    let neighbours = chains.neighbours(point);
    let (mut own_neighbours, mut enemy_neighbours) = (0, 0);
    let (mut captured, mut saved, mut put_in_atari) = (0, 0, 0);
    let (mut shared, mut shared_count) = (Points::NONE, 0);
    for (nth, &(_, cell)) in neighbours.iter().enumerate() {
        let Cell::Stone(owner, root) = cell else { continue };
        own_neighbours += u8::from(owner == colour);
        enemy_neighbours += u8::from(owner != colour);
        if neighbours[..nth].iter().any(|&(_, earlier)| earlier == cell) {
            continue;
        }
        let chain = chains.filed_under(root);
        let size_with = |count| usize::from(chain.liberty_count == count) * chain.size;
        if owner == colour {
            saved += size_with(1);
            shared = shared | chain.liberties;
            shared_count = if shared_count == 0 { chain.liberty_count } else { shared.len() };
        } else {
            captured += size_with(1);
            put_in_atari += size_with(2);
        }
    }
    // The point itself is one of the shared liberties, if there are any.
    let is_new = |&&(at, cell): &&(Point, Cell)| cell == Cell::Empty && !shared.contains(at);
    let liberties = shared_count.saturating_sub(1) + neighbours.iter().filter(is_new).count();
    Features {
        liberties: byte(liberties),
        captured: byte(captured),
        saved: byte(if liberties >= 2 { saved } else { 0 }),
        put_in_atari: byte(put_in_atari),
        enemy_neighbours,
        own_neighbours,
        edge_distance,
        last_move_distance: 0,
    }
}

#[inline]
fn byte(count: usize) -> u8 {
    count.min(255) as u8
}

/// The liberties and the saved stones of a capturing move, unless the ko rule forbids it.
fn after_capture(chains: &Chains, board: &Board, colour: Colour, point: Point) -> Option<(u8, u8)> {
    let mut after = board.clone();
    let captured = after.play(colour, point).ok()?;
    let own_chains_touching = |points: Points| {
        let mut left = points.grown() & board.stones(colour);
        std::iter::from_fn(move || {
            chains.through(left.first()?).inspect(|chain| left = left - chain.stones)
        })
    };
    let stone = Points::only(point);
    let joined = own_chains_touching(stone).fold(stone, |all, chain| all | chain.stones);
    let liberties = (joined.grown() & after.empty()).len();
    let saved = own_chains_touching(stone | captured)
        .filter(|chain| chain.liberty_count == 1)
        .filter(|chain| liberties >= 2 || (chain.stones & joined).is_empty())
        .map(|chain| chain.size);
    Some((byte(liberties), byte(saved.sum())))
}

#[inline]
fn neighbour_count(side: Side, point: Point) -> u8 {
    let on_edge = |line| u8::from(line == 0 || line == side.get() - 1);
    4 - on_edge(point.x()) - on_edge(point.y())
}

/// Whether the enemy holds two of the diagonal points, or one if `point` is on the edge.
fn is_false_eye(chains: &Chains, colour: Colour, point: Point) -> bool {
    let diagonals = chains.diagonals(point);
    let is_enemy = |cell: &&Cell| matches!(cell, Cell::Stone(owner, _) if *owner != colour);
    diagonals.iter().filter(is_enemy).count() + usize::from(diagonals.contains(&Cell::OffBoard))
        >= 2
}
