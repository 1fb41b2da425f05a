//! Lowers a plan to one Cranelift function: its entry, its exit, and the ways between traces.
//!
//! The function is `fn(frame, memory, entries)`. It runs traces from `frame.pc` until it comes to an
//! index with no trace, or a trace declines to run, and leaves the state as the interpreter would.

use std::collections::BTreeMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Function, InstBuilder, JumpTableData, MemFlagsData, SourceLoc, Value,
};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::frame::field;
use super::plan::Plan;
use super::{Shape, trace};
use crate::Program;

pub const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// The state that passes from block to block in registers.
#[derive(Clone, Copy)]
pub struct State {
    pub sp: Value,
    pub fuel: Value,
    /// Absent from code that never draws.
    pub next_bit: Option<Value>,
}

impl State {
    fn values(self) -> impl Iterator<Item = Value> {
        [self.sp, self.fuel].into_iter().chain(self.next_bit)
    }

    fn arguments(self, extra: &[Value]) -> Vec<BlockArg> {
        self.values().chain(extra.iter().copied()).map(BlockArg::Value).collect()
    }
}

const STATE_FIELDS: [i32; 3] = [field::SP, field::FUEL, field::NEXT_BIT];

/// The function under construction.
pub struct Lowering<'a> {
    pub builder: FunctionBuilder<'a>,
    pub program: &'a Program,
    pub shape: &'a Shape,
    pub frame: Value,
    pub memory: Value,
    heads: BTreeMap<u32, Block>,
    /// Takes the state, an address, and the index to go to if that address is past the end.
    dispatch: Block,
    /// Takes the state and `pc`.
    exit: Block,
}

pub fn lower(program: &Program, plan: &Plan, shape: &Shape, isa: &dyn TargetIsa) -> Function {
    let mut function = Function::new();
    function.signature.call_conv = isa.default_call_conv();
    function.signature.params = vec![AbiParam::new(I64); 3];
    // Locations are stored relative to this, and one less than it would read as none.
    function.params.ensure_base_srcloc(SourceLoc::new(0));
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut scratch);

    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let &[frame, memory, entries] = builder.block_params(entry) else { unreachable!() };
    let mut block_with_state = |extra_words| {
        let block = builder.create_block();
        let state = vec![I64; 2 + usize::from(shape.draws)];
        for kind in state.into_iter().chain(vec![I32; extra_words]) {
            builder.append_block_param(block, kind);
        }
        block
    };
    let heads = plan.keys().map(|&start| (start, block_with_state(0))).collect();
    let (dispatch, exit) = (block_with_state(2), block_with_state(1));
    let mut lowering = Lowering { builder, program, shape, frame, memory, heads, dispatch, exit };

    lowering.emit_entry();
    lowering.emit_dispatch(entries);
    for (&start, planned) in plan {
        let head = lowering.heads[&start];
        lowering.builder.set_srcloc(SourceLoc::new(start));
        trace::lower(&mut lowering, head, planned);
    }
    lowering.builder.set_srcloc(SourceLoc::default());
    lowering.emit_exit();
    lowering.builder.seal_all_blocks();
    lowering.builder.finalize(isa.frontend_config());
    function
}

impl Lowering<'_> {
    fn emit_entry(&mut self) {
        let [sp, fuel, next_bit] = STATE_FIELDS;
        let mut load = |kind, field| self.builder.ins().load(kind, TRUSTED, self.frame, field);
        let next_bit = self.shape.draws.then(|| load(I64, next_bit));
        let state = State { sp: load(I64, sp), fuel: load(I64, fuel), next_bit };
        let pc = load(I32, field::PC);
        self.builder.ins().jump(self.dispatch, &state.arguments(&[pc, pc]));
    }

    /// Finds the trace for an address. Each slot of a `br_table` costs compile time, so `entries`
    /// first maps the address to a trace's number.
    fn emit_dispatch(&mut self, entries: Value) {
        let (state, &[address, fallback]) = self.enter(self.dispatch) else { unreachable!() };
        let [in_table, no_trace, past_the_end] = [(); 3].map(|()| self.builder.create_block());
        let table_length = self.heads.last_key_value().map_or(0, |(&last, _)| last + 1);
        let is_listed = self.builder.ins().icmp_imm_u(
            IntCC::UnsignedLessThan,
            address,
            i64::from(table_length),
        );
        self.builder.ins().brif(is_listed, in_table, &[], no_trace, &[]);

        self.builder.switch_to_block(in_table);
        let index = self.builder.ins().uextend(I64, address);
        let bytes = self.builder.ins().ishl_imm_u(index, 1);
        let slot = self.builder.ins().iadd(entries, bytes);
        let number = self.builder.ins().uload16(I32, TRUSTED, slot, 0);
        let (arguments, graph) = (state.arguments(&[]), &mut self.builder.func.dfg);
        let heads: Vec<_> =
            self.heads.values().map(|&head| graph.block_call(head, &arguments)).collect();
        let table = JumpTableData::new(graph.block_call(no_trace, &[]), &heads);
        let table = self.builder.create_jump_table(table);
        self.builder.ins().br_table(number, table);

        self.builder.switch_to_block(no_trace);
        let length = self.length();
        let is_past = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, address, length);
        self.builder.ins().brif(
            is_past,
            past_the_end,
            &[],
            self.exit,
            &state.arguments(&[address]),
        );

        self.builder.switch_to_block(past_the_end);
        self.note_overshoot(address);
        self.builder.ins().jump(self.dispatch, &state.arguments(&[fallback, fallback]));
    }

    fn emit_exit(&mut self) {
        let (state, &[pc]) = self.enter(self.exit) else { unreachable!() };
        for (value, field) in state.values().zip(STATE_FIELDS).chain([(pc, field::PC)]) {
            self.builder.ins().store(TRUSTED, value, self.frame, field);
        }
        self.builder.ins().return_(&[]);
    }

    fn enter(&mut self, block: Block) -> (State, &[Value]) {
        self.builder.switch_to_block(block);
        self.parameters(block)
    }

    /// The state that `block` is entered with, and its other parameters.
    pub fn parameters(&self, block: Block) -> (State, &[Value]) {
        let all = self.builder.block_params(block);
        let (state, rest) = all.split_at(2 + usize::from(self.shape.draws));
        (State { sp: state[0], fuel: state[1], next_bit: state.get(2).copied() }, rest)
    }

    pub fn has_trace(&self, index: u32) -> bool {
        self.heads.contains_key(&index)
    }

    /// Ends the block by going on at `index`, in compiled code if there is any.
    pub fn go_to(&mut self, state: State, index: u32) {
        match self.heads.get(&index) {
            Some(&head) => _ = self.builder.ins().jump(head, &state.arguments(&[])),
            None => self.leave(state, index),
        }
    }

    /// Goes on at `index` if `condition` holds. Emitting goes on in the empty block `otherwise`.
    pub fn go_to_if(&mut self, condition: Value, state: State, index: u32, otherwise: Block) {
        self.builder.ins().brif(
            condition,
            self.heads[&index],
            &state.arguments(&[]),
            otherwise,
            &[],
        );
        self.builder.switch_to_block(otherwise);
    }

    /// Ends the block by handing `index` to the interpreter.
    pub fn leave(&mut self, state: State, index: u32) {
        let block = self.builder.current_block().expect("inside a block");
        self.builder.set_cold_block(block);
        let pc = self.builder.ins().iconst(I32, i64::from(index));
        self.builder.ins().jump(self.exit, &state.arguments(&[pc]));
    }

    /// Ends the block as the `RET` before `next` does.
    pub fn return_to(&mut self, state: State, address: Value, next: u32) {
        let next = self.builder.ins().iconst(I32, i64::from(next));
        self.builder.ins().jump(self.dispatch, &state.arguments(&[address, next]));
    }

    pub fn length(&mut self) -> Value {
        self.builder.ins().load(I32, TRUSTED, self.frame, field::LENGTH)
    }

    pub fn note_overshoot(&mut self, address: Value) {
        let old = self.builder.ins().load(I32, TRUSTED, self.frame, field::OVERSHOOT);
        let least = self.builder.ins().umin(old, address);
        self.builder.ins().store(TRUSTED, least, self.frame, field::OVERSHOOT);
    }

    /// Raises a 32-bit field of the frame to at least `value`.
    pub fn raise(&mut self, field: i32, value: Value) {
        let old = self.builder.ins().load(I32, TRUSTED, self.frame, field);
        let greatest = self.builder.ins().umax(old, value);
        self.builder.ins().store(TRUSTED, greatest, self.frame, field);
    }
}
