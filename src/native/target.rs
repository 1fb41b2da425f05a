//! Chooses the instruction set and Cranelift's settings.

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable, Flags};

use super::NativeError;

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
        .finish(flags(tuning))
        .map_err(|error| NativeError::UnsupportedHost(error.to_string()))
}

fn flags(tuning: Tuning) -> Flags {
    let opt_level = match tuning {
        Tuning::Plain => "none",
        Tuning::Optimised => "speed",
    };
    // The verifier costs a large share of compile time, so only debug builds and tests pay for it.
    let verify = cfg!(debug_assertions).to_string();
    let mut builder = settings::builder();
    for (name, value) in
        [("opt_level", opt_level), ("enable_verifier", &verify), ("unwind_info", "false")]
    {
        builder.set(name, value).expect("a Cranelift setting");
    }
    Flags::new(builder)
}
