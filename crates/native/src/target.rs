//! Chooses the instruction set and Cranelift's settings.

use std::fmt::Display;

use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable, Flags};
use target_lexicon::{Aarch64Architecture, Architecture, PointerWidth, Triple};

use super::NativeError;

/// A triple for each architecture that Cranelift compiles for.
pub const TARGETS: [&str; 4] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "riscv64gc-unknown-linux-gnu",
    "s390x-unknown-linux-gnu",
];

/// How hard Cranelift works on a function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tuning {
    /// The IR as it was built.
    Plain,
    /// The IR after Cranelift's optimiser.
    Optimised,
}

/// The instruction set of this machine, with all of its extensions, for code that runs in place.
pub fn host_isa(tuning: Tuning) -> Result<OwnedTargetIsa, NativeError> {
    cranelift_native::builder()
        .map_err(|reason| NativeError::UnsupportedHost(reason.into()))?
        .finish(flags(tuning, false))
        .map_err(|error| NativeError::UnsupportedHost(error.to_string()))
}

/// The instruction set for an object file or a listing, of this machine unless a triple is given.
/// It assumes no extensions, so that the code runs on any processor of its kind.
pub fn object_isa(target: Option<&str>, tuning: Tuning) -> Result<OwnedTargetIsa, NativeError> {
    let unsupported = |reason: &dyn Display| match target {
        Some(target) => {
            NativeError::UnsupportedTarget { target: target.into(), reason: reason.to_string() }
        }
        None => NativeError::UnsupportedHost(reason.to_string()),
    };
    let triple = target.map_or(Ok(Triple::host()), str::parse).map_err(|e| unsupported(&e))?;
    // Cranelift takes these for their 64-bit, little-endian kin, and fails later or panics.
    if triple.pointer_width() != Ok(PointerWidth::U64)
        || triple.architecture == Architecture::Aarch64(Aarch64Architecture::Aarch64be)
    {
        return Err(unsupported(&"Cranelift has no back end for it"));
    }
    (isa::lookup(triple).map_err(|error| unsupported(&error))?)
        .finish(flags(tuning, true))
        .map_err(|error| unsupported(&error))
}

fn flags(tuning: Tuning, is_pic: bool) -> Flags {
    let opt_level = match tuning {
        Tuning::Plain => "none",
        Tuning::Optimised => "speed",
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
