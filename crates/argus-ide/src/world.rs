//! Worlds as the page sees them, and the changes that it can ask for.
//!
//! A world comes in as the text of a world file, and goes out as that text with what it takes to draw it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Answer, Refusal};
use argus_core::runtime::{
    Bone, Cell, Command, Door, Heading, Scene, Size, Start, State, Test, Wall, World,
};
use argus_core::{Source, world_file};

type Point = (u16, u16);

/// A [`State`], with what the page says about it.
#[derive(Serialize, Deserialize)]
pub struct Pose {
    at: Point,
    facing: String,
    /// Null while Argus holds it.
    bone: Option<Point>,
    door: String,
    /// The tests that are true.
    #[serde(skip_deserializing)]
    holds: Vec<&'static str>,
    #[serde(skip_deserializing)]
    description: String,
}

impl Pose {
    pub fn new(world: &World, state: State) -> Self {
        let senses = world.senses(&state);
        Self {
            at: point(state.at),
            facing: state.facing.to_string(),
            bone: if let Bone::At(cell) = state.bone { Some(point(cell)) } else { None },
            door: state.door.to_string(),
            holds: Test::ALL.into_iter().filter(|&t| senses.holds(t)).map(Test::name).collect(),
            description: state.to_string(),
        }
    }
}

#[derive(Deserialize)]
pub struct Request {
    world: String,
    /// The state to start from, in place of the file's.
    pose: Option<Pose>,
    change: Option<Change>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    /// One of Argus's commands, which may crash.
    Command(String),
    Argus(Point),
    Bone(Option<Point>),
    /// Builds or removes the wall on a side of a cell, or swings the door if that is there.
    Edge(Point, String),
    Size(u64, u64),
}

/// The world after the change, and the reason for a crash.
pub fn change(request: Request) -> Answer {
    let mut scene = read(&request.world)?;
    if let Some(Pose { at, facing, bone, door, .. }) = request.pose {
        let (facing, door) = (facing.parse()?, door.parse()?);
        let state = State { at: cell(at), facing, bone: lying_or_held(bone), door };
        scene = Scene::new(scene.world().clone(), state)?;
    }
    let (mut world, mut state, mut crash) = (scene.world().clone(), scene.state(), None);
    match request.change {
        None => {}
        Some(Change::Command(name)) => {
            let unknown = || Refusal("there is no such command".into());
            crash = world.apply(Command::from_name(&name).ok_or_else(unknown)?, &mut state).err();
        }
        Some(Change::Argus(at)) => state.at = cell(at),
        Some(Change::Bone(at)) => state.bone = lying_or_held(at),
        Some(Change::Edge(at, side)) => {
            let edge = Wall { cell: cell(at), side: side.parse()? };
            if world.size().contains(edge.cell) && world.has_door(edge.cell, edge.side) {
                state.door = if state.door == Door::Shut { Door::Open } else { Door::Shut };
            } else {
                world = toggle_wall(&world, edge)?;
            }
        }
        Some(Change::Size(width, height)) => {
            let size = Size::new(width, height)?;
            let within = |at: Cell| Cell::new(at.x.min(size.width()), at.y.min(size.height()));
            world = World::new(size, world.walls().filter(|wall| size.contains(wall.cell)))?;
            state.at = within(state.at);
            if let Bone::At(at) = &mut state.bone {
                *at = within(*at);
            }
        }
    }
    let crash = crash.map(|crash| crash.to_string());
    Ok(json!({ "world": view(&Scene::new(world, state)?), "crash": crash }))
}

fn toggle_wall(world: &World, edge: Wall) -> Answer<World> {
    World::check_wall(world.size(), edge)?;
    let mut walls: Vec<_> = world.walls().collect();
    match walls.iter().position(|&wall| wall == edge || wall == edge.from_behind()) {
        Some(index) => _ = walls.swap_remove(index),
        None if world.has_wall(edge.cell, edge.side) => {
            return Err(Refusal("the house and the edge of the world keep their walls".into()));
        }
        None => walls.push(edge),
    }
    Ok(World::new(world.size(), walls)?)
}

/// The scene that the text of a world file describes.
pub fn read(text: &str) -> Answer<Scene> {
    if text.len() as u64 > Start::FILE_LIMIT {
        let limit = Start::FILE_LIMIT;
        return Err(Refusal(format!("the world is larger than the limit of {limit} bytes")));
    }
    let source = Source::new("world", text);
    let start = world_file::parse(&source).map_err(|error| {
        Refusal(format!("line {}: {}", source.line_of(error.span.start), error.message))
    })?;
    Ok(start.scene()?)
}

/// A scene's file, and all that there is to draw.
pub fn view(scene: &Scene) -> Value {
    let world = scene.world();
    let house = Size::SMALLEST.cells().filter(|cell| cell.is_inside());
    let sides = house.clone().flat_map(|cell| Heading::ALL.map(|side| Wall { cell, side }));
    let edge = |wall: Wall| (point(wall.cell), wall.side.to_string());
    let house_walls = sides.clone().filter(|wall| world.has_wall(wall.cell, wall.side));
    json!({
        "file": world_file::write(scene),
        "size": [world.size().width(), world.size().height()],
        "walls": world.walls().map(edge).collect::<Vec<_>>(),
        "house": house.map(point).collect::<Vec<_>>(),
        "houseWalls": house_walls.map(edge).collect::<Vec<_>>(),
        "doorway": sides.clone().find(|wall| world.has_door(wall.cell, wall.side)).map(edge),
        "pose": Pose::new(world, scene.state()),
    })
}

fn point(cell: Cell) -> Point {
    (cell.x, cell.y)
}

fn cell((x, y): Point) -> Cell {
    Cell::new(x, y)
}

fn lying_or_held(at: Option<Point>) -> Bone {
    at.map(cell).map_or(Bone::Held, Bone::At)
}
