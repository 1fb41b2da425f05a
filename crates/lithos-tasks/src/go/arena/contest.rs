//! Matches: many games between two players, who take Black in turn.

use std::ops::Range;

use rayon::prelude::*;

use super::gtp::{Client, Fault, Reply};
use super::{Ending, Player, Record};
use crate::go::{Colour, Game, Point, Side};
use lithos_machine::random::derive;

/// One side of a match.
pub enum Seat<'a> {
    /// It must [fit](Player::fits) the board.
    Own(Player<'a>),
    /// Another program.
    Gtp(Box<Client>),
}

/// The conditions of a match. With no other program in it, they fix every game.
#[derive(Debug, Clone, Copy)]
pub struct Match {
    /// The board.
    pub side: Side,
    /// The longest game, passes counted.
    pub max_moves: u32,
    /// Fixes the luck of every game.
    pub seed: u64,
}

impl Match {
    /// The colours of the two players in the game with this number, from 0.
    pub fn colours(number: usize) -> [Colour; 2] {
        [number, number + 1].map(|turn| Colour::BOTH[turn % 2])
    }

    /// Plays the games with these numbers on all threads, each with its own `players`.
    pub fn games<'a>(
        &self,
        players: impl Fn() -> [Player<'a>; 2] + Sync,
        numbers: Range<usize>,
    ) -> Vec<Record> {
        let share = numbers.len().div_ceil(rayon::current_num_threads());
        (numbers.into_par_iter().with_min_len(share.div_ceil(2).max(1)))
            .map_init(|| players().map(Seat::Own), |seats, number| self.game(seats, number))
            .collect()
    }

    /// Plays the game with this number.
    pub fn game(&self, [first, second]: &mut [Seat; 2], number: usize) -> Record {
        let seats = match Self::colours(number)[0] {
            Colour::Black => [first, second],
            Colour::White => [second, first],
        };
        self.game_with_key(seats, derive(self.seed, number as u64))
    }

    /// Plays Black against White, as evolution does in a trial with this key.
    pub fn game_with_key(&self, seats: [&mut Seat; 2], key: u64) -> Record {
        let (mut game, mut moves) = (Game::new(self.side), Vec::new());
        let ending = (self.referee(seats, key, &mut game, &mut moves))
            .unwrap_or_else(|(loser, fault)| Ending::Forfeited(loser, fault));
        Record { side: self.side, moves, score: game.board().score(), ending }
    }

    fn referee(
        &self,
        seats: [&mut Seat; 2],
        key: u64,
        game: &mut Game,
        moves: &mut Vec<Option<Point>>,
    ) -> Result<Ending, (Colour, Fault)> {
        let blame = |colour| move |fault| (colour, fault);
        for colour in Colour::BOTH {
            if let Seat::Gtp(client) = seats[colour as usize] {
                client.new_game().map_err(blame(colour))?;
            }
        }
        while !game.is_over(self.max_moves) {
            let colour = game.turn();
            let choice = match seats[colour as usize] {
                Seat::Own(player) => player.choose(game, colour, key),
                Seat::Gtp(client) => match client.choose(game, colour).map_err(blame(colour))? {
                    Reply::Move(choice) => choice,
                    Reply::Resign => return Ok(Ending::Resigned(colour)),
                },
            };
            game.make(colour, choice).expect("players give only legal moves");
            moves.push(choice);
            if let Seat::Gtp(client) = seats[colour.other() as usize] {
                client.tell(colour, choice).map_err(blame(colour.other()))?;
            }
        }
        Ok(if moves.ends_with(&[None; 2]) { Ending::TwoPasses } else { Ending::MaxMoves })
    }
}

/// One player's results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub struct Scorecard {
    /// Games won, by forfeit too.
    pub wins: u64,
    /// Those of them in which it was Black.
    pub wins_as_black: u64,
    /// Games that it gave up.
    pub resignations: u64,
    /// Games that it lost by failing.
    pub forfeits: u64,
}

impl Scorecard {
    /// Counts a game in which the player had `colour`.
    pub fn add(&mut self, record: &Record, colour: Colour) {
        let won = record.winner() == Some(colour);
        self.wins += u64::from(won);
        self.wins_as_black += u64::from(won && colour == Colour::Black);
        self.resignations += u64::from(record.ending == Ending::Resigned(colour));
        self.forfeits += u64::from(!won && matches!(record.ending, Ending::Forfeited(..)));
    }
}
