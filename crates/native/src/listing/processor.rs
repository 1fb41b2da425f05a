//! What a listing must know of each processor, to read the text that Capstone gives.

use capstone::prelude::*;
use cranelift_codegen::Reg;
use cranelift_codegen::isa::TargetIsa;
use target_lexicon::Architecture;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Processor {
    X86,
    Arm,
    RiscV,
    S390x,
}

/// An instruction as Capstone prints it.
pub(super) struct Instruction {
    pub offset: u32,
    pub length: u32,
    pub mnemonic: String,
    pub operands: String,
}

/// An operand that names a place in the function.
pub(super) struct Reference {
    pub target: u32,
    /// Whether code is there, and not data.
    pub is_jump: bool,
    /// The operands' text on either side of the number that a label can replace.
    pub around: [String; 2],
}

/// Where control goes after an instruction, apart from any [`Reference`].
#[derive(PartialEq)]
pub(super) enum Flow {
    Continues,
    Ends,
    /// To the address in a register, which in Cranelift's code comes from a table just after.
    Indirect,
}

/// A plain copy of 64 bits, which is all that the register allocator ever adds.
pub(super) enum Move {
    BetweenRegisters,
    /// With the distance from the stack pointer.
    ToStack(u32),
    FromStack(u32),
}

impl Instruction {
    pub fn end(&self) -> u32 {
        self.offset + self.length
    }

    /// The last operand, if it is a number, and the text before it.
    fn last_number(&self) -> Option<(&str, i64)> {
        let start = self.operands.rfind(' ').map_or(0, |space| space + 1);
        Some((&self.operands[..start], number(&self.operands[start..])?))
    }
}

impl Processor {
    pub fn of(isa: &dyn TargetIsa) -> Self {
        match isa.triple().architecture {
            Architecture::Aarch64(_) => Self::Arm,
            Architecture::Riscv64(_) => Self::RiscV,
            Architecture::S390x => Self::S390x,
            _ => Self::X86,
        }
    }

    pub fn disassembler(self) -> CsResult<Capstone> {
        let new = Capstone::new();
        match self {
            Self::X86 => new.x86().mode(arch::x86::ArchMode::Mode64).build(),
            Self::Arm => new.arm64().mode(arch::arm64::ArchMode::Arm).build(),
            Self::RiscV => (new.riscv().mode(arch::riscv::ArchMode::RiscV64))
                .extra_mode([arch::riscv::ArchExtraMode::RiscVC].into_iter())
                .build(),
            Self::S390x => new.sysz().mode(arch::sysz::ArchMode::Default).build(),
        }
    }

    pub fn flow(self, instruction: &Instruction) -> Flow {
        let operands = instruction.operands.as_str();
        match (self, instruction.mnemonic.as_str()) {
            (Self::X86, "jmp") if number(operands).is_none() => Flow::Indirect,
            (Self::X86, "jmp" | "ret" | "ud2") => Flow::Ends,
            (Self::Arm, "br") => Flow::Indirect,
            (Self::Arm, "b" | "ret" | "retaa" | "retab" | "udf") => Flow::Ends,
            (Self::RiscV, "jalr") if operands.starts_with("zero") => Flow::Indirect,
            (Self::RiscV, "jr") => Flow::Indirect,
            (Self::RiscV, "j" | "c.j" | "ret" | "c.jr" | "unimp" | "c.unimp") => Flow::Ends,
            (Self::S390x, "br") if operands != "%r14" => Flow::Indirect,
            (Self::S390x, "br" | "j" | "jg") => Flow::Ends,
            _ => Flow::Continues,
        }
    }

    /// The place that an instruction names. RISC-V names a far one in two halves, so this needs the
    /// instruction before too.
    pub fn reference(self, this: &Instruction, before: Option<&Instruction>) -> Option<Reference> {
        let mnemonic = this.mnemonic.as_str();
        let reference = |target: i64, is_jump, prefix: &str, suffix: &str| {
            let around = [prefix.into(), suffix.into()];
            Some(Reference { target: target.try_into().ok()?, is_jump, around })
        };
        let last_operand = |from: u32, is_jump| {
            let (prefix, distance) = this.last_number()?;
            reference(i64::from(from) + distance, is_jump, prefix, "")
        };
        match (self, mnemonic) {
            (Self::X86, _) if mnemonic.starts_with('j') => last_operand(0, true),
            (Self::X86, _) => {
                let (prefix, rest) = this.operands.split_once("[rip")?;
                let (distance, suffix) = rest.split_once(']')?;
                let target = i64::from(this.end()) + displacement(distance)?;
                reference(target, false, &format!("{prefix}[rip + "), &format!("]{suffix}"))
            }
            (Self::Arm, "b" | "cbz" | "cbnz" | "tbz" | "tbnz") => last_operand(0, true),
            (Self::Arm, _) if mnemonic.starts_with("b.") => last_operand(0, true),
            (Self::Arm, "adr" | "ldr") if !this.operands.contains('[') => last_operand(0, false),
            (Self::RiscV, _) if is_risc_v_branch(mnemonic) => last_operand(this.offset, true),
            (Self::RiscV, "jalr" | "jr" | "ld" | "lw" | "fld" | "flw") => {
                let upper = before.filter(|before| before.mnemonic == "auipc")?;
                let (register, pages) = upper.last_number()?;
                let register = register.trim_end_matches([',', ' ']);
                let start = i64::from(upper.offset) + i64::from((pages as i32) << 12);
                let (first, rest) = this.operands.split_once(", ").unwrap_or(("", ""));
                let suffix = format!(")({register})");
                match mnemonic {
                    "jr" => reference(start, true, "%pcrel_lo(", &suffix),
                    "jalr" => {
                        reference(start + this.last_number()?.1, true, "zero, %pcrel_lo(", &suffix)
                    }
                    _ => {
                        let distance = displacement(rest.strip_suffix(&suffix[1..])?)?;
                        reference(start + distance, false, &format!("{first}, %pcrel_lo("), &suffix)
                    }
                }
            }
            (Self::S390x, "larl" | "lrl" | "lgrl" | "lgfrl" | "llgfrl") => last_operand(0, false),
            (Self::S390x, "brct" | "brctg") => last_operand(0, true),
            (Self::S390x, _) if mnemonic.starts_with('j') => last_operand(0, true),
            _ => None,
        }
    }

    pub fn as_move(self, instruction: &Instruction) -> Option<Move> {
        let (first, second) = instruction.operands.split_once(", ")?;
        let slot = |operand: &str| {
            let distance = match self {
                Self::X86 => operand.strip_prefix("qword ptr [rsp")?.strip_suffix(']')?,
                Self::Arm => operand.strip_prefix("[sp")?.strip_suffix(']')?,
                Self::RiscV => operand.strip_suffix("(sp)")?,
                Self::S390x => operand.strip_suffix("(%r15)")?,
            };
            displacement(distance)?.try_into().ok()
        };
        let is_register = |operand: &str| match self {
            Self::X86 => operand.starts_with('r') && !operand.ends_with(['d', 'w', 'b', 'p']),
            Self::Arm => operand.starts_with('x') && operand != "xzr",
            Self::RiscV => operand != "sp" && operand != "zero",
            Self::S390x => operand != "%r15",
        };
        match (self, instruction.mnemonic.as_str()) {
            (Self::X86 | Self::Arm, "mov")
            | (Self::RiscV, "mv" | "c.mv")
            | (Self::S390x, "lgr")
                if is_register(first) && is_register(second) =>
            {
                Some(Move::BetweenRegisters)
            }
            (Self::X86, "mov") if is_register(second) => slot(first).map(Move::ToStack),
            (Self::Arm, "str" | "stur") | (Self::RiscV, "sd" | "c.sdsp") | (Self::S390x, "stg") => {
                slot(second).map(Move::ToStack)
            }
            (Self::X86, "mov")
            | (Self::Arm, "ldr" | "ldur")
            | (Self::RiscV, "ld" | "c.ldsp")
            | (Self::S390x, "lg") => slot(second).map(Move::FromStack),
            _ => None,
        }
    }

    /// The bytes between the frame pointer and the caller's stack: the return address and the old
    /// frame pointer. s390x keeps those in its caller's frame.
    pub fn linkage_bytes(self) -> i64 {
        if self == Self::S390x { 0 } else { 16 }
    }

    /// An integer register, named as in the listing.
    pub fn register_name(self, register: Reg, isa: &dyn TargetIsa) -> String {
        const RISC_V: &str = "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 \
                              s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6";
        match (self, register.to_real_reg()) {
            (Self::RiscV, Some(real)) => {
                RISC_V.split(' ').nth(real.hw_enc().into()).unwrap_or_default().into()
            }
            (Self::X86, _) => isa.pretty_print_reg(register, 8).replace('%', ""),
            _ => isa.pretty_print_reg(register, 8),
        }
    }
}

fn is_risc_v_branch(mnemonic: &str) -> bool {
    let mnemonic = mnemonic.trim_start_matches("c.");
    mnemonic == "j"
        || ["beq", "bne", "blt", "bge", "bgt", "ble"].iter().any(|b| mnemonic.starts_with(b))
}

/// A number as Capstone prints one: `7`, `-0x18` or `#0x40`.
fn number(text: &str) -> Option<i64> {
    let text = text.trim_start_matches('#');
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let size = match digits.strip_prefix("0x") {
        Some(hex) => i64::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    size.ok().map(|size| sign * size)
}

/// What is added to a base register: nothing, ` + 8`, ` - 0x10` or `, #8`.
fn displacement(text: &str) -> Option<i64> {
    match text.replace([' ', '+', ','], "").as_str() {
        "" => Some(0),
        text => number(text),
    }
}
