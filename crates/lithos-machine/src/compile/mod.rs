//! The compiler: from a profile of a program to native code for its hot paths.
//!
//! Compiled code need not cover a program. Wherever it stops, the interpreter goes on from the
//! same state, so a poor profile costs time and never changes a result.

mod code;
mod divide;
pub mod dump;
mod frame;
mod lower;
mod plan;
mod profile;
mod stack;
mod trace;
mod word;

pub(crate) use code::{Code, Entries};
pub(crate) use frame::Frame;
pub(crate) use plan::{LONGEST_TRACE, Plan, plan};
pub(crate) use profile::{Profile, Tally, ends_leg};

use super::{Limits, Opcode, Program};

/// A trace entered this often in an average run is entered in nearly every run.
const USUAL_RATE: f32 = 5.0;

/// What compiled code and its caller agree on.
struct Shape {
    memory: usize,
    /// Whether any trace has a `RANDOM`.
    draws: bool,
    /// Whether any trace has a `STORE`.
    stores: bool,
    /// The extent of the traces that nearly every run enters.
    usual_extent: usize,
}

impl Shape {
    fn of(program: &Program, plan: &Plan, limits: Limits) -> Self {
        let legs = || plan.values().flat_map(|trace| &trace.legs);
        let indices = || legs().flat_map(|leg| leg.indices.clone().chain(leg.coin_toss));
        let has = |opcode| indices().any(|index| program[index].opcode == opcode);
        let usual = plan.values().filter(|trace| trace.rate >= USUAL_RATE);
        Self {
            memory: limits.memory(),
            draws: has(Opcode::Random),
            stores: has(Opcode::Store),
            usual_extent: usual.map(plan::Trace::extent).max().unwrap_or(0),
        }
    }

    /// Whether the code keeps `highest_store`. A small memory is quicker to clear in full.
    fn tracks_stores(&self) -> bool {
        self.memory > 1024
    }
}
