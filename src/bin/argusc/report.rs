//! Tells people the result of a verification, with the command that replays a failure.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use argus_core::runtime::{Picture, Size, State};
use argus_core::{Counterexample, Exercise, Fault, Recursion, Span, Verification, excerpt};
use text::printable;

/// How many causes, and how many untaken branches, the text lists.
const LISTED: usize = 20;
/// The most walls that a command spells out. It then still fits Windows's command line.
const MAX_SPELT_WALLS: usize = 400;

/// Whether whoever reads a report has the exercise's file.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    HasFile,
    /// The report then shows no path of the exercise, and its commands need no file but the program.
    LacksFile,
}

impl Reader {
    /// The shell command that runs the program from a failure's start.
    pub fn replay(self, result: &Verification, failure: &Counterexample) -> String {
        let (exercise, world) = (result.exercise, failure.world);
        let mut command = format!("argusc run {}", shell_word(result.program.source().name()));
        let has_walls = world.walls().len() > 0;
        let spells_walls = self == Self::LacksFile
            && world.walls().len() <= MAX_SPELT_WALLS
            && Exercise::names().all(|name| name != exercise.name);
        if has_walls && spells_walls {
            let walls: Vec<_> = world.walls().map(|wall| wall.to_string()).collect();
            let _ = write!(command, " --walls \"{}\"", walls.join(";"));
        } else if has_walls {
            let file = exercise.name.rsplit(['/', '\\']).next().filter(|_| self == Self::LacksFile);
            let _ = write!(command, " --world {}", shell_word(file.unwrap_or(&exercise.name)));
            if failure.layout > 0 {
                let _ = write!(command, " --layout {}", failure.layout + 1);
            }
        }
        if has_walls || world.size() != Size::SMALLEST {
            let _ = write!(command, " --size {}", world.size());
        }
        let State { at, facing, bone, door } = failure.start;
        let _ = write!(command, " --at {at} --facing {facing} --bone {bone} --door {door}");
        if exercise.recursion == Recursion::Allowed {
            command += " --allow-recursion";
        }
        if failure.fault == Fault::OverBudget {
            let _ = write!(command, " --max-steps {}", failure.report.steps);
        }
        command
    }

    /// The whole report, with a terminal's escape codes if `colour`.
    pub fn report(self, result: &Verification, colour: bool) -> String {
        let story = match result.failures.first() {
            None => self.success(result, colour),
            Some(simplest) => {
                let (failure, replay) =
                    (failure(result, simplest, colour), self.replay(result, simplest));
                format!(
                    "{}{}{failure}\nTo replay it:\n  {replay}\n",
                    causes(result, colour),
                    points(result)
                )
            }
        };
        story + &untaken(result)
    }

    fn success(self, result: &Verification, colour: bool) -> String {
        let Verification { exercise, starts, steps, .. } = *result;
        let all = if starts == 1 { "its one start".into() } else { format!("all {starts} starts") };
        let name = if self == Self::HasFile { &exercise.name } else { &exercise.id };
        let claim = match exercise.goal.is_empty() {
            true => "finishes from".into(),
            false => format!("passes {} on", printable(name, 200)),
        };
        let (style, plural) = (bold(AnsiColor::Green, colour), if steps == 1 { "" } else { "s" });
        format!("{style}verified{style:#}: {claim} {all}, in {steps} step{plural}\n")
    }
}

fn bold(hue: AnsiColor, colour: bool) -> Style {
    if colour { hue.on_default().bold() } else { Style::new() }
}

/// How many starts fail, and a line for each cause.
pub fn causes(result: &Verification, colour: bool) -> String {
    let (style, starts) = (bold(AnsiColor::Red, colour), result.starts);
    let mut text =
        format!("{style}failed{style:#}: {} of {starts} starts fail\n", starts - result.passed);
    for failure in result.failures.iter().take(LISTED) {
        let _ = writeln!(text, "{:>7}  {}", failure.count, result.reason(failure));
    }
    text + &more(result.failures.len(), "causes")
}

fn points(result: &Verification) -> String {
    let Verification { exercise, starts, .. } = *result;
    if exercise.goal.is_empty() {
        return String::new();
    }
    let mut text = format!("\nIt earns {} of {} points:\n", result.points(), exercise.out_of());
    for (requirement, score) in exercise.goal.iter().zip(&result.scores) {
        let (earned, met) = (format!("{} of {}", score.points, requirement.points), score.met);
        let _ =
            writeln!(text, "{earned:>12}  {} ({met} of {starts} starts)", requirement.sentence());
    }
    let mut scored = exercise.goal.iter().zip(&result.scores);
    if scored.any(|(requirement, score)| score.met == starts && score.points < requirement.points) {
        text += "What takes no work earns its points as the rest gets done.\n";
    }
    text
}

/// One failing start, and how its run ends.
pub fn failure(result: &Verification, failure: &Counterexample, colour: bool) -> String {
    let Counterexample { world, start: state, ref report, .. } = *failure;
    let picture = Picture { world, state, crashed: false, colour };
    let excerpt = (report.stop.as_ref())
        .map(|stop| excerpt(result.program.source(), stop.place.into(), colour));
    let mut end = report.text(world, result.program.names(), &excerpt.unwrap_or_default(), colour);
    if report.stop.is_none() {
        let _ = writeln!(end, "but it {}", result.reason(failure));
    }
    let layout = match result.exercise.layouts() {
        [_] => String::new(),
        layouts => format!(" ({})", layouts[failure.layout].name),
    };
    format!("\nThe simplest failing start{layout}:\n\n{picture}{state}\n\nHow it ends:\n\n{end}")
}

fn untaken(result: &Verification) -> String {
    if result.untaken.is_empty() {
        return String::new();
    }
    let mut text = String::from("\nBranches that no start takes:\n");
    for &(place, answer) in result.untaken.iter().take(LISTED) {
        let head = result.program.source().slice(Span::from(place));
        let head = printable(&head.split_whitespace().collect::<Vec<_>>().join(" "), 60);
        let _ = writeln!(text, "  line {}: `{head}` is never {answer}", place.line);
    }
    text + &more(result.untaken.len(), "branches")
}

fn more(count: usize, what: &str) -> String {
    if count > LISTED {
        format!("  ... and {} more {what}\n", count - LISTED)
    } else {
        String::new()
    }
}

/// A path as one word that neither the shell nor `argusc` takes for anything else.
fn shell_word(path: &str) -> String {
    let path =
        format!("{}{}", if path.starts_with('-') { "./" } else { "" }, printable(path, usize::MAX));
    shlex::try_quote(&path).expect("no NUL is left").into_owned()
}
