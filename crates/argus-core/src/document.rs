//! The TOML that world and exercise files share: its keys, and how values are spelt.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::str::FromStr;

use argus_runtime::{Invalid, Size, Start, Wall, World};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use text::printable;
use toml::{Spanned, Value};

use crate::choice::{Choice, Choices, Part};
use crate::{Diagnostic, Source, Span, drawing};

const MAX_SIZES: usize = 16;
const MAX_LAYOUTS: usize = 100;

/// A value read from a file, or what is wrong with the file.
pub(crate) type Parsed<T> = Result<T, Box<Diagnostic>>;
pub(crate) type Setting = Spanned<Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    size: Option<Setting>,
    #[serde(default)]
    walls: Vec<Setting>,
    #[serde(default)]
    start: StateKeys,
    sizes: Option<Spanned<Vec<Setting>>>,
    #[serde(default)]
    layout: Vec<Spanned<LayoutKeys>>,

    pub title: Option<String>,
    pub statement: Option<String>,
    #[serde(default)]
    pub hints: Vec<String>,
    pub starter: Option<String>,
    pub solution: Option<Spanned<String>>,
    #[serde(default)]
    pub recursion: bool,
    pub steps: Option<NonZeroU64>,
    pub goal: Option<Spanned<GoalKeys>>,
    #[serde(default)]
    pub points: BTreeMap<String, Spanned<f64>>,
    #[serde(default)]
    pub wording: BTreeMap<String, Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LayoutKeys {
    name: Option<String>,
    picture: Option<Spanned<String>>,
    size: Option<Setting>,
    #[serde(default)]
    walls: Vec<Setting>,
    #[serde(default)]
    start: StateKeys,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
pub(crate) struct StateKeys {
    at: Option<Setting>,
    facing: Option<Setting>,
    bone: Option<Setting>,
    door: Option<Setting>,
    /// Only here to be refused with a better message.
    condition: Option<Setting>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GoalKeys {
    pub at: Option<Setting>,
    pub facing: Option<Setting>,
    pub bone: Option<Setting>,
    pub door: Option<Setting>,
    pub condition: Option<Spanned<String>>,
    pub visits: Option<Spanned<Vec<Setting>>>,
    pub covers: Option<Setting>,
    pub bone_advances: Option<Spanned<Vec<Setting>>>,
    pub bone_trail: Option<Spanned<Vec<Setting>>>,
    pub bone_trail_when: Option<Spanned<StateKeys>>,
    pub max_actions: Option<u64>,
    pub min_procedures: Option<u32>,
    pub max_statements: Option<u32>,
}

/// One layout as the file gives it, before its world is built.
pub(crate) struct Plan {
    pub name: String,
    pub size: Size,
    /// The walls, and whatever a picture shows of the start.
    pub drawn: Start,
    /// What the keys say of the start, which overrides the picture.
    pub choices: Choices,
}

pub(crate) fn from_toml<T: DeserializeOwned>(source: &Source) -> Parsed<T> {
    toml::from_str(source.text()).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let boundary = |offset| source.text().floor_char_boundary(offset);
        let span = Span::new(boundary(span.start), boundary(span.end));
        Diagnostic::error(span, error.message()).into()
    })
}

impl Document {
    /// At least one plan: one for each `[[layout]]`, or else for each size.
    pub fn plans(&self, source: &Source) -> Parsed<Vec<Plan>> {
        let Some(first) = self.layout.first() else {
            let plan = |size: Size| {
                let drawn = Start { walls: walls(&self.walls, size)?, ..Start::default() };
                Ok(Plan { name: size.to_string(), size, drawn, choices: self.start.choices(size)? })
            };
            return self.sizes()?.into_iter().map(plan).collect();
        };
        if self.size.is_some() || self.sizes.is_some() || !self.walls.is_empty() {
            return Err(error_at(first, "with layouts, each has its own size and walls"));
        } else if let Some(extra) = self.layout.get(MAX_LAYOUTS) {
            return Err(error_at(extra, format!("there are more than {MAX_LAYOUTS} layouts")));
        }
        let plan = |(layout, number): (&Spanned<LayoutKeys>, usize)| {
            let keys = layout.get_ref();
            let mut drawn = match (&keys.picture, &keys.size) {
                (Some(picture), None) => drawing::read(picture, source)?,
                (None, Some(size)) => Start { size: Some(value(size)?), ..Start::default() },
                _ => return Err(error_at(layout, "a layout has either a `picture` or a `size`")),
            };
            let size = drawn.size.expect("both ways give one");
            drawn.walls.extend(walls(&keys.walls, size)?);
            let name = keys.name.as_ref().map(|name| printable(name.trim(), 60));
            let name = name.unwrap_or_else(|| format!("layout {number}"));
            let choices = keys.start.choices(size)?.over(self.start.choices(size)?);
            Ok(Plan { name, size, drawn, choices })
        };
        self.layout.iter().zip(1..).map(plan).collect()
    }

    fn sizes(&self) -> Parsed<Vec<Size>> {
        match (&self.size, &self.sizes) {
            (None, None) => Ok(vec![Size::SMALLEST]),
            (Some(size), None) => Ok(vec![value(size)?]),
            (Some(size), Some(_)) => Err(error_at(size, "give `size` or `sizes`, not both")),
            (None, Some(sizes)) if (1..=MAX_SIZES).contains(&sizes.get_ref().len()) => {
                sizes.get_ref().iter().map(value).collect()
            }
            (None, Some(sizes)) => Err(error_at(sizes, format!("expected 1 to {MAX_SIZES} sizes"))),
        }
    }
}

fn walls(settings: &[Setting], size: Size) -> Parsed<Vec<Wall>> {
    let wall = |setting| {
        let wall = value(setting)?;
        World::check_wall(size, wall).map(|()| wall).map_err(|error| error_at(setting, error))
    };
    settings.iter().map(wall).collect()
}

impl StateKeys {
    pub fn choices(&self, size: Size) -> Parsed<Choices> {
        if let Some(condition) = &self.condition {
            return Err(error_at(condition, "a condition belongs under [goal]"));
        }
        Ok(Choices {
            at: self.at.as_ref().map(|setting| choice(setting, size)).transpose()?,
            facing: self.facing.as_ref().map(|setting| choice(setting, size)).transpose()?,
            bone: self.bone.as_ref().map(|setting| choice(setting, size)).transpose()?,
            door: self.door.as_ref().map(|setting| choice(setting, size)).transpose()?,
        })
    }
}

/// The setting in small letters, or nothing if it is not text.
pub(crate) fn word(setting: &Setting) -> String {
    setting.get_ref().as_str().unwrap_or_default().trim().to_ascii_lowercase()
}

pub(crate) fn choice<T: Part>(setting: &Setting, size: Size) -> Parsed<Choice<T>> {
    match word(setting).as_str() {
        "any" => return Ok(Choice::Any),
        "inside" if T::HAS_CELL => return Ok(Choice::Inside),
        "outside" if T::HAS_CELL => return Ok(Choice::Outside),
        _ => {}
    }
    let ranges = if T::HAS_CELL { "\"any\", \"inside\" or \"outside\"" } else { "\"any\"" };
    value::<T>(setting)
        .map_err(|error| error.help(format!("an exercise can also say {ranges}")))?;
    value_within(setting, size).map(Choice::Is)
}

pub(crate) fn value_within<T: Part>(setting: &Setting, size: Size) -> Parsed<T> {
    let value: T = value(setting)?;
    match value.cell().filter(|&cell| !size.contains(cell)) {
        Some(cell) => Err(error_at(setting, format!("({cell}) is outside the {size} world"))),
        None => Ok(value),
    }
}

/// A value is text, as `Display` spells it, except that a pair may also be a list.
fn value<T: FromStr<Err = Invalid>>(setting: &Setting) -> Parsed<T> {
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
