//! Finds what is wrong with an exercise, before a class does.

use argus_runtime::State;

use super::reach::{Region, search};
use super::{Exercise, Layout, Requirement};
use crate::{Diagnostic, Program, Source, check, verify};

/// How many states the searches for one exercise may try. It takes about a second.
const EFFORT: u64 = 5_000_000;

/// What a look at an exercise found.
#[derive(Debug)]
pub struct Audit {
    /// Empty if the exercise is sound.
    pub flaws: Vec<Flaw>,
    /// Whether every start is known to have a way to the goal. A model solution that passes proves it.
    pub is_solvable: bool,
}

/// A reason not to set an exercise.
#[derive(Debug)]
pub enum Flaw {
    /// No actions meet the goal from a start, which is the first such of its layout.
    Unreachable {
        /// The index of the layout.
        layout: usize,
        /// The start.
        start: State,
        /// Requirements that cannot all be met, with none to spare.
        conflict: Vec<Requirement>,
    },
    /// A program that does nothing passes.
    EmptyProgramPasses,
    /// The starter code passes as it is.
    StarterPasses,
    /// The model solution has these errors.
    SolutionInvalid(Source, Vec<Diagnostic>),
    /// The model solution does not pass.
    SolutionFails(Box<Program>),
}

impl Exercise {
    /// Checks that the goal can be reached, that it takes work, and that the model solution reaches it.
    pub fn audit(&self) -> Audit {
        let passes = |text: &str| {
            let program = check(&Source::new("", text), self.recursion);
            program.is_ok_and(|program| verify(&program, self).is_proved())
        };
        let mut flaws = Vec::new();
        if passes("procedure main {}") {
            flaws.push(Flaw::EmptyProgramPasses);
        } else if self.starter.as_deref().is_some_and(passes) {
            flaws.push(Flaw::StarterPasses);
        }
        if let Some(text) = &self.solution {
            let source = Source::new("solution", text);
            flaws.push(match check(&source, self.recursion) {
                Ok(program) if verify(&program, self).is_proved() => {
                    return Audit { flaws, is_solvable: true };
                }
                Ok(program) => Flaw::SolutionFails(program.into()),
                Err(errors) => Flaw::SolutionInvalid(source, errors),
            });
        }
        let mut explorer = Explorer { effort: EFFORT, is_solvable: !self.judges_program() };
        for (index, layout) in self.layouts().iter().enumerate() {
            if let Some((start, conflict)) = explorer.hopeless_start(&self.goal, layout) {
                flaws.push(Flaw::Unreachable { layout: index, start, conflict });
            }
        }
        Audit { flaws, is_solvable: explorer.is_solvable }
    }
}

struct Explorer {
    effort: u64,
    is_solvable: bool,
}

impl Explorer {
    fn hopeless_start(
        &mut self,
        goal: &[Requirement],
        layout: &Layout,
    ) -> Option<(State, Vec<Requirement>)> {
        let (world, usual) = (layout.world(), layout.usual_start());
        let mut regions: Vec<Region> = Vec::new();
        for start in [usual].into_iter().chain(layout.starts()) {
            if !regions.iter().any(|region| region.contains(start.at)) {
                regions.push(Region::around(world, start.at));
            }
            let region = regions.iter().find(|region| region.contains(start.at))?;
            let reaches =
                |goal: &[Requirement], effort: &mut u64| match region.may_reach(goal, start) {
                    true => search(goal, world, start, effort),
                    false => Some(false),
                };
            let answer = reaches(goal, &mut self.effort);
            self.is_solvable &= answer == Some(true);
            if answer == Some(false) {
                let (mut conflict, mut effort) = (goal.to_vec(), EFFORT);
                for index in (0..goal.len()).rev() {
                    let spared = conflict.remove(index);
                    if reaches(&conflict, &mut effort) != Some(false) {
                        conflict.insert(index, spared);
                    }
                }
                return Some((start, conflict));
            }
        }
        None
    }
}
