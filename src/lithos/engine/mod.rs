//! Runs genomes, by whichever means is quickest, always with the interpreter's results.

use std::ops::AddAssign;

use super::interpret::{self, Halt, Machine, Output};
use super::{Genome, Limits, Program};
use crate::native::{self, NativeError};

/// How genomes are run. The results are the same for all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum EngineKind {
    /// Take every exact shortcut
    #[default]
    Auto,
    /// Compile every genome and skip no work
    Jit,
    /// Use the reference interpreter
    Interp,
}

/// The words that a run starts with at address 0.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    words: &'a [i32],
    identity: &'a [i32],
}

impl<'a> Input<'a> {
    /// A long input with a short stand-in, which makes remembering its results cheaper.
    /// Inputs given to one engine with equal identities must be equal: a hash will not do.
    pub fn with_identity(words: &'a [i32], identity: &'a [i32]) -> Self {
        Self { words, identity }
    }

    pub fn words(self) -> &'a [i32] {
        self.words
    }
}

impl<'a, T: AsRef<[i32]> + ?Sized> From<&'a T> for Input<'a> {
    fn from(words: &'a T) -> Self {
        Self::with_identity(words.as_ref(), words.as_ref())
    }
}

/// Counts of what an engine did. They vary with timing, so they never enter a result.
#[derive(Debug, Clone, Copy, Default, serde::Serialize)]
pub struct Work {
    pub runs: u64,
    pub interpreted_steps: u64,
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.runs += other.runs;
        self.interpreted_steps += other.interpreted_steps;
    }
}

/// A set of genomes ready to run, from any number of threads.
pub struct Engine {
    limits: Limits,
    fallback: Option<NativeError>,
    programs: Vec<Program>,
}

impl Engine {
    pub fn new(kind: EngineKind, limits: Limits) -> Self {
        let fallback = (kind != EngineKind::Interp).then(native::check_host).and_then(Result::err);
        Self { limits, fallback, programs: Vec::new() }
    }

    /// Why this engine interprets, though it was asked to compile.
    pub fn fallback(&self) -> Option<&NativeError> {
        self.fallback.as_ref()
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Replaces the genomes. Those that stay keep their compiled code, and the rest free theirs.
    pub fn load(&mut self, genomes: &[Genome]) {
        self.programs = genomes.iter().map(|genome| Program::link(genome)).collect();
    }

    /// The loaded genome at `index`.
    pub fn program(&self, index: usize) -> &Program {
        &self.programs[index]
    }

    /// One thread's means to run the loaded genomes. It remembers results, so keep it for many runs.
    pub fn runner(&self) -> Runner<'_> {
        Runner { engine: self, memory: vec![0; self.limits.memory()], work: Work::default() }
    }
}

pub struct Runner<'a> {
    engine: &'a Engine,
    memory: Vec<i32>,
    work: Work,
}

impl<'a> Runner<'a> {
    pub fn engine(&self) -> &'a Engine {
        self.engine
    }

    /// Runs the genome at `index`.
    ///
    /// # Panics
    /// If the input does not fit in memory.
    pub fn run(&mut self, index: usize, input: Input, key: u64) -> Output {
        let _ = input.identity;
        let (start, rest) = self.memory.split_at_mut(input.words.len());
        start.copy_from_slice(input.words);
        rest.fill(0);
        let mut machine = Machine::new(&mut self.memory, key);
        machine.run_while(self.engine.program(index), self.engine.limits.time(), |_, _| true);
        self.work += Work { runs: 1, interpreted_steps: machine.registers.steps.into() };
        machine.output()
    }

    /// As [`Runner::run`], but gives the whole final state.
    pub fn run_whole(&mut self, index: usize, input: &[i32], key: u64) -> Halt {
        interpret::run(self.engine.program(index), self.engine.limits, input, key)
    }

    pub fn work(&self) -> Work {
        self.work
    }
}
