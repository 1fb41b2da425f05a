//! What Cranelift does to a function, in a form that a listing can show.
//!
//! Source locations and value labels go in with the function, and come out on the optimised IR and
//! on the machine code.

mod assembly;
#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "it gives C its allocator")]
mod c_library;
mod decode;
mod optimise;
mod processor;
mod provenance;

pub use assembly::{Assembly, AssemblyLine, LiveRange, Location, Role, assemble};
pub use optimise::{Pass, optimise, passes};

use cranelift_codegen::settings::{self, Configurable, Flags};

/// The same settings but for one.
fn with_setting(flags: &Flags, name: &str, value: &str) -> Flags {
    let mut builder = settings::builder();
    for setting in flags.iter() {
        builder.set(setting.name, &setting.value_string()).expect("a Cranelift setting");
    }
    builder.set(name, value).expect("a Cranelift setting");
    Flags::new(builder)
}
