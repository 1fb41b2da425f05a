//! What evolution needs to know of a problem.

use super::Genome;
use super::engine::{Input, Inputs, Runner};
use super::interpret::{self, Output};

/// How genomes are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Two genomes meet in each trial, and the one with more points wins.
    Game,
    /// Each genome is tried alone on this many cases.
    Cases(usize),
}

/// A problem to evolve programs for.
///
/// Three methods are enough. This task asks for a program that doubles its input:
///
/// ```
/// use argus_lithos::lithos::evaluate::Threads;
/// use argus_lithos::lithos::params::Params;
/// use argus_lithos::lithos::{Evolution, Format, Task, Trial};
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
/// [`command::main`](super::command::main) gives a task the whole `lithos evolve` command line.
pub trait Task: Send + Sync {
    /// Whether genomes play each other, or are tried alone.
    fn format(&self) -> Format;

    /// The length of the longest input, and so the least Max Memory.
    fn input_words(&self) -> usize;

    /// Plays one game or scores one case, and gives the points of seats 0 and 1. More is better.
    ///
    /// The result must depend on nothing but the task and what `trial` gives it.
    /// For a case, the second number is ignored.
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

    /// Lines of text that show what a generation's champion does. It has seat 0, and the runner-up
    /// seat 1. This is called once a generation, and may set [`Trial::case`] as it likes.
    fn picture(&self, _trial: &mut Trial) -> String {
        String::new()
    }
}

/// One game or case: the task's only access to the genomes in it.
pub struct Trial<'r, 'e> {
    /// The source of all chance in this trial. Give each run its own key from
    /// [`derive`](super::random::derive).
    pub key: u64,
    /// Which case this is, for [`Format::Cases`].
    pub case: usize,
    runner: &'r mut Runner<'e>,
    seats: [usize; 2],
    observer: Option<&'r mut Observer<'r>>,
}

/// Is shown each run of a trial: its seat, input, key and output.
type Observer<'a> = dyn FnMut(usize, &[i32], u64, Output) + 'a;

/// A run on which the engine and the reference interpreter differ.
#[derive(Debug, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("the engine left {got:?} on top of the stack, and the interpreter {expected:?}")]
pub struct Disagreement {
    pub genome: Genome,
    pub input: Vec<i32>,
    pub key: u64,
    /// The top word and the second, from the engine.
    pub got: [i32; 2],
    /// The same from the interpreter.
    pub expected: [i32; 2],
}

impl<'r, 'e> Trial<'r, 'e> {
    /// A trial of the loaded genomes with the indices in `seats`.
    pub fn new(runner: &'r mut Runner<'e>, seats: [usize; 2], key: u64) -> Self {
        Self { key, case: 0, runner, seats, observer: None }
    }

    /// Runs the genome in `seat`: 0 for the first player or the only one, 1 for the second.
    #[inline]
    pub fn run<'i>(&mut self, seat: usize, input: impl Into<Input<'i>>, key: u64) -> Output {
        let input = input.into();
        let output = self.runner.run(self.seats[seat], input, key);
        if let Some(observer) = &mut self.observer {
            observer(seat, input.words(), key, output);
        }
        output
    }

    /// What [`Trial::run`] gives for each of `inputs`, often several times sooner.
    pub fn run_each(&mut self, seat: usize, inputs: &Inputs, key: u64) -> Vec<Output> {
        let outputs = self.runner.run_each(self.seats[seat], inputs, key);
        if let Some(observer) = &mut self.observer {
            let mut words = Vec::new();
            for (index, &output) in outputs.iter().enumerate() {
                inputs.read(index, &mut words);
                observer(seat, &words, key, output);
            }
        }
        outputs
    }

    /// Does `play`, and shows `observer` the seat, input, key and output of every run.
    pub fn observed<T>(self, play: impl FnOnce(&mut Trial) -> T, observer: &mut Observer) -> T {
        let Self { key, case, runner, seats, .. } = self;
        play(&mut Trial { key, case, runner, seats, observer: Some(observer) })
    }

    /// Does `play` with every run repeated on the reference interpreter.
    pub fn checked<T>(self, play: impl FnOnce(&mut Trial) -> T) -> Result<T, Box<Disagreement>> {
        let (engine, seats) = (self.runner.engine(), self.seats);
        let mut disagreement = None;
        let points = self.observed(play, &mut |seat, input, key, got| {
            let program = engine.program(seats[seat]);
            let halt = interpret::run(program, engine.limits(), input, key);
            let (got, expected) = ([got.top, got.second], [halt.top, halt.second]);
            if got != expected && disagreement.is_none() {
                let genome = program.iter().map(|instruction| instruction.opcode).collect();
                let input = input.to_vec();
                disagreement = Some(Box::new(Disagreement { genome, input, key, got, expected }));
            }
        });
        disagreement.map_or(Ok(points), Err)
    }
}
