//! The built-in tasks, and the one place where they are registered.
//!
//! A new one needs a variant of [`TaskName`] and of [`TaskSettings`], and any flags of its own in
//! [`TaskFlags`]. The compiler then asks for the rest.

pub mod argus;
pub mod go;
pub mod table;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Task;
use super::params::Params;
use argus::Dog;
use go::{Go, GoPolicy, Side};
use table::{Cases, Table};

/// Why a task cannot be set up as asked.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TaskError(pub String);

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TaskName {
    /// Steer the Argus dog through an exercise
    Argus,
    /// Play Go, computing each move's coordinates from the raw board
    Go,
    /// Play Go, scoring each possible move from a few local facts
    GoPolicy,
    /// Compute one column of a CSV file from the others
    Table,
}

/// The flags that choose a built-in task and set it up.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Task")]
pub struct TaskFlags {
    /// What to evolve programs for [default: go]
    #[arg(long, value_enum, value_name = "NAME")]
    pub task: Option<TaskName>,
    /// For the argus task: a built-in exercise, or an exercise file
    #[arg(long, value_name = "NAME")]
    pub exercise: Option<String>,
    /// The side of the Go board, from 5 to 19 [default: 19 for go, 9 for go-policy]
    #[arg(long, value_name = "N")]
    pub board: Option<usize>,
    /// For the table task: a CSV file of integers, with a first row of names
    #[arg(long, value_name = "FILE.csv")]
    pub cases: Option<PathBuf>,
    /// The column to compute [default: the last]
    #[arg(long, value_name = "NAME")]
    pub target: Option<String>,
    /// The share of rows, such as 0.2, to keep from selection and report apart
    #[arg(long, value_name = "SHARE")]
    pub holdout: Option<f64>,
}

/// A task and its settings, as `data` stores them. They cannot change during a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TaskSettings {
    Argus(argus::Choice),
    GoPolicy {
        board: usize,
    },
    Go {
        board: usize,
    },
    Table(Cases),
    /// A task from outside this crate, which only its own program can run.
    Custom {
        name: String,
    },
}

impl TaskFlags {
    /// The settings that these flags ask for. What they leave out comes from `stored`, if a run is resumed.
    pub fn settings(&self, stored: Option<&TaskSettings>) -> Result<TaskSettings, TaskError> {
        let name = match (self.task, stored) {
            (Some(name), _) => name,
            (None, Some(TaskSettings::Argus(_))) => TaskName::Argus,
            (None, Some(TaskSettings::GoPolicy { .. })) => TaskName::GoPolicy,
            (None, None | Some(TaskSettings::Go { .. })) => TaskName::Go,
            (None, Some(TaskSettings::Table(_))) => TaskName::Table,
            (None, Some(custom @ TaskSettings::Custom { .. })) => return Ok(custom.clone()),
        };
        // Each task takes its own flags, so any that are left do not apply.
        let mut flags = self.clone();
        let stored_board = stored.and_then(TaskSettings::board);
        let settings = match name {
            TaskName::Argus => TaskSettings::Argus(argus::Choice::new(
                flags.exercise.take().as_deref(),
                stored.and_then(TaskSettings::exercise),
            )?),
            TaskName::GoPolicy => {
                TaskSettings::GoPolicy { board: flags.board.take().or(stored_board).unwrap_or(9) }
            }
            TaskName::Go => {
                TaskSettings::Go { board: flags.board.take().or(stored_board).unwrap_or(19) }
            }
            TaskName::Table => TaskSettings::Table(Cases::choose(
                flags.cases.take().as_deref(),
                flags.target.take().as_deref(),
                flags.holdout.take(),
                stored.and_then(TaskSettings::cases),
            )?),
        };
        let left = [
            ("--board", flags.board.is_some()),
            ("--exercise", flags.exercise.is_some()),
            ("--cases", flags.cases.is_some()),
            ("--target", flags.target.is_some()),
            ("--holdout", flags.holdout.is_some()),
        ];
        match left.into_iter().find(|&(_, given)| given) {
            Some((flag, _)) => {
                Err(TaskError(format!("{flag} does not apply to {settings}; see --task")))
            }
            None => Ok(settings),
        }
    }
}

impl TaskSettings {
    /// The exercise, for the argus task.
    pub fn exercise(&self) -> Option<&argus::Choice> {
        match self {
            Self::Argus(choice) => Some(choice),
            _ => None,
        }
    }

    /// The side of the board, for a task that plays Go.
    pub fn board(&self) -> Option<usize> {
        match self {
            Self::Go { board } | Self::GoPolicy { board } => Some(*board),
            _ => None,
        }
    }

    /// The rows, for the table task.
    pub fn cases(&self) -> Option<&Cases> {
        match self {
            Self::Table(cases) => Some(cases),
            _ => None,
        }
    }

    /// The parameters that suit this task.
    pub fn defaults(&self) -> Params {
        match self {
            Self::Argus(_) => Dog::defaults(),
            Self::GoPolicy { .. } => GoPolicy::defaults(),
            Self::Go { .. } | Self::Custom { .. } => Params::default(),
            Self::Table(cases) => cases.defaults(),
        }
    }

    /// Whether this task's first generation is best made of random genomes, and not of empty ones.
    pub fn starts_at_random(&self) -> bool {
        matches!(self, Self::Table(_))
    }

    /// The task itself, for the run with these parameters and this seed.
    pub fn build(&self, params: &Params, seed: u64) -> Result<Arc<dyn Task>, TaskError> {
        Ok(match self {
            Self::Argus(choice) => Arc::new(Dog::new(choice.exercise()?)?),
            Self::GoPolicy { board } => {
                Arc::new(GoPolicy { side: side(*board)?, max_moves: params.max_moves })
            }
            Self::Go { board } => Arc::new(Go { side: side(*board)?, max_moves: params.max_moves }),
            Self::Table(cases) => Arc::new(Table::new(cases, seed)?),
            Self::Custom { .. } => {
                return Err(TaskError(format!("only the program that defines {self} can run it")));
            }
        })
    }
}

/// A phrase that tells any two settings apart, such as "the go task on a 9x9 board".
impl fmt::Display for TaskSettings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Argus(choice) => write!(formatter, "the argus task for {choice}"),
            Self::GoPolicy { board } => {
                write!(formatter, "the go-policy task on a {board}x{board} board")
            }
            Self::Go { board } => write!(formatter, "the go task on a {board}x{board} board"),
            Self::Table(cases) => write!(formatter, "the table task for {cases}"),
            Self::Custom { name } => write!(formatter, "the {} task", name.escape_debug()),
        }
    }
}

fn side(board: usize) -> Result<Side, TaskError> {
    let (least, most) = Side::ALLOWED.into_inner();
    Side::new(board)
        .ok_or_else(|| TaskError(format!("--board is {board}, but must be from {least} to {most}")))
}
