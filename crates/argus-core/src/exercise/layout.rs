//! One world of an exercise, and the starts in it.

use argus_runtime::{Bone, Cell, Door, Heading, Size, State, World};

use crate::choice::{Choice, Choices, Part};

/// One world of an exercise. Its starts are every combination of the values of the parts of a state.
#[derive(Debug, Clone)]
pub struct Layout {
    /// What the file calls it, or else its number or size.
    pub name: String,
    world: World,
    usual: State,
    at: Choice<Cell>,
    facing: Choice<Heading>,
    bone: Choice<Bone>,
    door: Choice<Door>,
}

impl Layout {
    /// A part with no choice is as in `usual`.
    pub(super) fn new(name: String, world: World, usual: State, choices: Choices) -> Self {
        Self {
            name,
            world,
            usual,
            at: choices.at.unwrap_or(Choice::Is(usual.at)),
            facing: choices.facing.unwrap_or(Choice::Is(usual.facing)),
            bone: choices.bone.unwrap_or(Choice::Is(usual.bone)),
            door: choices.door.unwrap_or(Choice::Is(usual.door)),
        }
    }

    /// Its size and walls.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The start to show first: the one nearest to its picture, or else to the reset state.
    pub fn usual_start(&self) -> State {
        fn nearest<T: Part>(choice: Choice<T>, usual: T, size: Size) -> T {
            if choice.allows(usual) { usual } else { choice.nth(size, 0) }
        }
        let (usual, size) = (self.usual, self.world.size());
        State {
            at: nearest(self.at, usual.at, size),
            facing: nearest(self.facing, usual.facing, size),
            bone: nearest(self.bone, usual.bone, size),
            door: nearest(self.door, usual.door, size),
        }
    }

    /// How many starts it has.
    pub fn start_count(&self) -> u64 {
        let size = self.world.size();
        let counts = [
            self.at.count(size),
            self.facing.count(size),
            self.bone.count(size),
            self.door.count(size),
        ];
        counts.into_iter().map(u64::from).product()
    }

    pub(super) fn has_start(&self, state: State) -> bool {
        self.at.allows(state.at)
            && self.facing.allows(state.facing)
            && self.bone.allows(state.bone)
            && self.door.allows(state.door)
    }

    /// Every start, in a fixed order, on which stored Lithos runs depend.
    pub(crate) fn starts(&self) -> impl Iterator<Item = State> {
        /// Takes the lowest digit of a number whose base differs from digit to digit.
        fn take<T: Part>(number: &mut u32, choice: Choice<T>, size: Size) -> T {
            let base = choice.count(size);
            let digit = *number % base;
            *number /= base;
            choice.nth(size, digit)
        }
        let size = self.world.size();
        (0..self.start_count() as u32).map(move |mut number| State {
            door: take(&mut number, self.door, size),
            facing: take(&mut number, self.facing, size),
            bone: take(&mut number, self.bone, size),
            at: take(&mut number, self.at, size),
        })
    }
}
