//! `argusc run`.

use std::fmt::Write;
use std::ops::ControlFlow::{Break, Continue};

use argus_lithos::argus::runtime::{DEFAULT_MAX_STEPS, Report, Scene, State};
use argus_lithos::argus::{Engine, Event, Interpreter, Program, Step, excerpt, run};

use crate::options::{CodeArgs, ProgramArgs, StartArgs};
use crate::output::{Failure, Outcome, colour, note, print, with_json};

/// Compile a program to native code, run it, and draw the world
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  argusc run walk.argus
  argusc run walk.argus --size 7x5 --at 1,1 --facing east --bone held
  argusc run walk.argus --world maze.toml --trace")]
pub struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// What runs the program [default: jit, unless it is huge and ends before it could be compiled]
    #[arg(long)]
    engine: Option<EngineName>,
    #[command(flatten)]
    code: CodeArgs,
    /// The most steps to take; a step is a call, or a round of a loop
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STEPS, conflicts_with = "no_guards")]
    max_steps: u64,
    /// Print each action with its line, as the interpreter takes it
    #[arg(long, conflicts_with = "json")]
    trace: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: StartArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineName {
    Jit,
    Interp,
}

pub fn main(args: Args) -> Outcome {
    let load = || Ok((args.program.load()?, args.start.start()?.scene()?));
    let (program, scene) = with_json(args.json, serde_json::json!({}), load())?;
    let report = if args.trace {
        let Some(report) = trace(&program, &scene, args.max_steps)? else { return Ok(true) };
        report
    } else {
        let engine = match args.engine {
            None => Engine::Auto(args.code.options()),
            Some(EngineName::Jit) => Engine::Jit(args.code.options()),
            Some(EngineName::Interp) => Engine::Interpreter,
        };
        let (report, refusal) = run(&program, &scene, engine, args.max_steps);
        refusal.inspect(|reason| note(&format!("{reason}, so the interpreter ran the program")));
        report
    };

    print(&if args.json {
        report.json(program.names()) + "\n"
    } else {
        let excerpt = (report.stop.as_ref())
            .map(|stop| excerpt(program.source(), stop.place.into(), colour()));
        report.text(scene.world(), program.names(), &excerpt.unwrap_or_default(), colour())
    })?;
    Ok(report.stop.is_none())
}

/// Prints the actions as they happen. Gives up, with no report, if the reader goes away.
fn trace(program: &Program, scene: &Scene, max_steps: u64) -> Result<Option<Report>, Failure> {
    const BATCH_BYTES: usize = 16 << 10;
    let mut run = Interpreter::new(program, scene.world(), scene.state(), max_steps);
    let mut text = String::new();
    loop {
        match run.step() {
            Continue(Step { event: Event::Acted(command), place, state, .. }) => {
                let State { at, facing, bone, door } = state;
                let (count, line, command) = (run.actions(), place.line, command.name());
                writeln!(
                    text,
                    "{count:4}  line {line:<4} {command:8} at {at} facing {facing}, bone {bone}, door {door}"
                )?;
                if text.len() > BATCH_BYTES && !print(&std::mem::take(&mut text))? {
                    return Ok(None);
                }
            }
            Continue(_) => {}
            Break(cause) => {
                print(&(text + "\n"))?;
                return Ok(Some(run.report(cause)));
            }
        }
    }
}
