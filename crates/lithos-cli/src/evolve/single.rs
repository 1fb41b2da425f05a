//! One run, from its first line of output to its last.

use std::io::{self, Write};

use lithos_evolve::folder::Run;
use lithos_evolve::{Champion, Format, Task};

use super::args::Args;
use super::cluster::Cluster;
use super::live::{self, View};
use super::session::Session;
use super::wording::{ending, figures, lines};
use crate::failure::Failure;
use crate::options::note;

pub fn main(
    mut run: Run,
    args: &Args,
    session: &Session,
    cluster: Option<&Cluster>,
) -> Result<(), Failure> {
    let mut notes = std::mem::take(&mut run.notes);
    notes.extend(args.engine.fallback_note());
    notes.iter().for_each(note);
    let (task, data) = (run.task.clone(), run.recorder.data());
    let (title, first) =
        (format!("{}, seed {}", run.setup, data.settings.seed), data.state.generation);
    let mut out = io::stdout();
    let verb = if first == 0 { "starting" } else { "resuming" };
    write!(out, "{verb} {title}, at generation {first}\n{}", lines(&task.introduction()))?;

    let end = args.generations.unwrap_or(u64::MAX);
    // A game's picture is printed for each generation, and any other only at the end.
    let is_game = task.format() == Format::Game;
    let (mut unshown, mut work) = (String::new(), lithos_machine::engine::Work::default());
    let state = if !args.plain && !args.quiet && cluster.is_none() && live::is_possible() {
        let view = View::new(title, notes, &run.folder.log()?, first, args);
        live::show(view, &session.control, |view| {
            session.play(run, end, cluster, |generation| {
                view.lock().unwrap().add(generation);
                unshown.clone_from(&generation.picture);
                work += generation.work;
                Ok(())
            })
        })?
    } else {
        session.play(run, end, cluster, |generation| {
            unshown.clone_from(&generation.picture);
            work += generation.work;
            if !args.quiet {
                let picture = if is_game { std::mem::take(&mut unshown) } else { String::new() };
                let text = format!("{}\n{}", figures(&generation.outcome.row), lines(&picture));
                out.write_all(text.as_bytes())?;
            }
            Ok(())
        })?
    };
    let about_champion = Champion::of(&state, args.engine.engine).map(|champion| {
        let picture = if is_game { unshown } else { champion.trial(|trial| task.picture(trial)) };
        describe(&*task, &champion, &picture)
    });
    // The run is saved, and the terminal may be gone by now.
    if args.stats {
        let runs =
            work.executed_runs + work.remembered_runs + work.lockstep_runs + work.vector_runs;
        _ = writeln!(out, "made {runs} runs of genomes");
    }
    _ = writeln!(out, "{}{}", about_champion.unwrap_or_default(), ending(&state, args));
    Ok(())
}

/// The champion's picture, its source code, how good it is and, if it is a solution, its genome.
fn describe(task: &dyn Task, champion: &Champion, picture: &str) -> String {
    let source = task.outline(champion);
    let source = source.and_then(|source| source.inspect_err(|error| note(error)).ok());
    let parts = [
        picture.into(),
        source.filter(|source| source != picture).unwrap_or_default(),
        task.assess(champion).text,
        match champion.outcome.solved {
            true => format!("champion: {}", champion.genome()),
            false => String::new(),
        },
    ];
    parts.iter().map(|part| lines(part)).collect()
}
