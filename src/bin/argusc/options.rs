//! Flags that several commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use files::{ReadError, read_text};

use argus_lithos::argus::runtime::{Bone, Cell, Door, Heading, Size, Start, Wall};
use argus_lithos::argus::{
    Course, Exercise, ExerciseError, MAX_SOURCE_BYTES, Options, Program, Recursion, Source, check,
    world_file,
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use native::OptLevel;

use crate::output::{Failure, show};

#[derive(clap::Args)]
pub struct ProgramArgs {
    /// The program
    pub file: PathBuf,
    /// Let procedures call themselves, directly or through others
    #[arg(long)]
    pub allow_recursion: bool,
}

impl ProgramArgs {
    /// Reads and checks the program, and shows its warnings.
    pub fn load(&self) -> Result<Program, Failure> {
        self.load_with(Recursion::allowed_if(self.allow_recursion))
    }

    pub fn load_with(&self, recursion: Recursion) -> Result<Program, Failure> {
        let source = read_source(&self.file)?;
        let program = check(&source, recursion).map_err(|errors| {
            let errors =
                errors.into_iter().map(|error| error.offer_recursion("pass --allow-recursion"));
            Failure::Diagnostics(source, errors.collect())
        })?;
        show(program.warnings(), program.source());
        Ok(program)
    }
}

#[derive(clap::Args)]
pub struct CodeArgs {
    /// 0 for the plain lowering, 1 to inline and optimise
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=1))]
    level: u8,
    /// Leave out the step limit and the watch for endless loops
    #[arg(long)]
    no_guards: bool,
}

impl CodeArgs {
    pub fn options(&self) -> Options {
        let level = if self.level == 0 { OptLevel::Plain } else { OptLevel::Optimised };
        Options { level, guards: !self.no_guards }
    }
}

#[derive(clap::Args)]
pub struct WorldArgs {
    /// A world file, or the world of an exercise; other flags override it
    #[arg(long, value_name = "FILE")]
    pub world: Option<PathBuf>,
    /// The size of the world, up to 4096x4096 [default: 4x3]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Which of the exercise's layouts, counted from 1 [default: 1]
    #[arg(long, value_name = "N", requires = "world")]
    layout: Option<NonZeroUsize>,
    /// More walls, as in "3,1 east;4,2 south"
    #[arg(long, value_name = "WALLS", value_delimiter = ';')]
    walls: Vec<Wall>,
}

impl WorldArgs {
    pub fn start(&self) -> Result<Start, Failure> {
        let flags = Start { size: self.size, walls: self.walls.clone(), ..Start::default() };
        let Some(path) = &self.world else { return Ok(flags) };
        let source = read_source(path).or_else(|error| {
            let exercise = path.to_str().and_then(Exercise::built_in).ok_or(error)?;
            Ok::<_, ReadError>(Source::new(&exercise.name, &exercise.text))
        })?;
        let layouts = world_file::layouts(&source)
            .map_err(|error| Failure::Diagnostics(source, vec![*error]))?;
        let (number, count) = (self.layout.map_or(1, NonZeroUsize::get), layouts.len());
        let layout = layouts.into_iter().nth(number - 1).ok_or_else(|| {
            Failure::Message(format!("there is no layout {number}: {} has {count}", path.display()))
        })?;
        Ok(flags.over(layout))
    }

    /// Whether the name of the file is enough to get these walls again.
    pub fn is_just_a_file(&self) -> bool {
        self.layout.is_none() && self.walls.is_empty()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Start")]
pub struct StartArgs {
    #[command(flatten)]
    pub world: WorldArgs,
    /// Argus's cell [default: 2,2]
    #[arg(long, value_name = "X,Y")]
    at: Option<Cell>,
    /// His heading [default: west]
    #[arg(long, value_name = "HEADING", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["north", "east", "south", "west"]).try_map(|word| word.parse::<Heading>()))]
    facing: Option<Heading>,
    /// Where the bone is [default: the north-east corner]
    #[arg(long, value_name = "X,Y|held")]
    bone: Option<Bone>,
    /// The door [default: shut]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["open", "shut"]).try_map(|word| word.parse::<Door>()))]
    door: Option<Door>,
}

impl StartArgs {
    pub fn start(&self) -> Result<Start, Failure> {
        let Self { at, facing, bone, door, .. } = *self;
        Ok(Start { at, facing, bone, door, ..Start::default() }.over(self.world.start()?))
    }
}

/// The text of a program, or of a world file.
pub fn read_source(path: &Path) -> Result<Source, ReadError> {
    Ok(Source::new(&path.to_string_lossy(), &read_text(path, MAX_SOURCE_BYTES)?))
}

/// The exercise that a built-in name or a path stands for.
pub fn find_exercise(name: &str) -> Result<Exercise, Failure> {
    Exercise::find(name, read_exercise_file).map_err(exercise_failure)
}

/// The course that a path stands for. A single exercise is a course of one.
pub fn find_course(name: &str) -> Result<Course, Failure> {
    Course::find(name, read_exercise_file).map_err(exercise_failure)
}

fn read_exercise_file(path: &str) -> Result<String, ReadError> {
    read_text(path.as_ref(), Start::FILE_LIMIT)
}

fn exercise_failure(error: ExerciseError) -> Failure {
    match error {
        ExerciseError::Invalid(source, error) => Failure::Diagnostics(source, vec![*error]),
        other => other.into(),
    }
}
