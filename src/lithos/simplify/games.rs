//! Compares Go players by their moves.

use std::ops::Range;

use rayon::prelude::*;

use super::{Comparison, Sample};
use crate::lithos::arena::{BuiltIn, Player, Style};
use crate::lithos::engine::Engine;
use crate::lithos::random::derive;
use crate::lithos::tasks::go::{Colour, Game, Point, Side};

/// The most random moves that open a game.
const LONGEST_OPENING: u64 = 8;

/// Every position of the original's games against itself and the built-in players.
#[derive(Debug, Clone, Copy)]
pub struct Games {
    pub style: Style,
    pub side: Side,
    pub max_moves: u32,
    pub seed: u64,
    /// Games in a sample.
    pub count: u64,
}

pub struct Position {
    game: Game,
    key: u64,
    choice: Option<Point>,
}

impl Sample for Games {
    type Witness = Position;

    fn size(&self) -> u64 {
        self.count
    }

    fn compare(&self, engine: &Engine, numbers: Range<u64>) -> Comparison<Position> {
        let players = || [0, 1].map(|index| Player::genome(self.style, engine, index));
        let compare = |players: &mut _, number| self.compare_game(players, number);
        Comparison::sum(numbers.into_par_iter().map_init(players, compare))
    }

    fn objector(&self, engine: &Engine, witnesses: &mut [Position]) -> Option<usize> {
        let mut player = Player::genome(self.style, engine, 0);
        witnesses.iter_mut().position(|Position { game, key, choice }| {
            player.choose(game, game.turn(), *key) != *choice
        })
    }
}

impl Games {
    fn compare_game(
        &self,
        [original, other]: &mut [Player; 2],
        number: u64,
    ) -> Comparison<Position> {
        let key = derive(self.seed, number);
        let mut random = Player::built_in(BuiltIn::Random);
        // Half of the games are against itself, and their random openings keep them apart.
        let mut opponent = BuiltIn::ALL.get(number as usize / 2 % 4).copied().map(Player::built_in);
        let opening = if opponent.is_none() { key % (LONGEST_OPENING + 1) } else { 0 };
        let own_colour = Colour::BOTH[number as usize % 2];

        let mut comparison = Comparison::NONE;
        let mut game = Game::new(self.side);
        while !game.is_over(self.max_moves) {
            let colour = game.turn();
            let choice = original.choose(&mut game, colour, key);
            let differs = other.choose(&mut game, colour, key) != choice;
            comparison.count(differs, || Position { game: game.clone(), key, choice });
            let played = match &mut opponent {
                Some(opponent) if colour != own_colour => opponent.choose(&mut game, colour, key),
                _ if u64::from(game.moves()) < opening => random.choose(&mut game, colour, key),
                _ => choice,
            };
            game.make(colour, played).expect("players give only legal moves");
        }
        comparison
    }
}
