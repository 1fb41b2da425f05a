//! `argusc serve`.

use std::path::PathBuf;

use argus_ide::{MAX_PROGRAM_BYTES, Refusal, Server, Session};
use argus_lithos::argus::Source;
use files::{ReadError, read_text};

use crate::options::find_course;
use crate::output::{Failure, Outcome, note, print};

/// A browser keeps the editor's text for each port, so the usual one is fixed, as are the next choices.
const USUAL_PORT: u16 = 8427;
const PORTS_TRIED: u16 = 20;

/// Open the environment in a browser: drive the dog, step through a program, watch it being compiled
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  argusc serve
  argusc serve walk.argus --exercise corner
  argusc serve --exercise course.toml
  argusc serve --exercise maze.toml --port 9000 --no-open")]
pub struct Args {
    /// A program to open in the editor
    file: Option<PathBuf>,
    /// A built-in exercise or an exercise file to start with, or a course file
    #[arg(long, value_name = "NAME|FILE")]
    exercise: Option<String>,
    /// The port on 127.0.0.1, or 0 for any [default: 8427, or the next that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, but do not open a browser
    #[arg(long)]
    no_open: bool,
}

pub fn main(args: Args) -> Outcome {
    let program = args.file.map(read_program).transpose()?;
    let load = move || Ok(offer(args.exercise.as_deref())?.with_program(program.clone()));
    let session = load()?;
    let server = bind(args.port)?;
    let url = server.url()?;
    print(&format!("Argus is at {url} (Ctrl+C stops it)\n"))?;
    if !args.no_open && open::that_detached(&url).is_err() {
        note("no browser could be started; open the address yourself");
    }
    server.run(session, move || load().map_err(refusal))?;
    Ok(true)
}

/// A course is offered alone, and a single exercise along with the built-in ones.
fn offer(name: Option<&str>) -> Result<Session, Failure> {
    let Some(name) = name else { return Ok(Session::default()) };
    let mut course = find_course(name)?;
    Ok(match course.exercises.pop_if(|exercise| exercise.name == name) {
        Some(exercise) => Session::of_exercise(exercise),
        None => Session::of_course(course),
    })
}

/// What the page says when a file has gone wrong since the server started.
fn refusal(failure: Failure) -> Refusal {
    Refusal(match failure {
        Failure::Message(message) => message,
        Failure::Diagnostics(source, errors) => {
            let line = source.line_of(errors[0].span.start);
            format!("`{}`, line {line}: {}", source.name(), errors[0].message)
        }
    })
}

fn read_program(path: PathBuf) -> Result<Source, ReadError> {
    Ok(Source::new(&path.to_string_lossy(), &read_text(&path, MAX_PROGRAM_BYTES)?))
}

fn bind(port: Option<u16>) -> Result<Server, Failure> {
    let mut usual = USUAL_PORT..USUAL_PORT + PORTS_TRIED;
    if port.is_none()
        && let Some(server) = usual.find_map(|port| Server::bind(port).ok())
    {
        return Ok(server);
    }
    let port = port.unwrap_or(0);
    Server::bind(port).map_err(|error| {
        let help = "choose another with --port, or leave that out to have one chosen";
        Failure::Message(format!("cannot listen on port {port}: {error}; {help}"))
    })
}
