//! Whether any sequence of actions reaches a goal from a start.
//!
//! Argus can always put the bone down and bark. So within the region that walls leave him, he can
//! get himself, the bone and the door into any state, and most goals need no search.

use argus_runtime::{Bone, Cell, Command, Door, Heading, State, World};
use rustc_hash::FxHashSet;

use super::goal::{Requirement, Rule};
use super::judge::Judge;
use crate::choice::Part;

/// The cells that Argus can walk between, if he opens the door.
pub(super) struct Region<'a> {
    world: &'a World,
    cells: Vec<Cell>,
    is_member: Vec<bool>,
    has_door: bool,
    /// Where a goal was last met. It is tried first, since it usually serves the next start too.
    last_end: std::cell::Cell<Cell>,
}

impl<'a> Region<'a> {
    pub fn around(world: &'a World, first: Cell) -> Self {
        let is_member = vec![false; Cell::count(world.size()) as usize];
        let mut region =
            Self { world, cells: Vec::new(), is_member, has_door: false, last_end: first.into() };
        region.add(first);
        let mut done = 0;
        while let Some(&cell) = region.cells.get(done) {
            for side in Heading::ALL.into_iter().filter(|&side| !world.has_wall(cell, side)) {
                region.has_door |= world.has_door(cell, side);
                region.add(cell.toward(side));
            }
            done += 1;
        }
        region
    }

    fn index(&self, cell: Cell) -> usize {
        usize::from(cell.y - 1) * usize::from(self.world.size().width()) + usize::from(cell.x - 1)
    }

    fn add(&mut self, cell: Cell) {
        let index = self.index(cell);
        if !std::mem::replace(&mut self.is_member[index], true) {
            self.cells.push(cell);
        }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.is_member[self.index(cell)]
    }

    /// False if the goal is out of reach. True is certain too, unless the goal needs a [`search`].
    pub fn may_reach(&self, goal: &[Requirement], start: State) -> bool {
        let mut judge = Judge::new(goal, self.world, start);
        let can_move_bone = start.bone.cell().is_none_or(|cell| self.contains(cell));
        let most_actions = max_actions(goal).unwrap_or(u64::MAX);
        // The cell that the goal fixes for Argus, and the places of the bone that it can tell apart.
        let (mut end, mut bones) = (None, vec![start.bone, Bone::Held]);
        let mut about_the_end = Vec::new();
        for requirement in goal {
            let is_possible = match &requirement.rule {
                Rule::Visits(spots) => spots.iter().all(|&spot| self.contains(judge.cell(spot))),
                // The house is in the region unless its doorstep is cut off too, or a wall divides it.
                Rule::Covers(cells) => {
                    let house = [Cell::new(2, 2), Cell::new(3, 2)].into_iter();
                    let spared = house.filter(|&cell| self.contains(cell) && !cells.allows(cell));
                    let count = cells.count(self.world.size());
                    self.cells.len() - spared.count() == count as usize
                        && u64::from(count) - 1 <= most_actions
                }
                Rule::BoneTrail(..)
                | Rule::MaxActions(_)
                | Rule::MinProcedures(_)
                | Rule::MaxStatements(_) => true,
                rule => {
                    match rule {
                        Rule::At(choice) => end = choice.only(),
                        Rule::AtSpot(spot) => end = Some(judge.cell(*spot)),
                        Rule::Bone(choice) => bones.extend(choice.only()),
                        Rule::BoneAdvances(cells) => bones.extend(judge.next_for_bone(cells)),
                        _ => {}
                    }
                    about_the_end.push(requirement);
                    true
                }
            };
            if !is_possible {
                return false;
            }
        }
        // Four cells of a region include two outside the house, so the bone can lie apart from Argus.
        let house = [Cell::new(2, 2), Cell::new(3, 2)];
        bones.extend(self.cells.iter().take(4).chain(&house).map(|&cell| Bone::At(cell)));
        let is_possible = |bone: &Bone| {
            *bone == start.bone
                || can_move_bone && bone.cell().is_none_or(|cell| self.contains(cell))
        };
        let doors = if self.has_door { &Door::ALL[..] } else { &[start.door] };
        let mut can_end_on = |at: Cell| {
            let mut bones = bones.iter().copied().chain([Bone::At(at)]).filter(is_possible);
            self.contains(at)
                && bones.any(|bone| {
                    let state =
                        |facing| doors.iter().map(move |&door| State { at, facing, bone, door });
                    Heading::ALL.into_iter().flat_map(state).any(|state| {
                        judge.progress.now = state;
                        about_the_end.iter().all(|requirement| judge.meets(requirement))
                    })
                })
        };
        let found = match end {
            Some(cell) => Some(cell).filter(|&cell| can_end_on(cell)),
            None => ([self.last_end.get()].into_iter().chain(start.bone.cell()))
                .chain(self.cells.iter().copied())
                .find(|&cell| can_end_on(cell)),
        };
        found.inspect(|&cell| self.last_end.set(cell)).is_some()
    }
}

fn max_actions(goal: &[Requirement]) -> Option<u64> {
    goal.iter()
        .find_map(|each| if let Rule::MaxActions(most) = each.rule { Some(most) } else { None })
}

/// Whether a goal that [`Region::may_reach`] allows can really be reached, by trying every sequence of
/// actions, the shortest first. Gives nothing if `effort` states are too few to tell.
pub(super) fn search(
    goal: &[Requirement],
    world: &World,
    start: State,
    effort: &mut u64,
) -> Option<bool> {
    let has = |test: fn(&Rule) -> bool| goal.iter().any(|each| test(&each.rule));
    if !has(|rule| matches!(rule, Rule::MaxActions(_) | Rule::BoneTrail(..))) {
        return Some(true);
    }
    // There are too many sets of covered cells to try, so that requirement is left out.
    let is_exact = !has(|rule| matches!(rule, Rule::Covers(_)));
    let goal: Vec<_> =
        goal.iter().filter(|each| !matches!(each.rule, Rule::Covers(_))).cloned().collect();
    let mut seen = FxHashSet::default();
    let mut runs = vec![Judge::new(&goal, world, start)];
    for _ in 0..=max_actions(&goal).unwrap_or(u64::MAX) {
        if runs.is_empty() {
            break;
        } else if runs.iter().any(|run| run.first_miss().is_none()) {
            return is_exact.then_some(true);
        }
        *effort = effort.saturating_sub(runs.len() as u64);
        if *effort == 0 {
            return None;
        }
        for run in std::mem::take(&mut runs) {
            for command in Command::ALL {
                let (mut longer, mut state) = (run.clone(), run.progress.now);
                if world.apply(command, &mut state).is_ok() {
                    longer.observe(state);
                    runs.extend(seen.insert(longer.progress).then_some(longer));
                }
            }
        }
    }
    Some(false)
}
