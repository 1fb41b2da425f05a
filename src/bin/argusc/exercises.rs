//! `argusc exercises`.

use argus_lithos::argus::runtime::Picture;
use argus_lithos::argus::{Exercise, Recursion};
use text::printable;

use crate::options::find_exercise;
use crate::output::{Failure, Outcome, colour, print};

/// List the built-in exercises, or print what one asks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  argusc exercises
  argusc exercises tidy
  argusc exercises tidy --toml > mine.toml   Start an exercise of your own from it")]
pub struct Args {
    /// A built-in exercise, or an exercise file
    #[arg(value_name = "NAME|FILE")]
    name: Option<String>,
    /// Print a built-in exercise as a file
    #[arg(long, requires = "name")]
    toml: bool,
}

pub fn main(args: Args) -> Outcome {
    print(&match args.name {
        None => list(),
        Some(name) if args.toml => {
            find_exercise(&name)?;
            let no_file = || {
                Failure::Message(format!(
                    "{name} is not a built-in exercise that a file can describe"
                ))
            };
            Exercise::built_in_file(&name).ok_or_else(no_file)?.into()
        }
        Some(name) => describe(&find_exercise(&name)?),
    })?;
    Ok(true)
}

fn list() -> String {
    let row = |exercise: Exercise| {
        let summary = exercise.statement.lines().next().unwrap_or_default();
        format!("{:16}{:>6}  {summary}\n", exercise.name, exercise.start_count())
    };
    let rows: String = Exercise::names().filter_map(Exercise::built_in).map(row).collect();
    format!("{:16}{:>6}  task\n{rows}", "name", "starts")
}

fn describe(exercise: &Exercise) -> String {
    let statement: String =
        exercise.statement.lines().map(|line| printable(line, usize::MAX) + "\n").collect();
    let goal: String =
        exercise.goal.iter().map(|requirement| format!("  - {requirement}\n")).collect();
    let (world, state) = exercise.starts().next().expect("an exercise has a start");
    let picture = Picture { world, state, crashed: false, colour: colour() };
    let starts = match exercise.start_count() {
        1 => "The start".into(),
        count => format!("The first of {count} starts"),
    };
    let recursion =
        if exercise.recursion == Recursion::Allowed { "allowed" } else { "not allowed" };
    format!(
        "{statement}\nThe program must finish, and Argus must:\n{goal}\n{starts}:\n\n{picture}{state}\n\n\
         Recursion is {recursion}. The budget is {} steps for all starts together.\n",
        exercise.budget
    )
}
