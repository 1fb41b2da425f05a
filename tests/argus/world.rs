//! The runtime's tables against the rules said the slow way, and its pictures.

use argus_lithos::argus::runtime::{
    Bone, Cell, Door, Heading, Picture, Scene, Size, Start, State, Test, Wall, World,
};
use proptest::prelude::*;

use crate::engines::{runner, scene};

fn answer(world: &World, state: State, test: Test) -> bool {
    let State { at, facing, bone, door } = state;
    let ahead = at.toward(facing);
    let in_house = |cell: Cell| [(2, 2), (3, 2)].contains(&(cell.x, cell.y));
    let at_door = at.y == 2 && ahead.y == 2 && at.x + ahead.x == 3;
    let is_walled =
        |wall: Wall| [(at, ahead), (ahead, at)].contains(&(wall.cell, wall.cell.toward(wall.side)));
    match test.name() {
        "atDoor" => at_door,
        "isInside" => in_house(at),
        "isClear" if at_door => door == Door::Open,
        "isClear" => {
            world.size().contains(ahead)
                && in_house(at) == in_house(ahead)
                && !world.walls().any(is_walled)
        }
        "atBone" => [Bone::Held, Bone::At(at)].contains(&bone),
        "hasBone" => bone == Bone::Held,
        name => [
            format!("atx{}", at.x),
            format!("aty{}", at.y),
            format!("facing{facing}"),
            "true".into(),
        ]
        .contains(&name.to_lowercase()),
    }
}

#[test]
fn every_test_gives_the_right_answer_on_every_cell() {
    let result = runner(100).run(
        &scene().prop_filter("small", |s| s.world().size().width() < 200),
        |scene| {
            let world = scene.world();
            for (at, facing) in
                world.size().cells().flat_map(|at| Heading::ALL.map(|facing| (at, facing)))
            {
                let state = State { at, facing, ..scene.state() };
                for test in Test::ALL {
                    prop_assert_eq!(
                        world.senses(&state).holds(test),
                        answer(world, state, test),
                        "{:?} {:?}",
                        test,
                        state
                    );
                }
            }
            Ok(())
        },
    );
    result.unwrap();
}

fn picture(scene: &Scene, crashed: bool) -> String {
    Picture { world: scene.world(), state: scene.state(), crashed, colour: false }.to_string()
}

#[test]
fn pictures() {
    let walls =
        ["4,1 south", "5,3 west", "4,3 south", "3,2 east"].map(|wall| wall.parse().unwrap()).into();
    let walled = Start {
        size: "6x4".parse().ok(),
        walls,
        bone: Some(Bone::Held),
        door: Some(Door::Open),
        ..Start::default()
    };
    let far =
        Start { size: Some(Size::LARGEST), at: Some(Cell::new(4095, 100)), ..Start::default() };
    let pictures = [
        picture(&Scene::default(), false),
        picture(&walled.scene().unwrap(), true),
        picture(&far.scene().unwrap(), false),
    ];
    insta::assert_snapshot!(pictures.join("\n"));
}
