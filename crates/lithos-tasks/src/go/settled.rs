//! Tells whether a position can be scored as it stands, with no stone taken for dead.

use super::{Board, Colour, Points};

/// Two eyes can be made in an empty region of this size, whatever its shape and whoever plays first.
const ROOM_FOR_TWO_EYES: usize = 7;
/// A chain with fewer liberties may be captured before it can use that room.
const SAFE_LIBERTIES: usize = 3;

impl Board {
    /// Whether every stone is alive, and every empty point belongs to one side.
    ///
    /// Until both players have passed, that must hold even if a side never moves again, which is Benson's
    /// test: each chain has two eyes, and an eye is an empty region made only of the chain's liberties.
    /// After two passes, a chain may also live by a large territory, since nobody wants to invade it.
    pub fn is_settled(&self, both_passed: bool) -> bool {
        let ([black, white], empty) = (self.areas(), self.empty());
        let stones = Colour::BOTH.map(|colour| self.stones(colour));
        let is_open_to_invasion =
            !both_passed && !(empty - (stones[0] | stones[1]).grown()).is_empty();
        if is_open_to_invasion || !(empty - black - white).is_empty() {
            return false;
        }
        let regions: Vec<_> = connected_parts(empty).collect();
        stones.into_iter().flat_map(connected_parts).all(|chain| {
            let liberties = chain.grown() & empty;
            let eyes = regions.iter().filter(|&&region| (region - liberties).is_empty()).count();
            let is_roomy = |&region: &Points| {
                region.len() >= ROOM_FOR_TWO_EYES && (region & liberties).len() >= SAFE_LIBERTIES
            };
            eyes >= 2 || both_passed && regions.iter().any(is_roomy)
        })
    }
}

fn connected_parts(mut rest: Points) -> impl Iterator<Item = Points> {
    std::iter::from_fn(move || {
        let part = Points::only(rest.first()?).flooded(rest);
        rest = rest - part;
        Some(part)
    })
}
