//! Judges a run from its states alone, so that any kind of dog can be judged.

use argus_runtime::{Bone, Cell, Command, Heading, State, World};
use rustc_hash::FxHashSet;

use super::goal::{Requirement, Rule, Spot};
use crate::Program;
use crate::program::Measures;

/// Follows one run, and says what it has achieved so far.
#[derive(Debug, Clone)]
pub struct Judge<'a> {
    goal: &'a [Requirement],
    world: &'a World,
    start: State,
    far_end: Cell,
    /// Without a program, the requirements about one count as met.
    program: Option<Measures>,
    /// Whether any requirement depends on the states along the way.
    watches: bool,
    actions: u64,
    covered: FxHashSet<Cell>,
    pub(super) progress: Progress,
}

/// Where a run is, and how far along the goal's lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Progress {
    pub now: State,
    /// How many of the spots to visit have been.
    visited: usize,
    /// On how many cells of its trail the bone has been seen; `None` once it has strayed.
    trailed: Option<usize>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(goal: &'a [Requirement], world: &'a World, start: State) -> Self {
        let any = |test: fn(&Rule) -> bool| goal.iter().any(|each| test(&each.rule));
        let needs_far_end = any(|rule| match rule {
            Rule::Visits(spots) => spots.contains(&Spot::FarEnd),
            rule => matches!(rule, Rule::AtSpot(Spot::FarEnd)),
        });
        let mut ahead = start;
        while needs_far_end && world.apply(Command::Forward, &mut ahead).is_ok() {}
        let mut judge = Self {
            goal,
            world,
            start,
            far_end: ahead.at,
            program: None,
            watches: any(|rule| {
                matches!(rule, Rule::Visits(_) | Rule::Covers(_) | Rule::BoneTrail(..))
            }),
            actions: 0,
            covered: FxHashSet::default(),
            progress: Progress { now: start, visited: 0, trailed: Some(0) },
        };
        judge.watch(start);
        judge
    }

    /// Also judges the requirements about the program that makes the run.
    pub fn with_program(self, program: &Program) -> Self {
        Self { program: Some(program.measures), ..self }
    }

    /// Takes in the state after an action.
    #[inline]
    pub fn observe(&mut self, state: State) {
        self.progress.now = state;
        self.actions += 1;
        if self.watches {
            self.watch(state);
        }
    }

    fn watch(&mut self, state: State) {
        for requirement in self.goal {
            match (&requirement.rule, state.bone) {
                (Rule::Visits(spots), _) => {
                    let ahead = spots[self.progress.visited..].iter();
                    self.progress.visited +=
                        ahead.take_while(|&&spot| self.cell(spot) == state.at).count();
                }
                (Rule::Covers(cells), _) if cells.allows(state.at) => {
                    _ = self.covered.insert(state.at)
                }
                (Rule::BoneTrail(cells, when), Bone::At(bone)) if when.allow(state) => {
                    let ends_on_bone =
                        |count: &usize| cells.get(..*count).and_then(<[_]>::last) == Some(&bone);
                    self.progress.trailed = self
                        .progress
                        .trailed
                        .and_then(|count| [count, count + 1].into_iter().find(ends_on_bone));
                }
                _ => {}
            }
        }
    }

    pub(super) fn cell(&self, spot: Spot) -> Cell {
        match spot {
            Spot::Cell(cell) => cell,
            Spot::Start => self.start.at,
            Spot::FarEnd => self.far_end,
        }
    }

    /// Where the bone must end to have advanced along these cells, if it started on one of them.
    pub(super) fn next_for_bone(&self, cells: &[Cell]) -> Option<Bone> {
        let step = cells.windows(2).find(|step| Bone::At(step[0]) == self.start.bone)?;
        Some(Bone::At(step[1]))
    }

    /// Whether a requirement of the goal would be met if the run finished now.
    pub fn meets(&self, requirement: &Requirement) -> bool {
        let (start, Progress { now, visited, trailed }) = (self.start, self.progress);
        match &requirement.rule {
            Rule::Holds(condition, _) => condition.holds(self.world.senses(&now)),
            Rule::At(choice) => choice.allows(now.at),
            Rule::Facing(heading) => now.facing == *heading,
            Rule::Bone(choice) => choice.allows(now.bone),
            Rule::Door(door) => now.door == *door,
            Rule::AtSpot(spot) => now.at == self.cell(*spot),
            Rule::Turned(turns) => now.facing == Heading::ALL[(start.facing as usize + turns) % 4],
            Rule::BoneAsAtStart => now.bone == start.bone,
            Rule::DoorAsAtStart => now.door == start.door,
            Rule::BoneAdvances(cells) => self.next_for_bone(cells) == Some(now.bone),
            Rule::Visits(spots) => visited == spots.len(),
            Rule::Covers(cells) => self.covered.len() == cells.count(self.world.size()) as usize,
            Rule::BoneTrail(cells, _) => trailed == Some(cells.len()),
            Rule::MaxActions(most) => self.actions <= *most,
            Rule::MinProcedures(least) => self.program.is_none_or(|has| has.procedures >= *least),
            Rule::MaxStatements(most) => self.program.is_none_or(|has| has.statements <= *most),
        }
    }

    /// How a requirement is missed, where the last state does not show it.
    pub fn shortfall(&self, requirement: &Requirement) -> Option<String> {
        match &requirement.rule {
            _ if self.meets(requirement) => None,
            Rule::Visits(spots) if spots.len() > 1 => {
                Some(format!("he got to {} of the {}", self.progress.visited, spots.len()))
            }
            Rule::Covers(cells) => {
                let is_missed = |cell: &Cell| cells.allows(*cell) && !self.covered.contains(cell);
                Some(format!("he missed ({})", self.world.size().cells().find(is_missed)?))
            }
            Rule::MaxActions(_) => Some(format!("he took {}", self.actions)),
            Rule::MinProcedures(_) => Some(format!("it uses {}", self.program?.procedures)),
            Rule::MaxStatements(_) => Some(format!("it has {}", self.program?.statements)),
            _ => None,
        }
    }

    /// The index of the first requirement that is not met.
    pub fn first_miss(&self) -> Option<usize> {
        self.goal.iter().position(|requirement| !self.meets(requirement))
    }
}
