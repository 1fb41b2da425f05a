//! Capstone is written in C, so in WebAssembly it needs the string functions of WASI's C library.

#![expect(clippy::disallowed_macros, reason = "a build script talks to Cargo by printing")]

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=WASI_LIB_DIR");
    let is_wasm = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm");
    if is_wasm && env::var_os("CARGO_FEATURE_LISTING").is_some() {
        let folder = env::var("WASI_LIB_DIR").unwrap_or("/usr/lib/wasm32-wasi".into());
        println!("cargo::rustc-link-search=native={folder}");
        // The `vsnprintf` of plain `c` can write to standard error, which would import WASI itself.
        println!("cargo::rustc-link-lib=c-printscan-long-double");
        println!("cargo::rustc-link-lib=c");
    }
}
