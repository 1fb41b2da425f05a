//! Decides when a genome is worth profiling and compiling.
//!
//! A genome starts in the plain interpreter. Once it has used some time there, its legs are counted
//! for a while, and those that will repay the cost are compiled. From time to time the legs that the
//! code leaves to the interpreter are counted too, and the genome is compiled again if they come to matter.

use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashSet;

use super::library::Edition;
use super::lineage::Member;
use super::{Engine, Work};
use crate::compile::{Code, Plan, Profile, Tally, plan};
use crate::interpret::Machine;

/// Compiling an instruction takes about as long as compiled code saves on this many steps.
const COMPILE_COST: f32 = 2500.0;
/// A leg's checks and exits take as long to compile as this many instructions.
const LEG_SIZE: usize = 10;
/// Leaving compiled code for one leg costs about as much as this many interpreted steps.
const EXIT_COST: f32 = 30.0;

/// One thread's view of how one genome is run.
#[derive(Default)]
pub struct Tier {
    pub edition: Option<Arc<Edition>>,
    /// Present while the interpreter's legs are counted.
    pub tally: Option<Tally>,
    /// Interpreted steps until the next review.
    pub patience: u32,
    runs: u64,
    interpreted_steps: u64,
    /// Reviews in a row that found nothing to compile.
    idle_reviews: u32,
}

impl Tier {
    #[inline]
    pub fn start_run(
        &mut self,
        start: &Machine,
        engine: &Engine,
        member: &Member,
        work: &mut Work,
    ) {
        if self.runs == 0 {
            self.meet(start, engine, member, work);
        }
        self.runs += 1;
        if let Some(tally) = &mut self.tally {
            tally.runs += 1;
        }
    }

    #[cold]
    fn meet(&mut self, start: &Machine, engine: &Engine, member: &Member, work: &mut Work) {
        self.edition = engine.library.best(member);
        if self.edition.is_none() && engine.policy.compile_at_once {
            let tally = Tally::of_run(start, &member.program, engine.limits.time());
            self.edition = compile(engine, member, None, &tally, f32::MAX, work);
        }
        self.patience = engine.policy.window / if self.edition.is_some() { 1 } else { 4 };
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
        let (old, tally) = (self.edition.as_deref(), self.tally.take());
        let better = engine
            .library
            .best(member)
            .filter(|found| Some(found.merit()) > old.map(Edition::merit));
        let new = || compile(engine, member, old, tally.as_ref()?, horizon, work);
        // Code that runs once a run pays only over very many, and that is plain without counting.
        let has_loops = self.interpreted_steps > 2 * self.runs * member.program.len() as u64;
        let may_pay = old.is_some() || has_loops || horizon > 2.0 * COMPILE_COST;
        if let Some(edition) = better.or_else(new) {
            self.edition = Some(edition);
            (self.patience, self.idle_reviews) = (window, 0);
        } else if tally.is_none() && may_pay {
            self.patience = window / if old.is_some() { 4 } else { 1 };
            self.tally = Some(Tally::default());
        } else {
            self.idle_reviews += 1;
            self.patience = window.saturating_mul(4_u32.saturating_pow(self.idle_reviews));
        }
    }
}

/// Compiles the legs of `old` and those of `tally`, if that will pay over `horizon` runs.
fn compile(
    engine: &Engine,
    member: &Member,
    old: Option<&Edition>,
    tally: &Tally,
    horizon: f32,
    work: &mut Work,
) -> Option<Arc<Edition>> {
    let least_rate = COMPILE_COST / horizon;
    let mut profile = old.map(|old| old.profile.clone()).unwrap_or_default();
    let exits_saved = merge(&mut profile, tally.profile(), least_rate);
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
    // Legs beyond the code may differ in the relatives that share it.
    let legs = plan.values().flat_map(|trace| &trace.legs);
    let compiled: FxHashSet<usize> = legs.map(|leg| *leg.indices.start()).collect();
    profile.retain(|&start, _| compiled.contains(&(start as usize)));
    let edition = Arc::new(Edition { code, profile });
    engine.library.add(member, edition.clone());
    Some(edition)
}

/// Adds the interpreted legs that are worth compiling, and gives how often a run meets them.
fn merge(profile: &mut Profile, interpreted: Profile, least_rate: f32) -> f32 {
    let mut rate_gained = 0.0;
    for (start, leg) in interpreted.into_iter().filter(|(_, leg)| leg.rate >= least_rate) {
        match profile.get_mut(&start) {
            None => {
                rate_gained += leg.rate;
                profile.insert(start, leg);
            }
            // A compiled leg is interpreted when its trace declines to wrap.
            Some(known) if known.wrap_rate < least_rate => {
                known.wrap_rate = leg.rate;
                rate_gained += leg.rate;
            }
            Some(_) => {}
        }
    }
    rate_gained
}

/// The cost of compiling a plan, in instructions.
fn size(plan: &Plan) -> f32 {
    plan.values().map(|trace| trace.steps() + LEG_SIZE * trace.legs.len()).sum::<usize>() as f32
}
