//! Worlds as the page sees them, and the changes that it can ask for.
//!
//! A world comes in as the text of a world file, and goes out as that text with what it takes to draw it.

use argus_core::runtime::{
    Bone, Cell, Command, Door, Heading, Scene, Size, Start, State, Test, Wall, World,
};
use argus_core::{Source, world_file};
use serde::{Deserialize, Serialize};

use crate::{Answer, Refusal, Session};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Cell"))]
struct Point(u16, u16);

/// A heading, as a world file spells it.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = r#""north" | "east" | "south" | "west""#))]
struct Side(String);

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Edge(Point, Side);

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self(cell.x, cell.y)
    }
}

impl From<Point> for Cell {
    fn from(Point(x, y): Point) -> Self {
        Self::new(x, y)
    }
}

impl From<Wall> for Edge {
    fn from(wall: Wall) -> Self {
        Self(wall.cell.into(), Side(wall.side.to_string()))
    }
}

impl Edge {
    fn wall(self) -> Answer<Wall> {
        Ok(Wall { cell: self.0.into(), side: self.1.0.parse()? })
    }
}

/// A state, with what the page says about it.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pose {
    at: Point,
    facing: Side,
    /// Null while Argus holds it.
    bone: Option<Point>,
    door: String,
    /// The tests that are true.
    #[serde(default)]
    holds: Vec<String>,
    #[serde(default)]
    description: String,
}

impl Pose {
    pub fn new(world: &World, state: State) -> Self {
        let senses = world.senses(&state);
        let holds = Test::ALL.into_iter().filter(|&test| senses.holds(test));
        Self {
            at: state.at.into(),
            facing: Side(state.facing.to_string()),
            bone: if let Bone::At(cell) = state.bone { Some(cell.into()) } else { None },
            door: state.door.to_string(),
            holds: holds.map(|test| test.name().into()).collect(),
            description: state.to_string(),
        }
    }

    fn state(self) -> Answer<State> {
        let (facing, door) = (self.facing.0.parse()?, self.door.parse()?);
        Ok(State { at: self.at.into(), facing, bone: lying_or_held(self.bone), door })
    }
}

/// A world with a start: its file, and all that there is to draw.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Scene"))]
pub struct SceneView {
    file: String,
    size: (u16, u16),
    walls: Vec<Edge>,
    house: Vec<Point>,
    house_walls: Vec<Edge>,
    doorway: Edge,
    pose: Pose,
}

impl SceneView {
    pub fn new(scene: &Scene) -> Self {
        let world = scene.world();
        let house = Size::SMALLEST.cells().filter(|cell| cell.is_inside());
        let mut sides = house.clone().flat_map(|cell| Heading::ALL.map(|side| Wall { cell, side }));
        let house_walls = sides.clone().filter(|wall| world.has_wall(wall.cell, wall.side));
        let doorway = sides.find(|wall| world.has_door(wall.cell, wall.side));
        Self {
            file: world_file::write(scene),
            size: (world.size().width(), world.size().height()),
            walls: world.walls().map(Edge::from).collect(),
            house: house.map(Point::from).collect(),
            house_walls: house_walls.map(Edge::from).collect(),
            doorway: doorway.expect("the house has a door").into(),
            pose: Pose::new(world, scene.state()),
        }
    }

    pub fn of_start(world: &World, start: State) -> Self {
        Self::new(&Scene::new(world.clone(), start).expect("a start lies within its world"))
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WorldRequest", optional_fields))]
pub struct Request {
    world: String,
    /// The walls that the world has become too small for. They come back when it grows.
    beyond: Option<Vec<Edge>>,
    /// The state to start from, in place of the file's.
    pose: Option<Pose>,
    change: Option<Change>,
    exercise: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Change {
    /// One of Argus's commands, which may crash.
    Command(String),
    Argus(Point),
    Bone(Option<Point>),
    /// Builds or removes the wall on a side of a cell, or swings the door if that is there.
    Edge(Edge),
    Size(u64, u64),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WorldReply"))]
pub struct Reply {
    scene: SceneView,
    beyond: Vec<Edge>,
    /// Why a command was illegal.
    crash: Option<String>,
    /// The layout of the exercise that has this start, if any has.
    layout: Option<usize>,
}

pub fn change(session: &Session, request: Request) -> Answer<Reply> {
    let mut scene = read(&request.world)?;
    if let Some(pose) = request.pose {
        scene = Scene::new(scene.world().clone(), pose.state()?)?;
    }
    let (mut world, mut state, mut crash) = (scene.world().clone(), scene.state(), None);
    let mut beyond = request.beyond.unwrap_or_default();
    match request.change {
        None => {}
        Some(Change::Command(name)) => {
            let unknown = || Refusal("there is no such command".into());
            crash = world.apply(Command::from_name(&name).ok_or_else(unknown)?, &mut state).err();
        }
        Some(Change::Argus(at)) => state.at = at.into(),
        Some(Change::Bone(at)) => state.bone = lying_or_held(at),
        Some(Change::Edge(edge)) => {
            let edge = edge.wall()?;
            if world.size().contains(edge.cell) && world.has_door(edge.cell, edge.side) {
                state.door = if state.door == Door::Shut { Door::Open } else { Door::Shut };
            } else {
                world = toggle_wall(&world, edge)?;
            }
        }
        Some(Change::Size(width, height)) => {
            let size = Size::new(width, height)?;
            (world, beyond) = resize(&world, beyond, size)?;
            let within = |at: Cell| Cell::new(at.x.min(size.width()), at.y.min(size.height()));
            state.at = within(state.at);
            if let Bone::At(at) = &mut state.bone {
                *at = within(*at);
            }
        }
    }
    let scene = Scene::new(world, state)?;
    let exercise = request.exercise.map(|id| session.exercise(&id)).transpose()?;
    Ok(Reply {
        scene: SceneView::new(&scene),
        beyond,
        crash: crash.map(|crash| crash.to_string()),
        layout: exercise.and_then(|exercise| exercise.layout_of(scene.world(), state)),
    })
}

/// The world at another size, and the walls that are then on or past its edge.
fn resize(world: &World, beyond: Vec<Edge>, size: Size) -> Answer<(World, Vec<Edge>)> {
    let walls = world.walls().map(Ok).chain(beyond.into_iter().map(Edge::wall));
    let fits = |wall: &Wall| size.contains(wall.cell) && size.contains(wall.from_behind().cell);
    let (within, beyond): (Vec<_>, _) =
        walls.collect::<Answer<Vec<_>>>()?.into_iter().partition(fits);
    Ok((World::new(size, within)?, beyond.into_iter().map(Edge::from).collect()))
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

fn lying_or_held(at: Option<Point>) -> Bone {
    at.map(Cell::from).map_or(Bone::Held, Bone::At)
}
