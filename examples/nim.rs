//! Adds a game to Lithos from outside the crate.
//!
//! Two players take one, two or three stones from a heap in turn, and whoever takes the last one wins.
//! Perfect play leaves a multiple of four.
//!
//!     cargo run --release --example nim -- --dir runs/nim --generations 100 --seed 4

use std::process::ExitCode;

use argus_lithos::lithos::params::Params;
use argus_lithos::lithos::random::derive;
use argus_lithos::lithos::{Format, Task, Trial, command};

struct Nim;

/// How many stones the genome in `seat` takes. An answer that the rules forbid takes one.
fn stones_taken(trial: &mut Trial, seat: usize, heap: i32) -> i32 {
    let answer = trial.run(seat, &[heap], derive(trial.key, heap as u64)).top;
    if (1..=heap.min(3)).contains(&answer) { answer } else { 1 }
}

impl Task for Nim {
    fn format(&self) -> Format {
        Format::Game
    }

    fn input_words(&self) -> usize {
        1
    }

    fn play(&self, trial: &mut Trial) -> [i64; 2] {
        // All chance comes from the trial's key, which keeps runs reproducible.
        let mut heap = 1 + (trial.key % 20) as i32;
        let mut seat = 0;
        loop {
            heap -= stones_taken(trial, seat, heap);
            if heap == 0 {
                return if seat == 0 { [1, 0] } else { [0, 1] };
            }
            seat = 1 - seat;
        }
    }

    fn picture(&self, trial: &mut Trial) -> String {
        let heaps: String = (1..=20).map(|heap| format!("{heap:3}")).collect();
        let takes: String =
            (1..=20).map(|heap| format!("{:3}", stones_taken(trial, 0, heap))).collect();
        format!("heap {heaps}\ntakes{takes}\n")
    }
}

fn main() -> ExitCode {
    let defaults =
        Params { population: 200, max_size: 30, max_memory: 8, max_time: 50, ..Params::default() };
    command::main("nim", Nim, defaults)
}
