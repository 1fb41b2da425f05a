//! Lowers the structured instructions of a trace: inputs, lists, variables and blocks.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::frame::{InputEntry, field};
use super::lower::TRUSTED;
use super::stack::word_address;
use super::trace::TraceLowering;
use super::word::Word;
use crate::interpret::{KEPT_WORDS, Locals};
use crate::{Instruction, Opcode};

const VARIABLES: usize = offset_of!(Locals, variables);
const TURNS: usize = offset_of!(Locals, turns);
const COUNTS: usize = offset_of!(Locals, counts);

impl TraceLowering<'_, '_> {
    /// A structured instruction that is not arithmetic and can go on in only one way.
    pub(super) fn structured(&mut self, instruction: Instruction) {
        let Instruction { opcode, operand, counter, .. } = instruction;
        let word: Word = match opcode {
            Opcode::Integer | Opcode::Float => Word::constant(operand),
            Opcode::In => {
                let entry = self.input_entry(operand);
                let place = offset_of!(InputEntry, word) as i32;
                self.function.builder.ins().load(I32, TRUSTED, entry, place).into()
            }
            Opcode::Get => self.local(VARIABLES, operand as usize).into(),
            Opcode::Set => {
                let value = self.pop();
                return self.set_local(VARIABLES, operand as usize, value);
            }
            Opcode::Over => self.stack.second(&mut self.function.builder),
            Opcode::Select => {
                let (condition, yes, no) = (self.pop(), self.pop(), self.pop());
                self.function.builder.ins().select(condition, yes, no).into()
            }
            Opcode::End => return self.restore_depth(operand),
            Opcode::Index => self.local(TURNS, counter.into()).into(),
            Opcode::Item | Opcode::At => {
                let index = if opcode == Opcode::At {
                    self.pop()
                } else {
                    self.local(TURNS, counter.into())
                };
                self.item(operand, index).into()
            }
            Opcode::Has => {
                let wanted = self.pop();
                self.has(operand, wanted).into()
            }
            _ => unreachable!("{opcode} ends a segment, or is arithmetic"),
        };
        self.stack.push(&mut self.function.builder, word);
    }

    /// Does all but the jump of an instruction that opens a block or ends a loop. Gives a value, and
    /// how it compares with zero when the instruction jumps.
    pub(super) fn block_test(&mut self, instruction: Instruction) -> (Value, IntCC) {
        let Instruction { opcode, operand, counter, opener, .. } = instruction;
        let counter = usize::from(counter);
        if opcode == Opcode::End {
            self.restore_depth(operand);
            let finished = self.local(TURNS, counter);
            let turns = self.function.builder.ins().iadd_imm_s(finished, 1);
            self.set_local(TURNS, counter, turns);
            if opener == Opcode::While {
                return (self.top(), IntCC::NotEqual);
            }
            let count = self.local(COUNTS, counter);
            let goes_on = self.function.builder.ins().icmp(IntCC::SignedLessThan, turns, count);
            return (goes_on, IntCC::NotEqual);
        }
        let zero = self.function.builder.ins().iconst(I32, 0);
        self.set_local(TURNS, counter, zero);
        let count = match opcode {
            Opcode::While => return (self.top(), IntCC::Equal),
            Opcode::Times => self.pop(),
            _ => self.list(operand).1,
        };
        self.set_local(COUNTS, counter, count);
        (count, IntCC::SignedLessThanOrEqual)
    }

    /// `RETURNIF` or `RETURNUNLESS`. The trace goes on with the runs that do not return.
    pub(super) fn early_return(&mut self, Instruction { opcode, target, .. }: Instruction) {
        let (value, condition) = (self.pop(), self.top());
        self.stack.save(&mut self.function.builder);
        let stays = if opcode == Opcode::ReturnIf { IntCC::Equal } else { IntCC::NotEqual };
        let stays = self.function.builder.ins().icmp_imm_u(stays, condition, 0);
        self.leave_unless(stays, |this| {
            let state = this.state();
            let top = word_address(&mut this.function.builder, this.function.memory, state.sp);
            this.function.builder.ins().store(TRUSTED, value, top, 0);
            this.function.go_to(state, target);
        });
        self.stack.discard(&mut self.function.builder);
    }

    fn restore_depth(&mut self, growth: i32) {
        let (stack, builder) = (&mut self.stack, &mut self.function.builder);
        if growth != 0 {
            let kept = [(); KEPT_WORDS].map(|()| stack.pop(builder));
            (0..growth).for_each(|_| stack.discard(builder));
            (growth..0).for_each(|_| stack.push(builder, Word::constant(0)));
            kept.into_iter().rev().for_each(|word| stack.push(builder, word));
        }
    }

    pub(super) fn pop(&mut self) -> Value {
        self.stack.pop(&mut self.function.builder).value(&mut self.function.builder)
    }

    fn top(&mut self) -> Value {
        self.stack.peek(&mut self.function.builder).value(&mut self.function.builder)
    }

    fn locals(&mut self) -> Value {
        self.function.builder.ins().load(I64, TRUSTED, self.function.frame, field::LOCALS)
    }

    /// Word `index` of one of the arrays in [`Locals`]. Linking keeps the index inside it.
    fn local(&mut self, array: usize, index: usize) -> Value {
        let locals = self.locals();
        self.function.builder.ins().load(I32, TRUSTED, locals, (array + 4 * index) as i32)
    }

    fn set_local(&mut self, array: usize, index: usize, value: Value) {
        let locals = self.locals();
        self.function.builder.ins().store(TRUSTED, value, locals, (array + 4 * index) as i32);
    }

    /// The address of an input's entry, or past the last input that of the empty one which follows.
    fn input_entry(&mut self, number: i32) -> Value {
        let (frame, builder) = (self.function.frame, &mut self.function.builder);
        let entries = builder.ins().load(I64, TRUSTED, frame, field::INPUTS);
        let count = builder.ins().load(I64, TRUSTED, frame, field::INPUT_COUNT);
        let number = builder.ins().iconst(I64, i64::from(number));
        let index = builder.ins().umin(number, count);
        let bytes = builder.ins().imul_imm_u(index, size_of::<InputEntry>() as i64);
        builder.ins().iadd(entries, bytes)
    }

    /// The address of a list's items, and their count.
    fn list(&mut self, number: i32) -> (Value, Value) {
        let (entry, builder) = (self.input_entry(number), &mut self.function.builder);
        let items = builder.ins().load(I64, TRUSTED, entry, offset_of!(InputEntry, items) as i32);
        (items, builder.ins().load(I32, TRUSTED, entry, offset_of!(InputEntry, length) as i32))
    }

    fn item(&mut self, list: i32, index: Value) -> Value {
        let ((items, length), builder) = (self.list(list), &mut self.function.builder);
        let is_inside = builder.ins().icmp(IntCC::UnsignedLessThan, index, length);
        let index = builder.ins().uextend(I64, index);
        let inside = word_address(builder, items, index);
        let zero = builder.ins().iadd_imm_s(self.function.frame, i64::from(field::ZERO));
        let place = builder.ins().select(is_inside, inside, zero);
        builder.ins().load(I32, TRUSTED, place, 0)
    }

    /// Looks through a list from its end.
    fn has(&mut self, list: i32, wanted: Value) -> Value {
        let ((items, length), builder) = (self.list(list), &mut self.function.builder);
        let [test, compare, done] = [(); 3].map(|()| builder.create_block());
        let (left, found) =
            (builder.append_block_param(test, I64), builder.append_block_param(done, I32));
        let [no, yes] = [0, u32::MAX].map(|truth| builder.ins().iconst(I32, i64::from(truth)));
        let length = builder.ins().uextend(I64, length);
        builder.ins().jump(test, &[length.into()]);

        builder.switch_to_block(test);
        builder.ins().brif(left, compare, &[], done, &[no.into()]);

        builder.switch_to_block(compare);
        let index = builder.ins().iadd_imm_s(left, -1);
        let place = word_address(builder, items, index);
        let item = builder.ins().load(I32, TRUSTED, place, 0);
        let is_wanted = builder.ins().icmp(IntCC::Equal, item, wanted);
        builder.ins().brif(is_wanted, done, &[yes.into()], test, &[index.into()]);

        builder.switch_to_block(done);
        found
    }
}
