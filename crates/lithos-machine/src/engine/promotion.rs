//! Decides when a genome is worth profiling and compiling.
//!
//! A genome starts in the plain interpreter. Once it has used some time there, its segments are counted
//! for a while, and those that will repay the cost are compiled. From time to time the segments that the
//! code leaves to the interpreter are counted too, and the genome is compiled again if they come to matter.

use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashSet;

use super::code_cache::ProfiledCode;
use super::prefixes::Member;
use super::{Engine, Work};
use crate::compile::{Code, Plan, Profile, Profiler, plan};
use crate::footprint::Footprint;
use crate::interpret::Machine;

/// Compiling an instruction takes about as long as compiled code saves on this many steps.
const COMPILE_COST: f32 = 2500.0;
/// A segment's checks and exits take as long to compile as this many instructions.
const SEGMENT_SIZE: usize = 10;
/// Leaving compiled code for one segment costs about as much as this many interpreted steps.
const EXIT_COST: f32 = 30.0;

/// One thread's view of how one genome is run.
#[derive(Default)]
pub struct Promotion {
    pub compiled: Option<Arc<ProfiledCode>>,
    /// Present while the interpreter's segments are counted.
    pub profiler: Option<Profiler>,
    /// Interpreted steps until the next review.
    pub patience: u32,
    runs: u64,
    interpreted_steps: u64,
    /// Reviews in a row that found nothing to compile.
    idle_reviews: u32,
}

impl Promotion {
    #[inline]
    pub fn start_run(&mut self, engine: &Engine, member: &Member) {
        if self.runs == 0 {
            self.meet(engine, member);
        }
        self.runs += 1;
        if let Some(profiler) = &mut self.profiler {
            profiler.runs += 1;
        }
    }

    #[cold]
    fn meet(&mut self, engine: &Engine, member: &Member) {
        self.compiled = engine.code_cache.best(member);
        self.patience = engine.policy.window / if self.compiled.is_some() { 1 } else { 4 };
    }

    /// Whether the genome is to be compiled before its first run, and that is still to do.
    #[inline]
    pub fn wants_profile(&self, engine: &Engine) -> bool {
        engine.policy.compile_at_once && self.runs == 0
    }

    /// Compiles all that a run of `machine` does, unless another thread has.
    pub fn compile_first(
        &self,
        machine: &mut Machine,
        footprint: &mut Footprint,
        engine: &Engine,
        member: &Member,
        work: &mut Work,
    ) {
        if engine.code_cache.best(member).is_none() {
            let profiler =
                Profiler::of_run(machine, footprint, &member.program, engine.limits.time());
            compile(engine, member, None, &profiler, f32::MAX, work);
        }
    }

    /// Notes steps that were interpreted for want of code.
    #[inline]
    pub fn spend(&mut self, steps: u32) {
        self.patience = self.patience.saturating_sub(steps);
        self.interpreted_steps += u64::from(steps);
    }

    /// Moves the genome to the tier that suits it now, and sets the time of the next review.
    pub fn review(&mut self, engine: &Engine, member: &Member, work: &mut Work) {
        let window = engine.policy.window;
        let horizon = engine.horizon.max(engine.policy.least_horizon).max(self.runs as f32);
        let (old, profiler) = (self.compiled.as_deref(), self.profiler.take());
        let better = engine
            .code_cache
            .best(member)
            .filter(|found| Some(found.merit()) > old.map(ProfiledCode::merit));
        let new = || compile(engine, member, old, profiler.as_ref()?, horizon, work);
        // Code that runs once a run pays only over very many, and that is plain without counting.
        let has_loops = self.interpreted_steps > 2 * self.runs * member.program.len() as u64;
        // Counting is slow too, so a genome that will not run for several times as long is spared it.
        let steps_to_come = horizon * self.interpreted_steps as f32 / self.runs as f32;
        let has_loops = has_loops && steps_to_come > 5.0 * window as f32;
        let may_pay = old.is_some() || has_loops || horizon > 2.0 * COMPILE_COST;
        if let Some(compiled) = better.or_else(new) {
            self.compiled = Some(compiled);
            (self.patience, self.idle_reviews) = (window, 0);
        } else if profiler.is_none() && may_pay {
            self.patience = window / if old.is_some() { 4 } else { 1 };
            self.profiler = Some(Profiler::default());
        } else {
            self.idle_reviews += 1;
            self.patience = window.saturating_mul(4_u32.saturating_pow(self.idle_reviews));
        }
    }
}

/// Compiles the segments of `old` and those of `profiler`, if that will pay over `horizon` runs.
fn compile(
    engine: &Engine,
    member: &Member,
    old: Option<&ProfiledCode>,
    profiler: &Profiler,
    horizon: f32,
    work: &mut Work,
) -> Option<Arc<ProfiledCode>> {
    let least_rate = COMPILE_COST / horizon;
    let mut profile = old.map(|old| old.profile.clone()).unwrap_or_default();
    let exits_saved = merge(&mut profile, profiler.profile(), least_rate);
    let plan = plan(&member.program, &profile, least_rate);
    let steps_saved = match old {
        Some(_) => exits_saved * EXIT_COST,
        None => plan.values().map(|trace| trace.rate * trace.steps() as f32).sum(),
    };
    if steps_saved <= least_rate * size(&plan) {
        return None;
    }
    let started = Instant::now();
    // If the system will not give more executable memory, interpreting is still right.
    let code = Code::compile(&member.program, &plan, engine.limits, engine.isa.as_ref()?).ok()?;
    work.compilations += 1;
    work.compile_seconds += started.elapsed().as_secs_f64();
    // Segments beyond the code may differ in the relatives that share it.
    let segments = plan.values().flat_map(|trace| &trace.segments);
    let starts: FxHashSet<usize> = segments.map(|segment| *segment.indices.start()).collect();
    profile.retain(|&start, _| starts.contains(&(start as usize)));
    let compiled = Arc::new(ProfiledCode { code, profile });
    engine.code_cache.add(member, compiled.clone());
    Some(compiled)
}

/// Adds the interpreted segments that are worth compiling, and gives how often a run meets them.
fn merge(profile: &mut Profile, interpreted: Profile, least_rate: f32) -> f32 {
    let mut rate_gained = 0.0;
    for (start, segment) in
        interpreted.into_iter().filter(|(_, segment)| segment.rate >= least_rate)
    {
        match profile.get_mut(&start) {
            None => {
                rate_gained += segment.rate;
                profile.insert(start, segment);
            }
            // A compiled segment is interpreted when its trace declines to wrap.
            Some(known) if known.wrap_rate < least_rate => {
                known.wrap_rate = segment.rate;
                rate_gained += segment.rate;
            }
            Some(_) => {}
        }
    }
    rate_gained
}

/// The cost of compiling a plan, in instructions.
fn size(plan: &Plan) -> f32 {
    plan.values().map(|trace| trace.steps() + SEGMENT_SIZE * trace.segments.len()).sum::<usize>()
        as f32
}
