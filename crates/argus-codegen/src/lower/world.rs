//! Commands and tests as inline code. Walls, the house and the door come from the runtime's tables.

use argus_runtime::compiled::{DOOR_SHUT, Exit, HELD, Y_SHIFT};
use argus_runtime::{Command, Test};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I16, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::machine::{
    ACTIONS, BONE, BY_X, BY_Y, CELL, CONSTANT, HEADING, OBSTACLES, SIGHT, SIGHTS, STRIDE, STRIDES,
    TABLE_ENTRY,
};
use super::{Lowering, Optimisation};
use argus_core::Span;

impl Lowering<'_, '_> {
    pub(super) fn command(&mut self, command: Command, span: Span) {
        for &(test, answer, _) in command.needs() {
            if !self.known.implies(test, answer) {
                self.require(Exit::Illegal(command), span, |this, legal, crash| match answer {
                    true => this.test(test, legal, crash),
                    false => this.test(test, crash, legal),
                });
            }
        }
        self.known = Default::default();
        match command {
            Command::Turn => self.turn(),
            Command::Forward => self.forward(),
            Command::Bark => {
                let obstacles = self.get(OBSTACLES);
                let toggled = self.builder.ins().bxor_imm_u(obstacles, i64::from(DOOR_SHUT));
                self.set(OBSTACLES, toggled);
            }
            Command::Pickup => {
                let held = self.builder.ins().iconst(I64, HELD as i64);
                self.set(BONE, held);
            }
            Command::Drop => {
                let here = self.get(CELL);
                self.set(BONE, here);
            }
        }
        self.add(ACTIONS, 1);
    }

    fn turn(&mut self) {
        self.add(HEADING, 1);
        self.pending_turn = Some(self.builder.srcloc());
        if !self.settings.includes(Optimisation::MergeTurns) {
            self.finish_turn();
        }
    }

    /// Looks up the stride and the sight for a new heading. A run of turns needs that only once.
    pub(super) fn finish_turn(&mut self) {
        let Some(turn) = self.pending_turn.take() else { return };
        let outer = self.builder.srcloc();
        self.builder.set_srcloc(turn);
        let (cell, heading) = (self.get(CELL), self.heading());
        let address = self.element(self.machine, heading, size_of::<i64>());
        let stride = self.noting(STRIDES.name, |this| {
            this.builder.ins().load(I64, CONSTANT, address, STRIDES.offset)
        });
        self.set(STRIDE, stride);

        let x = self.builder.ins().ireduce(I16, cell);
        let x = self.builder.ins().uextend(I64, x);
        let y = self.builder.ins().ushr_imm_u(cell, i64::from(Y_SHIFT));
        let [from_x, from_y] = [(BY_X, x), (BY_Y, y)].map(|(table, coordinate)| {
            let table = self.load(table, CONSTANT);
            let row = self.builder.ins().ishl_imm_u(coordinate, 2);
            let index = self.builder.ins().iadd(row, heading);
            let address = self.element(table, index, size_of::<u32>());
            self.builder.ins().uload32(TABLE_ENTRY, address, 0)
        });
        let sight = self.builder.ins().iadd(from_x, from_y);
        self.set(SIGHT, sight);
        self.builder.set_srcloc(outer);
    }

    fn forward(&mut self) {
        let (cell, stride) = (self.get(CELL), self.get(STRIDE));
        let ahead = self.builder.ins().iadd(cell, stride);
        self.set(CELL, ahead);
        self.add(SIGHT, 1);
    }

    /// Ends the block with a branch on a test.
    pub(super) fn test(&mut self, test: Test, yes: Block, no: Block) {
        self.testing(test, yes, |this| match test {
            Test::True => this.jump(yes),
            Test::False => this.jump(no),
            Test::HasBone => {
                let bone = this.get(BONE);
                let is_held = this.builder.ins().icmp_imm_u(IntCC::Equal, bone, HELD as i64);
                this.branch(is_held, yes, no);
            }
            Test::AtBone => {
                let (bone, cell) = (this.get(BONE), this.get(CELL));
                let is_here = this.builder.ins().icmp(IntCC::Equal, bone, cell);
                let elsewhere = this.builder.create_block();
                this.branch(is_here, yes, elsewhere);
                this.enter(elsewhere);
                this.test(Test::HasBone, yes, no);
            }
            Test::IsClear => {
                let (sight, obstacles) = (this.sight(), this.get(OBSTACLES));
                let in_the_way = this.builder.ins().band(sight, obstacles);
                this.branch(in_the_way, no, yes);
            }
            _ => {
                let sight = this.sight();
                let bit = this.builder.ins().band_imm_u(sight, i64::from(test.bit()));
                this.branch(bit, yes, no);
            }
        });
    }

    /// A word that differs for any two states, and is never 0.
    pub(super) fn fingerprint(&mut self) -> Value {
        // Coordinates are below 2^13, which leaves gaps in a cell for the heading and the door.
        let door = self.get(OBSTACLES);
        let door = self.builder.ins().band_imm_u(door, i64::from(DOOR_SHUT));
        let parts = [(self.get(BONE), 32), (self.heading(), 30), (door, 15)];
        parts.into_iter().fold(self.get(CELL), |word, (part, shift)| {
            let shifted = self.builder.ins().ishl_imm_u(part, shift);
            self.builder.ins().bor(word, shifted)
        })
    }

    fn heading(&mut self) -> Value {
        let turns = self.get(HEADING);
        self.builder.ins().band_imm_u(turns, 3)
    }

    fn sight(&mut self) -> Value {
        let (sights, index) = (self.load(SIGHTS, CONSTANT), self.get(SIGHT));
        let address = self.element(sights, index, size_of::<u16>());
        self.builder.ins().uload16(I64, TABLE_ENTRY, address, 0)
    }

    fn element(&mut self, array: Value, index: Value, size: usize) -> Value {
        let offset = self.builder.ins().ishl_imm_u(index, i64::from(size.ilog2()));
        self.builder.ins().iadd(array, offset)
    }
}

const _: () = assert!(DOOR_SHUT == 1, "the fingerprint has room for one bit of door");
