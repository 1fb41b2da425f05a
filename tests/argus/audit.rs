//! `argusc exercises --check`.

use std::collections::HashSet;

use argus_lithos::argus::runtime::{Command, State, World};
use argus_lithos::argus::{Exercise, Flaw};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::engines::runner;
use crate::support::{Folder, exercise};

#[test]
fn an_exercise_that_should_not_be_set_is_named_with_the_reason() {
    let folder = Folder::new();
    for (text, words) in [
        (
            "walls = ['3,1 east', '4,1 south']\ngoal = { bone = 'held', door = 'open' }",
            "Argus cannot end holding the bone\n",
        ),
        (
            "goal = { at = [1, 1], condition = 'isInside', facing = 'east' }",
            "cannot end with `isInside` true and also end at (1,1)\n",
        ),
        ("walls = ['2,2 east']\ngoal.covers = 'all'", "cannot visit every cell"),
        ("goal = { at = [4, 3], max_actions = 10 }", "and also take at most 10 actions"),
        ("goal.bone_trail = [[1, 1], [2, 1]]", "cannot have the bone lie on"),
        ("goal.at = 'start'", "the empty program passes"),
        ("goal.facing = 'north'\nstarter = 'procedure main { turn; }'", "the starter code passes"),
        ("goal.at = [1, 1]\nsolution = 'procedure main { forward; }'", "into the shut door"),
        ("goal.at = [1, 1]\nsolution = 'procedure main { foward; }'", "does not compile"),
    ] {
        folder.write("e.toml", text);
        let report = folder.argusc("exercises e.toml --check").exits(1);
        assert!(report.contains(words), "{text}\n{report}");
    }
    folder.write("e.toml", "goal = { at = [4, 3], max_actions = 11 }");
    assert!(folder.argusc("exercises e.toml --check").exits(0).contains("can be reached"));
    folder.write("e.toml", "goal = { covers = 'all', max_actions = 12 }");
    assert!(folder.argusc("exercises e.toml --check").exits(0).contains("only a model"));
}

fn can_reach(exercise: &Exercise, world: &World, start: State) -> bool {
    let (mut seen, mut to_do) = (HashSet::from([start]), vec![start]);
    while let Some(state) = to_do.pop() {
        for command in Command::ALL {
            let mut next = state;
            if world.apply(command, &mut next).is_ok() && seen.insert(next) {
                to_do.push(next);
            }
        }
    }
    seen.into_iter().any(|state| {
        let mut judge = exercise.judge(world, start);
        judge.observe(state);
        judge.first_miss().is_none()
    })
}

#[test]
fn reasoning_by_regions_agrees_with_trying_every_action() {
    let walls =
        vec!["1,1 east", "1,1 south", "1,2 south", "2,2 east", "3,1 east", "4,1 south", "2,3 east"];
    let places =
        || select(vec!["'inside'", "'outside'", "'start'", "[1, 1]", "[3, 2]", "'any'", "'any'"]);
    let conditions = vec![
        "true",
        "atBone && !hasBone",
        "!atBone",
        "hasBone && atDoor && !isClear",
        "atX4",
        "!isInside",
    ];
    let cells = || select(vec!["[1, 1]", "[1, 2]", "[2, 2]", "[3, 2]", "[4, 1]"]);
    let doors = select(vec!["open", "shut", "any"]);
    let cases = (
        subsequence(walls, 0..=5),
        places(),
        places(),
        select(conditions),
        doors,
        cells(),
        cells(),
    );
    let result = runner(400).run(&cases, |(walls, at, bone, condition, door, dog, bone_start)| {
        let text = format!(
            "walls = {walls:?}\nstart = {{ at = {dog}, bone = {bone_start} }}
             goal = {{ at = {at}, bone = {bone}, condition = '{condition}', door = '{door}' }}"
        );
        let exercise = exercise(&text);
        let (world, start) = exercise.starts().next().unwrap();
        let is_refused =
            exercise.audit().flaws.iter().any(|flaw| matches!(flaw, Flaw::Unreachable { .. }));
        prop_assert_eq!(is_refused, !can_reach(&exercise, world, start), "{}", text);
        Ok(())
    });
    result.unwrap();
}
