//! How lowered code reads and writes the runtime's [`Machine`], and how it stops a run.

use std::mem::offset_of;

use argus_runtime::Test;
use argus_runtime::compiled::{Exit, Footprint, Machine, Site};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, SourceLoc, Value, ValueLabel};

use super::{Lowering, Origin};
use argus_core::Span;

/// A word of the machine.
#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub name: &'static str,
    pub offset: i32,
}

impl Field {
    /// What a value that stands for this field is labelled with.
    pub fn label(self) -> ValueLabel {
        ValueLabel::from_u32(self.offset as u32)
    }
}

/// The offsets are written out, since `offset_of!` gives others in a browser, whose pointers are
/// narrower than those of the processors that we compile for.
macro_rules! fields {
    ($($constant:ident: $name:ident at $offset:literal),*) => {
        $(
            pub const $constant: Field =
                Field { name: concat!("machine.", stringify!($name)), offset: $offset };
            const _: () = assert!(size_of::<usize>() < 8 || offset_of!(Machine, $name) == $offset);
        )*
        const ALL: &[Field] = &[$($constant),*];
    };
}

fields! {
    CELL: cell at 0, HEADING: heading at 8, STRIDE: stride at 16, SIGHT: sight at 24,
    BONE: bone at 32, OBSTACLES: obstacles at 40, ACTIONS: actions at 48, FUEL: fuel at 56,
    DEPTH: depth at 64, TRAIL: trail at 72,
    SIGHTS: sights at 80, BY_X: by_x at 88, BY_Y: by_y at 96, STRIDES: strides at 104
}

/// The machine's own address, which is labelled as if it were one more field.
pub const MACHINE: Field = Field { name: "machine", offset: i32::MAX };

/// The short name, such as `cell`, of the field that a label stands for.
pub fn label_name(label: ValueLabel) -> &'static str {
    let field = ALL.iter().find(|field| field.label() == label).unwrap_or(&MACHINE);
    field.name.trim_start_matches("machine.")
}

/// The fields that change often enough for optimised code to keep them in registers.
pub const BUSY: [Field; 6] = [CELL, HEADING, STRIDE, SIGHT, ACTIONS, FUEL];

/// For a load of what no run changes, from an address that is valid anywhere. The optimiser may drop
/// it, or lift it out of a loop and above any branch.
pub const CONSTANT: MemFlagsData = TABLE_ENTRY.with_can_move();
/// For a load from one of the world's tables. Only the check before `forward` keeps its index in
/// bounds, so it must stay where it is.
pub const TABLE_ENTRY: MemFlagsData = MemFlagsData::trusted().with_readonly();

impl Lowering<'_, '_> {
    /// Gives the busy fields variables, which the rest of the function then uses in place of memory.
    pub(super) fn keep_busy_fields_in_registers(&mut self) {
        let busy = BUSY.into_iter().filter(|&field| field != FUEL || self.settings.guards);
        self.registers = busy.map(|field| (field, self.builder.declare_var(I64))).collect();
        self.load_registers();
    }

    pub(super) fn get(&mut self, field: Field) -> Value {
        match self.registers.iter().find(|(kept, _)| *kept == field) {
            Some(&(_, variable)) => {
                let value = self.builder.use_var(variable);
                self.label(value, field);
                value
            }
            None => self.load(field, MemFlagsData::trusted()),
        }
    }

    pub(super) fn set(&mut self, field: Field, value: Value) {
        self.label(value, field);
        match self.registers.iter().find(|(kept, _)| *kept == field) {
            Some(&(_, variable)) => self.builder.def_var(variable, value),
            None => self.store(field, value),
        }
    }

    /// Adds to a field, and gives the sum.
    pub(super) fn add(&mut self, field: Field, amount: i64) -> Value {
        let before = self.get(field);
        let after = self.builder.ins().iadd_imm_s(before, amount);
        self.set(field, after);
        after
    }

    pub(super) fn load(&mut self, field: Field, flags: MemFlagsData) -> Value {
        let value = self.noting(field.name, |this| {
            this.builder.ins().load(I64, flags, this.machine, field.offset)
        });
        self.label(value, field);
        value
    }

    /// Tells listings that a value stands for a field. The first label counts, and a constant, which
    /// may be shared, gets none.
    pub(super) fn label(&mut self, value: Value, field: Field) {
        let graph = &self.builder.func.dfg;
        if graph.value_def(value).inst().is_none_or(|inst| !graph.inst_args(inst).is_empty()) {
            self.builder.set_val_label(value, field.label());
        }
    }

    fn store(&mut self, field: Field, value: Value) {
        self.noting(field.name, |this| {
            this.builder.ins().store(MemFlagsData::trusted(), value, this.machine, field.offset)
        });
    }

    pub(super) fn load_registers(&mut self) {
        for (field, variable) in self.registers.clone() {
            let value = self.load(field, MemFlagsData::trusted());
            self.builder.def_var(variable, value);
        }
    }

    pub(super) fn store_registers(&mut self) {
        for (field, variable) in self.registers.clone() {
            let value = self.builder.use_var(variable);
            self.store(field, value);
        }
    }

    /// Says which line the next instructions come from.
    pub(super) fn locate(&mut self, line: u32) {
        self.set_origin(Origin {
            line,
            inlined_at: self.scope.inlined_at,
            note: "",
            if_true: None,
        });
    }

    /// Marks the instructions that `emit` makes with a note for listings.
    pub(super) fn noting<T>(&mut self, note: &'static str, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.builder.srcloc();
        self.set_origin(Origin { note, ..self.origins[outer.bits() as usize] });
        let result = emit(self);
        self.builder.set_srcloc(outer);
        result
    }

    /// As [`Self::noting`], for the code of a test that goes to `yes` if it holds.
    pub(super) fn testing(&mut self, test: Test, yes: Block, emit: impl FnOnce(&mut Self)) {
        self.noting(test.name(), |this| {
            this.origins.last_mut().expect("just noted").if_true = Some(yes);
            emit(this);
        });
    }

    fn set_origin(&mut self, origin: Origin) {
        self.builder.set_srcloc(SourceLoc::new(self.origins.len() as u32));
        self.origins.push(origin);
    }

    /// Records a point at which the run can stop, and gives its index.
    pub(super) fn site(&mut self, exit: Exit, span: Span) -> u32 {
        let place = self.program.source().place(self.scope.procedure, span);
        self.sites.push(Site { exit, place, inlined_at: self.scope.inlined_at });
        self.sites.len() as u32 - 1
    }

    /// Stops the run unless the branch that `check` makes goes to the first of its two blocks.
    pub(super) fn require(
        &mut self,
        exit: Exit,
        span: Span,
        check: impl FnOnce(&mut Self, Block, Block),
    ) {
        let is_cold = self
            .builder
            .current_block()
            .is_some_and(|block| self.builder.func.layout.is_cold(block));
        let carry_on = if is_cold { self.cold_block() } else { self.builder.create_block() };
        let give_up = self.cold_block();
        check(self, carry_on, give_up);
        self.enter(give_up);
        self.stop(exit, span);
        self.enter(carry_on);
    }

    /// Stops the run if `is_bad` is not 0.
    pub(super) fn stop_if(&mut self, is_bad: Value, exit: Exit, span: Span) {
        self.require(exit, span, |this, good, bad| this.branch(is_bad, bad, good));
    }

    fn stop(&mut self, exit: Exit, span: Span) {
        let note = match exit {
            Exit::Illegal(_) => "stop: crashed",
            Exit::Assertion => "stop: assertion failed",
            Exit::EndlessLoop => "stop: endless",
            Exit::StepLimit => "stop: out of steps",
            Exit::DepthLimit => "stop: too deep",
            Exit::Call => "stop: the callee stopped",
        };
        // A callee that stopped has stored the last state; what is in our registers is older.
        let must_store = !self.registers.is_empty() && exit != Exit::Call;
        let target = self.exit_block(must_store);
        let site = self.site(exit, span);
        self.noting(note, |this| {
            let site = this.builder.ins().iconst(I64, i64::from(site));
            this.builder.ins().jump(target, &[site.into()]);
        });
    }

    fn exit_block(&mut self, stores_registers: bool) -> Block {
        let which = usize::from(stores_registers);
        self.exits[which].unwrap_or_else(|| {
            let block = self.cold_block();
            self.builder.append_block_param(block, I64);
            *self.exits[which].insert(block)
        })
    }

    /// Fills the blocks that all stops share: one stores the registers, one leaves the footprint.
    pub(super) fn finish_exits(&mut self, entered_in: Option<Value>) {
        if let Some(block) = self.exits[1] {
            self.enter(block);
            let site = self.builder.block_params(block)[0];
            self.registers.retain(|&(field, _)| field != SIGHT && field != STRIDE);
            self.store_registers();
            let next = self.exit_block(false);
            self.builder.ins().jump(next, &[site.into()]);
        }
        if let Some(block) = self.exits[0] {
            self.enter(block);
            let site = self.builder.block_params(block)[0];
            let trail = self.get(TRAIL);
            self.noting("record where the run stopped", |this| {
                for (value, offset) in [site].into_iter().chain(entered_in).zip([0, 8]) {
                    this.builder.ins().store(MemFlagsData::trusted(), value, trail, offset);
                }
            });
            let next = self.builder.ins().iadd_imm_s(trail, size_of::<Footprint>() as i64);
            self.set(TRAIL, next);
            self.return_status("stopped", 1);
        }
    }

    pub(super) fn return_status(&mut self, note: &'static str, status: i64) {
        self.noting(note, |this| {
            let status = this.builder.ins().iconst(I32, status);
            this.builder.ins().return_(&[status]);
        });
    }

    pub(super) fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// Starts to fill a block to which all jumps have been made.
    pub(super) fn enter(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    pub(super) fn branch(&mut self, value: Value, nonzero: Block, zero: Block) {
        self.builder.ins().brif(value, nonzero, &[], zero, &[]);
    }

    pub(super) fn jump(&mut self, block: Block) {
        self.builder.ins().jump(block, &[]);
    }
}
