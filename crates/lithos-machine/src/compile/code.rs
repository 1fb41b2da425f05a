//! Compiled code, and the only way into it.

use cranelift_codegen::Context;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_module::Module;

use super::Shape;
use super::frame::{BITS, Frame};
use super::lower::lower;
use super::plan::{LONGEST_TRACE, Plan, Trace};
use crate::interpret::Machine;
use crate::{Limits, Program};
use native::{Jit, NativeError};

type Entry = unsafe extern "C" fn(frame: *mut Frame, memory: *mut i32, entries: *const u16);

const NO_TRACE: u16 = u16::MAX;

/// The indices at which compiled code can take over a run.
#[derive(Clone, Copy, Default)]
pub struct Entries<'a>(&'a [u16]);

impl Entries<'_> {
    #[inline]
    pub fn has(self, index: usize) -> bool {
        self.0.get(index).is_some_and(|&number| number != NO_TRACE)
    }
}

/// Native code for some traces of a program. It serves any program that starts with the same
/// [`Code::extent`] instructions.
pub struct Code {
    entry: Entry,
    /// For each index, the number of the trace that starts there.
    entries: Box<[u16]>,
    shape: Shape,
    extent: usize,
    _owner: Jit,
}

impl Code {
    pub fn compile(
        program: &Program,
        plan: &Plan,
        limits: Limits,
        isa: &OwnedTargetIsa,
    ) -> Result<Self, NativeError> {
        let shape = Shape::of(program, plan, limits);
        let mut context = Context::for_function(lower(program, plan, &shape, &**isa));
        let mut jit = Jit::new(isa.clone());
        let module = jit.module();
        let function = module.declare_anonymous_function(&context.func.signature)?;
        module.define_function(function, &mut context)?;
        module.finalize_definitions()?;
        // SAFETY: `lower` gave the function this signature and the host's calling convention.
        let entry = unsafe {
            std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(function))
        };

        let mut entries =
            vec![NO_TRACE; plan.last_key_value().map_or(0, |(&last, _)| last as usize + 1)];
        for (number, &start) in plan.keys().enumerate() {
            entries[start as usize] = number as u16;
        }
        let extent = plan.values().map(Trace::extent).max().unwrap_or(0);
        Ok(Self { entry, entries: entries.into(), shape, extent, _owner: jit })
    }

    /// One more than the highest index that the code covers.
    pub fn extent(&self) -> usize {
        self.extent
    }

    #[inline]
    pub fn entries(&self) -> Entries<'_> {
        Entries(&self.entries)
    }

    /// Runs `machine` for as long as the traces can, up to step `until`.
    /// `expected_draws` is a guess at the run's total.
    #[inline]
    pub fn run(
        &self,
        machine: &mut Machine,
        frame: &mut Frame,
        length: usize,
        until: u32,
        expected_draws: u32,
    ) {
        let registers = &mut machine.registers;
        assert!(machine.memory.len() == self.shape.memory && registers.sp < self.shape.memory);
        frame.length = length as u32;
        frame.pc = registers.pc as u32;
        frame.sp = registers.sp as u64;
        frame.fuel = (until - registers.steps).into();
        frame.footprint.extent = frame.footprint.extent.max(self.shape.usual_extent as u32);
        if self.shape.is_structured {
            frame.locals = machine.locals;
            frame.describe(machine.input);
        }
        let is_short_of_bits =
            |frame: &Frame, draws| frame.draws_at_end < draws + LONGEST_TRACE as u32;
        loop {
            if self.shape.draws {
                if is_short_of_bits(frame, registers.draws) {
                    let coming = expected_draws.abs_diff(registers.draws);
                    frame.draw_ahead(
                        machine.key,
                        registers.draws,
                        coming + 2 * LONGEST_TRACE as u32,
                    );
                }
                frame.next_bit =
                    (BITS as u64).saturating_sub((frame.draws_at_end - registers.draws).into());
            }
            // SAFETY: the code lives as long as `self`. It was compiled for a memory of this size
            // and checks every access to it, given that `sp` starts inside. It reads `entries` and
            // `frame.bits` only after comparing the index with their lengths, and so too this run's
            // inputs and lists. Its indices into the locals are in range, and it never traps.
            unsafe { (self.entry)(frame, machine.memory.as_mut_ptr(), self.entries.as_ptr()) };
            if !self.shape.draws {
                break;
            }
            registers.draws = frame.draws_at_end - (BITS as u32 - frame.next_bit as u32);
            if !is_short_of_bits(frame, registers.draws) {
                break;
            }
        }

        registers.pc = frame.pc as usize;
        registers.sp = frame.sp as usize;
        registers.steps = until - frame.fuel as u32;
        if self.shape.stores && !self.shape.tracks_stores() {
            frame.footprint.highest_store = self.shape.memory as u32 - 1;
        }
    }
}
