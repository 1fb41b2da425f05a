//! `argusc verify`.

use argus_lithos::argus::runtime::{Size, World};
use argus_lithos::argus::{Exercise, Recursion, verify};

use crate::options::{ProgramArgs, WorldArgs, find_exercise};
use crate::output::{Failure, Outcome, colour, print};

/// Prove a program right, by running it from every start of an exercise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  argusc verify tidy.argus --exercise tidy
  argusc verify maze.argus --exercise maze.toml --json
  argusc verify walk.argus                       Prove that it finishes from all 1248 states")]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// A built-in exercise, or an exercise file [default: to finish, from every state of the world]
    #[arg(long, value_name = "NAME|FILE", conflicts_with_all = ["world", "size"])]
    exercise: Option<String>,
    #[command(flatten)]
    world: WorldArgs,
    /// The most steps to take over all starts together [default: the exercise's budget]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Outcome {
    let mut exercise = match &args.exercise {
        Some(name) => find_exercise(name)?,
        None => {
            let start = args.world.start()?;
            let world = World::new(start.size.unwrap_or(Size::SMALLEST), start.walls)?;
            let name = args.world.world.unwrap_or_default();
            let recursion = Recursion::allowed_if(args.program.allow_recursion);
            Exercise::finishing(&name.to_string_lossy(), world, recursion).map_err(|error| {
                Failure::Message(format!("{}; use a smaller world", error.message))
            })?
        }
    };
    exercise.budget = args.max_steps.unwrap_or(exercise.budget);
    let program = args.program.load_with(exercise.recursion)?;
    let result = crate::verdict::Told(verify(&program, &exercise));
    print(&if args.json { format!("{}\n", result.json()) } else { result.text(colour()) })?;
    Ok(result.is_proved())
}
