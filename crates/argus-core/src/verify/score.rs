//! Partial credit.
//!
//! Each start carries an equal share of a requirement's points. Where the requirement takes work, a
//! finished run that meets it earns the share. Where doing nothing would have met it, and for
//! requirements about the program, the share is scaled by the part of all the work that was done. So
//! the empty program earns nothing, and one that misses a detail loses little more than that detail.

use crate::{Judge, Requirement};

/// How a program did on one requirement.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    /// The starts from which it finished and met the requirement.
    pub met: u64,
    /// The points earned, rounded down to two decimals.
    pub points: f64,
}

/// Counts of starts, for one requirement.
#[derive(Clone, Copy, Default)]
struct Counts {
    take_work: u64,
    met_by_work: u64,
    met: u64,
    /// Whether the start in progress takes work.
    takes_work_now: bool,
}

pub(super) struct Scorer<'a> {
    goal: &'a [Requirement],
    counts: Vec<Counts>,
}

impl<'a> Scorer<'a> {
    pub fn new(goal: &'a [Requirement]) -> Self {
        Self { goal, counts: vec![Counts::default(); goal.len()] }
    }

    /// Takes in a start, before any action.
    pub fn begin(&mut self, judge: &Judge) {
        for (requirement, counts) in self.goal.iter().zip(&mut self.counts) {
            counts.takes_work_now = !requirement.is_about_program() && !judge.meets(requirement);
            counts.take_work += u64::from(counts.takes_work_now);
        }
    }

    /// Takes in the end of that start's run, if it finished.
    pub fn finish(&mut self, judge: &Judge) {
        for (requirement, counts) in self.goal.iter().zip(&mut self.counts) {
            let is_met = judge.meets(requirement);
            counts.met += u64::from(is_met);
            counts.met_by_work += u64::from(is_met && counts.takes_work_now);
        }
    }

    pub fn scores(&self, starts: u64, is_proved: bool) -> Vec<Score> {
        let each = || self.goal.iter().map(|requirement| requirement.points).zip(&self.counts);
        let weigh = |count: fn(&Counts) -> u64| -> f64 {
            each().map(|(points, counts)| points * count(counts) as f64).sum()
        };
        let progress = match weigh(|counts| counts.take_work) {
            0.0 => f64::from(is_proved),
            work => weigh(|counts| counts.met_by_work) / work,
        };
        let score = |(points, &Counts { met, met_by_work, .. }): (f64, &Counts)| {
            let share =
                (met_by_work as f64 + progress * (met - met_by_work) as f64) / starts as f64;
            Score { met, points: ((points * 100.0).round() * share).floor() / 100.0 }
        };
        each().map(score).collect()
    }
}
