//! The state that compiled code shares with its caller.

use std::mem::offset_of;

use super::divide::{RECIPROCALS, Reciprocals};
use crate::Input;
use crate::footprint::Footprint;
use crate::interpret::Locals;
use crate::random::derive;

/// Room for this many random bits.
pub const BITS: usize = 4096;

/// Compiled code keeps `sp`, `fuel` and `next_bit` in registers, and writes them back as it leaves.
#[repr(C)]
pub struct Frame {
    pub(super) pc: u32,
    /// The genome's length, which differs among the genomes that share the code.
    pub(super) length: u32,
    pub(super) sp: u64,
    /// Steps left.
    pub(super) fuel: u64,
    /// The index in `bits` of the next draw.
    pub(super) next_bit: u64,
    pub footprint: Footprint,
    /// Where a `STORE` outside memory writes, so that it needs no branch.
    nowhere: u32,
    /// What an item outside a list reads, so that it needs no branch.
    zero: u32,
    pub(super) locals: *mut Locals,
    /// The start of `input_entries`, and how many there are before the empty one at the end.
    inputs: *const InputEntry,
    input_count: u64,
    /// The number of the draw that would come after the end of `bits`.
    pub(super) draws_at_end: u32,
    /// Coming draws, a byte each, so that `RANDOM` is one load. They are filled in at the end.
    bits: [u8; BITS],
    reciprocals: Reciprocals,
    /// Empty until code that needs them runs.
    input_entries: Vec<InputEntry>,
}

// SAFETY: the pointers are followed only inside `Code::run`, which sets them first.
#[expect(unsafe_code)]
unsafe impl Send for Frame {}

/// An input's word and its list.
#[repr(C)]
pub(super) struct InputEntry {
    pub word: i32,
    pub length: u32,
    pub items: *const i32,
}

/// Where each field is, for compiled code.
pub(super) mod field {
    use super::{Frame, offset_of};

    pub const PC: i32 = offset_of!(Frame, pc) as i32;
    pub const LENGTH: i32 = offset_of!(Frame, length) as i32;
    pub const SP: i32 = offset_of!(Frame, sp) as i32;
    pub const FUEL: i32 = offset_of!(Frame, fuel) as i32;
    pub const NEXT_BIT: i32 = offset_of!(Frame, next_bit) as i32;
    pub const HIGHEST_STORE: i32 = offset_of!(Frame, footprint.highest_store) as i32;
    pub const NOWHERE: i32 = offset_of!(Frame, nowhere) as i32;
    pub const EXTENT: i32 = offset_of!(Frame, footprint.extent) as i32;
    pub const OVERSHOOT: i32 = offset_of!(Frame, footprint.overshoot) as i32;
    pub const ZERO: i32 = offset_of!(Frame, zero) as i32;
    pub const LOCALS: i32 = offset_of!(Frame, locals) as i32;
    pub const INPUTS: i32 = offset_of!(Frame, inputs) as i32;
    pub const INPUT_COUNT: i32 = offset_of!(Frame, input_count) as i32;
    pub const BITS: i32 = offset_of!(Frame, bits) as i32;
    pub const RECIPROCALS: i32 = offset_of!(Frame, reciprocals) as i32;
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            pc: 0,
            length: 0,
            sp: 0,
            fuel: 0,
            next_bit: 0,
            footprint: Footprint::default(),
            nowhere: 0,
            zero: 0,
            locals: std::ptr::null_mut(),
            inputs: std::ptr::null(),
            input_count: 0,
            draws_at_end: 0,
            bits: [0; BITS],
            reciprocals: RECIPROCALS,
            input_entries: Vec::new(),
        }
    }
}

impl Frame {
    #[inline]
    pub fn start_run(&mut self) {
        self.footprint = Footprint::default();
        self.input_entries.clear();
        self.draws_at_end = 0;
    }

    /// Lays out the run's input for structured instructions, unless that is done.
    pub(super) fn describe(&mut self, input: Input) {
        if self.input_entries.is_empty() {
            let count = input.words().len().max(input.lists().len());
            self.input_entries.extend((0..=count as i32).map(|number| {
                let list = input.list(number);
                InputEntry {
                    word: input.word(number),
                    length: list.len() as u32,
                    items: list.as_ptr(),
                }
            }));
            (self.inputs, self.input_count) = (self.input_entries.as_ptr(), count as u64);
        }
    }

    /// Lays out the run's bits from draw `first` on: at least `wanted`, if there is room.
    pub(super) fn draw_ahead(&mut self, key: u64, first: u32, wanted: u32) {
        static SPREAD: [[u8; 8]; 256] = {
            let (mut table, mut bit) = ([[0; 8]; 256], 0);
            while bit < 256 * 8 {
                table[bit / 8][bit % 8] = ((bit / 8) >> (bit % 8)) as u8 & 1;
                bit += 1;
            }
            table
        };
        let words = (first % 64 + wanted).div_ceil(64).min(BITS as u32 / 64);
        let (chunks, _) = self.bits[BITS - 64 * words as usize..].as_chunks_mut::<64>();
        for (chunk, word) in chunks.iter_mut().zip(first / 64..) {
            let spread =
                derive(key, word.into()).to_le_bytes().map(|byte| SPREAD[usize::from(byte)]);
            chunk.copy_from_slice(spread.as_flattened());
        }
        self.draws_at_end = (first / 64 + words) * 64;
    }
}
