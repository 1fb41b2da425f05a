//! Exercises as the page shows them. The model solution is never among what is sent.

use std::hash::{DefaultHasher, Hasher};

use argus_core::{Exercise, Recursion};
use serde::Serialize;

use crate::world::SceneView;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Exercise"))]
pub struct ExerciseView {
    id: String,
    /// Changes when the exercise's file does.
    version: String,
    title: String,
    statement: String,
    hints: Vec<String>,
    starter: Option<String>,
    recursion: bool,
    requirements: Vec<RequirementView>,
    starts: u64,
    layouts: Vec<LayoutView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Requirement"))]
struct RequirementView {
    text: String,
    points: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Layout"))]
struct LayoutView {
    name: String,
    /// With the start that is easiest to think about.
    scene: SceneView,
}

impl ExerciseView {
    pub fn new(exercise: &Exercise) -> Self {
        let requirements = (exercise.goal.iter())
            .map(|each| RequirementView { text: each.sentence(), points: each.points });
        let layouts = exercise.layouts().iter().map(|layout| LayoutView {
            name: layout.name.clone(),
            scene: SceneView::of_start(layout.world(), layout.usual_start()),
        });
        Self {
            id: exercise.id.clone(),
            version: version(exercise),
            title: exercise.title.clone(),
            statement: exercise.statement.clone(),
            hints: exercise.hints.clone(),
            starter: exercise.starter.clone(),
            recursion: exercise.recursion == Recursion::Allowed,
            requirements: requirements.collect(),
            starts: exercise.start_count(),
            layouts: layouts.collect(),
        }
    }
}

/// Another release may hash differently, which only makes the page verify its proofs again.
pub fn version(exercise: &Exercise) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(exercise.text.as_bytes());
    format!("{:x}", hasher.finish())
}
