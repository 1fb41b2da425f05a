//! The compiler: from a profile of a program to native code for its hot paths.
//!
//! Compiled code need not cover a program. Wherever it stops, the interpreter goes on from the
//! same state, so a poor profile costs time and never changes a result.

#[expect(unsafe_code, reason = "it calls compiled code")]
mod code;
mod divide;
pub mod dump;
mod floats;
mod frame;
mod lower;
mod plan;
mod profile;
mod stack;
mod structured;
mod trace;
mod word;

pub(crate) use code::{Code, Entries};
pub(crate) use frame::Frame;
pub(crate) use plan::{LONGEST_TRACE, Plan, plan};
pub(crate) use profile::{Profile, Profiler, ends_segment};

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
    /// Whether any trace has a structured instruction.
    is_structured: bool,
    /// The extent of the traces that nearly every run enters.
    usual_extent: usize,
}

impl Shape {
    fn of(program: &Program, plan: &Plan, limits: Limits) -> Self {
        let segments = || plan.values().flat_map(|trace| &trace.segments);
        let indices =
            || segments().flat_map(|segment| segment.indices.clone().chain(segment.coin_toss));
        let has = |opcode| indices().any(|index| program[index].opcode == opcode);
        let usual = plan.values().filter(|trace| trace.rate >= USUAL_RATE);
        Self {
            memory: limits.memory(),
            draws: has(Opcode::Random),
            stores: has(Opcode::Store),
            is_structured: indices().any(|index| !program[index].opcode.is_classic()),
            usual_extent: usual.map(plan::Trace::extent).max().unwrap_or(0),
        }
    }

    /// Whether the code keeps `highest_store`.
    fn tracks_stores(&self) -> bool {
        self.memory > crate::footprint::SMALL_MEMORY
    }
}
