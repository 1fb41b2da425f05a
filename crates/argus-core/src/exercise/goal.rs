//! What an exercise asks: its requirements, their words, and how a file states them.

use std::fmt::{self, Display};

use argus_grammar::parse_condition;
use argus_runtime::{Bone, Cell, Door, Heading, Size};
use text::printable;
use toml::Spanned;

use crate::ast::Condition;
use crate::choice::{Choice, Choices, Part};
use crate::document::{Document, GoalKeys, Parsed, Setting, choice, error_at, value_within, word};
use crate::{Diagnostic, Source, Span};

const MAX_POINTS: f64 = 10_000.0;
const MAX_LISTED_CELLS: usize = 1000;

/// One part of a goal. It is displayed as the words that follow "must".
#[derive(Debug, Clone)]
pub struct Requirement {
    /// What it is worth.
    pub points: f64,
    pub(crate) rule: Rule,
    words: String,
}

#[derive(Debug, Clone)]
pub(crate) enum Rule {
    /// A condition that holds at the end, with its text.
    Holds(Condition, String),
    At(Choice<Cell>),
    Facing(Heading),
    Bone(Choice<Bone>),
    Door(Door),

    AtSpot(Spot),
    /// Argus ends this many quarter turns clockwise from his first heading.
    Turned(usize),
    BoneAsAtStart,
    DoorAsAtStart,
    /// The bone ends on the cell that follows its first one in this list.
    BoneAdvances(Vec<Cell>),

    Visits(Vec<Spot>),
    Covers(Choice<Cell>),
    /// At the moments that the choices allow, the bone lies on just these cells, in turn.
    BoneTrail(Vec<Cell>, Choices),
    MaxActions(u64),

    MinProcedures(u32),
    MaxStatements(u32),
}

/// A cell, which may depend on the start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spot {
    Cell(Cell),
    Start,
    /// The last cell that Argus could walk straight to from the start.
    FarEnd,
}

impl Requirement {
    /// Whether it asks something of the program's text, and nothing of a run.
    pub fn is_about_program(&self) -> bool {
        matches!(self.rule, Rule::MinProcedures(_) | Rule::MaxStatements(_))
    }

    /// The requirement as a sentence, without its full stop.
    pub fn sentence(&self) -> String {
        format!("{} must {self}", if self.is_about_program() { "The program" } else { "Argus" })
    }
}

impl Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.words)
    }
}

impl Rule {
    /// Whether the last state alone settles it.
    pub fn is_absolute(&self) -> bool {
        matches!(
            self,
            Self::Holds(..) | Self::At(_) | Self::Facing(_) | Self::Bone(_) | Self::Door(_)
        )
    }

    /// The door and the heading are finishing touches, so by default they count for less.
    fn usual_points(&self) -> f64 {
        match self {
            Self::Facing(_) | Self::Turned(_) | Self::Door(_) | Self::DoorAsAtStart => 1.0,
            _ => 3.0,
        }
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let some =
            |count: u64, thing| format!("{count} {thing}{}", if count == 1 { "" } else { "s" });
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
            Self::AtSpot(spot) => write!(f, "end on {spot}"),
            Self::Turned(0) => write!(f, "end facing the way that he began"),
            Self::Turned(1) => write!(f, "end facing to the right of the way that he began"),
            Self::Turned(2) => write!(f, "end facing the opposite way"),
            Self::Turned(_) => write!(f, "end facing to the left of the way that he began"),
            Self::BoneAsAtStart => write!(f, "end with the bone as it was at the start"),
            Self::DoorAsAtStart => write!(f, "end with the door as it was at the start"),
            Self::BoneAdvances(cells) => {
                write!(f, "move the bone to the next cell of {}", route(cells))
            }
            Self::Visits(spots) => {
                let spots: Vec<_> = spots.iter().map(Spot::to_string).collect();
                write!(f, "visit {}", spots.join(", then "))
            }
            Self::Covers(Choice::Outside) => write!(f, "visit every cell outside the house"),
            Self::Covers(_) => write!(f, "visit every cell"),
            Self::BoneTrail(cells, _) => {
                write!(f, "have the bone lie on {}, in turn", route(cells))
            }
            Self::MaxActions(most) => write!(f, "take at most {}", some(*most, "action")),
            Self::MinProcedures(least) => {
                write!(f, "use at least {} besides `main`", some((*least).into(), "procedure"))
            }
            Self::MaxStatements(most) => {
                write!(f, "have at most {}", some((*most).into(), "statement"))
            }
        }
    }
}

fn route(cells: &[Cell]) -> String {
    cells.iter().map(|cell| format!("({cell})")).collect::<Vec<_>>().join(" ")
}

impl Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cell(cell) => write!(f, "({cell})"),
            Self::Start => f.write_str("his first cell"),
            Self::FarEnd => f.write_str("the last cell straight ahead"),
        }
    }
}

/// The requirements of a file, whose cells must lie within a world of this size.
pub(super) fn read(document: &Document, size: Size) -> Parsed<Vec<Requirement>> {
    let rules = document.goal.as_ref().map(|keys| rules(keys.get_ref(), size)).transpose()?;
    let Some(rules) = rules.filter(|rules| !rules.is_empty()) else {
        let at = document.goal.as_ref().map_or(0, |keys| keys.span().start);
        let help = "under [goal], give a `condition`, or any of `at`, `facing`, `bone` and `door`";
        return Err(Diagnostic::error(Span::at(at), "the exercise has no goal").help(help).into());
    };
    let is_stray = |key: &str| rules.iter().all(|(known, _)| *known != key);
    let stray = |key| format!("[goal] has no requirement called `{key}`");
    if let Some((key, words)) = document.wording.iter().find(|(key, _)| is_stray(key)) {
        return Err(error_at(words, stray(key)));
    }
    for (key, points) in &document.points {
        let hundredths = points.get_ref() * 100.0;
        if is_stray(key) {
            return Err(error_at(points, stray(key)));
        } else if !(0.0..=MAX_POINTS).contains(points.get_ref())
            || (hundredths - hundredths.round()).abs() > 1e-6
        {
            let message = format!("points are from 0 to {MAX_POINTS}, with at most two decimals");
            return Err(error_at(points, message));
        }
    }
    let requirement = |(key, rule): (&str, Rule)| Requirement {
        points: document.points.get(key).map_or(rule.usual_points(), |points| *points.get_ref()),
        words: (document.wording.get(key))
            .map_or_else(|| rule.to_string(), |words| printable(words.get_ref().trim(), 500)),
        rule,
    };
    Ok(rules.into_iter().map(requirement).collect())
}

/// Each rule with its key.
fn rules(keys: &GoalKeys, size: Size) -> Parsed<Vec<(&'static str, Rule)>> {
    let cells = |list| listed(list, |setting| value_within(setting, size));
    let spots = |list| listed(list, |setting| spot(setting, size));
    let when = match (&keys.bone_trail_when, &keys.bone_trail) {
        (Some(when), None) => return Err(error_at(when, "this goes with `bone_trail`")),
        (Some(when), Some(_)) => when.get_ref().choices(size)?,
        (None, _) => Choices::default(),
    };
    let at = [("start", Rule::AtSpot(Spot::Start)), ("far-end", Rule::AtSpot(Spot::FarEnd))];
    let turns = [("start", 0), ("right", 1), ("opposite", 2), ("left", 3)];
    let turns = turns.map(|(word, turns)| (word, Rule::Turned(turns)));
    let facing = |choice: Choice<_>| choice.only().map(Rule::Facing);
    let door = |choice: Choice<_>| choice.only().map(Rule::Door);
    let trail = keys.bone_trail.as_ref().map(cells).transpose()?;
    let rules = [
        ("condition", keys.condition.as_ref().map(condition).transpose()?),
        ("at", part(&keys.at, size, &at, |choice| Some(Rule::At(choice)))?),
        ("facing", part(&keys.facing, size, &turns, facing)?),
        (
            "bone",
            part(&keys.bone, size, &[("start", Rule::BoneAsAtStart)], |choice| {
                Some(Rule::Bone(choice))
            })?,
        ),
        ("door", part(&keys.door, size, &[("start", Rule::DoorAsAtStart)], door)?),
        (
            "bone_advances",
            keys.bone_advances.as_ref().map(cells).transpose()?.map(Rule::BoneAdvances),
        ),
        ("visits", keys.visits.as_ref().map(spots).transpose()?.map(Rule::Visits)),
        ("covers", keys.covers.as_ref().map(covered).transpose()?),
        (
            "bone_trail",
            trail.map(|mut cells| {
                cells.dedup();
                Rule::BoneTrail(cells, when)
            }),
        ),
        ("max_actions", keys.max_actions.map(Rule::MaxActions)),
        ("min_procedures", keys.min_procedures.map(Rule::MinProcedures)),
        ("max_statements", keys.max_statements.map(Rule::MaxStatements)),
    ];
    Ok(rules.into_iter().filter_map(|(key, rule)| Some((key, rule?))).collect())
}

/// The rule for one part of the last state: by a word that refers to the start, or else by a choice.
fn part<T: Part>(
    setting: &Option<Setting>,
    size: Size,
    relative: &[(&str, Rule)],
    absolute: impl Fn(Choice<T>) -> Option<Rule>,
) -> Parsed<Option<Rule>> {
    let Some(setting) = setting else { return Ok(None) };
    if let Some((_, rule)) = relative.iter().find(|(known, _)| *known == word(setting)) {
        return Ok(Some(rule.clone()));
    }
    let chosen = choice(setting, size).map_err(|mut error| {
        let words: Vec<_> = relative.iter().map(|(word, _)| format!("\"{word}\"")).collect();
        error.help = error.help.map(|help| format!("{help}, and a goal {}", words.join(", ")));
        error
    })?;
    Ok(if chosen == Choice::Any { None } else { absolute(chosen) })
}

fn condition(text: &Spanned<String>) -> Parsed<Rule> {
    let condition = parse_condition(&Source::new("", text.get_ref()))
        .map_err(|error| Diagnostic { help: error.help, ..*error_at(text, error.message) })?;
    Ok(Rule::Holds(condition, printable(text.get_ref().trim(), 200)))
}

fn covered(setting: &Setting) -> Parsed<Rule> {
    match word(setting).as_str() {
        "all" => Ok(Rule::Covers(Choice::Any)),
        "outside" => Ok(Rule::Covers(Choice::Outside)),
        _ => Err(error_at(setting, "expected \"all\" or \"outside\"")),
    }
}

fn spot(setting: &Setting, size: Size) -> Parsed<Spot> {
    match word(setting).as_str() {
        "start" => Ok(Spot::Start),
        "far-end" => Ok(Spot::FarEnd),
        _ => value_within(setting, size).map(Spot::Cell).map_err(|error| {
            error.help("list cells, \"start\" and \"far-end\", as in [[1, 1], \"start\"]").into()
        }),
    }
}

fn listed<T>(list: &Spanned<Vec<Setting>>, item: impl Fn(&Setting) -> Parsed<T>) -> Parsed<Vec<T>> {
    if !(1..=MAX_LISTED_CELLS).contains(&list.get_ref().len()) {
        return Err(error_at(list, format!("expected 1 to {MAX_LISTED_CELLS} cells")));
    }
    list.get_ref().iter().map(item).collect()
}
