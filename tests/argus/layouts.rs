//! Worlds drawn as pictures.

use argus_lithos::argus::runtime::Picture;
use argus_lithos::argus::{Exercise, Source, world_file};
use proptest::prelude::*;

use crate::engines::{runner, scene};
use crate::support::{Folder, example, exercise};

const PICTURE: &str = "\
+-------------------+
| >       |       o |
|    +----+----+    |
|    #         |    |
|    +---------+    |
|                   |
+-------------------+";

#[test]
fn a_printed_picture_gives_its_world_again() {
    let fits = scene().prop_filter("drawn whole", |scene| {
        scene.world().size().width() <= 14 && scene.world().size().height() <= 8
    });
    let result = runner(200).run(&fits, |scene| {
        let (world, state) = (scene.world(), scene.state());
        let picture = Picture { world, state, crashed: true, colour: false };
        let text = format!("[[layout]]\npicture = '''\n{picture}{state}\n'''");
        for text in [text.replace('\n', "\r\n  "), text] {
            let read = world_file::parse(&Source::new("w.toml", &text)).unwrap().scene().unwrap();
            prop_assert!(read.world() == world && read.state() == state, "{text}");
        }
        Ok(())
    });
    result.unwrap();
}

#[test]
fn a_layouts_keys_override_the_exercises_which_override_the_picture() {
    let layout = format!("[[layout]]\npicture = '''\n{PICTURE}'''\n");
    let exercise = exercise(&format!(
        "goal.at = [1, 3]\nstart.facing = 'any'\n{layout}{layout}start.facing = 'south'\n[[layout]]\nsize = '5x5'"
    ));
    let starts = exercise
        .layouts()
        .iter()
        .map(|each| (each.start_count(), each.usual_start().facing.to_string()));
    assert_eq!(
        Vec::from_iter(starts),
        [(4, "east".into()), (1, "south".into()), (4, "west".into())]
    );
    let last = &exercise.layouts()[2];
    assert_eq!(exercise.layout_of(last.world(), last.usual_start()), Some(2));
    assert_eq!(exercise.layout_of(exercise.layouts()[0].world(), last.usual_start()), None);
}

#[test]
fn a_mistake_in_a_picture_is_named_on_its_line() {
    for (from, to, line, words) in [
        (" >  ", " > ", 4, "does not end below"),
        (" >  ", " ?  ", 4, "(1,1) can hold"),
        (" o ", " < ", 4, "a second Argus"),
        ("#", "|", 6, "is the door"),
        ("     |    |", "          |", 6, "east side of (3,2) needs a wall"),
        ("|    +---------+", "|--  +---------+", 7, "south side of (1,2)"),
        ("|                   |", "|\t|", 8, "not tabs"),
    ] {
        let text = format!("[[layout]]\npicture = '''\n{}\n'''", PICTURE.replacen(from, to, 1));
        let source = Source::new("e.toml", &text);
        let error = Exercise::parse(&source).unwrap_err();
        assert!(error.message.contains(words), "{error:?}");
        assert_eq!(source.line_of(error.span.start), line, "{words}");
    }
}

#[test]
fn a_tour_of_one_maze_fails_in_another_and_replays_there() {
    let mazes = example("../homework/mazes.toml");
    let folder = Folder::with_program(exercise(&mazes).solution.unwrap());
    folder.write("mazes.toml", mazes);
    let trace = folder.argusc("run p.argus --world mazes.toml --trace").exits(0);
    let actions = trace
        .lines()
        .filter(|line| line.contains(" line "))
        .filter_map(|line| line.split_whitespace().nth(3));
    let tour: String = actions.map(|action| format!("{action};\n")).collect();
    folder.write("p.argus", format!("procedure main {{ while (!facingEast) turn;\n{tour} }}"));

    let result = folder.argusc("verify p.argus --exercise mazes.toml --json").json(1);
    let failure = &result["failures"][0];
    assert_eq!([&result["passed"], &failure["layout"]], [4, 1]);
    let replay = failure["replay"].as_str().unwrap().strip_prefix("argusc ").unwrap();
    assert_eq!(folder.argusc(&format!("{replay} --json")).json(1)["line"], failure["line"]);
    folder.argusc("run p.argus --world mazes.toml --layout 4").is_refused("mazes.toml has 3");
    folder.argusc("run p.argus --world labyrinth --layout 3").exits(1);
}
