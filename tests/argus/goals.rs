//! Each kind of goal, and the points that a program earns.

use argus_lithos::argus::{Exercise, verify};

use crate::support::{Folder, example, exercise, program};

const HOMEWORK: [&str; 5] = ["mazes", "two-procedures", "action-budget", "every-cell", "return"];

fn homework(name: &str) -> Exercise {
    exercise(&example(&format!("../homework/{name}.toml")))
}

/// The first reason why a program fails, and its points.
fn judge(text: &str, exercise: &Exercise) -> (String, f64) {
    let program = program(text);
    let result = verify(&program, exercise);
    (result.failures.first().map(|first| result.reason(first)).unwrap_or_default(), result.points())
}

#[test]
fn the_example_homework_passes_right_solutions_and_fails_plausible_wrong_ones() {
    let wrong = [
        // It follows a corridor, but never takes a side turning.
        ("while (!atBone) { while (!isClear) turn; forward; } pickup;", "never ends"),
        (
            "bark; forward; while (!atBone) { if (isClear) forward; else turn; } pickup;
             while (!(atX1 && atY2)) { if (isClear) forward; else turn; } turn; forward; drop;",
            "at least 2 procedures besides `main`; it uses 0",
        ),
        (
            "bark; forward; turn; turn; turn; forward; turn; turn; turn; while (isClear) forward;",
            "at most 11 actions; he took 12",
        ),
        (
            "turn; turn; forward; turn; turn; forward; bark; forward;
             while (!(atX1 && atY3)) { if (isClear) forward; else turn; }",
            "visit every cell; he missed (4,2)",
        ),
        (
            "while (!(atX4 && atY3)) { if (isClear) forward; else turn; }
             while (!(atX1 && atY1)) { if (isClear) forward; else turn; }",
            "end on his first cell",
        ),
    ];
    for (name, (body, words)) in HOMEWORK.into_iter().zip(wrong) {
        let exercise = homework(name);
        let right = judge(exercise.solution.as_ref().unwrap(), &exercise);
        assert_eq!(right, (String::new(), exercise.out_of()), "{name}");
        let (reason, points) = judge(&format!("procedure main {{ {body} }}"), &exercise);
        assert!(reason.contains(words) && points < exercise.out_of(), "{name}: {reason}");
    }
}

#[test]
fn each_rule_tells_a_run_that_meets_it_from_one_that_nearly_does() {
    let start = "start = { at = [1, 1], facing = 'east', bone = [2, 1] }";
    for (goal, right, wrong) in [
        ("facing = 'start'", "forward;", "turn;"),
        ("facing = 'right'", "turn;", "turn; turn; turn;"),
        ("facing = 'left'", "turn; turn; turn;", "turn;"),
        ("at = 'far-end'", "while (isClear) forward;", "forward; forward;"),
        ("bone = 'start'", "forward; pickup; drop;", "forward; pickup;"),
        ("door = 'start'", "", "turn; forward; turn; turn; turn; bark;"),
        (
            "visits = [[3, 1], [2, 1]]",
            "forward; forward; turn; turn; forward;",
            "forward; forward;",
        ),
        ("visits = [[2, 1], 'start']", "forward; turn; turn; forward;", "forward;"),
        (
            "bone_trail = [[2, 1], [3, 1]]",
            "forward; pickup; forward; drop;",
            "forward; pickup; forward; forward; drop; pickup; turn; turn; forward; drop;",
        ),
        ("max_actions = 2", "turn; turn;", "turn; turn; turn;"),
        ("max_statements = 2", "{ if (true) turn; } assert(true);", "if (true) turn; else turn;"),
        (
            "min_procedures = 1",
            "a; } procedure a { turn;",
            "a; } procedure a {} procedure b { turn;",
        ),
    ] {
        let exercise = exercise(&format!("{start}\n[goal]\n{goal}"));
        let passes = |body| judge(&format!("procedure main {{ {body} }}"), &exercise).0.is_empty();
        assert_eq!([passes(right), passes(wrong)], [true, false], "{goal}");
    }
}

#[test]
fn doing_nothing_earns_nothing() {
    let built_in = Exercise::names().filter_map(Exercise::built_in);
    for exercise in built_in.chain(HOMEWORK.map(homework)) {
        for text in [
            "procedure main {}",
            "procedure main { a; b; } procedure a { turn; turn; } procedure b { a; }",
        ] {
            assert_eq!(judge(text, &exercise).1, 0.0, "{}: {text}", exercise.title);
        }
    }
}

#[test]
fn forgetting_the_door_costs_little() {
    let forgetful = example("tidy.argus").replace("turn;\n    bark;", "turn;");
    let tidy = Exercise::built_in("tidy").unwrap();
    let without_points = exercise(tidy.text.split("[points]").next().unwrap());
    for exercise in [tidy, without_points] {
        let (reason, points) = judge(&forgetful, &exercise);
        assert!(reason.contains("door shut"), "{reason}");
        assert!((0.7..=0.8).contains(&(points / exercise.out_of())), "{points}");
    }
}

#[test]
fn points_follow_the_starts_and_requirements_that_are_met() {
    let exercise = exercise(
        "start.facing = 'any'\ngoal = { facing = 'north', max_actions = 5 }\npoints = { facing = 6, max_actions = 1.5 }",
    );
    // Of the three starts that take work it solves one, and it keeps the fourth as it was.
    let (_, points) = judge("procedure main { if (facingWest) turn; }", &exercise);
    assert_eq!(points, 6.0 * (1.0 + 1.0 / 3.0) / 4.0 + 1.5 / 3.0);
}

#[test]
fn a_course_is_published_without_its_solutions() {
    let folder = Folder::new();
    for name in HOMEWORK.into_iter().chain(["course"]) {
        folder.write(&format!("mine/{name}.toml"), example(&format!("../homework/{name}.toml")));
    }
    folder.argusc("exercises mine/course.toml --publish mine").is_refused("source files");
    for _ in 0..2 {
        folder.argusc("exercises mine/course.toml --publish site").exits(0);
    }
    let [mine, site] =
        ["mine", "site"].map(|at| folder.argusc(&format!("exercises {at}/course.toml")).exits(0));
    assert_eq!((mine.lines().count(), &mine), (11, &site));
    for name in HOMEWORK {
        let (copy, original) =
            (exercise(&folder.read(&format!("site/{name}.toml"))), homework(name));
        assert_eq!(
            (copy.solution, copy.starter, copy.hints),
            (None, original.starter, original.hints)
        );
    }
    assert!(
        folder.argusc("exercises mine/return.toml --hints").exits(0).starts_with("1. The bone")
    );
    folder.argusc("verify p.argus --exercise mine/course.toml").is_refused("is a course");
    for (entries, words) in [
        ("'tidy', 'tidyy'", "did you mean tidy?"),
        ("'none.toml'", "cannot read none.toml"),
        ("'mine/mazes.toml', 'site/mazes.toml'", "already has an exercise called mazes"),
        ("'c.toml'", "is a course"),
        ("", "1 to 200 exercises"),
    ] {
        folder.write("c.toml", format!("exercises = [{entries}]"));
        folder.argusc("exercises c.toml").is_refused(words);
    }
}
