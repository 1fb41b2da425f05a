//! The Argus task: the genome is the dog's brain, and picks each command from the world's tests.

mod map;
mod program;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use argus_core::{Exercise, Source};
use argus_runtime::{Command, Senses, Start, Test};
use lithos_evolve::Scorer;
use lithos_evolve::breed::Vocabulary;
use lithos_evolve::params::{Params, Selection};
use lithos_evolve::plugin::{Flag, Flags, Setup};
use lithos_evolve::search::{Plan, Sample};
use lithos_evolve::{Champion, Figure, Format, Task, TaskError, Trial};
use lithos_machine::engine::Inputs;
use lithos_machine::interpret::Output;
use serde::{Deserialize, Serialize};

use self::map::{MAX_STATES, Map};

/// The genome's input: -1 for each test that holds, else 0. Those that commands depend on come first.
#[rustfmt::skip]
pub const TESTS: [Test; 16] = [
    Test::IsClear, Test::AtDoor, Test::HasBone, Test::AtBone, Test::IsInside,
    Test::AtX1, Test::AtY1, Test::AtX2, Test::AtY2, Test::AtX3, Test::AtY3, Test::AtX4,
    Test::FacingNorth, Test::FacingEast, Test::FacingSouth, Test::FacingWest,
];

/// The key of every run, so that a genome is a function of what the dog senses.
const KEY: u64 = 0;
const DECISIONS: i32 = Command::ALL.len() as i32 + 1;

/// A command, or `None` to stop.
type Decision = Option<Command>;
/// A genome's decision on each of the map's senses, once it has met them.
type Table = Vec<Option<Decision>>;

const EXERCISE: Flag =
    Flag::new("exercise", "NAME", "For the argus task: a built-in exercise, or an exercise file");

/// The settings of the `argus` task: which exercise a run is for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DogSetup {
    /// As it was given.
    name: String,
    /// The contents of its file, unless it is built in.
    text: Option<String>,
    /// The full path of that file, so that a resumed run can notice a change. Runs of format 1 have none.
    #[serde(default)]
    file: Option<String>,
}

impl Setup for DogSetup {
    const NAME: &str = "argus";
    const ABOUT: &str = "Steer the Argus dog through an exercise";
    const FLAGS: &[Flag] = &[EXERCISE];

    fn from_flags(flags: &Flags, stored: Option<&Self>) -> Result<Self, TaskError> {
        let asked = match (flags.parse::<String>(EXERCISE)?, stored) {
            (Some(name), _) => Self::find(name)?,
            // A run whose file is gone goes on with its own copy.
            (None, Some(stored)) => match stored.file.as_ref().unwrap_or(&stored.name) {
                file if stored.text.is_some() && Path::new(file).is_file() => {
                    Self { text: Some(read(file)?), ..stored.clone() }
                }
                _ => stored.clone(),
            },
            (None, None) => {
                let names = Exercise::names().collect::<Vec<_>>().join(", ");
                return Err(TaskError(format!(
                    "the argus task needs --exercise: a file, or one of {names}"
                )));
            }
        };
        // The same file may go by another path.
        let same = stored.filter(|stored| asked.text.is_some() && stored.text == asked.text);
        Ok(same.cloned().unwrap_or(asked))
    }

    fn build(&self, _: &Params, _: u64) -> Result<Arc<dyn Task>, TaskError> {
        Ok(Arc::new(Dog::new(self.exercise()?)?))
    }

    fn defaults(&self) -> Params {
        Params::structured(TESTS.len())
    }

    fn classic_defaults(&self) -> Params {
        Dog::defaults()
    }

    fn input_files(&self) -> Vec<&str> {
        Vec::from_iter(self.file.as_deref())
    }
}

fn read(file: &str) -> Result<String, TaskError> {
    let text = files::read_text(file.as_ref(), Start::FILE_LIMIT).map_err(TaskError::new)?;
    Ok(Source::new(file, &text).text().into())
}

impl DogSetup {
    fn find(name: String) -> Result<Self, TaskError> {
        if Exercise::built_in(&name).is_some() {
            return Ok(Self { name, text: None, file: None });
        }
        Exercise::find(&name, read).map_err(TaskError::new)?;
        let file = Path::new(&name).canonicalize().ok().map(|path| path.to_string_lossy().into());
        Ok(Self { text: Some(read(&name)?), name, file })
    }

    fn exercise(&self) -> Result<Exercise, TaskError> {
        let parse = |text: &String| Exercise::parse(&Source::new(&self.name, text)).ok();
        (self.text.as_ref().map_or_else(|| Exercise::built_in(&self.name), parse))
            .ok_or_else(|| TaskError(format!("this release cannot read {self}")))
    }
}

impl fmt::Display for DogSetup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the argus task for the exercise {}", self.name.escape_debug())?;
        let checksum = self.text.as_ref().map(|text| crc32fast::hash(text.as_bytes()));
        checksum.map_or(Ok(()), |checksum| write!(formatter, " (checksum {checksum:08x})"))
    }
}

/// An exercise as a task. A case is all of its starts that look alike to the dog.
pub struct Dog {
    exercise: Exercise,
    map: Map,
    cases: Vec<Vec<(usize, u32)>>,
    /// The input for each of the map's senses.
    inputs: Inputs,
}

impl Dog {
    /// Maps every state that a dog can reach in `exercise`.
    pub fn new(exercise: Exercise) -> Result<Self, TaskError> {
        if exercise.judges_program() {
            return Err(TaskError(format!(
                "the goal of {} limits a program's procedures or statements, which a genome does not have",
                exercise.name
            )));
        }
        let too_large = || {
            TaskError(format!(
                "in {} a dog can reach more states than the limit of {MAX_STATES}",
                exercise.name
            ))
        };
        let map = Map::new(&exercise).ok_or_else(too_large)?;
        let mut cases = vec![Vec::new(); map.senses.len()];
        map.starts.iter().for_each(|&start| cases[map.nodes[start.1 as usize].senses].push(start));
        cases.retain(|starts| !starts.is_empty());
        let inputs = Inputs::new(&map.senses.iter().copied().map(input).collect::<Vec<_>>());
        Ok(Self { exercise, map, cases, inputs })
    }

    /// The parameters that suit classic genomes.
    pub fn defaults() -> Params {
        Params {
            population: 1000,
            max_size: 100,
            max_memory: 32,
            max_time: 100,
            selection: Selection::Lexicase,
            ..Params::default()
        }
    }

    fn blank_table(&self) -> Table {
        vec![None; self.map.senses.len()]
    }

    /// The points of the genome in seat 0 over `starts`. It is asked only what `table` lacks.
    fn run(&self, starts: &[(usize, u32)], table: &mut Table, trial: &mut Trial) -> i64 {
        let mut brain = |senses: usize| {
            *table[senses]
                .get_or_insert_with(|| decision(trial.run(0, &input(self.map.senses[senses]), KEY)))
        };
        starts.iter().map(|&start| self.score(start, &mut brain)).sum()
    }

    /// 0 for a run that passes. Any other loses a point, and its distance from the goal both at its
    /// nearest and at its end.
    fn score(&self, (world, start): (usize, u32), mut brain: impl FnMut(usize) -> Decision) -> i64 {
        let world = self.exercise.worlds().nth(world).expect("the map is of these worlds");
        let mut node = &self.map.nodes[start as usize];
        let mut judge = self.exercise.judge(world, node.state);
        let mut nearest = node.distance;
        // A brain has no memory, so to meet a state again is to loop for ever. This is Brent's check.
        let (mut marked, mut actions) = (start, 0_u32);
        let stopped = loop {
            let Some(command) = brain(node.senses) else { break true };
            let Some(next) = node.next[command as usize].filter(|&next| next != marked) else {
                break false;
            };
            actions += 1;
            if actions.is_power_of_two() {
                marked = next;
            }
            node = &self.map.nodes[next as usize];
            judge.observe(node.state);
            nearest = nearest.min(node.distance);
        };
        let passed = stopped && judge.first_miss().is_none();
        if passed { 0 } else { -1 - i64::from(nearest) - i64::from(node.distance) }
    }
}

fn input(senses: Senses) -> [i32; TESTS.len()] {
    TESTS.map(|test| -i32::from(senses.holds(test)))
}

/// The output modulo 6 numbers the commands, and 5 is stop.
fn decision(output: Output) -> Decision {
    Command::ALL.get(output.top.rem_euclid(DECISIONS) as usize).copied()
}

impl Task for Dog {
    fn format(&self) -> Format {
        Format::Cases(self.cases.len())
    }

    fn input_words(&self) -> usize {
        TESTS.len()
    }

    fn play(&self, trial: &mut Trial) -> [i64; 2] {
        [self.run(&self.cases[trial.case], &mut self.blank_table(), trial), 0]
    }

    fn play_all(&self, trial: &mut Trial) -> Option<Vec<i64>> {
        let mut table = self.blank_table();
        Some(self.cases.iter().map(|starts| self.run(starts, &mut table, trial)).collect())
    }

    fn vocabulary(&self) -> Vocabulary {
        let labels = (0..DECISIONS).collect();
        Vocabulary { inputs: TESTS.len(), labels, no_loops: true, ..Vocabulary::default() }
    }

    fn plan(&self, attempt: u32) -> Option<Plan> {
        // With no loops, a run takes no more steps than its genome is long.
        Some(Plan::usual(attempt, u32::MAX))
    }

    fn scorer(&self, sample: &Sample) -> Option<Scorer<'_>> {
        let cases = sample.cases.clone();
        Some(Box::new(move |trial| {
            let outputs = trial.run_each(0, &self.inputs, KEY);
            let score = |&start| self.score(start, |senses| decision(outputs[senses]));
            cases.iter().map(|&case| self.cases[case].iter().map(score).sum()).collect()
        }))
    }

    fn pass_mark(&self) -> Option<i64> {
        Some(0)
    }

    /// The brain as an Argus program, which acts the same from every start.
    fn picture(&self, trial: &mut Trial) -> String {
        let mut table = self.blank_table();
        self.run(&self.map.starts, &mut table, trial);
        let table = self.map.senses.iter().zip(table);
        program::print(&table.filter_map(|(&senses, met)| Some((senses, met?))).collect::<Vec<_>>())
    }

    fn languages(&self) -> &'static [&'static str] {
        &["argus"]
    }

    fn source(&self, champion: &Champion, _: &str) -> Result<String, TaskError> {
        Ok(champion.trial(|trial| self.picture(trial)))
    }

    /// The source code is all that there is to show.
    fn figures(&self, _: &Champion, _: usize) -> Vec<Figure> {
        Vec::new()
    }
}
