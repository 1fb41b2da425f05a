//! What the page opens with.

use argus_core::runtime::{Scene, Start};
use argus_core::{Course, Exercise, Source};
use serde::Serialize;

use crate::exercises::ExerciseView;
use crate::world::SceneView;
use crate::{Answer, MAX_PROGRAM_BYTES, Refusal};

/// The exercises on offer, and perhaps a program to open.
pub struct Session {
    program: Option<Source>,
    course: Course,
    /// The id of the exercise to begin with.
    chosen: Option<String>,
}

/// The built-in course, beginning in free play.
impl Default for Session {
    fn default() -> Self {
        Self { program: None, course: Course::built_in(), chosen: None }
    }
}

impl Session {
    /// Offers a course and nothing else, beginning with its first exercise.
    pub fn of_course(course: Course) -> Self {
        let chosen = course.exercises.first().map(|exercise| exercise.id.clone());
        Self { program: None, course, chosen }
    }

    /// Begins with an exercise. It joins the built-in course, in the place of any with the same id.
    pub fn of_exercise(exercise: Exercise) -> Self {
        let mut session = Self { chosen: Some(exercise.id.clone()), ..Self::default() };
        let exercises = &mut session.course.exercises;
        match exercises.iter_mut().find(|known| known.id == exercise.id) {
            Some(known) => *known = exercise,
            None => exercises.insert(0, exercise),
        }
        session
    }

    /// Has the editor open a program.
    pub fn with_program(self, program: Option<Source>) -> Self {
        Self { program, ..self }
    }

    /// One of the exercises on offer. A request's id is never taken for a path.
    pub(crate) fn exercise(&self, id: &str) -> Answer<&Exercise> {
        (self.course.exercises.iter().find(|exercise| exercise.id == id))
            .ok_or_else(|| Refusal("that exercise is not on offer".into()))
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Setup {
    file: Option<ProgramFile>,
    /// The title of the course.
    course: String,
    exercises: Vec<ExerciseView>,
    /// The id of the exercise to begin with.
    chosen: Option<String>,
    /// The usual world.
    world: SceneView,
    limits: Limits,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ProgramFile {
    name: String,
    text: String,
}

/// The largest files, in bytes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Limits {
    program: u64,
    world: u64,
}

pub fn setup(session: &Session, (): ()) -> Answer<Setup> {
    let file =
        |source: &Source| ProgramFile { name: source.name().into(), text: source.text().into() };
    Ok(Setup {
        file: session.program.as_ref().map(file),
        course: session.course.title.clone(),
        exercises: session.course.exercises.iter().map(ExerciseView::new).collect(),
        chosen: session.chosen.clone(),
        world: SceneView::new(&Scene::default()),
        limits: Limits { program: MAX_PROGRAM_BYTES, world: Start::FILE_LIMIT },
    })
}
