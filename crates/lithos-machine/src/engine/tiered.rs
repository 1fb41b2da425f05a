//! Passes one run between compiled code, the interpreter and fast-forwarding.

use super::fast_forward::{Pacing, fast_forward};
use super::prefixes::Member;
use super::promotion::Promotion;
use super::{Engine, Work};
use crate::compile::{Entries, Frame, LONGEST_TRACE};
use crate::interpret::Machine;

/// What one thread knows about running one genome.
#[derive(Default)]
pub struct Tiered {
    pub promotion: Promotion,
    pacing: Pacing,
    last_draws: u32,
}

impl Tiered {
    /// Runs a fresh machine to its end, and leaves the run's footprint in `frame`.
    #[inline]
    pub fn run(
        &mut self,
        machine: &mut Machine,
        frame: &mut Frame,
        engine: &Engine,
        member: &Member,
        work: &mut Work,
    ) {
        let (program, max_time) = (&member.program, engine.limits.time());
        let is_running = |machine: &Machine| {
            machine.registers.pc < program.len() && machine.registers.steps < max_time
        };
        self.promotion.start_run(engine, member);
        // A run that has taken fewer steps than the genome is long may not be in a loop at all.
        let pace = engine.policy.fast_forwards.filter(|_| !program.is_structured());
        let mut next_attempt = pace
            .map_or(u32::MAX, |pace| program.len() as u32 + pace.shortest_wait + self.pacing.delay);
        while is_running(machine) {
            let before = machine.registers.steps;
            if let Some(pace) = pace.filter(|_| before >= next_attempt) {
                let attempt = fast_forward(machine, &mut frame.footprint, program, max_time);
                work.fast_forwarded_steps += u64::from(attempt.skipped_steps);
                work.interpreted_steps +=
                    u64::from(machine.registers.steps - before - attempt.skipped_steps);
                self.pacing.note(&attempt, pace);
                next_attempt = machine.registers.steps + pace.shortest_wait + self.pacing.delay;
                continue;
            }
            if self.promotion.patience == 0 {
                self.promotion.review(engine, member, work);
            }
            let code = self.promotion.compiled.as_ref().map(|compiled| &compiled.code);
            let entries = code.map_or(Entries::default(), |code| code.entries());
            if let Some(code) = code.filter(|_| entries.has(machine.registers.pc)) {
                // Going past the time of the attempt saves interpreting up to it.
                let until = max_time.min(next_attempt.saturating_add(LONGEST_TRACE as u32));
                code.run(machine, frame, program.len(), until, self.last_draws);
                work.compiled_steps += u64::from(machine.registers.steps - before);
                if !is_running(machine) || machine.registers.steps >= next_attempt {
                    continue;
                }
            }

            let before = machine.registers.steps;
            let until = before
                .saturating_add(self.promotion.patience.max(1))
                .min(max_time)
                .min(next_attempt);
            let footprint = &mut frame.footprint;
            let highest = match &mut self.promotion.profiler {
                Some(profiler) => profiler.run_segment(machine, footprint, program, max_time),
                None if program.is_structured() => {
                    let mut highest = 0;
                    footprint.run_while(machine, program, until, |index, machine| {
                        highest = highest.max(index);
                        !entries.has(machine.registers.pc)
                    });
                    highest
                }
                None => member.pairs().run(machine, footprint, program, until, entries),
            };
            footprint.reach(highest);
            let steps = machine.registers.steps - before;
            work.interpreted_steps += u64::from(steps);
            // No code could have run the part of a trace that a timeout cuts short.
            if code.is_none() || max_time - before > LONGEST_TRACE as u32 || steps >= max_time / 2 {
                self.promotion.spend(steps);
            }
        }
        if machine.registers.pc == program.len() {
            frame.footprint.reach(program.len());
        }
        self.pacing.delay =
            self.pacing.delay.min(next_attempt.saturating_sub(machine.registers.steps));
        self.last_draws = machine.registers.draws;
    }
}
