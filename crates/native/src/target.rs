//! Chooses the instruction set and Cranelift's settings.

use std::fmt::Display;

use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable, Flags};
use target_lexicon::{
    Aarch64Architecture, Architecture, BinaryFormat, CallingConvention, PointerWidth, Triple,
};

use super::NativeError;

/// A triple for each architecture that Cranelift compiles for.
pub const TARGETS: [&str; 4] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "riscv64gc-unknown-linux-gnu",
    "s390x-unknown-linux-gnu",
];

/// How hard the compiler works on a function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OptLevel {
    /// The IR as it was built.
    Plain,
    /// The IR after Cranelift's optimiser.
    Optimised,
}

/// The instruction set for an object file or a listing, of this machine unless a triple is given.
/// It assumes no extensions, so that the code runs on any processor of its kind.
pub fn object_isa(target: Option<&str>, level: OptLevel) -> Result<OwnedTargetIsa, NativeError> {
    let unsupported = |reason: &dyn Display| match target {
        Some(target) => {
            NativeError::UnsupportedTarget { target: target.into(), reason: reason.to_string() }
        }
        None => NativeError::UnsupportedHost(reason.to_string()),
    };
    let mut triple = target.map_or(Ok(Triple::host()), str::parse).map_err(|e| unsupported(&e))?;
    // With no operating system, as in `x86_64-unknown-none`, every toolchain writes ELF.
    if triple.binary_format == BinaryFormat::Unknown {
        triple.binary_format = BinaryFormat::Elf;
    }
    check(&triple).map_err(|reason| unsupported(&reason))?;
    (isa::lookup(triple).map_err(|error| unsupported(&error))?)
        .finish(flags(level, true))
        .map_err(|error| unsupported(&error))
}

/// Cranelift accepts any triple whose processor looks familiar, and fails later or panics.
fn check(triple: &Triple) -> Result<(), &'static str> {
    use BinaryFormat::{Coff, Elf, Macho};
    use CallingConvention::{AppleAarch64, SystemV, WindowsFastcall};
    let (formats, conventions): (&[_], &[_]) = match triple.architecture {
        _ if triple.pointer_width() != Ok(PointerWidth::U64) => (&[], &[]),
        Architecture::X86_64 => (&[Elf, Macho, Coff], &[SystemV, WindowsFastcall]),
        Architecture::Aarch64(Aarch64Architecture::Aarch64) => {
            (&[Elf, Macho, Coff], &[SystemV, AppleAarch64, WindowsFastcall])
        }
        Architecture::Riscv64(_) | Architecture::S390x => (&[Elf], &[SystemV]),
        _ => (&[], &[]),
    };
    let convention = triple.default_calling_convention().unwrap_or(SystemV);
    if formats.is_empty() {
        Err("Cranelift has no back end for it")
    } else if formats.contains(&triple.binary_format) && conventions.contains(&convention) {
        Ok(())
    } else {
        Err("Cranelift does not support that system on that processor")
    }
}

pub(crate) fn flags(level: OptLevel, is_pic: bool) -> Flags {
    let opt_level = match level {
        OptLevel::Plain => "none",
        OptLevel::Optimised => "speed",
    };
    // The verifier costs a large share of compile time, so only debug builds and tests pay for it.
    let verify = cfg!(debug_assertions).to_string();
    let mut builder = settings::builder();
    for (name, value) in [
        ("opt_level", opt_level),
        ("enable_verifier", &verify),
        ("unwind_info", "false"),
        ("is_pic", &is_pic.to_string()),
        // Windows grows a stack only a page at a time, so a large frame must touch each in turn.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        builder.set(name, value).expect("a Cranelift setting");
    }
    Flags::new(builder)
}
