//! Runs genomes, by whichever means is quickest, always with the interpreter's results.

mod fast_forward;
mod library;
mod lineage;
mod lockstep;
mod memo;
mod pairs;
mod policy;
mod runner;
mod scratch;
mod tier;
mod tiered;

use std::ops::AddAssign;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use cranelift_codegen::isa::OwnedTargetIsa;
use rayon::prelude::*;

use self::library::Library;
use self::lineage::{Family, Member};
pub use self::lockstep::Inputs;
use self::memo::Memo;
pub use self::policy::EngineKind;
pub(crate) use self::policy::Policy;
pub use self::runner::Runner;
use super::{Genome, Limits, Program};
use native::{self, NativeError, OptLevel};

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
#[derive(Debug, Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Work {
    pub executed_runs: u64,
    pub compiled_steps: u64,
    pub interpreted_steps: u64,
    /// Steps of executed runs that were skipped.
    pub fast_forwarded_steps: u64,
    pub remembered_runs: u64,
    pub remembered_steps: u64,
    /// Runs that were made together with others. The other counts leave them out.
    pub lockstep_runs: u64,
    pub compilations: u64,
    pub compile_seconds: f64,
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.executed_runs += other.executed_runs;
        self.compiled_steps += other.compiled_steps;
        self.fast_forwarded_steps += other.fast_forwarded_steps;
        self.interpreted_steps += other.interpreted_steps;
        self.remembered_runs += other.remembered_runs;
        self.remembered_steps += other.remembered_steps;
        self.lockstep_runs += other.lockstep_runs;
        self.compilations += other.compilations;
        self.compile_seconds += other.compile_seconds;
    }
}

/// A set of genomes ready to run, from any number of threads.
pub struct Engine {
    limits: Limits,
    policy: Policy,
    /// Absent if the engine only interprets.
    isa: Option<OwnedTargetIsa>,
    fallback: Option<NativeError>,
    family: Family,
    members: Vec<Arc<Member>>,
    library: Library,
    memo: Memo,
    /// How many more times a genome is expected to run.
    horizon: f32,
    runs_since_load: AtomicU64,
}

impl Engine {
    pub fn new(kind: EngineKind, limits: Limits) -> Self {
        Self::with_policy(kind.into(), limits)
    }

    pub(crate) fn with_policy(policy: Policy, limits: Limits) -> Self {
        let host = || native::check_host().and_then(|()| native::host_isa(OptLevel::Plain));
        let (policy, isa, fallback) = match policy.compiles.then(host).transpose() {
            Ok(isa) => (policy, isa, None),
            Err(reason) => (EngineKind::Interp.into(), None, Some(reason)),
        };
        Self {
            limits,
            policy,
            isa,
            fallback,
            family: Family::default(),
            members: Vec::new(),
            library: Library::default(),
            memo: Memo::default(),
            horizon: policy.first_horizon,
            runs_since_load: AtomicU64::new(0),
        }
    }

    /// Why this engine interprets, though it was asked to compile.
    pub fn fallback(&self) -> Option<&NativeError> {
        self.fallback.as_ref()
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Replaces the genomes. Compiled code that suits any of the new ones stays, and the rest is freed.
    pub fn load(&mut self, genomes: &[Genome]) {
        let runs = std::mem::take(self.runs_since_load.get_mut());
        if runs > 0 {
            self.horizon = runs as f32 / self.members.len() as f32;
        }
        let programs =
            genomes.par_iter().with_min_len(256).map(|genome| Program::link(genome)).collect();
        self.members = self.family.replace(programs, self.policy.shares);
        self.library.keep_only_for(&self.members);
    }

    /// The loaded genome at `index`.
    pub fn program(&self, index: usize) -> &Program {
        &self.members[index].program
    }

    pub fn runner(&self) -> Runner<'_> {
        Runner::new(self)
    }
}
