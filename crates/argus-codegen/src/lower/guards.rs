//! The bookkeeping that makes every run end: steps, depth, and the watch for endless loops.

use argus_runtime::MAX_DEPTH;
use argus_runtime::compiled::Exit;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, StackSlot, StackSlotData, StackSlotKind, Value};

use super::Lowering;
use super::machine::{DEPTH, FUEL};
use argus_core::Span;

/// A loop looks at the state only once in this many steps.
///
/// The state at one look decides the state at the next, so the looks repeat if and only if the loop
/// does, and Brent's method finds that. Between looks a loop costs no more than its step limit does.
const STEPS_BETWEEN_LOOKS: i64 = 1024;

// What a loop's activation keeps on the stack.
const ALARM: i32 = 0;
const LOOKS: i32 = 8;
const REMEMBERED: i32 = 16;

impl Lowering<'_, '_> {
    /// Takes the step of a call, and makes sure that there is room for it.
    pub(super) fn guard_call(&mut self, span: Span) {
        if let Some(depth) = self.depth {
            self.noting("depth limit", |this| {
                let room = MAX_DEPTH as i64 - this.scope.inlined_depth;
                let is_full =
                    this.builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, depth, room);
                this.stop_if(is_full, Exit::DepthLimit, span);
            });
        }
        self.take_step(span);
    }

    /// Takes one step, or stops the run if none is left.
    pub(super) fn take_step(&mut self, span: Span) {
        if self.settings.guards {
            self.noting("take a step", |this| {
                let fuel = this.add(FUEL, -1);
                this.stop_if_empty(fuel, span);
            });
        }
    }

    /// Tells the function about to be called how deep it is.
    pub(super) fn pass_depth(&mut self) {
        if let Some(depth) = self.depth {
            let deeper = self.builder.ins().iadd_imm_s(depth, self.scope.inlined_depth + 1);
            self.set(DEPTH, deeper);
        }
    }

    /// Starts the watch over an activation of a loop. Loops that are nested equally deep share a slot.
    pub(super) fn begin_watch(&mut self) -> StackSlot {
        if self.watches.len() == self.scope.loop_depth {
            let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, 24, 3);
            self.watches.push(self.builder.create_sized_stack_slot(slot));
        }
        let watch = self.watches[self.scope.loop_depth];
        self.noting("start to watch the loop", |this| {
            let zero = this.builder.ins().iconst(I64, 0);
            this.builder.ins().stack_store(I64, zero, watch, LOOKS);
            this.builder.ins().stack_store(I64, zero, watch, REMEMBERED);
            this.set_alarm(watch);
        });
        watch
    }

    /// Takes the step into a loop's body. One comparison serves both the step limit and the watch.
    pub(super) fn guard_round(&mut self, watch: StackSlot, span: Span) {
        let (look, body) = (self.cold_block(), self.builder.create_block());
        let fuel = self.noting("take a step", |this| {
            let fuel = this.add(FUEL, -1);
            let alarm = this.builder.ins().stack_load(I64, I64, watch, ALARM);
            let is_due = this.builder.ins().icmp(IntCC::SignedLessThan, fuel, alarm);
            this.branch(is_due, look, body);
            fuel
        });
        self.enter(look);
        self.noting("step limit", |this| this.stop_if_empty(fuel, span));
        let (state, remembered) = self.noting("seen this state before?", |this| {
            let state = this.fingerprint();
            let remembered = this.builder.ins().stack_load(I64, I64, watch, REMEMBERED);
            let is_same = this.builder.ins().icmp(IntCC::Equal, state, remembered);
            this.stop_if(is_same, Exit::EndlessLoop, span);
            (state, remembered)
        });
        self.noting("remember looks 1, 2, 4, 8...", |this| {
            let before = this.builder.ins().stack_load(I64, I64, watch, LOOKS);
            let looks = this.builder.ins().iadd_imm_s(before, 1);
            this.builder.ins().stack_store(I64, looks, watch, LOOKS);
            let no_power_of_two = this.builder.ins().band(looks, before);
            let kept = this.builder.ins().select(no_power_of_two, remembered, state);
            this.builder.ins().stack_store(I64, kept, watch, REMEMBERED);
            this.set_alarm(watch);
            this.jump(body);
        });
        self.enter(body);
    }

    fn set_alarm(&mut self, watch: StackSlot) {
        let fuel = self.get(FUEL);
        // Never below 0, so that running out of fuel sets it off too.
        let interval = self.builder.ins().iconst(I64, STEPS_BETWEEN_LOOKS);
        let plenty = self.builder.ins().smax(fuel, interval);
        let alarm = self.builder.ins().isub(plenty, interval);
        self.builder.ins().stack_store(I64, alarm, watch, ALARM);
    }

    fn stop_if_empty(&mut self, fuel: Value, span: Span) {
        let is_empty = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0);
        self.stop_if(is_empty, Exit::StepLimit, span);
    }
}
