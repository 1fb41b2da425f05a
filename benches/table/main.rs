//! The table task beside its peers. The benchmarks are in Python, as the peers are.
//!
//! `cargo bench --bench table -- --help` lists them. `PYTHON` names a Python that has `requirements.txt`.

use std::env;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let status = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()))
        .arg("benches/table/compare.py")
        .args(env::args_os().skip(1).filter(|argument| argument != "--bench"))
        .env("LITHOS", env!("CARGO_BIN_EXE_lithos"))
        .status()
        .expect("these benchmarks need Python");
    if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
