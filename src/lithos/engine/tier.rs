//! Decides when a genome is worth profiling and compiling.
//!
//! A genome starts in the plain interpreter. Once it has used some time there, its legs are counted
//! for a while, and those that will repay the cost are compiled. Legs that the code leaves to the
//! interpreter are counted too, and the genome is compiled again if they come to matter.

use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashSet;

use super::library::Edition;
use super::lineage::Member;
use super::{Engine, Work};
use crate::lithos::compile::{Code, Plan, Profile, Tally, plan};

/// Compiling an instruction takes about as long as interpreting it this many times.
const COMPILE_COST: f32 = 3000.0;
/// What a leg costs beyond its instructions, in instructions: checks to compile, or an exit to take.
const LEG_OVERHEAD: usize = 10;

/// One thread's view of how one genome is run.
#[derive(Default)]
pub struct Tier {
    pub edition: Option<Arc<Edition>>,
    /// Present while the interpreter's legs are counted, as they always are beside compiled code.
    pub tally: Option<Tally>,
    /// Interpreted steps until the next review.
    pub patience: u32,
    /// Runs that were not remembered.
    pub runs: u64,
    /// Reviews in a row that found nothing to compile.
    idle_reviews: u32,
    has_started: bool,
}

impl Tier {
    /// Moves the genome to the tier that suits it now, and sets the time of the next review.
    pub fn review(&mut self, engine: &Engine, member: &Member, work: &mut Work) {
        let window = engine.policy.window;
        let better = (engine.library.best(member))
            .filter(|found| Some(found.merit()) > self.edition.as_ref().map(|own| own.merit()));
        let horizon = engine.horizon.max(self.runs as f32);
        let old = self.edition.as_deref();
        let new = || compile(engine, member, old, self.tally.as_ref()?, horizon, work);
        if let Some(edition) = better.or_else(new) {
            (self.edition, self.tally) = (Some(edition), Some(Tally::default()));
            (self.patience, self.idle_reviews) = (window, 0);
        } else if !self.has_started {
            self.patience = window / 8 + 1;
        } else if self.tally.is_none() {
            (self.tally, self.patience) = (Some(Tally::default()), window);
        } else {
            self.idle_reviews += 1;
            let mut doublings = self.idle_reviews;
            if self.edition.is_none() {
                self.tally = None;
                doublings += 4;
            }
            self.patience = window.saturating_mul(1 << doublings.min(20));
        }
        self.has_started = true;
    }
}

/// Compiles the legs of `old` and those of `tally`, if that will pay over `horizon` runs.
pub fn compile(
    engine: &Engine,
    member: &Member,
    old: Option<&Edition>,
    tally: &Tally,
    horizon: f32,
    work: &mut Work,
) -> Option<Arc<Edition>> {
    let least_rate = COMPILE_COST / horizon;
    let mut profile = old.map(|old| old.profile.clone()).unwrap_or_default();
    let rate_gained = merge(&mut profile, tally.profile(), least_rate);
    if rate_gained == 0.0 {
        return None;
    }
    let plan = plan(&member.program, &profile, least_rate);
    if old.is_some() && rate_gained * 2.0 * (LEG_OVERHEAD as f32) < least_rate * size(&plan) {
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
            Some(known) if !known.wraps_often() => {
                known.wrap_rate = leg.rate;
                rate_gained += if known.wraps_often() { leg.rate } else { 0.0 };
            }
            Some(_) => {}
        }
    }
    rate_gained
}

/// The cost of compiling a plan, in instructions.
fn size(plan: &Plan) -> f32 {
    plan.values().map(|trace| trace.steps() + LEG_OVERHEAD * trace.legs.len()).sum::<usize>() as f32
}
