//! Works out which kind of player an argument of `lithos match` names.

use std::fmt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use lithos_machine::engine::{Engine, EngineKind};
use lithos_tasks::go::arena::gtp::{Client, Fault};
use lithos_tasks::go::arena::{BuiltIn, Player, Seat};
use lithos_tasks::go::{MAX_MOVES, Side};

use crate::failure::Failure;
use crate::players::{Evolved, GenomeFlags};

pub struct Entrant {
    name: String,
    kind: Kind,
}

enum Kind {
    BuiltIn(BuiltIn),
    Genome(Box<Evolved>, Box<Engine>),
    /// The words of a command, of which there is at least one.
    Gtp(Vec<String>),
}

impl Entrant {
    pub fn read(name: &str, flags: &GenomeFlags, engine: EngineKind) -> Result<Self, Failure> {
        let path = Path::new(name);
        let kind = if let Some(kind) = BuiltIn::ALL.into_iter().find(|kind| kind.name() == name) {
            Kind::BuiltIn(kind)
        } else if has_extension(path, &["lithos", "pop"]) && !name.contains(' ')
            || path.exists() && !is_program(path)
        {
            let evolved = flags.read(path)?;
            let mut engine = Engine::new(engine, evolved.subject.params.limits());
            engine.load(std::slice::from_ref(&evolved.subject.genome));
            Kind::Genome(evolved.into(), Box::new(engine))
        } else if path.exists() {
            Kind::Gtp(vec![Path::new(".").join(path).to_string_lossy().into()])
        } else {
            let words = shlex::split(name).filter(|words| !words.is_empty());
            Kind::Gtp(words.ok_or_else(|| format!("`{name}` is empty, or has an open quote"))?)
        };
        Ok(Self { name: name.into(), kind })
    }

    /// The player, unless it is another program.
    pub fn player(&self) -> Option<Player<'_>> {
        match &self.kind {
            Kind::BuiltIn(kind) => Some(Player::built_in(*kind)),
            Kind::Genome(evolved, engine) => Some(Player::genome(evolved.rules.style, engine, 0)),
            Kind::Gtp(_) => None,
        }
    }

    /// Makes the entrant ready to play on this board, or says why it cannot.
    pub fn seat(&self, side: Side, timeout: Duration) -> Result<Seat<'_>, Failure> {
        let name = &self.name;
        match &self.kind {
            Kind::Gtp(words) => match Client::start(command(words), side, timeout) {
                Ok(client) => return Ok(Seat::Gtp(Box::new(client))),
                Err(Fault::NotStarted(reason)) => {
                    let kinds = "no file, run folder, `random` or `most-liberties`";
                    Err(format!(
                        "`{name}` is {kinds}, and cannot be started as an engine: {reason}"
                    ))?
                }
                Err(fault) => Err(format!("`{name}` {fault}"))?,
            },
            Kind::Genome(evolved, _) => evolved.check_fit(side, name)?,
            Kind::BuiltIn(_) => {}
        }
        Ok(Seat::Own(self.player().expect("it is no engine")))
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)?;
        let Kind::Genome(evolved, engine) = &self.kind else { return Ok(()) };
        let (task, limits) = (evolved.subject.setup.name(), engine.limits());
        let (memory, time) = (limits.memory(), limits.time());
        write!(formatter, " (task {task}, Max Memory {memory}, Max Time {time})")
    }
}

/// The board that was asked for, or else the one that the genomes evolved on.
pub fn agree_on_board(entrants: &[Entrant; 2], asked: Option<Side>) -> Result<Side, Failure> {
    let sides = entrants.each_ref().map(|entrant| match &entrant.kind {
        Kind::Genome(evolved, _) => Some(evolved.rules.side),
        _ => asked,
    });
    match sides {
        [Some(one), Some(other)] if one != other => {
            Err(format!("the players' boards are {one} and {other}; choose with --board").into())
        }
        [one, other] => Ok(one.or(other).unwrap_or(Side::SMALL)),
    }
}

/// The Max Moves that the genomes evolved with, as far as their runs or headers say.
pub fn agree_on_max_moves(entrants: &[Entrant; 2]) -> Result<u32, Failure> {
    let stated = entrants.each_ref().map(|entrant| match &entrant.kind {
        Kind::Genome(evolved, _) => evolved.subject.stated.of_task.find(MAX_MOVES.name),
        _ => None,
    });
    match stated {
        [Some(one), Some(other)] if one != other => {
            Err(format!("the players' Max Moves are {one} and {other}; choose with --max-moves")
                .into())
        }
        [one, other] => Ok(one.or(other).unwrap_or(MAX_MOVES.default)),
    }
}

fn command(words: &[String]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    // GNU Go speaks another protocol unless it is told.
    let is_gnu_go = Path::new(&words[0]).file_stem().is_some_and(|stem| stem == "gnugo");
    if is_gnu_go && !words.iter().any(|word| word.starts_with("--mode")) {
        command.args(["--mode", "gtp"]);
    }
    command
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|end| extensions.iter().any(|known| end.eq_ignore_ascii_case(known)))
}

#[cfg(unix)]
fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    let may_run =
        |file: std::fs::Metadata| file.is_file() && file.permissions().mode() & 0o111 != 0;
    path.metadata().is_ok_and(may_run) && !has_extension(path, &["lithos", "pop", "txt"])
}

#[cfg(not(unix))]
fn is_program(path: &Path) -> bool {
    has_extension(path, &["exe", "bat", "cmd"])
}
