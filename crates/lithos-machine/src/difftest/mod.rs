//! The differential tester: holds every engine and shortcut against the reference interpreter.

mod generate;
mod shrink;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::generate::{CASES_PER_BATCH, generate};
use super::engine::{Engine, EngineKind, Inputs, Policy, Work};
use super::interpret::{self, Halt, Output};
use super::random::derive;
use super::{Genome, Input, Limits, Program};

/// Related genomes, each to be run on each input by one engine. Each such run is a case.
///
/// Code and results pass from run to run and from genome to genome, so a fault may need them all.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// The size of the machine.
    pub limits: Limits,
    /// The genomes.
    #[serde(with = "as_mnemonics")]
    pub genomes: Vec<Genome>,
    /// What each is run on.
    pub starts: Vec<Start>,
}

impl Batch {
    /// The one key of the runs that are made together.
    fn shared_key(&self) -> u64 {
        self.starts.first().map_or(0, |start| start.key)
    }
}

/// All that fixes a run, but for the genome and the limits.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// The input's words.
    pub input: Vec<i32>,
    /// Its lists.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lists: Vec<Vec<i32>>,
    /// Fixes the random bits.
    pub key: u64,
}

impl Start {
    fn input(&self) -> Input<'_> {
        Input::with_lists(&self.input, &self.lists)
    }
}

/// How many of a genome's answers are compared.
const ANSWERS: usize = 3;

/// People read and edit a batch's genomes, so they are spelt out.
mod as_mnemonics {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::Genome;

    pub fn serialize<S: Serializer>(genomes: &[Genome], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(genomes.iter().map(Genome::to_string))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<Genome>, D::Error> {
        let texts = Vec::<String>::deserialize(deserializer)?;
        texts.iter().map(|text| text.parse().map_err(D::Error::custom)).collect()
    }
}

/// How a case ended: as a task sees it, and in full.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ending {
    /// What a single run gives.
    pub output: Output,
    /// The whole state.
    pub halt: Halt,
    /// The output when all the batch's inputs are run together, with the key of the first.
    pub together: Output,
    /// The first answers when they are run together with key 0, unless the run timed out.
    pub answers: Option<Vec<i32>>,
}

/// An engine under test.
pub trait Subject: Sync {
    /// What a report calls it.
    fn name(&self) -> &str;

    /// The ending of each genome from each start, genome by genome, and the work that it took.
    fn run(&self, batch: &Batch) -> (Vec<Ending>, Work);
}

/// The engines that users can choose, and `auto` set to take its shortcuts even in short runs.
pub fn engines() -> Vec<Box<dyn Subject>> {
    let policies = [
        ("jit", EngineKind::Jit.into()),
        ("auto", EngineKind::Auto.into()),
        ("auto, eager to compile", Policy::eager_to_compile()),
        ("auto, eager to skip", Policy::eager_to_skip()),
        ("interp", EngineKind::Interp.into()),
    ];
    policies.into_iter().map(|(name, policy)| Box::new(Configured { name, policy }) as _).collect()
}

struct Configured {
    name: &'static str,
    policy: Policy,
}

impl Subject for Configured {
    fn name(&self) -> &str {
        self.name
    }

    fn run(&self, batch: &Batch) -> (Vec<Ending>, Work) {
        let mut engine = Engine::with_policy(self.policy, batch.limits);
        let (mut endings, mut work) = (Vec::new(), Work::default());
        let inputs = Inputs::new(&batch.starts.iter().map(|it| &it.input).collect::<Vec<_>>())
            .with_lists(batch.starts.iter().map(|it| it.lists.clone()).collect());
        // Two generations, so that the second inherits from the first.
        for generation in batch.genomes.chunks(batch.genomes.len().div_ceil(2).max(1)) {
            engine.load(generation);
            let mut runner = engine.runner();
            for index in 0..generation.len() {
                let together = runner.run_each(index, &inputs, batch.shared_key());
                let all = runner.answer_each(index, &inputs, ANSWERS);
                let answers: Vec<_> = (0..inputs.count())
                    .map(|row| {
                        (all.timed_out()[row] == 0)
                            .then(|| (0..ANSWERS).map(|it| all.column(it)[row]).collect())
                    })
                    .collect();
                let starts = batch.starts.iter().zip(together).zip(answers);
                endings.extend(starts.map(|((start, together), answers)| Ending {
                    output: runner.run(index, start.input(), start.key),
                    halt: runner.run_whole(index, start.input(), start.key),
                    together,
                    answers,
                }));
            }
            work += runner.work();
        }
        (endings, work)
    }
}

/// A batch in which a subject departs from the reference interpreter.
#[derive(Debug)]
pub struct Difference {
    /// The name of the engine.
    pub subject: String,
    /// The batch.
    pub batch: Batch,
    /// The case, and how it differs.
    pub detail: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "engine `{}` differs from the interpreter\n{}", self.subject, self.detail)
    }
}

/// Tests at least `cases` cases made from `seed`, telling `progress` of each number done.
///
/// Gives the work of all subjects, or the first difference, shrunk.
pub fn search(
    subjects: &[Box<dyn Subject>],
    seed: u64,
    cases: u64,
    progress: impl Fn(u64) + Sync,
) -> Result<Work, Difference> {
    let total = std::sync::Mutex::new(Work::default());
    let failure = (0..cases.div_ceil(CASES_PER_BATCH)).into_par_iter().find_map_any(|number| {
        let outcome = check(subjects, &generate(derive(seed, number)));
        progress(CASES_PER_BATCH);
        outcome.map(|work| *total.lock().expect("no thread panicked") += work).err()
    });
    match failure {
        Some(found) => Err(shrink::shrink(found, subjects)),
        None => Ok(total.into_inner().expect("no thread panicked")),
    }
}

/// Holds each subject against the reference interpreter on one batch, whose inputs fit in memory.
pub fn check(subjects: &[Box<dyn Subject>], batch: &Batch) -> Result<Work, Difference> {
    let mut expected = Vec::new();
    for genome in &batch.genomes {
        let program = Program::link(genome);
        for start in &batch.starts {
            let [halt, shared, keyless] = [start.key, batch.shared_key(), 0]
                .map(|key| interpret::run(&program, batch.limits, start.input(), key));
            let answers = keyless.answers().map(|all| all.take(ANSWERS).collect());
            let [output, together] =
                [&halt, &shared].map(|&Halt { top, second, .. }| Output { top, second });
            expected.push((genome, start, Ending { output, halt, together, answers }));
        }
    }
    let mut total = Work::default();
    for subject in subjects {
        let differs =
            |detail| Difference { subject: subject.name().into(), batch: batch.clone(), detail };
        let (endings, work) = catch_unwind(AssertUnwindSafe(|| subject.run(batch)))
            .map_err(|_| differs("  it panicked".into()))?;
        assert_eq!(endings.len(), expected.len(), "an ending for each case");
        if let Some(((genome, start, expected), got)) =
            expected.iter().zip(&endings).find(|((.., expected), got)| expected != *got)
        {
            return Err(differs(describe(batch.limits, genome, start, expected, got)));
        }
        total += work;
    }
    Ok(total)
}

fn describe(
    limits: Limits,
    genome: &Genome,
    start: &Start,
    expected: &Ending,
    got: &Ending,
) -> String {
    let mut words = expected.halt.memory.iter().zip(&got.halt.memory);
    let address = words.position(|(expected, got)| expected != got);
    let summary = |Ending { output, halt, together, answers }: &Ending| {
        let word =
            address.map(|at| format!(", memory[{at}] {}", halt.memory[at])).unwrap_or_default();
        let [output, together] = [output, together].map(|it| format!("{},{}", it.top, it.second));
        format!("output {output}, among other inputs {together}, answers {answers:?}; {halt}{word}")
    };
    [
        format!("  genome:      {genome}"),
        format!("  input:       {:?}, lists {:?}, key {}", start.input, start.lists, start.key),
        format!("  limits:      memory {}, time {}", limits.memory(), limits.time()),
        format!("  interpreter: {}", summary(expected)),
        format!("  engine:      {}", summary(got)),
    ]
    .join("\n")
}
