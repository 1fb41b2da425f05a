//! The policy task: the genome scores each candidate move, and the best is played.

use super::arena::{BuiltIn, Rules, Style};
use super::sample::Positions;
use super::{Board, Colour, Features, Game, Point, Side, Survey};
use lithos_evolve::simplify::{Sampling, Simplified, simplify};
use lithos_evolve::{Champion, Figure, Format, Task, Trial};
use lithos_machine::Genome;
use lithos_machine::engine::Engine;
use lithos_machine::random::derive;

/// Games of Go between two genomes that score moves. Seat 0 is Black.
#[derive(Debug, Clone, Copy)]
pub struct GoPolicy {
    /// The board.
    pub side: Side,
    /// The longest game, passes counted.
    pub max_moves: u32,
}

impl GoPolicy {
    fn rules(&self) -> Rules {
        Rules { style: Style::Policy, side: self.side, max_moves: self.max_moves }
    }

    /// Plays the trial's game and gives its final position.
    fn play_out(&self, trial: &mut Trial) -> Board {
        let (mut game, mut chooser) = (Game::new(self.side), Chooser::new(self.side));
        while !game.is_over(self.max_moves) {
            let (colour, key) = (game.turn(), trial.key);
            let choice = chooser.choose(&game, colour, key, |features| {
                trial.run(colour as usize, &features.words(), key).top
            });
            game.make(colour, choice).expect("every candidate is legal");
        }
        game.board().clone()
    }
}

impl Task for GoPolicy {
    fn format(&self) -> Format {
        Format::Game
    }

    fn input_words(&self) -> usize {
        Features::WORDS
    }

    fn play(&self, trial: &mut Trial) -> [i64; 2] {
        self.play_out(trial).score()
    }

    fn picture(&self, trial: &mut Trial) -> String {
        self.play_out(trial).side_by_side()
    }

    fn figures(&self, champion: &Champion, games: usize) -> Vec<Figure> {
        self.rules().replays(champion, games)
    }

    fn opponents(&self) -> Vec<&'static str> {
        BuiltIn::ALL.map(BuiltIn::name).into()
    }

    fn wins_against(&self, opponent: usize, engine: &Engine, index: usize, games: usize) -> u64 {
        self.rules().wins_against(BuiltIn::ALL[opponent], engine, index, games)
    }

    fn simplify(&self, genome: &Genome, sampling: Sampling, engine: &mut Engine) -> Simplified {
        simplify(genome, &Positions { rules: self.rules(), sampling }, engine)
    }
}

/// Picks the move that a policy scores highest.
///
/// Every run in a game has the game's key, so a score depends on the features alone. Most features
/// come up again and again, and their scores are remembered until the key changes.
pub struct Chooser {
    survey: Survey,
    game_key: u64,
    /// For each colour. No candidate has the default features, so those mark a free slot.
    scores: Box<[[(Features, i32); SLOTS]; 2]>,
}

const SLOTS: usize = 1024;

impl Chooser {
    /// A chooser for this board, which remembers no score yet.
    pub fn new(side: Side) -> Self {
        let scores = Box::new([[Default::default(); SLOTS]; 2]);
        Self { survey: Survey::new(side), game_key: 0, scores }
    }

    /// The candidate with the highest `score`, uniformly among equals, or `None` if there is none.
    #[inline]
    pub fn choose(
        &mut self,
        game: &Game,
        colour: Colour,
        game_key: u64,
        mut score: impl FnMut(Features) -> i32,
    ) -> Option<Point> {
        if std::mem::replace(&mut self.game_key, game_key) != game_key {
            self.scores.as_flattened_mut().fill(Default::default());
        }
        let move_key = derive(game_key, game.moves().into());
        let scores = &mut self.scores[colour as usize];
        let mut best = None;
        self.survey.for_each_candidate(game, colour, |point, features| {
            let hash = features.packed().wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let slot = &mut scores[(hash >> (u64::BITS - SLOTS.ilog2())) as usize];
            if slot.0.packed() != features.packed() {
                *slot = (features, score(features));
            }
            // The score, then chance, then the point: one number, so that `max` needs no branch.
            let chance = derive(move_key, point.0.into()) as u32 & !POINT_BITS;
            best = best.max(Some(i64::from(slot.1) << 32 | i64::from(chance | u32::from(point.0))));
        });
        best.map(|rank| Point((rank as u32 & POINT_BITS) as u16))
    }
}

const POINT_BITS: u32 = 511;
