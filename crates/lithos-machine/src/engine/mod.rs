//! Runs genomes, by whichever means is quickest, always with the interpreter's results.

mod code_cache;
mod fast_forward;
mod inputs;
mod lanes;
mod lockstep;
mod memo;
mod pairs;
mod policy;
mod prefixes;
mod promotion;
mod runner;
mod scratch;
mod tiered;

use std::ops::AddAssign;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, OnceLock};

use cranelift_codegen::isa::OwnedTargetIsa;

use self::code_cache::CodeCache;
pub use self::inputs::{Answers, Inputs};
use self::memo::Memo;
pub use self::policy::EngineKind;
pub(crate) use self::policy::Policy;
use self::prefixes::{Family, Member};
pub use self::runner::Runner;
use super::{Genome, Limits, Program};
pub use crate::Input;
use native::{self, NativeError, OptLevel};

/// Counts of what an engine did. They vary with timing, so they never enter a result.
#[derive(Debug, Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Work {
    /// Runs that were made one at a time.
    pub executed_runs: u64,
    /// Their steps in compiled code.
    pub compiled_steps: u64,
    /// Their steps in the interpreter.
    pub interpreted_steps: u64,
    /// Their steps that were skipped.
    pub fast_forwarded_steps: u64,
    /// Runs whose result was looked up.
    pub remembered_runs: u64,
    /// The steps that those stood for.
    pub remembered_steps: u64,
    /// Runs of classic genomes that were made together. The other counts leave them out.
    pub lockstep_runs: u64,
    /// The same for structured genomes.
    pub vector_runs: u64,
    /// How often code was compiled.
    pub compilations: u64,
    /// How long that took.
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
        self.vector_runs += other.vector_runs;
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
    genomes: Vec<Genome>,
    family: Mutex<Family>,
    /// Found when a genome first runs on a single input, which in many searches none does.
    members: OnceLock<Vec<Arc<Member>>>,
    code_cache: CodeCache,
    memo: Memo,
    /// How many more times a genome is expected to run.
    horizon: f32,
    runs_since_load: AtomicU64,
}

impl Engine {
    /// An engine with no genomes yet.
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
            genomes: Vec::new(),
            family: Mutex::default(),
            members: OnceLock::new(),
            code_cache: CodeCache::default(),
            memo: Memo::default(),
            horizon: policy.first_horizon,
            runs_since_load: AtomicU64::new(0),
        }
    }

    /// Why this engine interprets, though it was asked to compile.
    pub fn fallback(&self) -> Option<&NativeError> {
        self.fallback.as_ref()
    }

    /// The size of its machine.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Changes the size of the machine. Code and results hold for only one size, so they are dropped.
    pub fn set_limits(&mut self, limits: Limits) {
        if limits != self.limits {
            (self.limits, self.code_cache, self.memo) =
                (limits, CodeCache::default(), Memo::default());
        }
    }

    /// Replaces the genomes. Compiled code that suits any of the new ones stays, and the rest is freed.
    pub fn load(&mut self, genomes: &[Genome]) {
        let runs = std::mem::take(self.runs_since_load.get_mut());
        if runs > 0 {
            self.horizon = runs as f32 / self.genomes.len() as f32;
        }
        genomes.clone_into(&mut self.genomes);
        self.members.take();
    }

    fn members(&self) -> &[Arc<Member>] {
        self.members.get_or_init(|| {
            let programs = self.genomes.iter().map(|genome| Program::link(genome)).collect();
            let mut family = self.family.lock().expect("no thread panicked");
            let members = family.replace(programs, self.policy.shares);
            self.code_cache.keep_only_for(&members);
            members
        })
    }

    /// The loaded genome at `index`.
    pub fn genome(&self, index: usize) -> &Genome {
        &self.genomes[index]
    }

    /// The same, linked.
    pub fn program(&self, index: usize) -> &Program {
        &self.members()[index].program
    }

    /// One thread's means to run the loaded genomes.
    pub fn runner(&self) -> Runner<'_> {
        Runner::new(self)
    }
}
