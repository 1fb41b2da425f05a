//! Tells a function's instructions from its data, by following control from each block's start.
//!
//! Cranelift puts jump tables and constants among the instructions. Decoding straight through them
//! gives nonsense, and on x86-64 goes on to misread the real code after them.

use std::collections::{BTreeMap, BTreeSet};

use capstone::{Capstone, CsResult};

use super::processor::{Flow, Instruction, Processor, Reference};
use crate::NativeError;

/// A stretch of a function's bytes.
pub(super) enum Item {
    Instruction(Instruction, Option<Reference>),
    /// Four bytes that hold the distance from the table's start to the target.
    TableEntry {
        table: u32,
        target: u32,
    },
    /// Control reaches this byte, but Capstone knows no instruction that starts with it.
    Undecodable,
}

/// What must be known of the function beyond its bytes.
pub(super) struct Decoder<'a> {
    pub processor: Processor,
    pub bytes: &'a [u8],
    /// Whether the linker will change an instruction, so that the place it names means nothing yet.
    pub is_relocated: &'a dyn Fn(&Instruction) -> bool,
    /// For the jump at an offset, how many cases its table has besides the default.
    pub cases: &'a dyn Fn(u32) -> u32,
}

impl Item {
    pub fn length(&self) -> u32 {
        match self {
            Self::Instruction(instruction, _) => instruction.length,
            Self::TableEntry { .. } => 4,
            Self::Undecodable => 1,
        }
    }
}

impl Decoder<'_> {
    /// The items by their offsets. What lies between them is constants and padding.
    pub fn decode(&self, mut starts: Vec<u32>) -> Result<BTreeMap<u32, Item>, NativeError> {
        let failed = |error| NativeError::Codegen(format!("no disassembly: {error}"));
        let disassembler = self.processor.disassembler().map_err(failed)?;
        let mut items = BTreeMap::new();
        while !starts.is_empty() {
            self.follow(&disassembler, starts, &mut items).map_err(failed)?;
            starts = self.dead_code(&items);
        }
        Ok(items)
    }

    /// Where a gap starts that is neither read as data nor padded with zeros. Cranelift sometimes
    /// leaves a jump that nothing reaches.
    fn dead_code(&self, items: &BTreeMap<u32, Item>) -> Vec<u32> {
        let data = items.values().filter_map(|item| match item {
            Item::Instruction(_, Some(reference)) => Some(reference.target),
            _ => None,
        });
        let known: BTreeSet<_> = data.chain(items.keys().copied()).collect();
        let is_dead = |&start: &u32| {
            let end = known.range(start..).next().map_or(self.bytes.len(), |&next| next as usize);
            self.bytes[start as usize..end].iter().any(|&byte| byte != 0)
        };
        let decoded = items.iter().filter(|(_, item)| !matches!(item, Item::Undecodable));
        decoded.map(|(offset, item)| offset + item.length()).filter(is_dead).collect()
    }

    fn follow(
        &self,
        disassembler: &Capstone,
        mut starts: Vec<u32>,
        items: &mut BTreeMap<u32, Item>,
    ) -> CsResult<()> {
        while let Some(offset) = starts.pop() {
            let rest = self.bytes.get(offset as usize..).unwrap_or_default();
            if rest.is_empty() || items.contains_key(&offset) {
                continue;
            }
            let decoded = disassembler.disasm_count(rest, offset.into(), 1)?;
            let Some(decoded) = decoded.first() else {
                items.insert(offset, Item::Undecodable);
                continue;
            };
            let mut instruction = Instruction {
                offset,
                length: decoded.len() as u32,
                mnemonic: decoded.mnemonic().unwrap_or_default().into(),
                operands: decoded.op_str().unwrap_or_default().into(),
            };
            // Cranelift's trap on RISC-V is four zeros, which Capstone takes for two short ones.
            if instruction.mnemonic == "c.unimp" && rest.starts_with(&[0; 4]) {
                (instruction.mnemonic, instruction.length) = ("unimp".into(), 4);
            }
            let before = match items.range(..offset).next_back() {
                Some((_, Item::Instruction(before, _))) if before.end() == offset => Some(before),
                _ => None,
            };
            let reference = self.reference(&instruction, before);
            starts.extend(reference.iter().filter(|each| each.is_jump).map(|each| each.target));
            match self.processor.flow(&instruction) {
                Flow::Continues => starts.push(instruction.end()),
                Flow::Indirect if reference.is_none() => {
                    self.decode_table(&instruction, items, &mut starts);
                }
                Flow::Indirect | Flow::Ends => {}
            }
            items.insert(offset, Item::Instruction(instruction, reference));
        }
        Ok(())
    }

    fn reference(&self, this: &Instruction, before: Option<&Instruction>) -> Option<Reference> {
        let upper_half = before.filter(|before| !(self.is_relocated)(before));
        let reference = self.processor.reference(this, upper_half)?;
        // s390x traps by jumping into the middle of the jump itself.
        let is_trap = (this.offset + 1..this.end()).contains(&reference.target);
        (!is_trap && !(self.is_relocated)(this)).then_some(reference)
    }

    fn decode_table(
        &self,
        jump: &Instruction,
        items: &mut BTreeMap<u32, Item>,
        starts: &mut Vec<u32>,
    ) {
        let (table, cases) = (jump.end(), (self.cases)(jump.offset));
        let (entries, read): (_, fn([u8; 4]) -> i32) = match self.processor {
            Processor::X86 | Processor::Arm => (cases + 1, i32::from_le_bytes),
            Processor::S390x => (cases, i32::from_be_bytes),
            // Here the table is code: a jump of two instructions for each case.
            Processor::RiscV => return starts.extend((0..cases).map(|case| table + 8 * case)),
        };
        let words = self.bytes[table as usize..].as_chunks().0;
        for (entry, &word) in (0..entries).zip(words) {
            let target = table.wrapping_add_signed(read(word));
            items.insert(table + 4 * entry, Item::TableEntry { table, target });
            starts.push(target);
        }
    }
}
