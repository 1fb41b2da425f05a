//! A genome with all that it needs to play as it did when it evolved.

use super::Style;
use crate::lithos::tasks::TaskSettings;
use crate::lithos::tasks::go::Side;
use crate::lithos::{Genome, Limits, Outcome};

#[derive(Debug, Clone)]
pub struct Evolved {
    pub genome: Genome,
    pub style: Style,
    pub limits: Limits,
    pub side: Side,
    /// The longest game, passes counted.
    pub max_moves: u32,
}

impl Evolved {
    /// The champion of a generation, if its task is one of Go and its memory holds the input.
    pub fn champion(task: &TaskSettings, outcome: &Outcome) -> Option<Self> {
        let style = match task {
            TaskSettings::Go { .. } => Style::Classic,
            TaskSettings::GoPolicy { .. } => Style::Policy,
            _ => return None,
        };
        let (side, limits) = (Side::new(task.board()?)?, outcome.params.check().ok()?);
        let (genome, max_moves) = (outcome.champion.clone(), outcome.params.max_moves);
        let fits = style.input_words(side) <= limits.memory();
        fits.then_some(Self { genome, style, limits, side, max_moves })
    }
}
