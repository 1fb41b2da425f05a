//! `argusc verify`.

use argus_lithos::argus::runtime::{Size, World};
use argus_lithos::argus::{Exercise, Recursion, verify};
use serde_json::json;

use crate::options::{ProgramArgs, WorldArgs, find_exercise};
use crate::output::{Failure, Outcome, colour, print, with_json};
use crate::report::Reader;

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
    #[arg(long, value_name = "NAME|FILE", conflicts_with_all = ["world", "layout", "size", "walls"])]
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
    let mut exercise = with_json(args.json, json!({}), exercise(&args))?;
    exercise.budget = args.max_steps.unwrap_or(exercise.budget);
    let nothing = json!({ "starts": exercise.start_count(), "passed": 0, "points": 0.0, "out_of": exercise.out_of() });
    let program = with_json(args.json, nothing, args.program.load_with(exercise.recursion))?;
    let result = verify(&program, &exercise);
    let reader = if args.world.is_just_a_file() { Reader::HasFile } else { Reader::LacksFile };
    print(&match args.json {
        true => {
            serde_json::to_string(&result.summary(|failure| reader.replay(&result, failure)))?
                + "\n"
        }
        false => reader.report(&result, colour()),
    })?;
    Ok(result.is_proved())
}

fn exercise(args: &Args) -> Result<Exercise, Failure> {
    if let Some(name) = &args.exercise {
        return find_exercise(name);
    }
    let start = args.world.start()?;
    let world = World::new(start.size.unwrap_or(Size::SMALLEST), start.walls)?;
    let name = args.world.world.clone().unwrap_or_default();
    let recursion = Recursion::allowed_if(args.program.allow_recursion);
    Exercise::finishing(&name.to_string_lossy(), world, recursion)
        .map_err(|error| Failure::Message(format!("{}; use a smaller world", error.message)))
}
