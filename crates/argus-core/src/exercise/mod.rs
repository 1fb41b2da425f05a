//! Exercises: a set of starts and a goal.

mod goal;

use argus_runtime::{Bone, Cell, DEFAULT_MAX_STEPS, Door, Heading, Size, State, World};
pub use goal::{Judge, RING, Requirement};

use crate::world_file::{Choice, File, Part, Parts, Table, error_at};
use crate::{Diagnostic, Recursion, Source, Span};
use argus_grammar::{parse_condition, spelling::closest};
use text::printable;

/// The most starts that an exercise can have.
pub const MAX_STARTS: u64 = 10_000_000;

macro_rules! built_in {
    ($name:literal $(, $more:ident)*) => {
        ($name, include_str!(concat!("builtin/", $name, ".toml")), &[$(Requirement::$more),*])
    };
}

/// Each built-in exercise's name and file, and what its goal asks beyond what a file can say.
const BUILT_IN: [(&str, &str, &[Requirement]); 8] = [
    built_in!("corner"),
    built_in!("corner-anywhere"),
    built_in!("fetch"),
    built_in!("fetch-home"),
    built_in!("tidy"),
    built_in!("nudge", BoneMovesOn),
    built_in!("orbit", BoneOrbits),
    built_in!("there-and-back", ReachesFarEnd, ComesBack),
];

#[derive(Debug, Clone)]
pub struct Exercise {
    /// A built-in name, or the path of the file.
    pub name: String,
    pub statement: String,
    pub recursion: Recursion,
    /// The steps that one program may take over all starts together.
    pub budget: u64,
    /// A run passes if it finishes and meets all of these.
    pub goal: Vec<Requirement>,
    ranges: Vec<Range>,
}

/// The starts in one world: every combination of these values.
#[derive(Debug, Clone)]
struct Range {
    world: World,
    cells: Vec<Cell>,
    headings: Vec<Heading>,
    bones: Vec<Bone>,
    doors: Vec<Door>,
}

/// Why an exercise could not be had.
#[derive(Debug, thiserror::Error)]
pub enum ExerciseError {
    #[error("there is no exercise or file called {name:?}; {hint}")]
    Unknown { name: String, hint: String },
    #[error("{0}")]
    Unreadable(String),
    #[error("{}, line {}: {}", .0.name(), .0.line_of(.1.span.start), .1.message)]
    Invalid(Source, Box<Diagnostic>),
}

impl Exercise {
    /// The names of the built-in exercises, from the easiest on.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, ..)| name)
    }

    pub fn built_in(name: &str) -> Option<Self> {
        let (name, text, more) = BUILT_IN.iter().find(|(known, ..)| *known == name)?;
        let mut exercise = Self::parse(&Source::new(name, text)).expect("a valid exercise");
        exercise.goal.extend_from_slice(more);
        Some(exercise)
    }

    /// The file of a built-in exercise, if a file can say all of it.
    pub fn built_in_file(name: &str) -> Option<&'static str> {
        BUILT_IN
            .iter()
            .find(|(known, _, more)| *known == name && more.is_empty())
            .map(|each| each.1)
    }

    /// The built-in exercise of this name, or else the one in the file whose text `read` gives for it.
    pub fn find<E: ToString>(
        name: &str,
        read: impl FnOnce(&str) -> Result<String, E>,
    ) -> Result<Self, ExerciseError> {
        if let Some(exercise) = Self::built_in(name) {
            return Ok(exercise);
        }
        let source = match read(name) {
            Ok(text) => Source::new(name, &text),
            Err(error) if name.contains(['.', '/', '\\']) => {
                return Err(ExerciseError::Unreadable(error.to_string()));
            }
            Err(_) => {
                let hint = match closest(name, Self::names()) {
                    Some(meant) => format!("did you mean {meant}?"),
                    None => format!(
                        "the built-in ones are {}",
                        Self::names().collect::<Vec<_>>().join(", ")
                    ),
                };
                return Err(ExerciseError::Unknown { name: name.into(), hint });
            }
        };
        Self::parse(&source).map_err(|error| ExerciseError::Invalid(source, error))
    }

    /// To finish, from every state of a world. It goes by the name of the world's file, if any.
    pub fn finishing(
        name: &str,
        world: World,
        recursion: Recursion,
    ) -> Result<Self, Box<Diagnostic>> {
        let any = Parts {
            at: Some(Choice::Any),
            facing: Some(Choice::Any),
            bone: Some(Choice::Any),
            door: Some(Choice::Any),
        };
        Ok(Self {
            name: name.into(),
            statement: "Finish, from every state of the world.".into(),
            recursion,
            budget: DEFAULT_MAX_STEPS,
            goal: Vec::new(),
            ranges: vec![Range::new(world, &any, MAX_STARTS)?],
        })
    }

    /// Reads an exercise file.
    pub fn parse(source: &Source) -> Result<Self, Box<Diagnostic>> {
        let file = File::parse(source)?;
        let no_goal = |span| {
            Diagnostic::error(span, "the exercise has no goal").help(
                "under [goal], give a `condition`, or any of `at`, `facing`, `bone` and `door`",
            )
        };
        let table = file.goal.as_ref().ok_or_else(|| no_goal(Span::at(0)))?;
        let (mut ranges, mut goal, mut starts) = (Vec::new(), Vec::new(), 0);
        for size in file.sizes()? {
            goal = requirements(table.get_ref(), size)?;
            let world = World::new(size, file.walls(size)?).expect("the walls were checked");
            let range = Range::new(world, &file.start.parts(size)?, MAX_STARTS - starts)?;
            starts += range.count();
            ranges.push(range);
        }
        if goal.is_empty() {
            return Err(no_goal(Span::at(table.span().start)).into());
        }
        let default_budget = (starts * 10_000).clamp(10_000_000, DEFAULT_MAX_STEPS);
        Ok(Self {
            name: source.name().into(),
            statement: file.statement.unwrap_or_default().trim().replace("\r\n", "\n"),
            recursion: if file.recursion { Recursion::Allowed } else { Recursion::Forbidden },
            budget: file.steps.map_or(default_budget, Into::into),
            goal,
            ranges,
        })
    }

    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        self.ranges.iter().map(|range| &range.world)
    }

    pub fn start_count(&self) -> u64 {
        self.ranges.iter().map(Range::count).sum()
    }

    /// Every start, in a fixed order.
    pub fn starts(&self) -> impl Iterator<Item = (&World, State)> {
        self.ranges
            .iter()
            .flat_map(|range| (0..range.count()).map(|n| (&range.world, range.nth(n))))
    }

    /// Whether a state meets all of the goal that depends neither on the start nor on the run.
    pub fn may_end(&self, world: &World, state: State) -> bool {
        use Requirement::{At, Bone, Door, Facing, Holds};
        let judge = Judge::new(&[], world, state);
        (self.goal.iter())
            .filter(|part| matches!(part, Holds(..) | At(_) | Facing(_) | Bone(_) | Door(_)))
            .all(|part| judge.meets(part))
    }

    /// Whether the goal asks something of the program's text, which a run alone cannot show.
    pub fn judges_program(&self) -> bool {
        false
    }

    /// A judge for the run from one of the starts.
    pub fn judge<'a>(&'a self, world: &'a World, start: State) -> Judge<'a> {
        Judge::new(&self.goal, world, start)
    }
}

impl Range {
    fn new(world: World, parts: &Parts, most: u64) -> Result<Self, Box<Diagnostic>> {
        fn values<T: Part>(
            choice: Option<Choice<T>>,
            usual: T,
            all: impl Iterator<Item = T>,
        ) -> Vec<T> {
            match choice.unwrap_or(Choice::Is(usual)) {
                Choice::Is(only) => vec![only],
                choice => {
                    all.filter(|&each| choice.allows(each)).take(MAX_STARTS as usize + 1).collect()
                }
            }
        }
        let (reset, cells) = (world.reset(), world.size().cells());
        let range = Self {
            cells: values(parts.at, reset.at, cells.clone()),
            headings: values(parts.facing, reset.facing, Heading::ALL.into_iter()),
            bones: values(parts.bone, reset.bone, cells.map(Bone::At).chain([Bone::Held])),
            doors: values(parts.door, reset.door, Door::ALL.into_iter()),
            world,
        };
        if range.count() > most {
            let message = format!("there are more starts than the limit of {MAX_STARTS}");
            let help = "use a smaller world, or let fewer parts of the start range";
            return Err(Diagnostic::error(Span::at(0), message).help(help).into());
        }
        Ok(range)
    }

    fn count(&self) -> u64 {
        let lengths = [self.cells.len(), self.headings.len(), self.bones.len(), self.doors.len()];
        lengths.into_iter().map(|length| length as u64).product()
    }

    fn nth(&self, n: u64) -> State {
        let mut rest = n as u32;
        let mut digit = |base: usize| {
            let digit = rest % base as u32;
            rest /= base as u32;
            digit as usize
        };
        State {
            door: self.doors[digit(self.doors.len())],
            facing: self.headings[digit(self.headings.len())],
            bone: self.bones[digit(self.bones.len())],
            at: self.cells[digit(self.cells.len())],
        }
    }
}

fn requirements(table: &Table, size: Size) -> Result<Vec<Requirement>, Box<Diagnostic>> {
    let Parts { at, facing, bone, door } = table.parts(size)?;
    let mut goal = Vec::new();
    if let Some(text) = &table.condition {
        let condition = parse_condition(&Source::new("", text.get_ref()))
            .map_err(|error| Diagnostic { help: error.help, ..*error_at(text, error.message) })?;
        goal.push(Requirement::Holds(condition, printable(text.get_ref().trim(), 200)));
    }
    goal.extend(at.filter(|at| *at != Choice::Any).map(Requirement::At));
    goal.extend(facing.and_then(Choice::only).map(Requirement::Facing));
    goal.extend(bone.filter(|bone| *bone != Choice::Any).map(Requirement::Bone));
    goal.extend(door.and_then(Choice::only).map(Requirement::Door));
    Ok(goal)
}
