//! What a run must achieve. It is judged from the states alone, so any kind of dog can be judged.

use std::fmt::{self, Display};

use argus_runtime::{Bone, Cell, Command, Door, Heading, State, World};

use crate::ast::Condition;
use crate::world_file::Choice;

/// The cells around the house in the smallest world, clockwise from where the bone usually lies.
pub const RING: [Cell; 10] = {
    const fn at(x: u16, y: u16) -> Cell {
        Cell::new(x, y)
    }
    [
        at(4, 1),
        at(4, 2),
        at(4, 3),
        at(3, 3),
        at(2, 3),
        at(1, 3),
        at(1, 2),
        at(1, 1),
        at(2, 1),
        at(3, 1),
    ]
};

/// One part of a goal. The last four look at more than the end, and only built-in exercises use them.
#[derive(Debug, Clone)]
pub enum Requirement {
    /// A condition that holds at the end, with its text.
    Holds(Condition, String),
    At(Choice<Cell>),
    Facing(Heading),
    Bone(Choice<Bone>),
    Door(Door),
    /// The bone ends one cell further round the ring.
    BoneMovesOn,
    /// Looked at whenever Argus is home, the bone goes once round the ring, a cell at a time.
    BoneOrbits,
    /// Argus visits the last cell that he could have walked straight to at the start.
    ReachesFarEnd,
    /// He ends where he began, facing the other way.
    ComesBack,
}

/// Words that follow "must".
impl Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Holds(_, text) => write!(f, "end with `{text}` true"),
            Self::At(Choice::Is(cell)) => write!(f, "end at ({cell})"),
            Self::At(Choice::Inside) => write!(f, "end inside the house"),
            Self::At(Choice::Outside) => write!(f, "end outside the house"),
            Self::At(Choice::Any) | Self::Bone(Choice::Any) => write!(f, "end"),
            Self::Facing(heading) => write!(f, "end facing {heading}"),
            Self::Bone(Choice::Is(Bone::Held)) => write!(f, "end holding the bone"),
            Self::Bone(Choice::Is(cell)) => write!(f, "end with the bone lying at ({cell})"),
            Self::Bone(Choice::Inside) => write!(f, "end with the bone lying inside the house"),
            Self::Bone(Choice::Outside) => write!(f, "end with the bone lying outside the house"),
            Self::Door(door) => write!(f, "end with the door {door}"),
            Self::BoneMovesOn => write!(f, "end with the bone on the next cell of the ring"),
            Self::BoneOrbits => {
                write!(f, "take the bone once round the ring, coming home after each cell")
            }
            Self::ReachesFarEnd => write!(f, "visit the last cell straight ahead"),
            Self::ComesBack => write!(f, "end on his first cell, facing the opposite way"),
        }
    }
}

/// Follows one run, and says what it has achieved so far.
#[derive(Debug, Clone)]
pub struct Judge<'a> {
    goal: &'a [Requirement],
    world: &'a World,
    start: State,
    now: State,
    /// The far end, until it is reached.
    unvisited: Option<Cell>,
    /// How many cells round the ring the bone has been seen to go; `None` once it has strayed.
    orbit: Option<usize>,
}

impl<'a> Judge<'a> {
    pub fn new(goal: &'a [Requirement], world: &'a World, start: State) -> Self {
        let wants = |wanted: fn(&Requirement) -> bool| goal.iter().any(wanted);
        let unvisited = wants(|each| matches!(each, Requirement::ReachesFarEnd)).then(|| {
            let mut state = start;
            while world.apply(Command::Forward, &mut state).is_ok() {}
            state.at
        });
        let orbit = wants(|each| matches!(each, Requirement::BoneOrbits)).then_some(0);
        let mut judge = Self { goal, world, start, now: start, unvisited, orbit };
        judge.observe(start);
        judge
    }

    /// Takes in the state after an action.
    #[inline]
    pub fn observe(&mut self, state: State) {
        self.now = state;
        self.unvisited.take_if(|far_end| *far_end == state.at);
        if let Some(gone) = self.orbit
            && (state.at, state.door) == (Cell::new(3, 2), Door::Shut)
            && let Bone::At(bone) = state.bone
        {
            self.orbit = [gone, gone + 1].into_iter().find(|n| RING[n % RING.len()] == bone);
        }
    }

    /// Whether a requirement of the goal would be met if the run ended now.
    pub fn meets(&self, requirement: &Requirement) -> bool {
        let (start, now) = (self.start, self.now);
        match requirement {
            Requirement::Holds(condition, _) => condition.holds(self.world.senses(&now)),
            Requirement::At(choice) => choice.allows(now.at),
            Requirement::Facing(heading) => now.facing == *heading,
            Requirement::Bone(choice) => choice.allows(now.bone),
            Requirement::Door(door) => now.door == *door,
            Requirement::BoneMovesOn => (RING.iter().zip(RING.iter().cycle().skip(1)))
                .any(|(&from, &to)| (start.bone, now.bone) == (Bone::At(from), Bone::At(to))),
            Requirement::BoneOrbits => self.orbit == Some(RING.len()),
            Requirement::ReachesFarEnd => self.unvisited.is_none(),
            Requirement::ComesBack => (now.at, now.facing) == (start.at, start.facing.opposite()),
        }
    }

    /// The index of the first requirement that is not met.
    pub fn first_miss(&self) -> Option<usize> {
        self.goal.iter().position(|requirement| !self.meets(requirement))
    }
}
