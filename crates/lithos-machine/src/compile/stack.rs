//! The stack during one trace, held in SSA values.
//!
//! Popped words stay visible to `LOAD` and to the next lap round memory, so every slot that a trace
//! writes must reach memory. But only its last value must, and each slot need be read only once.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{Inst, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::FunctionBuilder;

use super::word::Word;

pub struct Stack {
    memory: Value,
    /// `sp` on entry. Offsets count from here.
    origin: Value,
    /// The size of memory, if addresses are to wrap.
    modulus: Option<i64>,
    top: i64,
    reach: RangeInclusive<i64>,
    slots: BTreeMap<i64, Slot>,
    /// While set, writes take effect only if this value is true.
    pub condition: Option<Value>,
}

#[derive(Default)]
struct Slot {
    word: Option<Word>,
    is_unsaved: bool,
    /// A store that nothing can have seen yet, so that a later write may cancel it.
    unseen_store: Option<Inst>,
    address: Option<Value>,
}

impl Stack {
    pub fn new(memory: Value, origin: Value, modulus: Option<i64>) -> Self {
        let slots = BTreeMap::new();
        Self { memory, origin, modulus, top: 0, reach: 0..=0, slots, condition: None }
    }

    /// Every offset that was touched or was the top. Unless addresses wrap, all must be in memory.
    pub fn reach(&self) -> RangeInclusive<i64> {
        self.reach.clone()
    }

    pub fn sp(&self, builder: &mut FunctionBuilder) -> Value {
        self.index(builder, self.top)
    }

    pub fn peek(&mut self, builder: &mut FunctionBuilder) -> Word {
        if let Some(word) = self.slots.get(&self.top).and_then(|slot| slot.word) {
            return word;
        }
        let (address, displacement) = self.address(builder, self.top);
        let word = builder.ins().load(I32, MemFlagsData::trusted(), address, displacement).into();
        *self.slots.entry(self.top).or_default().word.insert(word)
    }

    /// The word beneath the top.
    pub fn second(&mut self, builder: &mut FunctionBuilder) -> Word {
        self.move_top(1);
        let word = self.peek(builder);
        self.move_top(-1);
        word
    }

    pub fn replace_top(&mut self, builder: &mut FunctionBuilder, mut word: Word) {
        if let Some(condition) = self.condition {
            let [new, old] = [word, self.peek(builder)].map(|word| word.value(builder));
            word = builder.ins().select(condition, new, old).into();
        }
        let slot = self.slots.entry(self.top).or_default();
        if slot.word.replace(word) != Some(word) {
            slot.is_unsaved = true;
            if let Some(store) = slot.unseen_store.take() {
                builder.func.layout.remove_inst(store);
            }
        }
    }

    pub fn push(&mut self, builder: &mut FunctionBuilder, word: Word) {
        self.move_top(-1);
        self.replace_top(builder, word);
    }

    pub fn pop(&mut self, builder: &mut FunctionBuilder) -> Word {
        self.save_slot(builder, self.top);
        let word = self.peek(builder);
        self.move_top(1);
        word
    }

    /// Pops a word without reading it.
    pub fn discard(&mut self, builder: &mut FunctionBuilder) {
        // Storing it now frees its register.
        self.save_slot(builder, self.top);
        self.move_top(1);
    }

    /// Brings memory up to date, for an exit or for an access by address.
    pub fn save(&mut self, builder: &mut FunctionBuilder) {
        for offset in self.slots.keys().copied().collect::<Vec<_>>() {
            self.save_slot(builder, offset);
        }
        self.slots.values_mut().for_each(|slot| slot.unseen_store = None);
    }

    /// Forgets the saved words, since a `STORE` may have changed any of them.
    pub fn forget(&mut self) {
        self.slots.values_mut().for_each(|slot| slot.word = None);
    }

    /// `sp` as it would be after one more pop.
    pub fn sp_after_pop(&mut self, builder: &mut FunctionBuilder) -> Value {
        self.move_top(1);
        let sp = self.sp(builder);
        self.move_top(-1);
        sp
    }

    fn move_top(&mut self, by: i64) {
        self.top = self.modulus.map_or(self.top + by, |words| (self.top + by).rem_euclid(words));
        self.reach = self.top.min(*self.reach.start())..=self.top.max(*self.reach.end());
    }

    fn save_slot(&mut self, builder: &mut FunctionBuilder, offset: i64) {
        let Some(&Slot { word: Some(word), is_unsaved: true, .. }) = self.slots.get(&offset) else {
            return;
        };
        let word = word.settled(builder);
        let (value, (address, displacement)) = (word.value(builder), self.address(builder, offset));
        let store = builder.ins().store(MemFlagsData::trusted(), value, address, displacement);
        let slot = self.slots.entry(offset).or_default();
        (slot.word, slot.is_unsaved, slot.unseen_store) = (Some(word), false, Some(store));
    }

    fn address(&mut self, builder: &mut FunctionBuilder, offset: i64) -> (Value, i32) {
        // Without wrapping, every slot is at a fixed distance from the first.
        let anchor = if self.modulus.is_some() { offset } else { 0 };
        let known = self.slots.get(&anchor).and_then(|slot| slot.address);
        let address = known.unwrap_or_else(|| {
            let index = self.index(builder, anchor);
            word_address(builder, self.memory, index)
        });
        self.slots.entry(anchor).or_default().address = Some(address);
        (address, 4 * (offset - anchor) as i32)
    }

    fn index(&self, builder: &mut FunctionBuilder, offset: i64) -> Value {
        if offset == 0 {
            return self.origin;
        }
        let index = builder.ins().iadd_imm_s(self.origin, offset);
        let Some(words) = self.modulus else { return index };
        let wrapped = builder.ins().iadd_imm_s(self.origin, offset - words);
        let is_past_the_end = builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, wrapped, 0);
        builder.ins().select(is_past_the_end, wrapped, index)
    }
}

/// The address of word `index` of `memory`.
pub fn word_address(builder: &mut FunctionBuilder, memory: Value, index: Value) -> Value {
    let bytes = builder.ins().ishl_imm_u(index, 2);
    builder.ins().iadd(memory, bytes)
}
