//! Argus's speed: `cargo bench --bench argus [walks] [compile] [verify] [course] [commands] [requests]`.

#[path = "../../tests/argus/class.rs"]
mod class;
mod commands;
mod requests;
mod walks;

use std::time::{Duration, Instant};

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: &[(&str, fn())] = &[
        ("walks", walks::beside_c),
        ("compile", commands::compile_time),
        ("verify", commands::verify_and_grade),
        ("course", commands::grade_course),
        ("commands", commands::each_command),
        ("requests", requests::each_request),
    ];
    for (name, measure) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            measure();
            println!();
        }
    }
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The least of several measurements, in milliseconds. Other work on the machine only ever adds time.
fn fastest(runs: usize, mut measure: impl FnMut() -> Duration) -> f64 {
    (0..runs).map(|_| measure()).min().expect("a run").as_secs_f64() * 1e3
}
