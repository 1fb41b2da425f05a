//! Lowers one trace.
//!
//! A trace first checks that it has fuel, random bits and room on the stack for its longest path.
//! If not it declines, and the interpreter runs its first segment. So timeouts and wrapping are exact,
//! and the body needs no checks but those on `LOAD` and `STORE` addresses.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, SourceLoc, Value};

use super::frame::{BITS, field};
use super::lower::{Lowering, State, TRUSTED};
use super::plan::{PlannedSegment, Trace, Wrapping};
use super::profile::{Exit, is_conditional};
use super::stack::{Stack, word_address};
use super::word::Word;
use crate::arithmetic::match_arithmetic;
use crate::{Instruction, Opcode};

pub(super) struct TraceLowering<'l, 'a> {
    pub function: &'l mut Lowering<'a>,
    on_entry: State,
    pub stack: Stack,
    steps: i64,
    draws: i64,
    /// Whether this is the copy that runs only where the stack wraps.
    is_cold: bool,
}

pub fn lower(function: &mut Lowering, head: Block, trace: &Trace) {
    let start = *trace.segments[0].indices.start() as u32;
    let (on_entry, _) = function.parameters(head);
    let mut attempt = head;
    if trace.wrapping != Wrapping::Always {
        attempt = lower_copy(function, attempt, on_entry, trace, false);
    }
    if trace.wrapping != Wrapping::Never {
        attempt = lower_copy(function, attempt, on_entry, trace, true);
    }
    function.builder.switch_to_block(attempt);
    function.leave(on_entry, start);
}

/// Fills `head`, and gives the empty block that it goes to when it declines.
fn lower_copy(
    function: &mut Lowering,
    head: Block,
    on_entry: State,
    trace: &Trace,
    wraps: bool,
) -> Block {
    let stack =
        Stack::new(function.memory, on_entry.sp, wraps.then_some(function.shape.memory as i64));
    let is_cold = wraps && trace.wrapping == Wrapping::Sometimes;
    let mut lowering = TraceLowering { function, on_entry, stack, steps: 0, draws: 0, is_cold };

    // The checks come first in the code, but only the finished body tells what to check.
    let body = lowering.new_block();
    lowering.function.builder.switch_to_block(body);
    lowering.note_extent(trace.extent());
    for (number, segment) in trace.segments.iter().enumerate() {
        lowering.segment(segment, number + 1 == trace.segments.len());
    }
    lowering.function.builder.set_srcloc(SourceLoc::new(*trace.segments[0].indices.start() as u32));
    lowering.checks(head, body, wraps)
}

impl TraceLowering<'_, '_> {
    fn new_block(&mut self) -> Block {
        let block = self.function.builder.create_block();
        if self.is_cold {
            self.function.builder.set_cold_block(block);
        }
        block
    }

    fn checks(&mut self, head: Block, body: Block, wraps: bool) -> Block {
        let State { sp, fuel, next_bit } = self.on_entry;
        let reach = self.stack.reach();
        let places = self.function.shape.memory as i64 - (reach.end() - reach.start());
        // Each is a value, an amount to add, and a comparison that the sum must pass.
        let mut checks = vec![(fuel, 0, IntCC::UnsignedGreaterThanOrEqual, self.steps)];
        if !wraps {
            checks.push((sp, *reach.start(), IntCC::UnsignedLessThan, places.max(0)));
        }
        if let Some(next_bit) = next_bit.filter(|_| self.draws > 0) {
            checks.push((next_bit, 0, IntCC::UnsignedLessThanOrEqual, BITS as i64 - self.draws));
        }

        let decline = self.function.builder.create_block();
        self.function.builder.set_cold_block(decline);
        let mut block = head;
        for (number, &(value, amount, comparison, bound)) in checks.iter().enumerate() {
            let next = if number + 1 == checks.len() { body } else { self.new_block() };
            let builder = &mut self.function.builder;
            builder.func.layout.insert_block(block, body);
            builder.switch_to_block(block);
            let sum = if amount == 0 { value } else { builder.ins().iadd_imm_s(value, amount) };
            let passes = builder.ins().icmp_imm_s(comparison, sum, bound);
            builder.ins().brif(passes, next, &[], decline, &[]);
            block = next;
        }
        decline
    }

    /// The caller assumes the usual extent, so the common traces need not report theirs.
    fn note_extent(&mut self, extent: usize) {
        if extent > self.function.shape.usual_extent {
            let extent = self.function.builder.ins().iconst(I32, extent as i64);
            self.function.raise(field::EXTENT, extent);
        }
    }

    fn segment(&mut self, segment: &PlannedSegment, is_last: bool) {
        let (start, end) = segment.indices.clone().into_inner();
        (start..end).for_each(|index| self.plain(index));
        let Instruction { opcode, target, .. } = self.function.program[end];
        match opcode {
            Opcode::Ret => return self.ret(end, segment),
            Opcode::Load => self.load(end, segment.guesses[0].out_of_range),
            _ if opcode.returns() => {
                let instruction = self.begin(end);
                self.early_return(instruction);
            }
            _ if is_conditional(opcode) && target as usize != end + 1 => {
                self.conditional(end, segment.next)
            }
            _ => self.plain(end),
        }
        if is_last {
            let state = self.saved_state();
            self.function.go_to(state, segment.next);
        }
    }

    fn begin(&mut self, index: usize) -> Instruction {
        self.function.builder.set_srcloc(SourceLoc::new(index as u32));
        self.steps += 1;
        self.function.program[index]
    }

    /// An instruction that can go on in only one way.
    fn plain(&mut self, index: usize) {
        let instruction @ Instruction { opcode, .. } = self.begin(index);
        let (stack, builder) = (&mut self.stack, &mut self.function.builder);
        match_arithmetic!(opcode, {
            OPCODE => self.arithmetic(OPCODE),
            Opcode::Const0 => stack.push(builder, Word::constant(0)),
            Opcode::Const1 => stack.push(builder, Word::constant(1)),
            Opcode::Call => stack.push(builder, Word::constant(index as i32 + 1)),
            Opcode::Random => {
                let next_bit = self.on_entry.next_bit.expect("code that draws keeps its place");
                let place = builder.ins().iadd(self.function.frame, next_bit);
                let bit =
                    builder.ins().uload8(I32, TRUSTED, place, field::BITS + self.draws as i32);
                self.draws += 1;
                stack.push(builder, bit.into());
            }

            Opcode::Label0 | Opcode::Label1 | Opcode::Jmp => {}
            Opcode::Pop | Opcode::Jt | Opcode::Jf => stack.discard(builder),
            Opcode::Dup => {
                let x = stack.peek(builder);
                stack.push(builder, x);
            }
            Opcode::Swap => {
                let (y, x) = (stack.pop(builder), stack.peek(builder));
                stack.replace_top(builder, y);
                stack.push(builder, x);
            }
            Opcode::Store => self.store(),
            Opcode::Ret | Opcode::Load => unreachable!("{opcode} ends a segment"),
            _ => self.structured(instruction),
        })
    }

    fn arithmetic(&mut self, opcode: Opcode) {
        let (stack, builder) = (&mut self.stack, &mut self.function.builder);
        let y = if opcode.pops() == 2 { stack.pop(builder) } else { stack.peek(builder) };
        let x = stack.peek(builder);
        let result = Word::combine(builder, self.function.frame, opcode, x, y);
        stack.replace_top(builder, result);
    }

    fn store(&mut self) {
        let builder = &mut self.function.builder;
        let [value, address] = [(); 2].map(|()| self.stack.pop(builder).value(builder));
        self.stack.save(builder);
        self.stack.forget();
        let (is_inside, place) = (self.is_in_memory(address, true), self.place_of(address));
        let builder = &mut self.function.builder;
        let nowhere = builder.ins().iadd_imm_s(self.function.frame, i64::from(field::NOWHERE));
        let place = builder.ins().select(is_inside, place, nowhere);
        builder.ins().store(TRUSTED, value, place, 0);
        if self.function.shape.tracks_stores() {
            let zero = builder.ins().iconst(I32, 0);
            let written = builder.ins().select(is_inside, address, zero);
            self.function.raise(field::HIGHEST_STORE, written);
        }
    }

    fn load(&mut self, index: usize, likely_outside: bool) {
        self.begin(index);
        let builder = &mut self.function.builder;
        self.stack.save(builder);
        let address = self.stack.peek(builder).value(builder);
        let is_as_likely = self.is_in_memory(address, !likely_outside);
        let fetch = |this: &mut Self| {
            let place = this.place_of(address);
            this.function.builder.ins().load(I32, TRUSTED, place, 0)
        };
        self.leave_unless(is_as_likely, |this| {
            let mut state = this.state();
            if likely_outside {
                let (word, builder) = (fetch(this), &mut this.function.builder);
                let top = word_address(builder, this.function.memory, state.sp);
                builder.ins().store(TRUSTED, word, top, 0);
            } else {
                state.sp = this.stack.sp_after_pop(&mut this.function.builder);
            }
            this.function.go_to(state, index as u32 + 1);
        });
        if likely_outside {
            self.stack.discard(&mut self.function.builder);
        } else {
            let word = fetch(self).into();
            self.stack.replace_top(&mut self.function.builder, word);
        }
    }

    fn conditional(&mut self, index: usize, likely: u32) {
        let instruction @ Instruction { opcode, target, .. } = self.begin(index);
        let (x, jumps) = match opcode {
            Opcode::Jt => (self.pop(), IntCC::NotEqual),
            Opcode::Jf | Opcode::If => (self.pop(), IntCC::Equal),
            _ => self.block_test(instruction),
        };
        let builder = &mut self.function.builder;
        self.stack.save(builder);
        let leaves_by_jumping = likely != target;
        let stays = if leaves_by_jumping { jumps.complement() } else { jumps };
        let stays = builder.ins().icmp_imm_u(stays, x, 0);
        self.leave_unless(stays, |this| {
            let state = this.state();
            this.function.go_to(state, if leaves_by_jumping { target } else { index as u32 + 1 });
        });
    }

    fn ret(&mut self, index: usize, segment: &PlannedSegment) {
        self.begin(index);
        let builder = &mut self.function.builder;
        let address = self.stack.pop(builder).value(builder);
        let (state, next) = (self.saved_state(), index as u32 + 1);
        if let Some(first) = segment.coin_toss {
            let builder = &mut self.function.builder;
            let past_first = builder.ins().iadd_imm_s(address, -(first as i64));
            let is_either = builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, past_first, 2);
            self.leave_unless(is_either, |this| this.function.return_to(state, address, next));
            return self.run_unless(past_first, first, state);
        }
        for &Exit { to, out_of_range } in &segment.guesses {
            if out_of_range {
                let length = self.function.length();
                let is_past =
                    self.function.builder.ins().icmp(IntCC::UnsignedGreaterThan, address, length);
                let (past, otherwise) = (self.new_block(), self.new_block());
                self.function.builder.ins().brif(is_past, past, &[], otherwise, &[]);
                self.function.builder.switch_to_block(past);
                self.function.note_overshoot(address);
                self.function.go_to(state, next);
                self.function.builder.switch_to_block(otherwise);
            } else if self.function.has_trace(to) {
                let is_there =
                    self.function.builder.ins().icmp_imm_u(IntCC::Equal, address, i64::from(to));
                let otherwise = self.new_block();
                self.function.go_to_if(is_there, state, to, otherwise);
            }
        }
        self.function.return_to(state, address, next);
    }

    /// Runs the instruction at `index` unless `skip` is 1, with no branch, and goes on after it.
    fn run_unless(&mut self, skip: Value, index: usize, skipped: State) {
        let runs = self.function.builder.ins().icmp_imm_u(IntCC::Equal, skip, 0);
        self.stack.condition = Some(runs);
        let draws = self.draws;
        self.plain(index);
        let ran = self.saved_state();
        let mut either = |ran, skipped| self.function.builder.ins().select(runs, ran, skipped);
        let mut state = State {
            sp: either(ran.sp, skipped.sp),
            fuel: either(ran.fuel, skipped.fuel),
            ..skipped
        };
        // A needless select would make each toss wait for the one before.
        if self.draws > draws {
            state.next_bit =
                ran.next_bit.zip(skipped.next_bit).map(|(ran, skipped)| either(ran, skipped));
        }
        self.function.go_to(state, index as u32 + 1);
    }

    /// Leaves the trace by `exit` unless `stays` holds. Memory must be saved.
    pub fn leave_unless(&mut self, stays: Value, exit: impl FnOnce(&mut Self)) {
        let (stay, leave) = (self.new_block(), self.new_block());
        let builder = &mut self.function.builder;
        // Cranelift lays out a branch's first destination straight after it.
        builder.ins().brif(stays, stay, &[], leave, &[]);
        builder.set_cold_block(leave);
        builder.switch_to_block(leave);
        exit(self);
        self.function.builder.switch_to_block(stay);
    }

    /// Tests whether `address` is in memory, or if not `inside`, whether it is outside.
    fn is_in_memory(&mut self, address: Value, inside: bool) -> Value {
        let comparison =
            if inside { IntCC::UnsignedLessThan } else { IntCC::UnsignedGreaterThanOrEqual };
        self.function.builder.ins().icmp_imm_u(
            comparison,
            address,
            self.function.shape.memory as i64,
        )
    }

    fn place_of(&mut self, address: Value) -> Value {
        let index = self.function.builder.ins().uextend(I64, address);
        word_address(&mut self.function.builder, self.function.memory, index)
    }

    fn saved_state(&mut self) -> State {
        self.stack.save(&mut self.function.builder);
        self.state()
    }

    pub fn state(&mut self) -> State {
        let builder = &mut self.function.builder;
        let mut advance =
            |value, by| if by == 0 { value } else { builder.ins().iadd_imm_s(value, by) };
        let fuel = advance(self.on_entry.fuel, -self.steps);
        let next_bit = self.on_entry.next_bit.map(|next_bit| advance(next_bit, self.draws));
        State { sp: self.stack.sp(builder), fuel, next_bit }
    }
}
