//! A genome with its branches resolved.

use std::ops::Deref;

use rustc_hash::FxHashMap;

use super::Opcode;

/// An opcode and where it jumps to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instruction {
    pub opcode: Opcode,
    /// The destination of a branch that has one. Otherwise the next index.
    pub target: u32,
}

/// What the engines run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Program(Box<[Instruction]>);

impl Program {
    /// Sends each branch past the nearest other run of labels that matches the run after it.
    pub fn link(genome: &[Opcode]) -> Self {
        let mut code: Box<[_]> = (genome.iter().zip(1..))
            .map(|(&opcode, target)| Instruction { opcode, target })
            .collect();
        for (labels, starts) in label_runs(genome) {
            for (nth, &start) in starts.iter().enumerate() {
                let Some(branch) = start.checked_sub(1) else { continue };
                let earlier = nth.checked_sub(1).map(|previous| starts[previous]);
                let later = starts.get(nth + 1).copied();
                // `min_by_key` keeps the first of equals, so a tie goes to the earlier run.
                let nearest = earlier.into_iter().chain(later).min_by_key(|at| at.abs_diff(branch));
                if let Some(run) = nearest.filter(|_| genome[branch].has_template()) {
                    code[branch].target = (run + labels.len()) as u32;
                }
            }
        }
        Self(code)
    }
}

/// For each spelling of a maximal run of labels, where such runs start, in order.
fn label_runs(genome: &[Opcode]) -> FxHashMap<&[Opcode], Vec<usize>> {
    let mut runs = FxHashMap::<_, Vec<_>>::default();
    let mut start = 0;
    for run in genome.chunk_by(|left, right| left.is_label() == right.is_label()) {
        if run[0].is_label() {
            runs.entry(run).or_default().push(start);
        }
        start += run.len();
    }
    runs
}

impl Deref for Program {
    type Target = [Instruction];

    fn deref(&self) -> &[Instruction] {
        &self.0
    }
}
