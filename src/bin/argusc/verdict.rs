//! Tells the result of a verification, to people and as JSON.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use argus_runtime::{Bone, Picture, Size, State};
use serde_json::{Value, json};

use argus_core::{Failure, Fault, Verification};
use argus_core::{Recursion, Span, excerpt};
use text::printable;

/// How many causes, and how many untaken branches, the text lists.
const LISTED: usize = 20;

/// A verification, as the command line tells it.
pub struct Told<'a>(pub Verification<'a>);

impl<'a> std::ops::Deref for Told<'a> {
    type Target = Verification<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Told<'_> {
    /// The shell command that runs the program from a failure's start.
    pub fn replay(&self, failure: &Failure) -> String {
        let State { at, facing, bone, door } = failure.start;
        let mut command = format!("argusc run {}", shell_word(self.program.source().name()));
        let has_walls = failure.world.walls().len() > 0;
        if has_walls {
            let _ = write!(command, " --world {}", shell_word(&self.exercise.name));
        }
        if has_walls || failure.world.size() != Size::SMALLEST {
            let _ = write!(command, " --size {}", failure.world.size());
        }
        let _ = write!(command, " --at {at} --facing {facing} --bone {bone} --door {door}");
        if self.exercise.recursion == Recursion::Allowed {
            command += " --allow-recursion";
        }
        if failure.fault == Fault::OverBudget {
            let _ = write!(command, " --max-steps {}", failure.report.steps);
        }
        command
    }

    /// The whole report, with a terminal's escape codes if `colour`.
    pub fn text(&self, colour: bool) -> String {
        let paint = |with: AnsiColor| if colour { with.on_default().bold() } else { Style::new() };
        let (starts, source) = (self.starts, self.program.source());
        let mut text = String::new();
        match self.failures.first() {
            None => {
                let style = paint(AnsiColor::Green);
                let all = if starts == 1 {
                    "its one start".into()
                } else {
                    format!("all {starts} starts")
                };
                let plural = if self.steps == 1 { "" } else { "s" };
                let claim = match self.exercise.goal.is_empty() {
                    true => "finishes from".into(),
                    false => format!("passes {} on", printable(&self.exercise.name, 200)),
                };
                let _ = writeln!(
                    text,
                    "{style}verified{style:#}: {claim} {all}, in {} step{plural}",
                    self.steps
                );
            }
            Some(simplest) => {
                let (style, failed) = (paint(AnsiColor::Red), starts - self.passed);
                let _ = writeln!(text, "{style}failed{style:#}: {failed} of {starts} starts fail");
                for failure in self.failures.iter().take(LISTED) {
                    let _ = writeln!(text, "{:>7}  {}", failure.count, self.reason(failure));
                }
                text += &more(self.failures.len(), "causes");

                let (world, state) = (simplest.world, simplest.start);
                let picture = Picture { world, state, crashed: false, colour };
                let stop = simplest.report.stop.as_ref();
                let excerpt = stop.map(|stop| excerpt(source, stop.place.into(), colour));
                let end = simplest.report.text(
                    world,
                    self.program.names(),
                    &excerpt.unwrap_or_default(),
                    colour,
                );
                let _ = write!(
                    text,
                    "\nThe simplest failing start:\n\n{picture}{state}\n\nHow it ends:\n\n{end}"
                );
                if stop.is_none() {
                    let _ = writeln!(text, "but it {}", self.reason(simplest));
                }
                let _ = writeln!(text, "\nTo replay it:\n  {}", self.replay(simplest));
            }
        }
        if !self.untaken.is_empty() {
            text += "\nBranches that no start takes:\n";
            for &(place, answer) in self.untaken.iter().take(LISTED) {
                let head = source
                    .slice(Span::from(place))
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ");
                let _ = writeln!(
                    text,
                    "  line {}: `{}` is never {answer}",
                    place.line,
                    printable(&head, 60)
                );
            }
            text += &more(self.untaken.len(), "branches");
        }
        text
    }

    pub fn json(&self) -> Value {
        let failure = |failure: &Failure| {
            let (State { at, facing, bone, door }, size) = (failure.start, failure.world.size());
            json!({
                "count": failure.count,
                "outcome": failure.report.outcome().name(),
                "line": failure.report.stop.as_ref().map(|stop| stop.place.line),
                "reason": self.reason(failure),
                "start": {
                    "size": [size.width(), size.height()],
                    "at": [at.x, at.y],
                    "facing": facing.to_string(),
                    "bone": if let Bone::At(cell) = bone { json!([cell.x, cell.y]) } else { json!("held") },
                    "door": door.to_string(),
                },
                "replay": self.replay(failure),
            })
        };
        let untaken = self
            .untaken
            .iter()
            .map(|(place, answer)| json!({ "line": place.line, "never": answer }));
        json!({
            "starts": self.starts,
            "passed": self.passed,
            "steps": self.steps,
            "failures": self.failures.iter().map(failure).collect::<Vec<_>>(),
            "untaken": untaken.collect::<Vec<_>>(),
        })
    }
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
