//! What evolution needs to know of a problem.

use lithos_machine::Genome;
use lithos_machine::engine::Engine;

use crate::breed::{Variation, Vocabulary};
use crate::params::Params;
use crate::search::{Plan, Sample};
use crate::select::{Results, Selector};
use crate::simplify::{Sampling, Simplified, Trials, simplify};
use crate::{Assessment, Champion, Figure, Trial};

/// Why a task cannot be set up, or cannot do what it is asked.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct TaskError(pub String);

impl TaskError {
    /// The error with the message of `reason`.
    pub fn new(reason: impl ToString) -> Self {
        Self(reason.to_string())
    }
}

/// How genomes are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Two genomes meet in each trial, and the one with more points wins.
    Game,
    /// Each genome is tried alone on this many cases.
    Cases(usize),
}

/// Gives the results of the genome in seat 0 on a [`Sample`]. See [`Task::scorer`].
pub type Scorer<'a> = Box<dyn Fn(&mut Trial) -> Vec<i64> + Sync + 'a>;

/// A problem to evolve programs for.
///
/// Three methods are enough. This task asks for a program that doubles its input:
///
/// ```
/// use lithos_evolve::evaluate::Threads;
/// use lithos_evolve::params::Params;
/// use lithos_evolve::{Evolution, Format, Task, Trial};
///
/// struct Double;
///
/// impl Task for Double {
///     fn format(&self) -> Format {
///         Format::Cases(10)
///     }
///
///     fn input_words(&self) -> usize {
///         1
///     }
///
///     fn play(&self, trial: &mut Trial) -> [i64; 2] {
///         let x = trial.case as i32;
///         let answer = trial.run(0, &[x], trial.key).top;
///         [-i64::from(answer.abs_diff(2 * x)), 0]
///     }
/// }
///
/// let mut evolution = Evolution::new(&Double, Params::default(), 1)?;
/// while evolution.step(&mut Threads::default())?.outcome.row.score < 0 {}
/// println!("{}", evolution.state().latest.as_ref().unwrap().champion);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The other methods let a task be quicker, and say more about its champions. To give a task flags and
/// stored settings, see [`Setup`](crate::plugin::Setup).
pub trait Task: Send + Sync {
    /// Whether genomes play each other, or are tried alone.
    fn format(&self) -> Format;

    /// The length of the longest input, and so the least Max Memory.
    fn input_words(&self) -> usize;

    /// Plays one game or scores one case, and gives the points of seats 0 and 1. More is better.
    ///
    /// The result must depend on nothing but the task and what `trial` gives it.
    /// For a case, the second number is ignored. If it cannot be played, call [`Trial::fail`].
    fn play(&self, trial: &mut Trial) -> [i64; 2];

    /// What [`Task::play`] gives for each of the [`Format::Cases`] in turn, if it is quicker to do
    /// them together, as with [`Trial::run_each`]. That suits only a task that takes no chance from
    /// the trial.
    fn play_all(&self, _trial: &mut Trial) -> Option<Vec<i64>> {
        None
    }

    /// The least points that pass a case. A run stops, solved, once a genome passes every case.
    fn pass_mark(&self) -> Option<i64> {
        None
    }

    /// How many more cases, numbered after the others, are only reported and never selected on.
    fn held_out(&self) -> usize {
        0
    }

    /// Whether the task has its own [`Task::merit`], and takes no chance from its trials.
    ///
    /// Such a task, or one with a [plan](Task::plan), gets the best genome of the whole run for its
    /// champion. Any other gets the best of the latest generation.
    fn has_merit(&self) -> bool {
        false
    }

    /// How good a champion the genome in seat 0 would make, given its points on each case. More is
    /// better. Unless the task says otherwise, it is the number of cases passed.
    fn merit(&self, _trial: &mut Trial, _points: &[i64]) -> Option<i64> {
        None
    }

    /// Whether `genome`, if it passes every case, is the kind of solution that ends the run.
    fn can_solve(&self, _genome: &Genome) -> bool {
        true
    }

    /// What structured genomes have to work with.
    fn vocabulary(&self) -> Vocabulary {
        Vocabulary { inputs: self.input_words(), ..Vocabulary::default() }
    }

    /// How to go about attempt number `attempt` of a [search](crate::search) for a structured genome.
    /// Most tasks of cases do best with [`Plan::usual`]. With none, every generation plays every case,
    /// and there is only one attempt.
    fn plan(&self, _attempt: u32) -> Option<Plan> {
        None
    }

    /// A quicker way than [`Task::play`] to score one genome after another on a sample. Each must get
    /// the same number of results, but that need not be one for each case.
    fn scorer(&self, _sample: &Sample) -> Option<Scorer<'_>> {
        None
    }

    /// The task's own way to make genomes, in place of the one that the parameters choose.
    fn variation(&self, _params: &Params, _attempt: u32) -> Option<Box<dyn Variation + '_>> {
        None
    }

    /// The task's own way to choose parents, in place of the one that the parameters choose.
    fn selector<'a>(&'a self, _results: &Results<'a>) -> Option<Box<dyn Selector + 'a>> {
        None
    }

    /// Lines of text that show what a generation's champion does. It has seat 0, and the runner-up
    /// seat 1. This is called once a generation, and may set [`Trial::case`] as it likes.
    fn picture(&self, _trial: &mut Trial) -> String {
        String::new()
    }

    /// Lines of text that start a run, such as how its data were read.
    fn introduction(&self) -> String {
        String::new()
    }

    /// How good the champion is, for the end of a run, a summary of seeds and the report.
    fn assess(&self, _champion: &Champion) -> Assessment {
        Assessment::default()
    }

    /// The languages that [`Task::source`] writes. The end of a run and the report use the first.
    fn languages(&self) -> &'static [&'static str] {
        &[]
    }

    /// The champion as source code in one of [`Task::languages`].
    fn source(&self, _champion: &Champion, language: &str) -> Result<String, TaskError> {
        Err(TaskError(format!("this task cannot write {language}")))
    }

    /// The champion's source code for the end of a run, where it is to be read and need not stand alone.
    fn outline(&self, champion: &Champion) -> Option<Result<String, TaskError>> {
        self.languages().first().map(|language| self.source(champion, language))
    }

    /// What the report shows of the champion, beside its source code and its listing.
    /// It may play up to `games` games for that.
    fn figures(&self, champion: &Champion, _games: usize) -> Vec<Figure> {
        Vec::from_iter(Figure::of_picture(champion.trial(|trial| self.picture(trial))))
    }

    /// The names of fixed opponents. The report plots the champions' wins against each, as a score against
    /// a population that is itself changing cannot show progress.
    fn opponents(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// How many of `games` the genome that `engine` has at `index` wins against the opponent with this
    /// place in [`Task::opponents`]. All genomes should have the same luck.
    fn wins_against(
        &self,
        _opponent: usize,
        _engine: &Engine,
        _index: usize,
        _games: usize,
    ) -> u64 {
        0
    }

    /// A shorter genome that acts as `genome` does. To judge that by something other than the task's
    /// own trials, call [`simplify`] with another [`Sample`](crate::simplify::Sample).
    fn simplify(&self, genome: &Genome, sampling: Sampling, engine: &mut Engine) -> Simplified {
        simplify(genome, &Trials { task: self, sampling }, engine)
    }
}
