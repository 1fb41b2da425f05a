//! Commands and tests as inline code. Walls, the house and the door come from the runtime's tables.

use argus_runtime::compiled::{DOOR_SHUT, Exit, HELD, Y_SHIFT};
use argus_runtime::{Command, Test};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I16, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Lowering;
use super::machine::{
    ACTIONS, BONE, BY_X, BY_Y, CELL, HEADING, OBSTACLES, SIGHT, SIGHTS, STRIDES, TABLE,
};
use crate::argus::Span;

impl Lowering<'_> {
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
        self.noting(command.name(), |this| match command {
            Command::Turn => this.turn(),
            Command::Forward => this.forward(),
            Command::Bark => {
                let obstacles = this.get(OBSTACLES);
                let toggled = this.builder.ins().bxor_imm_u(obstacles, i64::from(DOOR_SHUT));
                this.set(OBSTACLES, toggled);
            }
            Command::Pickup => {
                let held = this.builder.ins().iconst(I64, HELD as i64);
                this.set(BONE, held);
            }
            Command::Drop => {
                let here = this.get(CELL);
                this.set(BONE, here);
            }
        });
        self.add(ACTIONS, 1);
    }

    /// Changes to the lane of the new heading. In a run of turns, the optimiser keeps only the last look-up.
    fn turn(&mut self) {
        self.add(HEADING, 1);
        let (cell, heading) = (self.get(CELL), self.heading());
        let x = self.builder.ins().ireduce(I16, cell);
        let x = self.builder.ins().uextend(I64, x);
        let y = self.builder.ins().ushr_imm_u(cell, i64::from(Y_SHIFT));
        let [from_x, from_y] = [(BY_X, x), (BY_Y, y)].map(|(table, coordinate)| {
            let table = self.load(table, TABLE);
            let row = self.builder.ins().ishl_imm_u(coordinate, 2);
            let index = self.builder.ins().iadd(row, heading);
            let address = self.element(table, index, size_of::<u32>());
            self.builder.ins().uload32(TABLE, address, 0)
        });
        let index = self.builder.ins().iadd(from_x, from_y);
        let sights = self.load(SIGHTS, TABLE);
        let sight = self.element(sights, index, size_of::<u16>());
        self.set(SIGHT, sight);
    }

    fn forward(&mut self) {
        let (cell, heading) = (self.get(CELL), self.heading());
        let address = self.element(self.machine, heading, size_of::<i64>());
        let stride = self.noting(STRIDES.name, |this| {
            this.builder.ins().load(I64, TABLE, address, STRIDES.offset)
        });
        let ahead = self.builder.ins().iadd(cell, stride);
        self.set(CELL, ahead);
        self.add(SIGHT, size_of::<u16>() as i64);
    }

    /// Ends the block with a branch on a test.
    pub(super) fn test(&mut self, test: Test, yes: Block, no: Block) {
        self.noting(test.name(), |this| match test {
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
        let address = self.get(SIGHT);
        self.builder.ins().uload16(I64, TABLE, address, 0)
    }

    fn element(&mut self, array: Value, index: Value, size: usize) -> Value {
        let offset = self.builder.ins().ishl_imm_u(index, i64::from(size.ilog2()));
        self.builder.ins().iadd(array, offset)
    }
}

const _: () = assert!(DOOR_SHUT == 1, "the fingerprint has room for one bit of door");
