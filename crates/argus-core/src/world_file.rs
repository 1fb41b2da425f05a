//! Worlds as TOML text. An exercise file is a world file with more keys, so both are read here.

use std::fmt::Write;
use std::str::FromStr;

use argus_runtime::{Bone, Cell, Invalid, Scene, Size, Start, State, Wall, World};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::{Diagnostic, Source, Span};
use text::printable;

/// What a world file says; [`Start::scene`] succeeds for it. Of an exercise file, this is the first
/// world, and the parts of the start that range are left unsaid.
pub fn parse(source: &Source) -> Result<Start, Box<Diagnostic>> {
    let file = File::parse(source)?;
    let size = file.sizes()?[0];
    let parts = file.start.parts(size)?;
    Ok(Start {
        size: Some(size),
        walls: file.walls(size)?,
        at: parts.at.and_then(Choice::only),
        facing: parts.facing.and_then(Choice::only),
        bone: parts.bone.and_then(Choice::only),
        door: parts.door.and_then(Choice::only),
    })
}

/// A world file from which [`parse`] gives this scene again.
pub fn write(scene: &Scene) -> String {
    let (world, State { at, facing, bone, door }) = (scene.world(), scene.state());
    let mut text = format!("size = \"{}\"\n", world.size());
    if world.walls().len() > 0 {
        let walls: String = world.walls().map(|wall| format!("    \"{wall}\",\n")).collect();
        let _ = writeln!(text, "walls = [\n{walls}]");
    }
    let cell = |Cell { x, y }| format!("[{x}, {y}]");
    let (at, bone) = (cell(at), if let Bone::At(at) = bone { cell(at) } else { "\"held\"".into() });
    text + &format!(
        "\n[start]\nat = {at}\nfacing = \"{facing}\"\nbone = {bone}\ndoor = \"{door}\"\n"
    )
}

/// The values that a part of a state may have, at the start or at the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice<T> {
    Is(T),
    Any,
    /// On a cell of the house. A bone that is held is neither inside nor outside.
    Inside,
    Outside,
}

impl<T> Choice<T> {
    pub(crate) fn only(self) -> Option<T> {
        if let Self::Is(value) = self { Some(value) } else { None }
    }
}

/// A part of a state.
pub trait Part: Copy + PartialEq + FromStr<Err = Invalid> {
    /// Whether `inside` and `outside` make sense for it.
    const HAS_CELL: bool = false;

    fn cell(self) -> Option<Cell> {
        None
    }
}

impl Part for argus_runtime::Heading {}

impl Part for argus_runtime::Door {}

impl Part for Cell {
    const HAS_CELL: bool = true;

    fn cell(self) -> Option<Cell> {
        Some(self)
    }
}

impl Part for Bone {
    const HAS_CELL: bool = true;

    fn cell(self) -> Option<Cell> {
        if let Self::At(cell) = self { Some(cell) } else { None }
    }
}

impl<T: Part> Choice<T> {
    pub fn allows(self, value: T) -> bool {
        match self {
            Self::Is(only) => value == only,
            Self::Any => true,
            Self::Inside => value.cell().is_some_and(Cell::is_inside),
            Self::Outside => value.cell().is_some_and(|cell| !cell.is_inside()),
        }
    }
}

pub(crate) type Setting = Spanned<Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    size: Option<Setting>,
    #[serde(default)]
    walls: Vec<Setting>,
    #[serde(default)]
    pub start: Table,

    pub statement: Option<String>,
    sizes: Option<Spanned<Vec<Setting>>>,
    #[serde(default)]
    pub recursion: bool,
    pub steps: Option<std::num::NonZeroU64>,
    pub goal: Option<Spanned<Table>>,
}

/// `[start]` or `[goal]`.
#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    at: Option<Setting>,
    facing: Option<Setting>,
    bone: Option<Setting>,
    door: Option<Setting>,
    pub condition: Option<Spanned<String>>,
}

pub(crate) struct Parts {
    pub at: Option<Choice<Cell>>,
    pub facing: Option<Choice<argus_runtime::Heading>>,
    pub bone: Option<Choice<Bone>>,
    pub door: Option<Choice<argus_runtime::Door>>,
}

impl File {
    pub fn parse(source: &Source) -> Result<Self, Box<Diagnostic>> {
        let file: Self = toml::from_str(source.text()).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let boundary = |offset| source.text().floor_char_boundary(offset);
            Diagnostic::error(Span::new(boundary(span.start), boundary(span.end)), error.message())
        })?;
        match &file.start.condition {
            Some(condition) => Err(error_at(condition, "a condition belongs under [goal]")),
            None => Ok(file),
        }
    }

    /// At least one size.
    pub fn sizes(&self) -> Result<Vec<Size>, Box<Diagnostic>> {
        const MOST: usize = 16;
        match (&self.size, &self.sizes) {
            (None, None) => Ok(vec![Size::SMALLEST]),
            (Some(size), None) => Ok(vec![value(size)?]),
            (Some(size), Some(_)) => Err(error_at(size, "give `size` or `sizes`, not both")),
            (None, Some(sizes)) if (1..=MOST).contains(&sizes.get_ref().len()) => {
                sizes.get_ref().iter().map(value).collect()
            }
            (None, Some(sizes)) => Err(error_at(sizes, format!("expected 1 to {MOST} sizes"))),
        }
    }

    pub fn walls(&self, size: Size) -> Result<Vec<Wall>, Box<Diagnostic>> {
        let wall = |setting| {
            let wall = value(setting)?;
            World::check_wall(size, wall).map(|()| wall).map_err(|error| error_at(setting, error))
        };
        self.walls.iter().map(wall).collect()
    }
}

impl Table {
    pub fn parts(&self, size: Size) -> Result<Parts, Box<Diagnostic>> {
        Ok(Parts {
            at: self.at.as_ref().map(|setting| choice(setting, size)).transpose()?,
            facing: self.facing.as_ref().map(|setting| choice(setting, size)).transpose()?,
            bone: self.bone.as_ref().map(|setting| choice(setting, size)).transpose()?,
            door: self.door.as_ref().map(|setting| choice(setting, size)).transpose()?,
        })
    }
}

fn choice<T: Part>(setting: &Setting, size: Size) -> Result<Choice<T>, Box<Diagnostic>> {
    match setting.get_ref().as_str().map(|word| word.trim().to_ascii_lowercase()).as_deref() {
        Some("any") => return Ok(Choice::Any),
        Some("inside") if T::HAS_CELL => return Ok(Choice::Inside),
        Some("outside") if T::HAS_CELL => return Ok(Choice::Outside),
        _ => {}
    }
    let ranges = if T::HAS_CELL { "\"any\", \"inside\" or \"outside\"" } else { "\"any\"" };
    let value: T =
        value(setting).map_err(|error| error.help(format!("an exercise can also say {ranges}")))?;
    match value.cell().filter(|&cell| !size.contains(cell)) {
        Some(cell) => Err(error_at(setting, format!("({cell}) is outside the {size} world"))),
        None => Ok(Choice::Is(value)),
    }
}

/// A value is spelt as on the command line, except that a pair may also be a list.
fn value<T: FromStr<Err = Invalid>>(setting: &Setting) -> Result<T, Box<Diagnostic>> {
    let text = match setting.get_ref() {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(Value::to_string).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    };
    text.parse().map_err(|error| error_at(setting, error))
}

pub(crate) fn error_at<T>(setting: &Spanned<T>, message: impl ToString) -> Box<Diagnostic> {
    let span = Span::new(setting.span().start, setting.span().end);
    Diagnostic::error(span, printable(&message.to_string(), 200)).into()
}
