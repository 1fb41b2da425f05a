//! Drives another Go program, which may die, hang or talk nonsense.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::syntax::{BadVertex, MAX_LINE, parse_vertex, read_line, vertex_text};
use crate::go::{Colour, Game, Point, Side};

/// Like `genmove`, but the engine captures dead stones before it passes. Our scoring needs that,
/// since it takes every stone on the board to be alive.
const GENMOVE_CLEANUP: &str = "kgs-genmove_cleanup";
/// How long an engine has to tidy up after `quit`.
const TIME_TO_QUIT: Duration = Duration::from_secs(1);

/// What an engine did wrong. Each message goes on from the engine's name.
#[expect(missing_docs, reason = "the messages say it")]
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("could not be started: {0}")]
    NotStarted(String),
    #[error("exited without answering `{0}`")]
    Died(String),
    #[error("did not answer `{command}` within {}", humantime::format_duration(*limit))]
    Hung { command: String, limit: Duration },
    #[error("answered `{command}` with `{answer:.60}`, which is not GTP")]
    Garbled { command: String, answer: String },
    #[error("refused `{command}`: {reason:.60}")]
    Refused { command: String, reason: String },
    #[error("played {vertex}, but {reason}")]
    Illegal { vertex: String, reason: String },
}

/// What an engine does when it is asked for a move.
pub enum Reply {
    /// A legal move, or `None` to pass.
    Move(Option<Point>),
    /// It gives up the game.
    Resign,
}

/// An engine. After a fault it is stopped, and started afresh for the next game.
pub struct Client {
    command: Command,
    side: Side,
    timeout: Duration,
    process: Option<Process>,
    genmove: &'static str,
}

impl Client {
    /// Starts the engine, and makes sure that it can play on this board.
    /// `timeout` is for each of its answers.
    pub fn start(command: Command, side: Side, timeout: Duration) -> Result<Self, Fault> {
        let mut client = Self { command, side, timeout, process: None, genmove: "genmove" };
        client.new_game()?;
        match client.ask(&format!("known_command {GENMOVE_CLEANUP}")) {
            Ok(known) if known == "true" => client.genmove = GENMOVE_CLEANUP,
            Ok(_) | Err(Fault::Refused { .. }) => {}
            Err(fault) => return Err(fault),
        }
        Ok(client)
    }

    /// Has the engine clear its board, and starts it afresh if it had failed.
    pub fn new_game(&mut self) -> Result<(), Fault> {
        self.ask(&format!("boardsize {}", self.side.get()))?;
        self.ask("clear_board")?;
        self.ask("komi 0").map(drop)
    }

    /// Tells the engine its opponent's move.
    pub fn tell(&mut self, colour: Colour, choice: Option<Point>) -> Result<(), Fault> {
        self.ask(&format!("play {colour:.1} {}", vertex_text(choice, self.side))).map(drop)
    }

    /// Asks for the engine's move in `game`, all of which it must have been told.
    pub fn choose(&mut self, game: &Game, colour: Colour) -> Result<Reply, Fault> {
        let command = format!("{} {colour:.1}", self.genmove);
        let answer = self.ask(&command)?;
        let reason = match parse_vertex(&answer, self.side) {
            Ok(choice) => match game.clone().make(colour, choice) {
                Ok(()) => return Ok(Reply::Move(choice)),
                Err(illegal) => illegal.to_string(),
            },
            Err(BadVertex::OffBoard) => "that is off the board".into(),
            Err(_) if answer.eq_ignore_ascii_case("resign") => return Ok(Reply::Resign),
            Err(BadVertex::Syntax) => "that is not a move".into(),
        };
        self.process = None;
        Err(Fault::Illegal { vertex: format!("`{answer:.60}`"), reason })
    }

    fn ask(&mut self, command: &str) -> Result<String, Fault> {
        let process = self.process.take().map_or_else(|| Process::spawn(&mut self.command), Ok)?;
        let answer = process.ask(command, self.timeout)?;
        self.process = Some(process);
        Ok(answer)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if let Some(process) = &self.process {
            // The second request is never answered: it ends when the engine closes its output.
            _ = process.ask("quit", TIME_TO_QUIT).and_then(|_| process.ask("", TIME_TO_QUIT));
        }
    }
}

/// A running engine, killed when dropped. A thread does all reading and writing, as both can block.
struct Process {
    child: Child,
    commands: Sender<String>,
    responses: Receiver<String>,
}

impl Process {
    fn spawn(command: &mut Command) -> Result<Self, Fault> {
        let mut child = (command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn())
            .map_err(|error| Fault::NotStarted(error.to_string()))?;
        let mut input = child.stdin.take().expect("it is piped");
        let mut output = BufReader::new(child.stdout.take().expect("it is piped"));
        let (commands, to_send) = mpsc::channel::<String>();
        let (received, responses) = mpsc::channel();
        thread::spawn(move || {
            to_send.iter().try_for_each(|line| {
                input.write_all(line.as_bytes()).ok()?;
                received.send(read_response(&mut output)?).ok()
            })
        });
        Ok(Self { child, commands, responses })
    }

    fn ask(&self, command: &str, limit: Duration) -> Result<String, Fault> {
        // If the thread has gone, receiving says so.
        _ = self.commands.send(format!("{command}\n"));
        let command = command.to_owned();
        match self.responses.recv_timeout(limit) {
            Err(RecvTimeoutError::Timeout) => Err(Fault::Hung { command, limit }),
            Err(RecvTimeoutError::Disconnected) => Err(Fault::Died(command)),
            Ok(answer) => match answer.split_at_checked(1) {
                Some(("=", text)) => Ok(text.trim().into()),
                Some(("?", reason)) => {
                    Err(Fault::Refused { command, reason: reason.trim().into() })
                }
                _ => Err(Fault::Garbled { command, answer }),
            },
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The first line of a response, which lasts until an empty line. Text that starts no response is
/// given at once.
fn read_response(output: &mut impl BufRead) -> Option<String> {
    let mut lines = std::iter::from_fn(|| read_line(output).ok()?).map(|line| line.text);
    let first = lines.find(|line| !line.trim().is_empty())?;
    if first.starts_with(['=', '?']) {
        lines.take(MAX_LINE).find(|line| line.trim().is_empty())?;
    }
    Some(first)
}
