//! A champion ready to be shown, and what a task may say about it.

use lithos_machine::engine::{Engine, EngineKind};
use lithos_machine::{Genome, Limits};

use crate::{Outcome, State, Trial};

/// A champion and its runner-up, loaded under the limits that they evolved with.
pub struct Champion<'a> {
    /// The generation that it won.
    pub outcome: &'a Outcome,
    /// The run that it belongs to.
    pub state: &'a State,
    engine: Engine,
}

impl<'a> Champion<'a> {
    /// The run's champion, unless no generation has been played.
    pub fn of(state: &'a State, engine: EngineKind) -> Option<Self> {
        Some(Self::new(state.champion()?, state, engine))
    }

    /// The champion of `outcome`.
    pub fn new(outcome: &'a Outcome, state: &'a State, engine: EngineKind) -> Self {
        let mut engine = Engine::new(engine, outcome.params.limits());
        engine.load(&[outcome.champion.clone(), outcome.runner_up.clone()]);
        Self { outcome, state, engine }
    }

    /// The champion's instructions.
    pub fn genome(&self) -> &'a Genome {
        &self.outcome.champion
    }

    /// The size of the machine that it runs on.
    pub fn limits(&self) -> Limits {
        self.engine.limits()
    }

    /// An engine with the champion at index 0, and the runner-up at 1.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Gives `play` the trial that was logged: the champion in seat 0, and the runner-up in seat 1.
    pub fn trial<T>(&self, play: impl FnOnce(&mut Trial) -> T) -> T {
        play(&mut Trial::new(&mut self.engine.runner(), [0, 1], self.outcome.key))
    }
}

/// How good a task finds a run's champion, beyond the figures of the log.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assessment {
    /// Lines of text for the end of the run.
    pub text: String,
    /// Whether it passes all the test cases, which evolution never saw, if there are any.
    pub passes_tests: Option<bool>,
    /// Named numbers, such as an accuracy, which the report and a summary of seeds show.
    pub measures: Vec<(String, f64)>,
}

impl Assessment {
    /// The value of the measure called `name`.
    pub fn measure(&self, name: &str) -> Option<f64> {
        self.measures.iter().find(|(known, _)| known == name).map(|&(_, value)| value)
    }
}

/// A part of the report.
#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    /// A few words.
    pub title: String,
    /// Sentences that go under the title, or none.
    pub note: String,
    /// What it shows.
    pub content: Content,
}

impl Figure {
    /// The figure that shows a task's [picture](crate::Task::picture), unless that is empty.
    pub fn of_picture(picture: String) -> Option<Self> {
        let (title, note) = ("What it does".into(), String::new());
        (!picture.is_empty()).then_some(Self { title, note, content: Content::Text(picture) })
    }
}

/// What a [`Figure`] shows.
#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    /// Lines of text, in a font of fixed width.
    Text(String),
    /// Rows of text, of which the first names the columns.
    Table(Vec<Vec<String>>),
    /// A drawing of the task's own.
    Markup {
        /// It goes into the page as it is, so the task must have escaped any text in it.
        html: String,
        /// CSS. The page holds it once, however many figures share it.
        style: &'static str,
        /// A JavaScript module, likewise.
        script: &'static str,
    },
}
