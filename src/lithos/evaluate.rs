//! Plays a generation, on all threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::engine::{Engine, Work};
use super::random::derive;
use super::{Task, Trial};

/// One genome's results in a generation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Standing {
    pub wins: u64,
    pub points: i64,
}

/// The key of the game between two genomes, under the key of their generation.
pub fn game_key(generation_key: u64, [black, white]: [usize; 2]) -> u64 {
    derive(derive(generation_key, black as u64), white as u64)
}

/// Each of the first `count` loaded genomes plays every other twice, once from each seat.
pub fn round_robin(
    task: &dyn Task,
    engine: &Engine,
    count: usize,
    generation_key: u64,
) -> (Vec<Standing>, Work) {
    // One runner a thread, for the whole generation, so that what it remembers is not lost.
    let next_black = AtomicUsize::new(0);
    let shares = rayon::broadcast(|_| {
        let mut runner = engine.runner();
        let mut standings = vec![Standing::default(); count];
        loop {
            let black = next_black.fetch_add(1, Ordering::Relaxed);
            if black >= count {
                return (standings, runner.work());
            }
            for white in (0..count).filter(|&white| white != black) {
                let seats = [black, white];
                let key = game_key(generation_key, seats);
                let points = task.play(&mut Trial::new(&mut runner, seats, key));
                for seat in 0..2 {
                    standings[seats[seat]].points += points[seat];
                    standings[seats[seat]].wins += u64::from(points[seat] > points[1 - seat]);
                }
            }
        }
    });
    let mut totals = (vec![Standing::default(); count], Work::default());
    for (standings, work) in shares {
        for (total, share) in totals.0.iter_mut().zip(standings) {
            total.wins += share.wins;
            total.points += share.points;
        }
        totals.1 += work;
    }
    totals
}
