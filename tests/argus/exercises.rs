//! Verifying right and wrong solutions.

use argus_lithos::argus::Exercise;
use serde_json::Value;

use crate::support::{Folder, example};

#[test]
fn every_solution_verifies() {
    for name in Exercise::names() {
        let folder = Folder::with_program(example(&format!("{name}.argus")));
        folder.write("copy.toml", folder.argusc(&format!("exercises {name} --toml")).exits(0));
        let [result, copy] = [name, "copy.toml"]
            .map(|name| folder.argusc(&format!("verify p.argus --exercise {name} --json")).json(0));
        assert_eq!(result, copy, "{name}");
        assert_eq!([&result["passed"], &result["points"]], [&result["starts"], &result["out_of"]]);
        let description = folder.argusc(&format!("exercises {name}")).exits(0);
        assert!(description.contains("Argus must") && !description.contains("`true`"));
    }
    let count = |name| Exercise::built_in(name).unwrap().start_count();
    assert_eq!(
        ["corner", "corner-anywhere", "tidy", "nudge", "orbit", "there-and-back"].map(count),
        [1, 1248, 1248, 10, 1, (12 + 35 + 192) * 8]
    );
    assert_eq!(Folder::new().argusc("exercises").exits(0).lines().count(), 1 + 20);
    Folder::new().argusc("exercises --check").exits(0);
}

/// Verifies a solution with one change, and replays its simplest failing start.
fn spoil(name: &str, exercise: &str, from: &str, to: &str) -> (Value, Value) {
    let solution = example(&format!("{name}.argus"));
    assert!(solution.contains(from), "{name} has no {from:?}");
    let folder = Folder::new();
    folder.write("my dog.argus", solution.replace(from, to));
    folder.write("maze.toml", example("maze.toml"));
    let mut result =
        folder.argusc(&format!("verify 'my dog.argus' --exercise {exercise} --json")).json(1);
    let failures = result["failures"].as_array().unwrap().iter();
    let failed: u64 = failures.map(|failure| failure["count"].as_u64().unwrap()).sum();
    assert_eq!(result["passed"].as_u64().unwrap() + failed, result["starts"]);

    let failure = result["failures"][0].take();
    let replay = failure["replay"].as_str().unwrap().strip_prefix("argusc ").unwrap();
    let run = folder
        .argusc(&format!("{replay} --json"))
        .json(i32::from(failure["outcome"] != "finished"));
    assert_eq!([&run["outcome"], &run["line"]], [&failure["outcome"], &failure["line"]], "{name}");
    (failure, run)
}

#[test]
fn a_plausible_wrong_solution_is_caught_with_a_start_that_really_fails() {
    // The change, words of the reason, and a field of the replayed run that shows the fault.
    for (name, from, to, reason, field, value) in [
        ("corner", "turn; ", "turn; turn; turn;", "end at (1,1)", "at", "[1,3]"),
        (
            "corner-anywhere",
            "if (hasBone) drop;",
            "",
            "bone in his mouth",
            "outcome",
            "\"crashed\"",
        ),
        ("fetch", "pickup;", "", "end holding the bone", "bone", "[4,1]"),
        (
            "fetch-home",
            "bark;\n    assert(isInside && !isClear);",
            "",
            "door shut",
            "door",
            "\"open\"",
        ),
        (
            "tidy",
            "stepClockwise;\n    goToDoorstep;",
            "while (!hasBone) stepClockwise; goToDoorstep;",
            "never ends at line 8",
            "outcome",
            "\"endless\"",
        ),
        (
            "nudge",
            "stepClockwise;\n    drop;",
            "stepClockwise; stepClockwise; drop;",
            "next cell",
            "bone",
            "[4,3]",
        ),
        ("orbit", "(!(atX3 && atY1))", "(false)", "lying at (4,1)", "bone", "[4,2]"),
        ("there-and-back", "main;\n        forward;", "main;", "first cell", "at", "[1,1]"),
    ] {
        let (failure, run) = spoil(name, name, from, to);
        assert!(failure["reason"].as_str().unwrap().contains(reason), "{name}: {failure}");
        assert_eq!(run[field].to_string(), value, "{name}");
    }
    let (_, run) = spoil("maze", "maze.toml", "turn;\n        while", "while");
    assert_eq!(run["outcome"], "endless");
}

#[test]
fn the_right_end_is_not_enough_where_the_journey_counts() {
    for (exercise, body, reason) in [
        ("orbit", "", "once round the ring"),
        ("there-and-back", "turn; turn;", "last cell straight ahead"),
    ] {
        let folder = Folder::with_program(format!("procedure main {{ {body} }}"));
        assert!(
            folder
                .argusc(&format!("verify p.argus --exercise {exercise}"))
                .exits(1)
                .contains(reason)
        );
    }
    // Never home, since the door stays open until the end; and two cells at a time.
    let orbit = example("orbit.argus");
    let skipping = orbit
        .replace("stepClockwise;\n    drop;", "stepClockwise; stepClockwise; drop;")
        .replace("atX3 && atY1", "atX2 && atY1");
    let lazy =
        orbit.replace("moveBoneAndGoHome;\n        findBone;", "pickup; stepClockwise; drop;");
    for text in [skipping, lazy] {
        assert!(
            Folder::with_program(text)
                .argusc("verify p.argus --exercise orbit")
                .exits(1)
                .contains("once round the ring")
        );
    }
}

#[test]
fn the_report_groups_causes_and_names_untaken_branches() {
    let folder = Folder::with_program(
        "procedure main {\n    if (atX1 && atX2) bark;\n    while (isInside) turn;\n    if (hasBone) forward;\n}\n",
    );
    insta::assert_snapshot!(folder.argusc("verify p.argus --exercise corner-anywhere").exits(1));
}

#[test]
fn with_no_exercise_a_program_must_finish_from_every_state() {
    let folder = Folder::with_program("procedure main { if (!hasBone) turn; else bark; }");
    let result = folder.argusc("verify p.argus --json").json(1);
    assert_eq!([&result["starts"], &result["passed"]], [1248, 1248 - 96]);
    assert_eq!(
        folder.argusc("verify p.argus --json --size 5x3").json(1)["starts"],
        15 * 4 * 16 * 2
    );
    folder.argusc("verify p.argus --size 4096x4096").is_refused("more starts than the limit");
}

#[test]
fn the_exercise_decides_on_recursion() {
    let folder = Folder::with_program(example("there-and-back.argus"));
    folder
        .argusc("verify p.argus --exercise corner --allow-recursion")
        .is_refused("this exercise does not allow");
    folder.argusc("verify p.argus").is_refused("pass --allow-recursion");
    folder.argusc("verify p.argus --allow-recursion").exits(0);
}

#[test]
fn one_budget_covers_all_starts() {
    let folder = Folder::with_program("procedure main { while (!facingNorth) turn; }");
    let verify = |steps: u32| {
        folder.write(
            "e.toml",
            format!("steps = {steps}\nstart.facing = 'any'\ngoal.facing = 'north'"),
        );
        folder.argusc("verify p.argus --exercise e.toml --json")
    };
    assert_eq!(verify(10).json(0)["steps"], 10);
    let result = verify(7).json(1);
    assert_eq!([&result["passed"], &result["failures"][0]["count"]], [2, 2]);
    let replay = result["failures"][0]["replay"].as_str().unwrap();
    assert!(folder.argusc(&replay["argusc ".len()..]).exits(1).contains("limit reached"));
}

#[test]
fn a_built_in_exercise_can_be_the_start_of_a_teachers_own() {
    let folder = Folder::with_program(example("tidy.argus"));
    folder.write("mine.toml", folder.argusc("exercises tidy --toml").exits(0));
    assert_eq!(folder.argusc("verify p.argus --exercise mine.toml --json").json(0)["passed"], 1248);
    folder.argusc("verify p.argus --exercise tidyy").is_refused("did you mean tidy?");
    folder.argusc("verify p.argus --exercise none.toml").is_refused("cannot read none.toml");
}
