//! `argusc exercises`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use argus_core::runtime::Picture;
use argus_core::{Course, Exercise, Flaw, Layout, Recursion, render_all, verify};
use files::Output;
use text::printable;

use crate::options::{find_course, find_exercise};
use crate::output::{Failure, Outcome, colour, print};
use crate::report;

/// Starts each file that `--publish` writes, so that it replaces no other.
const PUBLISHED: &str = "# A copy for students, without model solutions.\n";

/// List the built-in exercises, print what one asks, or check your own
#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("action").args(["toml", "hints", "starter", "check", "publish"])),
    after_help = "\
Examples:
  argusc exercises
  argusc exercises tidy
  argusc exercises tidy --toml > mine.toml   Start an exercise of your own from it
  argusc exercises course.toml --check       Find what is wrong before the class does"
)]
pub struct Args {
    /// A built-in exercise, an exercise file or a course file
    #[arg(value_name = "NAME|FILE")]
    name: Option<String>,
    /// Print the exercise as a file, without its model solution
    #[arg(long, requires = "name")]
    toml: bool,
    /// Print its hints
    #[arg(long, requires = "name")]
    hints: bool,
    /// Print its starter code
    #[arg(long, requires = "name")]
    starter: bool,
    /// End with status 1 if a goal is out of reach, needs no work, or defeats the model solution
    #[arg(long)]
    check: bool,
    /// Write course.toml and its exercises into this folder, without the model solutions
    #[arg(long, value_name = "DIR", requires = "name")]
    publish: Option<PathBuf>,
}

pub fn main(args: Args) -> Outcome {
    let exercise = || find_exercise(args.name.as_deref().unwrap_or_default());
    let course = || args.name.as_deref().map_or_else(|| Ok(Course::built_in()), find_course);
    if args.check {
        return check(&course()?);
    }
    print(&match &args.publish {
        Some(folder) => publish(&course()?, args.name.as_deref().unwrap_or_default(), folder)?,
        None if args.toml => exercise()?.text,
        None if args.hints => hints(&exercise()?),
        None if args.starter => exercise()?.starter.unwrap_or("procedure main {\n}\n".into()),
        None => match &course()?.exercises[..] {
            [only] => describe(only),
            several => list(several),
        },
    })?;
    Ok(true)
}

fn list(exercises: &[Exercise]) -> String {
    let width = exercises.iter().map(|each| each.id.chars().count()).fold(15, usize::max);
    let row = |exercise: &Exercise| {
        let task = printable(exercise.statement.lines().next().unwrap_or(&exercise.title), 200);
        format!(
            "{:width$} {:>6}  {:>6}  {task}\n",
            exercise.id,
            exercise.start_count(),
            exercise.out_of()
        )
    };
    format!(
        "{:width$} starts  points  task\n{}",
        "name",
        exercises.iter().map(row).collect::<String>()
    )
}

fn lines(text: &str) -> String {
    text.lines().map(|line| printable(line, usize::MAX) + "\n").collect()
}

fn hints(exercise: &Exercise) -> String {
    if exercise.hints.is_empty() {
        return "This exercise has no hints.\n".into();
    }
    exercise
        .hints
        .iter()
        .zip(1..)
        .map(|(hint, number)| format!("{number}. {}", lines(hint)))
        .collect()
}

fn describe(exercise: &Exercise) -> String {
    let mut text = format!(
        "{}\n\n{}\nThe program must finish, and:\n",
        exercise.title,
        lines(&exercise.statement)
    );
    for requirement in &exercise.goal {
        let plural = if requirement.points == 1.0 { "" } else { "s" };
        let _ =
            writeln!(text, "  - {} ({} point{plural})", requirement.sentence(), requirement.points);
    }
    for layout in exercise.layouts() {
        let starts = match layout.start_count() {
            1 => "The start".into(),
            count => format!("One of {count} starts"),
        };
        let (world, state) = (layout.world(), layout.usual_start());
        let picture = Picture { world, state, crashed: false, colour: colour() };
        let _ = write!(text, "\n{starts}{}:\n\n{picture}{state}\n", which(layout, exercise));
    }
    let recursion =
        if exercise.recursion == Recursion::Allowed { "allowed" } else { "not allowed" };
    let budget = exercise.budget;
    let _ = writeln!(
        text,
        "\nRecursion is {recursion}. The budget is {budget} steps for all starts together."
    );
    if !exercise.hints.is_empty() {
        text += "For help, add --hints.\n";
    }
    if exercise.starter.is_some() {
        text += "For a program to begin with, add --starter.\n";
    }
    text
}

fn which(layout: &Layout, exercise: &Exercise) -> String {
    if exercise.layouts().len() > 1 { format!(" ({})", layout.name) } else { String::new() }
}

fn check(course: &Course) -> Outcome {
    let mut is_sound = true;
    for exercise in &course.exercises {
        let (audit, name) = (exercise.audit(), printable(&exercise.name, 200));
        for flaw in &audit.flaws {
            print(&format!("{name}: {}\n", explain(flaw, exercise)))?;
        }
        if audit.flaws.is_empty() {
            let evidence = match (&exercise.solution, audit.is_solvable) {
                (Some(_), _) => "the model solution passes",
                (None, true) => "the goal can be reached from every start",
                (None, false) => "but only a model `solution` would prove that it can be done",
            };
            print(&format!("{name}: ok, {evidence}\n"))?;
        }
        is_sound &= audit.flaws.is_empty();
    }
    Ok(is_sound)
}

fn explain(flaw: &Flaw, exercise: &Exercise) -> String {
    match flaw {
        Flaw::Unreachable { layout, start, conflict } => {
            let layout = &exercise.layouts()[*layout];
            let conflict: Vec<_> = conflict.iter().map(ToString::to_string).collect();
            let picture =
                Picture { world: layout.world(), state: *start, crashed: false, colour: colour() };
            format!(
                "the goal cannot be reached from this start{}: Argus cannot {}\n\n{picture}{start}\n",
                which(layout, exercise),
                conflict.join(" and also "),
            )
        }
        Flaw::EmptyProgramPasses => {
            "the empty program passes: every start already meets the goal".into()
        }
        Flaw::StarterPasses => "the starter code passes as it is".into(),
        Flaw::SolutionInvalid(source, errors) => {
            format!("the model solution does not compile\n{}", render_all(errors, source, colour()))
        }
        Flaw::SolutionFails(program) => {
            let result = verify(program, exercise);
            let failure = report::failure(&result, &result.failures[0], colour());
            format!("the model solution {}{failure}", report::causes(&result, colour()))
        }
    }
}

fn publish(course: &Course, path: &str, folder: &Path) -> Result<String, Failure> {
    let (mut files, mut entries) = (Vec::new(), String::new());
    for exercise in &course.exercises {
        let is_built_in = Exercise::names().any(|name| name == exercise.name);
        let entry = if is_built_in { exercise.id.clone() } else { format!("{}.toml", exercise.id) };
        if entry.eq_ignore_ascii_case("course.toml") {
            return Err(Failure::Message(format!(
                "rename {}: the course needs that name",
                exercise.name
            )));
        }
        // A JSON string is a TOML string too.
        writeln!(entries, "    {},", serde_json::to_string(&entry)?)?;
        files.extend((!is_built_in).then(|| (entry, exercise.text.clone())));
    }
    let title = serde_json::to_string(&course.title)?;
    files.push(("course.toml".into(), format!("title = {title}\nexercises = [\n{entries}]\n")));

    let output = Output::new(|old| old.starts_with(PUBLISHED.as_bytes()))
        .inputs(course.exercises.iter().map(|exercise| exercise.name.as_str()).chain([path]));
    for (name, text) in &files {
        let text = format!("{PUBLISHED}{}", text.trim_start_matches(PUBLISHED));
        output.write_in(folder, name.as_ref(), text.as_bytes())?;
    }
    Ok(format!("Wrote {}, with no model solutions\n", folder.join("course.toml").display()))
}
