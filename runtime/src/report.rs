//! How a run ended, and how that is told to people and to other programs.

use std::fmt::{self, Display};

use crate::{Bone, Crash, MAX_DEPTH, Picture, State, World};

/// The result of one run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    /// The last state.
    pub state: State,
    /// Commands carried out; one that crashed does not count.
    pub actions: u64,
    /// Calls, and entries into loop bodies.
    pub steps: u64,
    /// Why `main` did not return, if it did not.
    pub stop: Option<Stop>,
}

/// The early end of a run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stop {
    /// Why it ended.
    pub cause: Cause,
    /// The failing statement.
    pub place: Place,
    /// The calls that led there, the latest first.
    pub calls: Vec<Place>,
}

/// A statement of a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    /// The procedure that it is in, counted in source order from 0.
    pub procedure: u32,
    /// Its line, from 1.
    pub line: u32,
    /// Its bytes in the source; of an `if` or a `while`, only up to the end of the condition.
    pub start: u32,
    /// The offset just past those bytes.
    pub end: u32,
}

/// Why a run ended early.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause {
    /// A command was illegal.
    Crash(Crash),
    /// An `assert` was false.
    Assertion,
    /// One activation of a loop met the same state twice.
    EndlessLoop,
    /// A procedure was entered in the same state as a call of it in progress.
    EndlessRecursion,
    /// No steps were left.
    StepLimit,
    /// [`MAX_DEPTH`] calls were in progress.
    DepthLimit,
}

impl Cause {
    /// The outcome that it counts as.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Crash(_) => Outcome::Crashed,
            Self::Assertion => Outcome::AssertionFailed,
            Self::EndlessLoop | Self::EndlessRecursion => Outcome::Endless,
            Self::StepLimit | Self::DepthLimit => Outcome::Limit,
        }
    }

    /// A few words that go before "at line N".
    pub fn headline(self) -> &'static str {
        match self.outcome() {
            Outcome::Crashed => "crashed",
            Outcome::AssertionFailed => "assertion failed",
            Outcome::Endless => "never ends",
            _ => "limit reached",
        }
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Crash(crash) => crash.fmt(f),
            Self::Assertion => f.write_str("the condition is false"),
            Self::EndlessLoop => f.write_str("this loop keeps coming back to the same state"),
            Self::EndlessRecursion => {
                f.write_str("this call starts from the same state as one still in progress")
            }
            Self::StepLimit => f.write_str("the run has used all of its steps"),
            Self::DepthLimit => write!(f, "{MAX_DEPTH} calls are already in progress"),
        }
    }
}

/// The five ways in which a run can end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// `main` returned.
    Finished,
    /// A command was illegal.
    Crashed,
    /// An `assert` was false.
    AssertionFailed,
    /// It is proved never to end.
    Endless,
    /// It ran out of steps, or went too deep.
    Limit,
}

impl Outcome {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        ["finished", "crashed", "assertion_failed", "endless", "limit"][self as usize]
    }
}

impl Report {
    /// How the run ended.
    pub fn outcome(&self) -> Outcome {
        self.stop.as_ref().map_or(Outcome::Finished, |stop| stop.cause.outcome())
    }

    /// One JSON object. `names` are those of the procedures, which need no escaping.
    pub fn json(&self, names: &[String]) -> String {
        let State { at, facing, bone, door } = self.state;
        let bone = match bone {
            Bone::At(cell) => format!("[{cell}]"),
            Bone::Held => "\"held\"".into(),
        };
        let mut json = format!(
            r#"{{"outcome":"{}","at":[{at}],"facing":"{facing}","bone":{bone},"door":"{door}","actions":{}"#,
            self.outcome().name(),
            self.actions,
        );
        if let Some(Stop { cause, place, calls }) = &self.stop {
            let fields = |place: &Place| {
                format!(
                    r#""line":{},"procedure":"{}""#,
                    place.line, names[place.procedure as usize]
                )
            };
            let calls: Vec<_> = calls.iter().map(|call| format!("{{{}}}", fields(call))).collect();
            let (place, calls) = (fields(place), calls.join(","));
            json += &format!(r#",{place},"reason":"{cause}","calls":[{calls}]"#);
        }
        json + "}"
    }

    /// The picture and the story of the run. An `excerpt` of the source goes below the reason.
    pub fn text(&self, world: &World, names: &[String], excerpt: &str, colour: bool) -> String {
        let crashed = matches!(self.outcome(), Outcome::Crashed | Outcome::AssertionFailed);
        let picture = Picture { world, state: self.state, crashed, colour };
        let plural = if self.actions == 1 { "" } else { "s" };
        let after = format!("after {} action{plural}", self.actions);
        let ending = match &self.stop {
            None => format!("finished {after}\n"),
            Some(stop @ Stop { cause, place, .. }) => {
                let (headline, calls) = (cause.headline(), stop.call_chain(names));
                format!("{headline} at line {}, {after}: {cause}\n{excerpt}{calls}", place.line)
            }
        };
        format!("{picture}{}\n\n{ending}", self.state)
    }
}

impl Stop {
    /// The chain of calls, a line each, without the middle of a long one.
    pub fn call_chain(&self, names: &[String]) -> String {
        const SHOWN_AT_EACH_END: usize = 5;
        let line = |words: &str, place: &Place| {
            format!("  {words} {}, line {}\n", names[place.procedure as usize], place.line)
        };
        let lines = |calls: &[Place]| -> String {
            calls.iter().map(|call| line("called from", call)).collect()
        };
        let chain = match self.calls.len().saturating_sub(2 * SHOWN_AT_EACH_END) {
            0 | 1 => lines(&self.calls),
            hidden => {
                let (latest, rest) = self.calls.split_at(SHOWN_AT_EACH_END);
                format!(
                    "{}  ... {hidden} more calls ...\n{}",
                    lines(latest),
                    lines(&rest[hidden..])
                )
            }
        };
        line("in", &self.place) + &chain
    }
}
