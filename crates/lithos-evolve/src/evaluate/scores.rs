//! The results of a generation.

use lithos_machine::engine::Work;
use serde::{Deserialize, Serialize};

/// One genome's results in a generation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// Games won, or cases passed.
    pub wins: u64,
    /// Summed with wrapping, so that the order of the sum never matters.
    pub points: i64,
}

impl Standing {
    /// The sum of some cases' points, and how many of them reach `pass_mark`.
    pub(crate) fn of(results: &[i64], pass_mark: Option<i64>) -> Self {
        let passed = |mark| results.iter().filter(|&&points| points >= mark).count() as u64;
        Self {
            wins: pass_mark.map_or(0, passed),
            points: results.iter().copied().fold(0, i64::wrapping_add),
        }
    }

    pub(super) fn add(&mut self, wins: u64, points: i64) {
        self.wins += wins;
        self.points = self.points.wrapping_add(points);
    }
}

/// The results of a generation, or of a part of it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Scores {
    /// Each genome's totals.
    pub standings: Vec<Standing>,
    /// For lexicase selection only: a genome's index, and its result on each case or opponent.
    pub(super) rows: Vec<(usize, Vec<i64>)>,
    /// What the engine did.
    pub work: Work,
}

impl Scores {
    /// The results of both parts together.
    pub fn merge(mut self, other: Self) -> Self {
        self.standings.resize(self.standings.len().max(other.standings.len()), Standing::default());
        for (total, share) in self.standings.iter_mut().zip(other.standings) {
            total.add(share.wins, share.points);
        }
        self.rows.extend(other.rows);
        self.work += other.work;
        self
    }
}
