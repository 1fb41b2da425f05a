//! One game or case, as a task sees it.

use lithos_machine::Genome;
use lithos_machine::engine::{Input, Inputs, Runner};
use lithos_machine::interpret::{self, Output};

/// One game or case: the task's only access to the genomes in it.
pub struct Trial<'r, 'e> {
    /// The source of all chance in this trial. Give each run its own key from
    /// [`derive`](lithos_machine::random::derive).
    pub key: u64,
    /// Which case this is, for [`Format::Cases`].
    pub case: usize,
    runner: &'r mut Runner<'e>,
    seats: [usize; 2],
    observer: Option<&'r mut Observer<'r>>,
    failure: Option<String>,
}

/// Is shown each run of a trial: its seat, input, key and output.
type Observer<'a> = dyn FnMut(usize, &[i32], u64, Output) + 'a;

/// A run on which the engine and the reference interpreter differ.
#[derive(Debug, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("the engine left {got:?} on top of the stack, and the interpreter {expected:?}")]
pub struct Disagreement {
    /// The genome that ran.
    pub genome: Genome,
    /// The words that its memory started with.
    pub input: Vec<i32>,
    /// The key of its random bits.
    pub key: u64,
    /// The top word and the second, from the engine.
    pub got: [i32; 2],
    /// The same from the interpreter.
    pub expected: [i32; 2],
}

impl<'r, 'e> Trial<'r, 'e> {
    /// A trial of the loaded genomes with the indices in `seats`.
    pub fn new(runner: &'r mut Runner<'e>, seats: [usize; 2], key: u64) -> Self {
        Self { key, case: 0, runner, seats, observer: None, failure: None }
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

    /// Says that this trial cannot be played, as when a simulator breaks down. Whatever points the task
    /// then gives, evolution stops with `reason`, and keeps the generation before.
    pub fn fail(&mut self, reason: impl ToString) {
        self.failure.get_or_insert_with(|| reason.to_string());
    }

    /// The reason that [`Trial::fail`] was given, if it was called.
    #[inline]
    pub fn take_failure(&mut self) -> Option<String> {
        self.failure.take()
    }

    /// Does `play`, and shows `observer` the seat, input, key and output of every run.
    pub fn observed<T>(
        &mut self,
        play: impl FnOnce(&mut Trial) -> T,
        observer: &mut Observer,
    ) -> T {
        let Self { key, case, seats, .. } = *self;
        let mut trial = Trial {
            key,
            case,
            runner: self.runner,
            seats,
            observer: Some(observer),
            failure: None,
        };
        let result = play(&mut trial);
        self.failure = self.failure.take().or(trial.failure);
        result
    }

    /// Does `play` with every run repeated on the reference interpreter.
    pub fn checked<T>(
        &mut self,
        play: impl FnOnce(&mut Trial) -> T,
    ) -> Result<T, Box<Disagreement>> {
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
