//! The manual's examples, held against the real command.

use std::fs;

use crate::support::{Folder, example, repository};

/// Each `$ argusc` line in the manual is run, and must print what follows it. A line of `...` stands
/// for any number of lines.
#[test]
fn the_manual_shows_what_argusc_prints() {
    let mut commands = 0;
    for page in ["argus-language.md", "argus-compiler.md", "argus-exercises.md", "argus-grading.md"]
    {
        let text = fs::read_to_string(repository("docs").join(page)).unwrap();
        let folder = Folder::new();
        for entry in fs::read_dir(repository("examples/argus")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            folder.write(&format!("examples/argus/{name}"), example(&name));
        }
        for session in
            text.split("```console\n").skip(1).map(|rest| rest.split_once("```").unwrap().0)
        {
            for exchange in format!("\n{session}").split("\n$ ").skip(1) {
                let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                let printed = match command.split_once(' ').unwrap_or((command, "")) {
                    ("cat", name) => {
                        folder.write(name, shown);
                        continue;
                    }
                    ("argusc", arguments) => folder.argusc(arguments),
                    (built, arguments) => {
                        crate::support::Ran::of(&mut folder.command(built, arguments))
                    }
                };
                let printed = printed.stderr + &printed.stdout;
                assert!(matches(shown, &printed), "{page}: {command} printed\n{printed}");
                commands += 1;
            }
        }
    }
    assert!(commands >= 15, "{commands}");
}

fn matches(shown: &str, printed: &str) -> bool {
    let shown = format!("{}\n", shown.trim_end());
    let mut parts = shown.split("...\n");
    let first = parts.next().and_then(|first| printed.strip_prefix(first.trim_start_matches('\n')));
    let rest =
        first.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)));
    rest.is_some_and(|rest| rest.trim().is_empty() || shown.ends_with("...\n"))
}
