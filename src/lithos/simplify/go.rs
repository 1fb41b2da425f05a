//! Simplifies a Go player by its moves.
//!
//! A deletion is tried only on the few positions that have told genomes apart before. The result
//! then faces the whole sample, and any position that it fails joins those few.

use std::ops::Range;

use rayon::prelude::*;

use super::shrink;
use crate::lithos::Genome;
use crate::lithos::arena::{BuiltIn, Player, Style};
use crate::lithos::engine::Engine;
use crate::lithos::random::derive;
use crate::lithos::tasks::go::{Colour, Game, Point, Side};

/// How often a result may fail on fresh games, which then join the sample, before we give up.
const MAX_ROUNDS: u64 = 8;
/// The most random moves that open a game.
const LONGEST_OPENING: u64 = 8;

/// Games of a genome against itself and the built-in players, with either colour.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub style: Style,
    pub side: Side,
    pub max_moves: u32,
    pub seed: u64,
    /// Games in the first sample, and in each fresh one.
    pub games: u64,
}

#[derive(Debug)]
pub struct Simplified {
    pub genome: Genome,
    /// Positions that guided the work. The moves are the same in all.
    pub sampled: u64,
    /// Positions from games that played no part in it.
    pub fresh: u64,
    /// Fresh positions in which the move differs.
    pub differing: u64,
}

/// A position, and the original genome's move in it.
struct Witness {
    game: Game,
    key: u64,
    choice: Option<Point>,
}

/// How two genomes compare on some games.
#[derive(Default)]
struct Comparison {
    positions: u64,
    differing: u64,
    /// The first few differences, one from a game.
    witnesses: Vec<Witness>,
}

/// Finds a shorter genome that makes the same moves as `original` throughout `sample`.
pub fn simplify_player(original: &Genome, sample: &Sample, engine: &mut Engine) -> Simplified {
    let mut trail = vec![original.clone()];
    let mut witnesses = Vec::new();
    let mut round = 1;
    loop {
        let mut accept = |genome: &Genome| agrees(genome, sample.style, engine, &mut witnesses);
        while trail.len() > 1 && trail.pop_if(|genome| !accept(genome)).is_some() {}
        shrink(&mut trail, accept);

        let genome = trail[trail.len() - 1].clone();
        engine.load(&[original.clone(), genome.clone()]);
        let seen = sample.compare(engine, 0..round * sample.games);
        if seen.differing > 0 {
            witnesses.extend(seen.witnesses);
            continue;
        }
        let fresh = sample.compare(engine, round * sample.games..(round + 1) * sample.games);
        if fresh.differing == 0 || round == MAX_ROUNDS {
            let Comparison { positions: fresh, differing, .. } = fresh;
            return Simplified { genome, sampled: seen.positions, fresh, differing };
        }
        witnesses.extend(fresh.witnesses);
        round += 1;
    }
}

/// Whether `genome` makes every witness's move. One that objects is asked first next time.
fn agrees(genome: &Genome, style: Style, engine: &mut Engine, witnesses: &mut [Witness]) -> bool {
    engine.load(std::slice::from_ref(genome));
    let mut player = Player::genome(style, engine, 0);
    let objector = witnesses.iter_mut().position(|Witness { game, key, choice }| {
        player.choose(game, game.turn(), *key) != *choice
    });
    objector.inspect(|&index| witnesses[..=index].rotate_right(1)).is_none()
}

impl Sample {
    /// Plays the first loaded genome's games, and asks the second for its move in every position.
    fn compare(&self, engine: &Engine, games: Range<u64>) -> Comparison {
        const ENOUGH_WITNESSES: usize = 16;
        let players = || [0, 1].map(|index| Player::genome(self.style, engine, index));
        (games.into_par_iter())
            .map_init(players, |players, number| self.compare_game(players, number))
            .reduce(Comparison::default, |mut all, more| {
                all.positions += more.positions;
                all.differing += more.differing;
                all.witnesses.extend(more.witnesses);
                all.witnesses.truncate(ENOUGH_WITNESSES);
                all
            })
    }

    fn compare_game(&self, [original, other]: &mut [Player; 2], number: u64) -> Comparison {
        let key = derive(self.seed, number);
        let mut random = Player::built_in(BuiltIn::Random);
        // Half of the games are against itself, and their random openings keep them apart.
        let mut opponent = BuiltIn::ALL.get(number as usize / 2 % 4).copied().map(Player::built_in);
        let opening = if opponent.is_none() { key % (LONGEST_OPENING + 1) } else { 0 };
        let own_colour = Colour::BOTH[number as usize % 2];

        let mut comparison = Comparison::default();
        let mut game = Game::new(self.side);
        while !game.is_over(self.max_moves) {
            let colour = game.turn();
            let choice = original.choose(&mut game, colour, key);
            comparison.positions += 1;
            if other.choose(&mut game, colour, key) != choice {
                comparison.differing += 1;
                if comparison.witnesses.is_empty() {
                    comparison.witnesses.push(Witness { game: game.clone(), key, choice });
                }
            }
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
