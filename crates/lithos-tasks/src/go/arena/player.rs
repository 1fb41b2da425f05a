//! The players that run in this process: genomes, and the built-in yardsticks.

use std::fmt;

use crate::go::{Chooser, Colour, Features, Game, Go, Point, Side};
use lithos_evolve::Task;
use lithos_machine::engine::{Engine, Runner};
use lithos_machine::random::derive;

/// How a genome's runs become a move: the task that it was evolved for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// The genome reads the board and names a point
    Classic,
    /// The genome scores each point
    Policy,
}

impl Style {
    /// The least Max Memory that a genome needs on this board.
    pub fn input_words(self, side: Side) -> usize {
        match self {
            Self::Classic => Go { side, max_moves: 0 }.input_words(),
            Self::Policy => Features::WORDS,
        }
    }
}

/// A fixed opponent. Neither fills an eye of its own, and both pass only when they must.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuiltIn {
    /// Plays any move, uniformly.
    Random,
    /// Plays the move that leaves its chain the most liberties.
    MostLiberties,
}

impl BuiltIn {
    /// The weaker first.
    pub const ALL: [Self; 2] = [Self::Random, Self::MostLiberties];

    /// What users call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::MostLiberties => "most-liberties",
        }
    }
}

impl fmt::Display for BuiltIn {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Chooses moves on one thread. Its choice depends only on the game, the colour and the key.
pub struct Player<'e> {
    mind: Mind<'e>,
    chooser: Option<Chooser>,
}

enum Mind<'e> {
    Genome { style: Style, runner: Box<Runner<'e>>, index: usize },
    BuiltIn(BuiltIn),
}

impl<'e> Player<'e> {
    /// The genome that `engine` has loaded at `index`.
    pub fn genome(style: Style, engine: &'e Engine, index: usize) -> Self {
        let runner = Box::new(engine.runner());
        Self { mind: Mind::Genome { style, runner, index }, chooser: None }
    }

    /// A fixed opponent.
    pub fn built_in(kind: BuiltIn) -> Self {
        Self { mind: Mind::BuiltIn(kind), chooser: None }
    }

    /// Whether the player has the memory to see a board of this size.
    pub fn fits(&self, side: Side) -> bool {
        match &self.mind {
            Mind::Genome { style, runner, .. } => {
                style.input_words(side) <= runner.engine().limits().memory()
            }
            Mind::BuiltIn(_) => true,
        }
    }

    /// A legal move, or `None` to pass: the one that evolution would see in a game with this key.
    ///
    /// # Panics
    /// If the player does not [fit](Self::fits) the board.
    pub fn choose(&mut self, game: &mut Game, colour: Colour, game_key: u64) -> Option<Point> {
        if let Mind::Genome { style: Style::Classic, runner, index } = &mut self.mind {
            let key = derive(game_key, game.moves().into());
            let named = game.ask(colour, |input| runner.run(*index, input, key));
            return named.filter(|&point| game.board().clone().play(colour, point).is_ok());
        }
        let chooser = self.chooser.get_or_insert_with(|| Chooser::new(game.board().side()));
        chooser.choose(game, colour, game_key, |features| match &mut self.mind {
            Mind::Genome { runner, index, .. } => {
                runner.run(*index, (&features.words()).into(), game_key).top
            }
            Mind::BuiltIn(BuiltIn::Random) => 0,
            Mind::BuiltIn(BuiltIn::MostLiberties) => features.liberties.into(),
        })
    }
}
