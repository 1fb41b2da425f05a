//! Exercises: layouts with their starts, a goal, and what students are told.

mod audit;
mod course;
mod goal;
mod judge;
mod layout;
mod reach;

use argus_runtime::{DEFAULT_MAX_STEPS, State, World};
pub use audit::{Audit, Flaw};
pub use course::{Course, ExerciseError};
pub use goal::Requirement;
pub use judge::Judge;
pub use layout::Layout;
use text::printable;

use crate::choice::Choices;
use crate::document::{Document, Parsed, from_toml};
use crate::{Diagnostic, Recursion, Source, Span};

/// The most starts that an exercise can have.
const MAX_STARTS: u64 = 10_000_000;

/// A set of starts, and a goal to reach from each.
#[derive(Debug, Clone)]
pub struct Exercise {
    /// A built-in name, or the path of the file.
    pub name: String,
    /// The name without its folder or `.toml`. Students name their files after it.
    pub id: String,
    /// One line; the `id`, if the file gives none.
    pub title: String,
    /// What students are told to do.
    pub statement: String,
    /// Help for those who ask, the gentlest first.
    pub hints: Vec<String>,
    /// The program that students begin with.
    pub starter: Option<String>,
    /// The model solution, which is not for students' eyes.
    pub solution: Option<String>,
    /// The text of the file, without the model solution.
    pub text: String,
    /// Whether solutions may be recursive.
    pub recursion: Recursion,
    /// The steps that one program may take over all starts together.
    pub budget: u64,
    /// A run passes if it finishes and meets all of these.
    pub goal: Vec<Requirement>,
    layouts: Vec<Layout>,
}

impl Exercise {
    /// To finish, from every state of a world. It goes by the name of the world's file, if any.
    pub fn finishing(
        name: &str,
        world: World,
        recursion: Recursion,
    ) -> Result<Self, Box<Diagnostic>> {
        let (size, reset) = (world.size().to_string(), world.reset());
        let layouts = vec![Layout::new(size, world, reset, Choices::EVERY_STATE)];
        let statement = "Finish, from every state of the world.".into();
        Ok(Self { statement, recursion, ..Self::without_goal(name, layouts)? })
    }

    fn without_goal(name: &str, layouts: Vec<Layout>) -> Parsed<Self> {
        let starts: u64 = layouts.iter().map(Layout::start_count).sum();
        if starts > MAX_STARTS {
            let message = format!("there are more starts than the limit of {MAX_STARTS}");
            let help = "use a smaller world, or let fewer parts of the start range";
            return Err(Diagnostic::error(Span::at(0), message).help(help).into());
        }
        let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let stem = file.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("toml"));
        let id = printable(stem.map_or(file, |(stem, _)| stem), usize::MAX);
        Ok(Self {
            name: name.into(),
            title: id.clone(),
            id,
            statement: String::new(),
            hints: Vec::new(),
            starter: None,
            solution: None,
            text: String::new(),
            recursion: Recursion::Forbidden,
            budget: (starts * 10_000).clamp(10_000_000, DEFAULT_MAX_STEPS),
            goal: Vec::new(),
            layouts,
        })
    }

    /// Reads an exercise file.
    pub fn parse(source: &Source) -> Result<Self, Box<Diagnostic>> {
        let file: Document = from_toml(source)?;
        let (mut layouts, mut goal) = (Vec::new(), Vec::new());
        for plan in file.plans(source)? {
            // The goal is the same each time, but its cells must lie within every layout.
            goal = goal::read(&file, plan.size)?;
            let drawn = argus_runtime::Start { size: Some(plan.size), ..plan.drawn };
            let (world, usual) = drawn.scene().expect("the plan was checked").into_parts();
            layouts.push(Layout::new(plan.name, world, usual, plan.choices));
        }
        let mut text = source.text().to_owned();
        if let Some(solution) = &file.solution {
            // TOML puts a key on the line where its value starts, and no other key where that ends.
            let line = |offset| source.line_span(source.line_of(offset));
            text.replace_range(
                line(solution.span().start).to(line(solution.span().end)).range(),
                "",
            );
        }
        let lines = |text: &String| text.replace("\r\n", "\n");
        let bare = Self::without_goal(source.name(), layouts)?;
        Ok(Self {
            title: file
                .title
                .filter(|title| !title.trim().is_empty())
                .map_or(bare.title, |title| printable(title.trim(), 100)),
            statement: lines(&file.statement.unwrap_or_default()).trim().into(),
            hints: file.hints.iter().map(|hint| lines(hint).trim().into()).collect(),
            starter: file.starter.as_ref().map(lines),
            solution: file.solution.map(|solution| lines(solution.get_ref())),
            text,
            recursion: if file.recursion { Recursion::Allowed } else { Recursion::Forbidden },
            budget: file.steps.map_or(bare.budget, Into::into),
            goal,
            ..bare
        })
    }

    /// At least one layout.
    pub fn layouts(&self) -> &[Layout] {
        &self.layouts
    }

    /// The world of each layout.
    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        self.layouts.iter().map(Layout::world)
    }

    /// How many starts there are, over all layouts.
    pub fn start_count(&self) -> u64 {
        self.layouts.iter().map(Layout::start_count).sum()
    }

    /// Every start, in a fixed order.
    pub fn starts(&self) -> impl Iterator<Item = (&World, State)> {
        self.layouts.iter().flat_map(|layout| layout.starts().map(|start| (layout.world(), start)))
    }

    /// The index of a layout that has this world, and this state of it among its starts.
    pub fn layout_of(&self, world: &World, state: State) -> Option<usize> {
        self.layouts.iter().position(|layout| layout.world() == world && layout.has_start(state))
    }

    /// The points of a program that passes.
    pub fn out_of(&self) -> f64 {
        total(self.goal.iter().map(|requirement| requirement.points))
    }

    /// Whether a state meets all of the goal that depends neither on the start nor on the run.
    pub fn may_end(&self, world: &World, state: State) -> bool {
        let judge = Judge::new(&[], world, state);
        self.goal.iter().filter(|each| each.rule.is_absolute()).all(|each| judge.meets(each))
    }

    /// Whether the goal asks something of the program's text, which a run alone cannot show.
    pub fn judges_program(&self) -> bool {
        self.goal.iter().any(Requirement::is_about_program)
    }

    /// A judge for the run from one of the starts.
    pub fn judge<'a>(&'a self, world: &'a World, start: State) -> Judge<'a> {
        Judge::new(&self.goal, world, start)
    }
}

/// The sum of points, which have two decimals, without the stray digits of binary fractions.
pub fn total(points: impl IntoIterator<Item = f64>) -> f64 {
    points.into_iter().fold(0.0, |sum, each| sum + (each * 100.0).round()) / 100.0
}
