//! Machine code as text, disassembled from the very bytes that Cranelift emits.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{
    Function, Inst, InstructionData, SourceLoc, Value, ValueLabel, ValueLabelAssignments,
    ValueLabelStart,
};
use cranelift_codegen::isa::{self, TargetIsa};
use cranelift_codegen::{CompiledCode, FinalizedMachReloc, LabelValueLoc};

use super::decode::{Decoder, Item};
use super::optimise::{analysed, optimise};
use super::processor::{Instruction, Move, Processor};
use super::with_setting;
use crate::NativeError;

/// One function's machine code.
#[derive(Debug, Clone)]
pub struct Assembly {
    /// The bytes that were listed, before linking.
    pub bytes: Vec<u8>,
    /// The instructions and data, in order.
    pub lines: Vec<AssemblyLine>,
    /// Where labelled values are kept, by offset. Cranelift does not say for cold blocks.
    pub live_ranges: Vec<LiveRange>,
}

/// An instruction, or up to eight bytes of data.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AssemblyLine {
    /// Bytes from the start of the function.
    pub offset: u32,
    /// Its name, if a jump or a load refers to it.
    pub label: Option<String>,
    /// Mnemonic and operands; Intel syntax on x86-64. A name that the linker fills in follows in `<>`.
    pub text: String,
    /// Why it is there.
    pub role: Role,
    /// The location of the IR that it was picked for.
    pub source: Option<SourceLoc>,
}

/// Why a line of machine code is there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It sets up the function's frame.
    Prologue,
    /// It does what the IR says.
    Code,
    /// The register allocator copies one register to another.
    Copy,
    /// The register allocator stores a register this far above the stack pointer.
    Spill(u32),
    /// The register allocator loads a register from this far above the stack pointer.
    Reload(u32),
    /// A jump table's entry, a constant or padding.
    Data,
}

impl Role {
    /// A word for a line that stands for nothing in the IR.
    pub fn note(self) -> Option<&'static str> {
        match self {
            Self::Prologue | Self::Code => None,
            Self::Copy => Some("copy"),
            Self::Spill(_) => Some("spill"),
            Self::Reload(_) => Some("reload"),
            Self::Data => Some("data"),
        }
    }
}

/// A stretch of code in which a labelled value stays in one place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LiveRange {
    /// The value's label in the IR.
    pub label: ValueLabel,
    /// Where it is.
    pub location: Location,
    /// The instructions at whose start it is there.
    pub offsets: Range<u32>,
}

/// Where the register allocator keeps a value.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    /// The register of this name.
    Register(String),
    /// This many bytes above the stack pointer.
    Stack(u32),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Register(name) => f.pad(name),
            Self::Stack(distance) => f.pad(&format!("sp+{distance:#x}")),
        }
    }
}

/// Compiles a function and lists the result.
pub fn assemble(function: Function, isa: &dyn TargetIsa) -> Result<Assembly, NativeError> {
    let function = optimise(function, isa)?;
    let code = compile(&function, isa)?;
    let compiled = Compiled { function, code, processor: Processor::of(isa) };
    Ok(Assembly {
        bytes: compiled.code.code_buffer().into(),
        lines: compiled.lines()?,
        live_ranges: compiled.live_ranges(isa),
    })
}

/// Compiles optimised IR with each instruction's number as its location, and each labelled value's
/// number as its label, so that the machine code leads back to exactly those.
fn compile(function: &Function, isa: &dyn TargetIsa) -> Result<CompiledCode, NativeError> {
    let mut numbered = function.clone();
    numbered.params = Function::new().params;
    numbered.params.ensure_base_srcloc(SourceLoc::new(0));
    for number in 0..function.dfg.num_insts() as u32 {
        numbered.set_srcloc(Inst::from_u32(number), SourceLoc::new(number));
    }
    for (value, labels) in numbered.dfg.values_labels.iter_mut().flatten() {
        let label = ValueLabel::from_u32(value.as_u32());
        *labels = ValueLabelAssignments::Starts(vec![ValueLabelStart {
            from: Default::default(),
            label,
        }]);
    }
    let flags = with_setting(isa.flags(), "machine_code_cfg_info", "true");
    let (isa, context) = (isa::Builder::from_target_isa(isa).finish(flags)?, analysed(numbered));
    let (registers, control) = (&mut Default::default(), &mut ControlPlane::default());
    let code = isa.compile_function(&context.func, &context.domtree, registers, false, control)?;
    Ok(code.apply_params(&context.func.params))
}

struct Compiled {
    function: Function,
    code: CompiledCode,
    processor: Processor,
}

impl Compiled {
    fn lines(&self) -> Result<Vec<AssemblyLine>, NativeError> {
        let bytes = self.code.code_buffer();
        let decoder = Decoder {
            processor: self.processor,
            bytes,
            is_relocated: &|instruction| self.relocation(instruction).is_some(),
            cases: &|offset| match self.inst_at(offset).map(|inst| self.function.dfg.insts[inst]) {
                Some(InstructionData::BranchTable { table, .. }) => {
                    self.function.dfg.jump_tables[table].as_slice().len() as u32
                }
                _ => 0,
            },
        };
        // In reverse, so that the decoder meets the first half of a pair before the second.
        let items =
            decoder.decode(self.code.bb_starts.iter().rev().copied().chain([0]).collect())?;
        let labels = labels(&items);

        let (mut lines, mut offset) = (Vec::new(), 0);
        while offset < bytes.len() as u32 {
            let (text, role, length) = match items.get(&offset) {
                Some(item) => (self.text(item, &labels), self.role(item), item.length()),
                None => {
                    let next_item = items.range(offset..).next().map(|(&next, _)| next);
                    let next_label = labels.range(offset + 1..).next().map(|(&next, _)| next);
                    let ends = [next_item, next_label, Some(offset + 8)].into_iter().flatten();
                    let end = ends.fold(bytes.len() as u32, u32::min);
                    let data = bytes[offset as usize..end as usize].iter();
                    let data: Vec<_> = data.map(|byte| format!("{byte:#04x}")).collect();
                    (format!(".byte   {}", data.join(", ")), Role::Data, end - offset)
                }
            };
            // What the register allocator adds falls in the range of the instruction before it.
            let inst = self.inst_at(offset).filter(|_| role == Role::Code);
            let source =
                inst.map(|inst| self.function.srcloc(inst)).filter(|loc| !loc.is_default());
            let label = labels.get(&offset).cloned();
            lines.push(AssemblyLine { offset, label, text, role, source });
            offset += length;
        }
        Ok(lines)
    }

    fn text(&self, item: &Item, labels: &BTreeMap<u32, String>) -> String {
        match item {
            Item::Instruction(instruction, reference) => {
                let operands = match reference {
                    Some(reference) => reference.around.join(&labels[&reference.target]),
                    None => instruction.operands.clone(),
                };
                let symbol = self.relocation(instruction).map_or(String::new(), |relocation| {
                    let name = relocation.target.display(Some(&self.function.params));
                    format!(" <{}>", name.trim_start_matches('%'))
                });
                format!("{:7} {operands}{symbol}", instruction.mnemonic).trim_end().into()
            }
            Item::TableEntry { table, target } => {
                format!(".long   {} - {}", labels[target], labels[table])
            }
            Item::Undecodable => "(undecodable)".into(),
        }
    }

    fn role(&self, item: &Item) -> Role {
        let instruction = match item {
            Item::Instruction(instruction, _) => instruction,
            Item::TableEntry { .. } => return Role::Data,
            Item::Undecodable => return Role::Code,
        };
        if self.code.bb_starts.first().is_some_and(|&body| instruction.offset < body) {
            return Role::Prologue;
        }
        let is_epilogue = (self.inst_at(instruction.offset))
            .is_some_and(|inst| self.function.dfg.insts[inst].opcode().is_return());
        match self.processor.as_move(instruction).filter(|_| !is_epilogue) {
            Some(Move::BetweenRegisters) => Role::Copy,
            Some(Move::ToStack(slot)) if self.is_spill_slot(slot) => Role::Spill(slot),
            Some(Move::FromStack(slot)) if self.is_spill_slot(slot) => Role::Reload(slot),
            _ => Role::Code,
        }
    }

    /// Whether a place on the stack lies outside the slots that the IR itself asked for.
    fn is_spill_slot(&self, distance: u32) -> bool {
        let frame = self.code.buffer.frame_layout().expect("every compiled function has one");
        self.function.sized_stack_slots.iter().all(|(slot, data)| {
            let start = frame.stackslots[slot].offset;
            !(start..start + data.size).contains(&distance)
        })
    }

    fn inst_at(&self, offset: u32) -> Option<Inst> {
        let ranges = self.code.buffer.get_srclocs_sorted();
        let range = ranges.get(ranges.partition_point(|range| range.end <= offset))?;
        (range.start <= offset && !range.loc.is_default()).then(|| Inst::from_u32(range.loc.bits()))
    }

    fn relocation(&self, instruction: &Instruction) -> Option<&FinalizedMachReloc> {
        let all = self.code.buffer.relocs();
        let next = all.get(all.partition_point(|each| each.offset < instruction.offset));
        next.filter(|each| each.offset < instruction.end())
    }

    /// Where the cold blocks start, which come last. Cranelift's live ranges can run on into them.
    fn cold_start(&self) -> u32 {
        let layout = &self.function.layout;
        let is_hot = |inst| layout.inst_block(inst).is_some_and(|block| !layout.is_cold(block));
        let mut ranges = self.code.buffer.get_srclocs_sorted().iter();
        let last_hot = ranges.rfind(|range| self.inst_at(range.start).is_some_and(is_hot));
        last_hot.map_or(0, |range| range.end)
    }

    fn live_ranges(&self, isa: &dyn TargetIsa) -> Vec<LiveRange> {
        let frame = self.code.buffer.frame_layout().expect("every compiled function has one");
        let frame_bytes = i64::from(frame.frame_to_fp_offset) + self.processor.linkage_bytes();
        let (mut live_ranges, cold_start) = (Vec::new(), self.cold_start());
        for (number, ranges) in &self.code.value_labels_ranges {
            let value = Value::from_u32(number.as_u32());
            let labels = self.function.dfg.values_labels.as_ref().map(|labels| &labels[&value]);
            let Some(ValueLabelAssignments::Starts(starts)) = labels else { continue };
            for (range, start) in ranges.iter().zip(starts.first().into_iter().cycle()) {
                let location = match range.loc {
                    LabelValueLoc::Reg(register) => {
                        Location::Register(self.processor.register_name(register, isa))
                    }
                    LabelValueLoc::CFAOffset(below) => {
                        Location::Stack((frame_bytes + below) as u32)
                    }
                };
                let offsets = range.start..range.end.min(cold_start);
                if !offsets.is_empty() {
                    live_ranges.push(LiveRange { label: start.label, location, offsets });
                }
            }
        }
        live_ranges.sort_by_key(|range| {
            (range.offsets.start, range.offsets.end, range.label.as_u32(), range.location.clone())
        });
        live_ranges
    }
}

/// Names each place that something refers to, in the order of their offsets.
fn labels(items: &BTreeMap<u32, Item>) -> BTreeMap<u32, String> {
    let mut places = BTreeSet::new();
    for item in items.values() {
        match item {
            Item::Instruction(_, Some(reference)) => _ = places.insert(reference.target),
            Item::TableEntry { table, target } => places.extend([table, target]),
            Item::Instruction(_, None) | Item::Undecodable => {}
        }
    }
    places.into_iter().zip(1..).map(|(offset, number)| (offset, format!("L{number}"))).collect()
}
