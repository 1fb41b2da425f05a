//! Worlds as TOML text. An exercise file is a world file with more keys.

use std::fmt::Write;

use argus_runtime::{Bone, Cell, Scene, Start, State};

use crate::choice::Choice;
use crate::document::{Document, Plan, from_toml};
use crate::{Diagnostic, Source};

/// What a world file says; [`Start::scene`] succeeds for it. Of several layouts, this is the first.
pub fn parse(source: &Source) -> Result<Start, Box<Diagnostic>> {
    Ok(layouts(source)?.swap_remove(0))
}

/// What a file says of each of its layouts, of which there is at least one. A part of the start that
/// ranges is as the layout's picture shows it, or else left unsaid.
pub fn layouts(source: &Source) -> Result<Vec<Start>, Box<Diagnostic>> {
    let start = |Plan { size, drawn, choices, .. }| {
        let chosen = Start {
            size: Some(size),
            walls: Vec::new(),
            at: choices.at.and_then(Choice::only),
            facing: choices.facing.and_then(Choice::only),
            bone: choices.bone.and_then(Choice::only),
            door: choices.door.and_then(Choice::only),
        };
        chosen.over(drawn)
    };
    Ok(from_toml::<Document>(source)?.plans(source)?.into_iter().map(start).collect())
}

/// A world file from which [`parse`] gives this scene again.
pub fn write(scene: &Scene) -> String {
    let (world, State { at, facing, bone, door }) = (scene.world(), scene.state());
    let mut text = format!("size = \"{}\"\n", world.size());
    if world.walls().len() > 0 {
        let walls: String = world.walls().map(|wall| format!("    \"{wall}\",\n")).collect();
        let _ = writeln!(text, "walls = [\n{walls}]");
    }
    let cell = |Cell { x, y }| format!("[{x}, {y}]");
    let (at, bone) = (cell(at), if let Bone::At(at) = bone { cell(at) } else { "\"held\"".into() });
    text + &format!(
        "\n[start]\nat = {at}\nfacing = \"{facing}\"\nbone = {bone}\ndoor = \"{door}\"\n"
    )
}
