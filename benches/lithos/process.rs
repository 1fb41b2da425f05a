//! Times whole processes, so that starting, reading and compiling all count.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub struct Timed {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub seconds: f64,
}

pub fn time(command: &mut Command) -> Timed {
    let start = Instant::now();
    let output = command.output().expect("the program starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Timed { stdout: output.stdout, stderr: output.stderr, seconds: start.elapsed().as_secs_f64() }
}

/// A short run is timed five times, since its noise is as large as itself.
pub fn best_time(command: &mut Command) -> Timed {
    let first = time(command);
    let repeats = if first.seconds < 0.25 { 4 } else { 0 };
    let all = (0..repeats).map(|_| time(command)).chain([first]);
    all.min_by(|left, right| left.seconds.total_cmp(&right.seconds)).unwrap()
}

pub fn lithos(arguments: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lithos"));
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
