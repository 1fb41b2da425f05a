//! `DIV` and `MOD`. Dividing is slow enough to set the pace of a whole loop, and evolved divisors are mostly
//! small, so those multiply by a reciprocal.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::FunctionBuilder;

use super::frame::field;
use super::lower::TRUSTED;

/// The divisors from minus this, and below it, have a reciprocal.
const SMALL: i64 = 256;

pub type Reciprocals = [i64; 2 * SMALL as usize];

/// Just over 2^62 / y in size. A divisor of 0 leaves x as it is, as 1 does.
pub const RECIPROCALS: Reciprocals = {
    let (mut table, mut y) = ([0; _], -SMALL);
    while y < SMALL {
        let divisor = if y == 0 { 1 } else { y };
        table[(y + SMALL) as usize] = (1 << 62) / divisor + divisor.signum();
        y += 1;
    }
    table
};

/// Both ways work in 64 bits, where `MIN / -1` does not overflow, and cuts down to `MIN`.
pub fn divide(builder: &mut FunctionBuilder, frame: Value, x: Value, y: Value) -> Value {
    let [small, large, done] = [(); 3].map(|()| builder.create_block());
    let quotient = builder.append_block_param(done, I64);
    let x = builder.ins().sextend(I64, x);
    let index = builder.ins().iadd_imm_s(y, SMALL);
    let is_small = builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, index, 2 * SMALL);
    builder.ins().brif(is_small, small, &[], large, &[]);

    // The top half of 4x times the reciprocal is x / y, made a hair larger in size and rounded down.
    // For a negative quotient that is always one too low.
    builder.switch_to_block(small);
    let index = builder.ins().uextend(I64, index);
    let bytes = builder.ins().ishl_imm_u(index, 3);
    let place = builder.ins().iadd(frame, bytes);
    let reciprocal = builder.ins().load(I64, TRUSTED, place, field::RECIPROCALS);
    let scaled = builder.ins().ishl_imm_u(x, 2);
    let floor = builder.ins().smulhi(scaled, reciprocal);
    let is_negative = builder.ins().ushr_imm_u(floor, 63);
    let rounded = builder.ins().iadd(floor, is_negative);
    builder.ins().jump(done, &[rounded.into()]);

    // This divisor is not 0, so `sdiv` cannot trap.
    builder.set_cold_block(large);
    builder.switch_to_block(large);
    let y = builder.ins().sextend(I64, y);
    let exact = builder.ins().sdiv(x, y);
    builder.ins().jump(done, &[exact.into()]);

    builder.switch_to_block(done);
    builder.ins().ireduce(I32, quotient)
}

/// The remainder, moved by one divisor if its sign is not the divisor's. A divisor of 0 leaves x.
pub fn modulo(builder: &mut FunctionBuilder, frame: Value, x: Value, y: Value) -> Value {
    let quotient = divide(builder, frame, x, y);
    let multiple = builder.ins().imul(quotient, y);
    let rest = builder.ins().isub(x, multiple);
    let signs = builder.ins().bxor(rest, y);
    let signs_differ = builder.ins().sshr_imm_u(signs, 31);
    let correction = builder.ins().band(signs_differ, y);
    let moved = builder.ins().iadd(rest, correction);
    builder.ins().select(rest, moved, rest)
}
