//! What a genome needs to know, beside its limits, to play as it did when it evolved.

use lithos_evolve::params::Params;
use lithos_evolve::plugin::AnySetup;

use super::Style;
use crate::go::{ClassicSetup, MAX_MOVES, PolicySetup, Side};

/// The game that a genome evolved for.
#[derive(Debug, Clone, Copy)]
pub struct Rules {
    /// How its runs become moves.
    pub style: Style,
    /// The board.
    pub side: Side,
    /// The longest game, passes counted.
    pub max_moves: u32,
}

impl Rules {
    /// The rules of a task, if it is one of Go.
    pub fn of(setup: &AnySetup, params: &Params) -> Option<Self> {
        let classic = setup.get().map(|&ClassicSetup { board }| (Style::Classic, board));
        let policy = setup.get().map(|&PolicySetup { board }| (Style::Policy, board));
        let (style, side) = classic.or(policy)?;
        Some(Self { style, side, max_moves: params.of_task.get(&MAX_MOVES) })
    }
}
