//! Choosing the world and the state that a run starts from.

use std::fmt::Display;

use crate::{Bone, Cell, Door, Heading, Invalid, Size, State, Wall, World};

/// What a user said about the start, by flags or in a world file. What is unsaid is as after a reset.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Start {
    /// The size of the world.
    pub size: Option<Size>,
    /// Walls other than the edge and the house.
    pub walls: Vec<Wall>,
    /// Argus's cell.
    pub at: Option<Cell>,
    /// His heading.
    pub facing: Option<Heading>,
    /// Where the bone is.
    pub bone: Option<Bone>,
    /// The door.
    pub door: Option<Door>,
}

impl Start {
    /// The largest world or exercise file, in bytes.
    pub const FILE_LIMIT: u64 = 4 << 20;

    /// Sets the part that a flag or key names, from its spelling.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Invalid> {
        match name {
            "size" => self.size = Some(value.parse()?),
            "wall" => self.walls.push(value.parse()?),
            "at" => self.at = Some(value.parse()?),
            "facing" => self.facing = Some(value.parse()?),
            "bone" => self.bone = Some(value.parse()?),
            "door" => self.door = Some(value.parse()?),
            _ => return Err(Invalid(format!("unknown setting {name:?}"))),
        }
        Ok(())
    }

    /// The start as text, to be stored in an object file: a line of `name=value` for each part.
    pub fn encode(&self) -> String {
        fn lines<T: Display>(name: &str, values: impl IntoIterator<Item = T>) -> String {
            values.into_iter().map(|value| format!("{name}={value}\n")).collect()
        }
        let Self { size, walls, at, facing, bone, door } = self;
        [
            lines("size", size),
            lines("wall", walls),
            lines("at", at),
            lines("facing", facing),
            lines("bone", bone),
            lines("door", door),
        ]
        .concat()
    }

    /// Undoes [`Start::encode`].
    pub fn decode(text: &str) -> Option<Self> {
        let mut start = Self::default();
        for line in text.lines() {
            let (name, value) = line.split_once('=')?;
            start.set(name, value).ok()?;
        }
        Some(start)
    }

    /// This start, with `base` filling in what it leaves unsaid.
    pub fn over(self, base: Self) -> Self {
        Self {
            size: self.size.or(base.size),
            walls: [self.walls, base.walls].concat(),
            at: self.at.or(base.at),
            facing: self.facing.or(base.facing),
            bone: self.bone.or(base.bone),
            door: self.door.or(base.door),
        }
    }

    /// The world and the state, unless something lies outside the world or blocks the door.
    pub fn scene(&self) -> Result<Scene, Invalid> {
        let world = World::new(self.size.unwrap_or(Size::SMALLEST), self.walls.iter().copied())?;
        let reset = world.reset();
        let state = State {
            at: self.at.unwrap_or(reset.at),
            facing: self.facing.unwrap_or(reset.facing),
            bone: self.bone.unwrap_or(reset.bone),
            door: self.door.unwrap_or(reset.door),
        };
        Scene::new(world, state)
    }
}

/// A world, and a state that lies within it.
#[derive(Debug, Clone)]
pub struct Scene {
    world: World,
    state: State,
}

impl Default for Scene {
    fn default() -> Self {
        let world = World::default();
        Self { state: world.reset(), world }
    }
}

impl Scene {
    /// Fails if Argus or the bone is outside the world.
    pub fn new(world: World, state: State) -> Result<Self, Invalid> {
        let size = world.size();
        let outside =
            |what, cell| Invalid(format!("{what} at ({cell}) is outside the {size} world"));
        match state.bone {
            _ if !size.contains(state.at) => Err(outside("Argus", state.at)),
            Bone::At(cell) if !size.contains(cell) => Err(outside("the bone", cell)),
            _ => Ok(Self { world, state }),
        }
    }

    /// The size and the walls.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Argus, the bone and the door.
    pub fn state(&self) -> State {
        self.state
    }

    /// The world and the state.
    pub fn into_parts(self) -> (World, State) {
        (self.world, self.state)
    }
}
