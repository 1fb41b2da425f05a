//! One game or case, as a task sees it.

use lithos_machine::engine::{Answers, Engine, Input, Inputs, Runner};
use lithos_machine::interpret::{self, Halt, Output};
use lithos_machine::{Genome, Limits};

/// One game or case: the task's only access to the genomes in it.
pub struct Trial<'r, 'e> {
    /// The source of all chance in this trial. Give each run its own key from
    /// [`derive`](lithos_machine::random::derive).
    pub key: u64,
    /// Which case this is, for [`Format::Cases`](crate::Format::Cases).
    pub case: usize,
    runner: &'r mut Runner<'e>,
    seats: [usize; 2],
    observer: Option<&'r mut Observer<'r>>,
    failure: Option<String>,
    /// Present while runs are repeated on the reference interpreter: the first on which it differs.
    check: Option<Check>,
}

type Check = Result<(), Box<Disagreement>>;

/// Is shown each run of a trial: its seat, input, key and output.
type Observer<'a> = dyn FnMut(usize, Input, u64, Output) + 'a;

/// A run on which the engine and the reference interpreter differ.
#[derive(Debug, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("the engine gave {got:?}, and the interpreter {expected:?}")]
pub struct Disagreement {
    /// The genome that ran.
    pub genome: Genome,
    /// The size of its machine.
    pub limits: Limits,
    /// The words that its memory started with.
    pub input: Vec<i32>,
    /// The items of the inputs that are lists.
    pub lists: Vec<Vec<i32>>,
    /// The key of its random bits.
    pub key: u64,
    /// From the engine: the top word and the second, or the run's answers.
    pub got: Vec<i32>,
    /// The same from the interpreter.
    pub expected: Vec<i32>,
}

impl<'r, 'e> Trial<'r, 'e> {
    /// A trial of the loaded genomes with the indices in `seats`.
    pub fn new(runner: &'r mut Runner<'e>, seats: [usize; 2], key: u64) -> Self {
        Self { key, case: 0, runner, seats, observer: None, failure: None, check: None }
    }

    /// Runs the genome in `seat`: 0 for the first player or the only one, 1 for the second.
    #[inline]
    pub fn run<'i>(&mut self, seat: usize, input: impl Into<Input<'i>>, key: u64) -> Output {
        let input = input.into();
        let output = self.runner.run(self.seats[seat], input, key);
        self.show(seat, input, key, output);
        output
    }

    /// What [`Trial::run`] gives for each of `inputs`, often several times sooner.
    pub fn run_each(&mut self, seat: usize, inputs: &Inputs, key: u64) -> Vec<Output> {
        let outputs = self.runner.run_each(self.seats[seat], inputs, key);
        if self.observer.is_some() || self.check.is_some() {
            let mut words = Vec::new();
            for (index, &output) in outputs.iter().enumerate() {
                self.show(seat, inputs.get(index, &mut words), key, output);
            }
        }
        outputs
    }

    /// The first `outputs` answers to each of `inputs`, and which runs timed out. See
    /// [`Runner::answer_each`]. This is the quickest way to run a structured genome.
    pub fn answer_each(&mut self, seat: usize, inputs: &Inputs, outputs: usize) -> &Answers {
        if self.observer.is_some() {
            self.run_each(seat, inputs, 0);
        }
        let (engine, genome) = (self.runner.engine(), self.seats[seat]);
        let answers = self.runner.answer_each(genome, inputs, outputs);
        if let Some(check) = &mut self.check {
            let mut words = Vec::new();
            for index in 0..inputs.count() {
                let in_time = (0..outputs).filter(|_| answers.timed_out()[index] == 0);
                let got = in_time.map(|output| answers.column(output)[index]).collect();
                let expected =
                    |halt: Halt| halt.answers().into_iter().flatten().take(outputs).collect();
                compare(check, engine, genome, inputs.get(index, &mut words), 0, got, expected);
            }
        }
        answers
    }

    /// The genome in `seat`.
    pub fn genome(&self, seat: usize) -> &'e Genome {
        self.runner.engine().genome(self.seats[seat])
    }

    /// The size of the machine.
    pub fn limits(&self) -> lithos_machine::Limits {
        self.runner.engine().limits()
    }

    #[inline]
    fn show(&mut self, seat: usize, input: Input, key: u64, output: Output) {
        if let Some(observer) = &mut self.observer {
            observer(seat, input, key, output);
        }
        if let Some(check) = &mut self.check {
            let (got, expected) =
                (vec![output.top, output.second], |halt: Halt| vec![halt.top, halt.second]);
            compare(check, self.runner.engine(), self.seats[seat], input, key, got, expected);
        }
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
            check: self.check.take(),
        };
        let result = play(&mut trial);
        (self.failure, self.check) = (self.failure.take().or(trial.failure), trial.check);
        result
    }

    /// Does `play` with every run repeated on the reference interpreter.
    pub fn checked<T>(
        &mut self,
        play: impl FnOnce(&mut Trial) -> T,
    ) -> Result<T, Box<Disagreement>> {
        self.check = Some(Ok(()));
        let result = play(self);
        self.check.take().unwrap_or(Ok(())).map(|()| result)
    }
}

/// Repeats a run on the reference interpreter, and notes it if `read` makes other than `got` of that.
#[cold]
fn compare(
    check: &mut Check,
    engine: &Engine,
    genome: usize,
    input: Input,
    key: u64,
    got: Vec<i32>,
    read: impl Fn(Halt) -> Vec<i32>,
) {
    let expected = read(interpret::run(engine.program(genome), engine.limits(), input, key));
    if got != expected && check.is_ok() {
        let (genome, lists) = (engine.genome(genome).clone(), input.lists().to_vec());
        let input = input.words().to_vec();
        *check = Err(Box::new(Disagreement {
            genome,
            limits: engine.limits(),
            input,
            lists,
            key,
            got,
            expected,
        }));
    }
}
