//! Reading and writing worlds, and mistakes in world and exercise files.

use argus_lithos::argus::{Exercise, Source, world_file};
use proptest::prelude::*;

use crate::engines::{runner, scene};
use crate::support::{Folder, example};

#[test]
fn a_world_survives_writing_and_reading() {
    let result = runner(200).run(&scene(), |scene| {
        let source = Source::new("w.toml", &world_file::write(&scene));
        let read = world_file::parse(&source).unwrap().scene().unwrap();
        prop_assert_eq!((read.state(), read.world().size()), (scene.state(), scene.world().size()));
        prop_assert!(read.world().walls().eq(scene.world().walls()));
        Ok(())
    });
    result.unwrap();
}

#[test]
fn flags_override_the_file() {
    let folder = Folder::with_program("procedure main { while (isClear) forward; }");
    folder.write("w.toml", "\u{feff}size = [9, 5]\r\nwalls = ['7,4 west']\r\n[start]\r\nat = '1, 4'\r\nfacing = 'East'");
    let end = |flags| {
        folder.argusc(&format!("run p.argus --json --world w.toml {flags}")).json(0)["at"]
            .to_string()
    };
    assert_eq!(end(""), "[6,4]");
    assert_eq!(end("--at 1,5"), "[9,5]");
    assert_eq!(end("--at 1,5 --size 20x5"), "[20,5]");
    folder
        .argusc("run p.argus --world w.toml --size 6x5")
        .is_refused("\"7,4 west\" is outside the 6x5 world");
}

#[test]
fn an_exercise_file_is_a_world_file() {
    let folder = Folder::with_program(example("maze.argus"));
    folder.write("maze.toml", example("maze.toml"));
    assert_eq!(
        folder.argusc("run p.argus --world maze.toml --json").json(0)["at"].to_string(),
        "[6,1]"
    );
}

#[test]
fn mistakes() {
    let files = [
        "size = \"3x3\"",
        "size = [4097, 3]",
        "sise = \"5x5\"",
        "size = 5x5",
        "size = \"5x5\"\nsizes = [\"4x3\"]",
        "sizes = []",
        "steps = 0",
        "walls = [\"5,1 east\"]",
        "walls = [\"2,2 west\"]",
        "walls = [\"2,2\"]",
        "[start]\nat = [5, 1]",
        "[start]\nat = [1.5, -1]",
        "[start]\nfacing = \"up\"",
        "[start]\ncondition = \"atX1\"",
        "sizes = [\"9x9\", \"4x3\"]\n[start]\nbone = [9, 9]",
        "size = \"99x99\"\n[start]\nat = \"any\"\nbone = \"any\"",
    ];
    let goals = [
        "",
        "[goal]",
        "[goal]\nat = [1, 4]",
        "[goal]\ncondition = \"hasbone\"",
        "[goal]\ncondition = \"atX1 &&\"",
    ];
    let files = files
        .map(|text| format!("{text}\n[goal]\ndoor = \"open\""))
        .into_iter()
        .chain(goals.map(Into::into));
    let message = |text: String| {
        let source = Source::new("e.toml", &text);
        Exercise::parse(&source).unwrap_err().render(&source, false)
    };
    insta::assert_snapshot!(files.map(message).collect::<Vec<_>>().join("\n"));
}
