//! Compiles this crate a second time, as the static library that `argusc build` links programs with.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-check-cfg=cfg(standalone)");
    if env::var_os("CARGO_FEATURE_STANDALONE").is_none() {
        return;
    }
    let variable = |name| env::var(name).expect("set by Cargo");
    let out_dir = variable("OUT_DIR");
    let status = Command::new(variable("RUSTC"))
        .args(["src/lib.rs", "--crate-name=argus_standalone", "--crate-type=staticlib"])
        .args(["--edition=2024", "--cfg=standalone", "--target", &variable("TARGET")])
        .args(["-Copt-level=s", "-Cpanic=abort", "-Clto", "-Ccodegen-units=1"])
        .arg(format!("--print=native-static-libs={out_dir}/standalone.libs"))
        .arg(format!("--emit=link={out_dir}/standalone.a"))
        .args(["--out-dir", &out_dir])
        .status()
        .expect("rustc runs");
    assert!(status.success(), "the standalone runtime did not compile");
}
