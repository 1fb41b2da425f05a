//! Compares Go players by their moves, for simplifying.

use std::ops::Range;

use lithos_evolve::simplify::{Comparison, Sample, Sampling};
use lithos_machine::engine::Engine;
use lithos_machine::random::derive;
use rayon::prelude::*;

use super::arena::{BuiltIn, Player, Rules};
use super::{Colour, Game, Point};

/// The most random moves that open a game.
const LONGEST_OPENING: u64 = 8;

/// Every position of the original's games against itself and the built-in players.
pub struct Positions {
    pub rules: Rules,
    pub sampling: Sampling,
}

pub struct Position {
    game: Game,
    key: u64,
    choice: Option<Point>,
}

impl Sample for Positions {
    type Witness = Position;

    fn size(&self) -> u64 {
        self.sampling.games
    }

    fn compare(&self, engine: &Engine, numbers: Range<u64>) -> Comparison<Position> {
        let players = || [0, 1].map(|index| Player::genome(self.rules.style, engine, index));
        let compare = |players: &mut _, number| self.compare_game(players, number);
        Comparison::sum(numbers.into_par_iter().map_init(players, compare))
    }

    fn first_difference(&self, engine: &Engine, witnesses: &mut [Position]) -> Option<usize> {
        let mut player = Player::genome(self.rules.style, engine, 1);
        witnesses.iter_mut().position(|Position { game, key, choice }| {
            player.choose(game, game.turn(), *key) != *choice
        })
    }

    fn evidence(&self, sampled: u64, agreeing: u64, fresh: u64) -> String {
        format!(
            "The move is the same in all {sampled} sampled positions, and in {agreeing} of {fresh} fresh ones"
        )
    }
}

impl Positions {
    fn compare_game(
        &self,
        [original, other]: &mut [Player; 2],
        number: u64,
    ) -> Comparison<Position> {
        let key = derive(self.sampling.seed, number);
        let mut random = Player::built_in(BuiltIn::Random);
        // Half of the games are against itself, and their random openings keep them apart.
        let mut opponent = BuiltIn::ALL.get(number as usize / 2 % 4).copied().map(Player::built_in);
        let opening = if opponent.is_none() { key % (LONGEST_OPENING + 1) } else { 0 };
        let own_colour = Colour::BOTH[number as usize % 2];

        let mut comparison = Comparison::NONE;
        let mut game = Game::new(self.rules.side);
        while !game.is_over(self.rules.max_moves) {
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
