//! The two Go tasks as plug-ins.

use std::fmt;
use std::sync::Arc;

use lithos_evolve::params::{Instructions, Params, Selection, TaskParameter};
use lithos_evolve::plugin::{Flag, Flags, Setup};
use lithos_evolve::{Task, TaskError};
use serde::{Deserialize, Serialize};

use super::{Go, GoPolicy, Side};

/// The flag that sets the size of the board.
pub const BOARD: Flag = Flag::new(
    "board",
    "N",
    "The side of the Go board, from 5 to 19 [default: 19 for go, 9 for go-policy]",
);

/// The parameter that ends a game that would go on for ever.
pub const MAX_MOVES: TaskParameter = TaskParameter {
    name: "Max Moves",
    help: "Moves in the longest game of Go, passes counted",
    default: 1000,
    allowed: 1..=1_000_000,
};

/// The settings of the `go` task.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassicSetup {
    /// The side of the board.
    pub board: Side,
}

impl Setup for ClassicSetup {
    const NAME: &str = "go";
    const ABOUT: &str = "Play Go, computing each move's coordinates from the raw board";
    const FLAGS: &[Flag] = &[BOARD];
    const PARAMETERS: &[TaskParameter] = &[MAX_MOVES];

    fn from_flags(flags: &Flags, stored: Option<&Self>) -> Result<Self, TaskError> {
        let board = flags.parse(BOARD)?.or(stored.map(|stored| stored.board));
        Ok(Self { board: board.unwrap_or(Side::FULL) })
    }

    fn build(&self, params: &Params, _: u64) -> Result<Arc<dyn Task>, TaskError> {
        Ok(Arc::new(Go { side: self.board, max_moves: params.of_task.get(&MAX_MOVES) }))
    }

    fn exported_flags(&self) -> Vec<(Flag, String)> {
        vec![(BOARD, self.board.get().to_string())]
    }
}

impl fmt::Display for ClassicSetup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the {} task on a {} board", Self::NAME, self.board)
    }
}

/// The settings of the `go-policy` task.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PolicySetup {
    /// The side of the board.
    pub board: Side,
}

impl Setup for PolicySetup {
    const NAME: &str = "go-policy";
    const ABOUT: &str = "Play Go, scoring each possible move from a few local facts";
    const FLAGS: &[Flag] = &[BOARD];
    const PARAMETERS: &[TaskParameter] = &[MAX_MOVES];

    fn from_flags(flags: &Flags, stored: Option<&Self>) -> Result<Self, TaskError> {
        let board = flags.parse(BOARD)?.or(stored.map(|stored| stored.board));
        Ok(Self { board: board.unwrap_or(Side::SMALL) })
    }

    fn build(&self, params: &Params, _: u64) -> Result<Arc<dyn Task>, TaskError> {
        Ok(Arc::new(GoPolicy { side: self.board, max_moves: params.of_task.get(&MAX_MOVES) }))
    }

    fn defaults(&self) -> Params {
        Params {
            instructions: Instructions::Structured,
            crossover_rate: 0,
            ..self.classic_defaults()
        }
    }

    fn classic_defaults(&self) -> Params {
        Params {
            population: 300,
            max_size: 32,
            max_memory: 32,
            max_time: 32,
            // With tournament selection, one simple policy tends to take over the population.
            selection: Selection::Lexicase,
            opponents: 10,
            past_champions: 10,
            ..Params::default()
        }
    }

    fn exported_flags(&self) -> Vec<(Flag, String)> {
        vec![(BOARD, self.board.get().to_string())]
    }
}

impl fmt::Display for PolicySetup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the {} task on a {} board", Self::NAME, self.board)
    }
}
