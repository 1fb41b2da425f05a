//! The tree laid out flat, so that a run's position is one number and it can be paused anywhere.

use argus_runtime::{Command, Place};
use rustc_hash::FxHashMap;

use crate::Source;
use crate::ast::{Condition, Procedure, Statement, StatementKind};

/// A position in [`Bytecode::ops`].
pub type Address = usize;

#[derive(Debug, Clone)]
pub enum Op {
    Command(Command),
    Assert(Condition),
    /// Goes on if the condition holds, and else to the address.
    If(Condition, Address),
    Jump(Address),
    /// Starts an activation of the loop whose `While` follows.
    BeginLoop,
    /// Goes on into the body if the condition holds, and else ends the activation at the address.
    While(Condition, Address),
    /// Calls the procedure with this index.
    Call(usize),
    Return,
    Finish,
}

#[derive(Debug, Clone, Default)]
pub struct Bytecode {
    /// Starts with the call of `main`.
    pub ops: Vec<Op>,
    /// The statement that each op came from.
    pub places: Vec<Place>,
    /// Where each procedure starts.
    pub entries: Vec<Address>,
}

impl Bytecode {
    pub fn new(
        source: &Source,
        procedures: &[Procedure],
        index: &FxHashMap<String, usize>,
        main: usize,
    ) -> Self {
        let mut code = Self::default();
        let heading = |number: usize| source.place(number, procedures[number].name.span);
        code.push(Op::Call(main), heading(main));
        code.push(Op::Finish, heading(main));
        for (number, procedure) in procedures.iter().enumerate() {
            code.entries.push(code.ops.len());
            code.add(&procedure.body, &|statement| source.place(number, statement.span), index);
            code.push(Op::Return, heading(number));
        }
        code
    }

    fn add(
        &mut self,
        statement: &Statement,
        place: &impl Fn(&Statement) -> Place,
        index: &FxHashMap<String, usize>,
    ) {
        let here = place(statement);
        match &statement.kind {
            StatementKind::Command(command) => _ = self.push(Op::Command(*command), here),
            StatementKind::Call(name) => _ = self.push(Op::Call(index[name]), here),
            StatementKind::Assert(condition) => _ = self.push(Op::Assert(condition.clone()), here),
            StatementKind::Block(body) => body.iter().for_each(|each| self.add(each, place, index)),
            StatementKind::If(condition, then, otherwise) => {
                let mut skip = self.push(Op::If(condition.clone(), 0), here);
                self.add(then, place, index);
                if let Some(otherwise) = otherwise {
                    let test = std::mem::replace(&mut skip, self.push(Op::Jump(0), here));
                    self.land(test);
                    self.add(otherwise, place, index);
                }
                self.land(skip);
            }
            StatementKind::While(condition, body) => {
                self.push(Op::BeginLoop, here);
                let test = self.push(Op::While(condition.clone(), 0), here);
                self.add(body, place, index);
                self.push(Op::Jump(test), here);
                self.land(test);
            }
        }
    }

    fn push(&mut self, op: Op, place: Place) -> Address {
        self.ops.push(op);
        self.places.push(place);
        self.ops.len() - 1
    }

    /// Points an earlier op at the next one to be pushed.
    fn land(&mut self, jump: Address) {
        let next = self.ops.len();
        match &mut self.ops[jump] {
            Op::If(_, target) | Op::While(_, target) | Op::Jump(target) => *target = next,
            Op::Command(_)
            | Op::Assert(_)
            | Op::BeginLoop
            | Op::Call(_)
            | Op::Return
            | Op::Finish => unreachable!("this op has no target"),
        }
    }
}
