//! A task that a program supplies ready made, with no settings.
//!
//! Its runs store a fingerprint of how it scores a few genomes, so that a change to its code is noticed.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use lithos_machine::engine::{Engine, EngineKind};
use lithos_machine::random::derive;
use lithos_machine::{Genome, Limits};
use serde::{Deserialize, Serialize};

use super::{AnySetup, Erased, Flag, StoredTask};
use crate::params::{Params, TaskParameter};
use crate::{Format, Task, TaskError, Trial};

/// What all such tasks are stored under.
pub(super) const KIND: &str = "custom";

// A change to any of these three would change the fingerprints that runs have stored.
const PROBES: [&str; 4] = ["-", "CONST1", "CONST1 INC", "DUP MUL ADD DEC"];
const MOST_CASES: usize = 1000;
const GAMES: usize = 16;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Identity {
    pub name: String,
    /// Runs of format 1 have none.
    #[serde(default)]
    pub fingerprint: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Fixed {
    pub identity: Identity,
    pub task: Arc<dyn Task>,
    pub defaults: Params,
}

/// A checksum of the task's shape, and of the points and inputs that it gives the probes.
pub(super) fn fingerprint(task: &dyn Task) -> u32 {
    let mut checksum = crc32fast::Hasher::new();
    let mut add = |number: i64| checksum.update(&number.to_le_bytes());
    let trials = match task.format() {
        Format::Game => GAMES,
        Format::Cases(count) => count + task.held_out(),
    };
    [trials, task.held_out(), task.input_words()].into_iter().for_each(|count| add(count as i64));
    task.pass_mark().into_iter().for_each(&mut add);

    // An input too long for any machine is refused once the run's parameters are checked.
    if let Ok(limits) = Limits::new(task.input_words().max(2) as u64, 100) {
        let mut engine = Engine::new(EngineKind::Interp, limits);
        engine.load(&PROBES.map(|text| text.parse::<Genome>().expect("the probes are genomes")));
        let mut runner = engine.runner();
        for number in (0..trials).step_by(trials.div_ceil(MOST_CASES).max(1)) {
            for probe in 0..PROBES.len() {
                let seats = [probe, (probe + number) % PROBES.len()];
                let mut trial = Trial::new(&mut runner, seats, derive(0, number as u64));
                trial.case = if task.format() == Format::Game { 0 } else { number };
                let points = trial.observed(|trial| task.play(trial), &mut |_, input, _, _| {
                    input
                        .words()
                        .iter()
                        .chain(input.lists().iter().flatten())
                        .for_each(|&word| add(word.into()))
                });
                points.into_iter().for_each(&mut add);
            }
        }
    }
    checksum.finalize()
}

impl fmt::Display for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the {} task", self.identity.name.escape_debug())
    }
}

impl Erased for Fixed {
    fn name(&self) -> &str {
        &self.identity.name
    }

    fn parameters(&self) -> &'static [TaskParameter] {
        &[]
    }

    fn build(&self, _: &Params, _: u64) -> Result<Arc<dyn Task>, TaskError> {
        Ok(self.task.clone())
    }

    fn defaults(&self) -> Params {
        self.defaults
    }

    fn classic_defaults(&self) -> Params {
        self.defaults
    }

    fn starts_at_random(&self) -> bool {
        false
    }

    fn is_same_task(&self, stored: &AnySetup) -> bool {
        (&*stored.0 as &dyn Any).downcast_ref().is_some_and(|Self { identity, .. }| {
            identity.name == self.identity.name
                && (identity.fingerprint.is_none()
                    || identity.fingerprint == self.identity.fingerprint)
        })
    }

    fn exported_flags(&self) -> Vec<(Flag, String)> {
        Vec::new()
    }

    fn input_files(&self) -> Vec<&str> {
        Vec::new()
    }

    fn stored(&self) -> StoredTask {
        StoredTask::new(KIND, &self.identity)
    }
}
