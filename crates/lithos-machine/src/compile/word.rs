//! Machine words as the compiler knows them, and the arithmetic on them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::FunctionBuilder;

use super::divide::{divide, modulo};
use super::floats;
use crate::Opcode;
use crate::arithmetic::apply;

/// A run-time value, if any, plus a constant.
///
/// Evolved code is mostly `INC` and constants. Folding them here is much cheaper than running
/// Cranelift's optimiser, and leaves it little to find.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Word {
    variable: Option<Value>,
    constant: i32,
}

impl From<Value> for Word {
    fn from(value: Value) -> Self {
        Self { variable: Some(value), constant: 0 }
    }
}

impl Word {
    pub fn constant(constant: i32) -> Self {
        Self { variable: None, constant }
    }

    fn plus(self, amount: i32) -> Self {
        Self { constant: self.constant.wrapping_add(amount), ..self }
    }

    pub fn value(self, builder: &mut FunctionBuilder) -> Value {
        match self.variable {
            None => builder.ins().iconst(I32, i64::from(self.constant as u32)),
            Some(variable) if self.constant == 0 => variable,
            Some(variable) => builder.ins().iadd_imm_s(variable, i64::from(self.constant)),
        }
    }

    /// The same word, with its sum worked out once for all later uses.
    pub fn settled(self, builder: &mut FunctionBuilder) -> Self {
        self.variable.map_or(self, |_| self.value(builder).into())
    }

    fn not(self, builder: &mut FunctionBuilder) -> Self {
        // !(v + c) = !v - c
        match self.variable {
            None => Self::constant(!self.constant),
            Some(v) => Self::from(builder.ins().bnot(v)).plus(self.constant.wrapping_neg()),
        }
    }

    /// The result of an arithmetic opcode. One that takes a single word is given it twice.
    pub fn combine(
        builder: &mut FunctionBuilder,
        frame: Value,
        opcode: Opcode,
        x: Self,
        y: Self,
    ) -> Self {
        if let Some(word) = Self::fold(builder, opcode, x, y) {
            return word;
        }
        let (x, y) = (x.value(builder), y.value(builder));
        let mut truth = |condition| {
            let holds = builder.ins().icmp(condition, x, y);
            let one_or_zero = builder.ins().uextend(I32, holds);
            builder.ins().ineg(one_or_zero)
        };
        Self::from(match opcode {
            Opcode::Eq => truth(IntCC::Equal),
            Opcode::Ne => truth(IntCC::NotEqual),
            Opcode::Lt => truth(IntCC::SignedLessThan),
            Opcode::Gt => truth(IntCC::SignedGreaterThan),
            Opcode::Le => truth(IntCC::SignedLessThanOrEqual),
            Opcode::Ge => truth(IntCC::SignedGreaterThanOrEqual),
            Opcode::Mul => builder.ins().imul(x, y),
            Opcode::And => builder.ins().band(x, y),
            Opcode::Or => builder.ins().bor(x, y),
            Opcode::Div => divide(builder, frame, x, y),
            Opcode::Mod => modulo(builder, frame, x, y),
            Opcode::Min => builder.ins().smin(x, y),
            Opcode::Max => builder.ins().smax(x, y),
            Opcode::Abs => builder.ins().iabs(x),
            _ => floats::apply(builder, opcode, x, y),
        })
    }

    /// The cases in which the constants need no code.
    fn fold(builder: &mut FunctionBuilder, opcode: Opcode, x: Self, y: Self) -> Option<Self> {
        let known = |word: Self| word.variable.is_none().then_some(word.constant);
        Some(match (opcode, known(x), known(y)) {
            (Opcode::Inc, ..) => x.plus(1),
            (Opcode::Dec, ..) => x.plus(-1),
            (Opcode::Not, ..) => x.not(builder),
            (Opcode::Add, ..) => Self {
                variable: x
                    .variable
                    .into_iter()
                    .chain(y.variable)
                    .reduce(|x, y| builder.ins().iadd(x, y)),
                constant: x.constant.wrapping_add(y.constant),
            },
            (Opcode::Sub, ..) => Self {
                variable: match (x.variable, y.variable) {
                    (x, y) if x == y => None,
                    (x, None) => x,
                    (None, Some(y)) => Some(builder.ins().ineg(y)),
                    (Some(x), Some(y)) => Some(builder.ins().isub(x, y)),
                },
                constant: x.constant.wrapping_sub(y.constant),
            },
            (_, Some(x), Some(y)) => Self::constant(apply(opcode, x, y)),
            (Opcode::Mul, _, Some(1)) | (Opcode::Div, _, Some(0 | 1)) => x,
            (Opcode::And, _, Some(-1)) | (Opcode::Or, _, Some(0)) => x,
            (Opcode::Mul | Opcode::And, _, Some(0)) | (Opcode::Or, _, Some(-1)) => y,
            _ => return None,
        })
    }
}
