//! Flags that several commands share.

use std::path::{Path, PathBuf};

use files::{ReadError, read_text};

use argus_lithos::argus::runtime::{Bone, Cell, Door, Heading, Size, Start};
use argus_lithos::argus::{
    Exercise, ExerciseError, MAX_SOURCE_BYTES, Options, Program, Recursion, Source, check,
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
    /// A world file, or an exercise file's world; other flags override it
    #[arg(long, value_name = "FILE")]
    pub world: Option<PathBuf>,
    /// The size of the world, up to 4096x4096 [default: 4x3]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
}

impl WorldArgs {
    pub fn start(&self) -> Result<Start, Failure> {
        let flags = Start { size: self.size, ..Start::default() };
        let Some(path) = &self.world else { return Ok(flags) };
        let source = read_source(path)?;
        let file = world_file::parse(&source)
            .map_err(|error| Failure::Diagnostics(source, vec![*error]))?;
        Ok(flags.over(file))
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
    Exercise::find(name, |path| read_text(path.as_ref(), Start::FILE_LIMIT)).map_err(|error| {
        match error {
            ExerciseError::Invalid(source, error) => Failure::Diagnostics(source, vec![*error]),
            other => other.into(),
        }
    })
}
