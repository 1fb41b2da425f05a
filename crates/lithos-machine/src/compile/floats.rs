//! The float instructions.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::types::{F32, I32};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use cranelift_frontend::FunctionBuilder;

use crate::Opcode;
use crate::arithmetic::NAN;
use crate::elementary::{self, Floats, ROUNDER};

/// What a float opcode makes of two words, as [`apply`](crate::arithmetic::apply) defines it.
pub fn apply(builder: &mut FunctionBuilder, opcode: Opcode, x: Value, y: Value) -> Value {
    let [a, b] = [x, y].map(|word| builder.ins().bitcast(F32, MemFlagsData::new(), word));
    let (zero, one) = (builder.constant(0.0), builder.constant(1.0));
    let result = match opcode {
        Opcode::FMin => return choose(builder, FloatCC::GreaterThan, [a, b], y, x),
        Opcode::FMax => return choose(builder, FloatCC::GreaterThan, [b, a], y, x),
        Opcode::FAbs => return builder.ins().band_imm_u(x, i64::from(i32::MAX)),
        Opcode::FAdd => builder.add(a, b),
        Opcode::FSub => builder.ins().fsub(a, b),
        Opcode::FMul => builder.mul(a, b),
        Opcode::FDiv => {
            let divisor = choose(builder, FloatCC::Equal, [b, zero], one, b);
            builder.div(a, divisor)
        }
        Opcode::FGt => choose(builder, FloatCC::GreaterThan, [a, b], one, zero),
        Opcode::FSqrt => {
            let size = builder.abs(a);
            builder.ins().sqrt(size)
        }
        Opcode::FExp => elementary::exp(builder, a),
        Opcode::FLog => elementary::log(builder, a),
        Opcode::FSin => elementary::sin(builder, a),
        Opcode::FCos => elementary::cos(builder, a),
        _ => unreachable!("{opcode} is not float arithmetic"),
    };
    let unsigned_zero = builder.add(result, zero);
    let word = builder.ins().bitcast(I32, MemFlagsData::new(), unsigned_zero);
    let nan = builder.ins().iconst(I32, i64::from(NAN));
    choose(builder, FloatCC::Unordered, [result, result], nan, word)
}

fn choose(
    builder: &mut FunctionBuilder,
    test: FloatCC,
    [a, b]: [Value; 2],
    yes: Value,
    no: Value,
) -> Value {
    let holds = builder.ins().fcmp(test, a, b);
    builder.ins().select(holds, yes, no)
}

impl Floats for FunctionBuilder<'_> {
    type Float = Value;

    fn constant(&mut self, value: f32) -> Value {
        self.ins().f32const(value)
    }

    fn add(&mut self, x: Value, y: Value) -> Value {
        self.ins().fadd(x, y)
    }

    fn mul(&mut self, x: Value, y: Value) -> Value {
        self.ins().fmul(x, y)
    }

    fn div(&mut self, x: Value, y: Value) -> Value {
        self.ins().fdiv(x, y)
    }

    fn abs(&mut self, x: Value) -> Value {
        self.ins().fabs(x)
    }

    fn clamp(&mut self, x: Value, low: f32, high: f32) -> Value {
        let (low, high) = (self.constant(low), self.constant(high));
        let raised = choose(self, FloatCC::GreaterThan, [x, low], x, low);
        choose(self, FloatCC::LessThan, [raised, high], raised, high)
    }

    fn power_of_two(&mut self, exponent: Value) -> Value {
        let bias = self.constant(ROUNDER + 127.0);
        let biased = self.add(exponent, bias);
        let word = self.ins().bitcast(I32, MemFlagsData::new(), biased);
        let shifted = self.ins().ishl_imm_u(word, 23);
        self.ins().bitcast(F32, MemFlagsData::new(), shifted)
    }

    fn exponent(&mut self, x: Value) -> Value {
        let word = self.ins().bitcast(I32, MemFlagsData::new(), x);
        let biased = self.ins().sshr_imm_u(word, 23);
        let exponent = self.ins().iadd_imm_s(biased, -127);
        self.ins().fcvt_from_sint(F32, exponent)
    }
}
