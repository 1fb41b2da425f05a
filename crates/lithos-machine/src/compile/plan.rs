//! Chooses what to compile: traces, which are chains of segments with one entry and many exits.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::profile::{
    Exit, LONGEST_SEGMENT, Profile, Segment, ends_segment, is_conditional, segment_end,
};
use crate::{Instruction, Opcode, Program};

/// The most instructions that one pass through a trace runs.
pub const LONGEST_TRACE: usize = 4 * LONGEST_SEGMENT;
/// Bounds the time of one compilation.
const MOST_TRACES: usize = 1000;
/// A `RET` compares its address with at most this many likely ones before it uses the table.
const MOST_GUESSES: usize = 3;
/// A trace goes on through an exit that takes at least this share of its segment.
const LIKELY: f32 = 0.6;
/// A trace this many times hotter than the least worth compiling may copy another's segments.
const WORTH_COPYING: f32 = 20.0;
/// A loop is unrolled if at least this share of its turns lead to another.
const REPEATING: f32 = 0.9;
/// The most instructions in an unrolled loop.
const UNROLLED: usize = LONGEST_TRACE / 2;

/// The traces by their first index.
pub type Plan = BTreeMap<u32, Trace>;

#[derive(Debug)]
pub struct Trace {
    /// Each segment but the last goes on to the next by its likeliest exit.
    pub segments: Vec<PlannedSegment>,
    pub wrapping: Wrapping,
    /// Entries a run.
    pub rate: f32,
}

/// What a trace does where the stack would pass an end of memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrapping {
    /// It leaves that to the interpreter.
    Never,
    /// It has a second, slower copy that wraps each address.
    Sometimes,
    /// It has only that copy.
    Always,
}

#[derive(Debug, Clone)]
pub struct PlannedSegment {
    pub indices: RangeInclusive<usize>,
    /// Where it most likely goes on, unless it ends in `RET`.
    pub next: u32,
    /// The exits worth testing for, the likeliest first.
    pub guesses: Vec<Exit>,
    /// Set when the segment's `RET` goes to this index or the next at the toss of a coin. No processor
    /// can predict that, so the one instruction that differs runs without a branch.
    pub coin_toss: Option<usize>,
}

impl Trace {
    pub fn steps(&self) -> usize {
        let steps = |segment: &PlannedSegment| {
            segment.indices.clone().count() + segment.coin_toss.iter().len()
        };
        self.segments.iter().map(steps).sum()
    }

    /// Repeats the segments of a loop, so that its words stay in registers from turn to turn.
    fn unroll(&mut self) {
        let turns = (UNROLLED / self.steps()).max(1);
        self.segments =
            self.segments.iter().cycle().take(turns * self.segments.len()).cloned().collect();
        self.rate /= turns as f32;
    }

    /// One more than the highest index that it can run.
    pub fn extent(&self) -> usize {
        let highest =
            |segment: &PlannedSegment| segment.coin_toss.unwrap_or(0).max(*segment.indices.end());
        self.segments.iter().map(|segment| highest(segment) + 1).max().unwrap_or(0)
    }
}

/// Covers the segments that run at least `least_rate` times a run.
pub fn plan(program: &Program, profile: &Profile, least_rate: f32) -> Plan {
    // How often each segment runs other than inside the traces made so far.
    let mut uncovered: BTreeMap<u32, f32> =
        profile.iter().map(|(&at, segment)| (at, segment.rate)).collect();
    let mut hottest_first: Vec<u32> = profile.keys().copied().collect();
    hottest_first.sort_by(|left, right| profile[right].rate.total_cmp(&profile[left].rate));

    let mut plan = Plan::new();
    for head in hottest_first {
        let rate = uncovered[&head];
        if rate < least_rate || plan.len() == MOST_TRACES {
            continue;
        }
        let mut trace = Trace { segments: Vec::new(), wrapping: Wrapping::Never, rate };
        let (mut start, mut flow, mut wrap_rate) = (head, rate, 0.0);
        loop {
            let segment = &profile[&start];
            uncovered.entry(start).and_modify(|rate| *rate -= flow);
            wrap_rate += flow * segment.wrap_rate / segment.rate;
            let planned = plan_segment(program, start as usize, segment);
            let ends_in_ret = program[*planned.indices.end()].opcode == Opcode::Ret;
            let share = segment.exits[0].1 / segment.rate;
            (start, flow) = (planned.next, flow * share);
            trace.segments.push(planned);

            let goes_on = share >= LIKELY
                && !ends_in_ret
                && profile.contains_key(&start)
                && flow >= least_rate * if plan.contains_key(&start) { WORTH_COPYING } else { 1.0 }
                && trace.segments.iter().all(|segment| *segment.indices.start() != start as usize)
                && trace.steps() + LONGEST_SEGMENT < LONGEST_TRACE;
            if !goes_on {
                let repeats = start == head && !ends_in_ret && flow >= REPEATING * rate;
                if repeats && rate >= WORTH_COPYING * least_rate {
                    trace.unroll();
                }
                break;
            }
        }
        if wrap_rate > rate / 4.0 {
            trace.wrapping = Wrapping::Always;
        } else if wrap_rate >= least_rate {
            trace.wrapping = Wrapping::Sometimes;
        }
        plan.insert(head, trace);
    }
    plan
}

fn plan_segment(program: &Program, start: usize, segment: &Segment) -> PlannedSegment {
    let mut remaining = segment.rate - segment.exits[0].1;
    let worth_a_test = |&&(_, rate): &&(Exit, f32)| {
        remaining -= rate;
        rate >= remaining / 4.0
    };
    let likely =
        segment.exits.iter().take(1).chain(segment.exits.iter().skip(1).take_while(worth_a_test));
    // The profile may be a relative's, so it only chooses among the ways that this program has.
    let end = segment_end(program, start);
    let Instruction { opcode, target, .. } = program[end];
    let falls_through =
        opcode.returns() || is_conditional(opcode) && segment.exits[0].0.to != target;
    PlannedSegment {
        indices: start..=end,
        next: if falls_through { end as u32 + 1 } else { target },
        guesses: likely.take(MOST_GUESSES).map(|&(exit, _)| exit).collect(),
        coin_toss: coin_toss(program, end, segment),
    }
}

/// `RANDOM` gives 0 or 1, so a `RET` that depends on it tends to have two neighbouring targets.
fn coin_toss(program: &Program, end: usize, segment: &Segment) -> Option<usize> {
    let [(first, _), (second, second_rate), ..] = segment.exits[..] else { return None };
    let index = first.to.min(second.to) as usize;
    let just_before = &program[end.saturating_sub(LONGEST_SEGMENT)..end];
    let is_toss = program[end].opcode == Opcode::Ret
        && just_before.iter().any(|instruction| instruction.opcode == Opcode::Random)
        && first.to.abs_diff(second.to) == 1
        && !(first.out_of_range || second.out_of_range)
        && second_rate >= segment.rate / 4.0;
    let skipped = *program.get(index)?;
    let is_plain = skipped.opcode.is_classic() && skipped.opcode != Opcode::Store;
    (is_toss && is_plain && !ends_segment(index, skipped)).then_some(index)
}
