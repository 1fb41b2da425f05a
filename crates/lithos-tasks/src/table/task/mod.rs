//! A table as evolution meets it.

mod assessment;
mod points;

use std::sync::{Arc, Mutex};

use lithos_evolve::breed::{Variation, Vocabulary};
use lithos_evolve::formula::{EpsilonLexicase, Formulas, Interval, term_count};
use lithos_evolve::params::Params;
use lithos_evolve::search::{Plan, Sample};
use lithos_evolve::select::{Results, Selector};
use lithos_evolve::{
    Assessment, Champion, Content, Figure, Format, Scorer, Stream, Task, TaskError, Trial,
};
use lithos_machine::engine::{Engine, EngineKind, Inputs};
use lithos_machine::random::derive;
use lithos_machine::source::Language;
use lithos_machine::{Genome, Limits};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::cases::{Cases, ModelKind, Rows};
use super::encoding::Feature;
use super::formula::FormulaRows;
use super::input::{Input, InputKind};
use super::measure::Constant;
use super::model::{Model, formula_inputs};
use super::program::ProgramRows;
use super::target::{Range, Target};

/// A table with more inputs than this seldom follows an exact rule that evolution could find.
const MOST_INPUTS_OF_A_RULE: usize = 12;
/// A classifier ends the run only if it gets this many rows right for each of its instructions.
const ROWS_PER_INSTRUCTION: usize = 20;

/// Scores genomes on the rows of a table.
pub struct Table {
    inputs: Vec<Input>,
    targets: Vec<Target>,
    description: String,
    training: Rows,
    held_out: Rows,
    test: Option<Rows>,
    features: Vec<Feature>,
    constants: Vec<Constant>,
    programs: Option<Programs>,
    formulas: Option<FormulaSearch>,
    is_classic: bool,
}

struct Programs {
    training: ProgramRows,
    held_out: ProgramRows,
    vocabulary: Vocabulary,
    steps: u32,
}

struct FormulaSearch {
    training: FormulaRows,
    held_out: Inputs,
    intervals: Vec<Interval>,
    /// The points of the last few formulas on every row, since each needs a fit to all of them.
    known: Mutex<Vec<(Genome, Arc<[i64]>)>>,
}

impl Table {
    /// The task for a run with these parameters. The seed chooses the rows to hold out.
    pub fn new(cases: &Cases, params: &Params, seed: u64) -> Result<Self, TaskError> {
        cases.check()?;
        let (is_classic, key) = (!params.is_structured(), Stream::Holdout.under(seed));
        if let Some(reason) = against_classic(cases).filter(|_| is_classic) {
            return Err(TaskError(format!(
                "{reason}; this table needs the structured instructions"
            )));
        }
        let kinds = if is_classic {
            &[ModelKind::Program]
        } else {
            cases.model_kinds().map_err(TaskError)?
        };
        let mut order: Vec<_> = (0..cases.rows.len()).collect();
        if cases.held_out > 0 {
            order.shuffle(&mut Pcg64Mcg::seed_from_u64(key));
        }
        let (training, held_out) = order.split_at(order.len() - cases.held_out);
        let (training, held_out) = (cases.rows.pick(training), cases.rows.pick(held_out));
        let features = Feature::all(&cases.inputs, &training.inputs);
        let constant =
            |(target, values): (_, &super::values::Values)| Constant::of(target, values.numbers());
        let constants: Vec<_> = cases.targets.iter().zip(&training.targets).map(constant).collect();
        let programs = || {
            let [training, held_out] =
                [&training, &held_out].map(|rows| ProgramRows::new(&features, rows));
            let (vocabulary, steps) =
                (training.vocabulary(&features, &cases.targets), training.steps(&features));
            Programs { training, held_out, vocabulary, steps }
        };
        let formulas = || {
            let training =
                FormulaRows::new(&features, &cases.targets, &constants, &training, derive(key, 0));
            let held_out = formula_inputs(&features, &held_out.inputs);
            FormulaSearch {
                intervals: training.intervals(),
                training,
                held_out,
                known: Mutex::default(),
            }
        };
        Ok(Self {
            inputs: cases.inputs.clone(),
            targets: cases.targets.clone(),
            description: cases.describe(),
            test: cases.test.clone(),
            programs: kinds.contains(&ModelKind::Program).then(programs),
            is_classic,
            formulas: kinds.contains(&ModelKind::Formula).then(formulas),
            training,
            held_out,
            features,
            constants,
        })
    }

    /// The search that `genome` belongs to, if it is a formula and not a program.
    fn formula_search(&self, genome: &Genome) -> Option<&FormulaSearch> {
        let is_formula =
            || self.programs.is_none() || genome.iter().any(|gene| gene.opcode().is_float());
        self.formulas.as_ref().filter(|_| is_formula())
    }

    /// The search for formulas, if this attempt is its turn. A wide table starts with it and comes back
    /// often; a narrow one gives programs the first attempt, and most of the others.
    fn formula_turn(&self, attempt: u32) -> Option<&FormulaSearch> {
        let is_its_turn = match self.features.len() > MOST_INPUTS_OF_A_RULE {
            true => attempt.is_multiple_of(3),
            false => attempt % 17 == 1,
        };
        self.formulas.as_ref().filter(|_| is_its_turn || self.programs.is_none())
    }

    /// What answers for new rows as `genome` does on a machine of this size.
    pub fn model(&self, genome: &Genome, limits: Limits) -> Model {
        let sums = self.formula_search(genome).map_or_else(
            Vec::new,
            |FormulaSearch { training, .. }| {
                let (mut engine, terms) =
                    (Engine::new(EngineKind::Auto, limits), term_count(genome));
                engine.load(std::slice::from_ref(genome));
                training.sums(engine.runner().answer_each(0, training.inputs(), terms), terms)
            },
        );
        let (inputs, targets, features) =
            (self.inputs.clone(), self.targets.clone(), self.features.clone());
        Model { inputs, targets, features, genome: genome.clone(), limits, sums }
    }
}

/// Why classic genomes cannot take a table, if they cannot.
fn against_classic(cases: &Cases) -> Option<String> {
    let list = cases.inputs.iter().find(|input| input.kind == InputKind::List);
    (cases.against_programs())
        .or(list.map(|input| format!("`{}` holds lists", text::excerpt(&input.name))))
        .or((cases.targets.len() > 1).then(|| "a classic genome has only one answer".into()))
        .or((cases.model == Some(ModelKind::Formula))
            .then(|| "a classic genome is never a formula".into()))
}

impl Task for Table {
    fn format(&self) -> Format {
        Format::Cases(self.training.len())
    }

    fn input_words(&self) -> usize {
        self.features.len()
    }

    fn play(&self, trial: &mut Trial) -> [i64; 2] {
        if let Some(search) = self.formula_search(trial.genome(0)) {
            return [self.formula_points(search, trial)[trial.case], 0];
        }
        let Programs { training, held_out, .. } =
            self.programs.as_ref().expect("it is not a formula");
        let row = match trial.case.checked_sub(self.training.len()) {
            Some(row) => held_out.select(&[row]),
            None => training.select(&[trial.case]),
        };
        [self.program_points(&row, trial)[0], 0]
    }

    fn play_all(&self, trial: &mut Trial) -> Option<Vec<i64>> {
        Some(match self.formula_search(trial.genome(0)) {
            Some(search) => self.formula_points(search, trial)[..self.training.len()].into(),
            None => self.program_points(&self.programs.as_ref()?.training, trial),
        })
    }

    fn pass_mark(&self) -> Option<i64> {
        Some(self.best_points())
    }

    fn has_merit(&self) -> bool {
        true
    }

    /// Less loss is more merit, on one scale for programs and formulas.
    fn merit(&self, trial: &mut Trial, points: &[i64]) -> Option<i64> {
        let errors = points.iter().map(|points| self.best_points() - points);
        let loss = match self.formula_search(trial.genome(0)) {
            Some(search) => search.training.loss(trial).unwrap_or(f64::MAX),
            None if self.targets[0].range == Range::Numbers => {
                errors.sum::<i64>() as f64
                    / (points.len() * self.targets.len()) as f64
                    / self.constants[0].spread
            }
            None => errors.filter(|&error| error > 0).count() as f64 / points.len() as f64,
        };
        // The bits of positive floats are in the floats' own order.
        Some(-(loss.to_bits() as i64))
    }

    /// A formula that fits is not the end where a program may give the rule itself, or where it is
    /// long enough to have learnt the classes by heart.
    fn can_solve(&self, genome: &Genome) -> bool {
        let has_number = self.targets.iter().any(|target| target.range == Range::Numbers);
        let is_convincing =
            has_number || genome.len() * ROWS_PER_INSTRUCTION <= self.training.len();
        self.formula_search(genome).is_none() || self.programs.is_none() && is_convincing
    }

    fn vocabulary(&self) -> Vocabulary {
        let floats =
            || Vocabulary { inputs: self.features.len(), floats: true, ..Vocabulary::default() };
        self.programs.as_ref().map_or_else(floats, |programs| programs.vocabulary.clone())
    }

    fn plan(&self, attempt: u32) -> Option<Plan> {
        match self.formula_turn(attempt) {
            // It draws rows of its own.
            Some(_) => Some(Plan { sample: 0, steps: u32::MAX, patience: 50 }),
            None => Some(Plan::usual(attempt, self.programs.as_ref()?.steps)),
        }
    }

    fn scorer(&self, sample: &Sample) -> Option<Scorer<'_>> {
        if let Some(search) = self.formula_turn(sample.attempt) {
            return Some(search.training.scorer(sample.key));
        }
        let (rows, best) =
            (self.programs.as_ref()?.training.select(&sample.cases), self.best_points());
        Some(Box::new(move |trial| rows.results(&self.targets, best, trial)))
    }

    fn variation(&self, params: &Params, attempt: u32) -> Option<Box<dyn Variation + '_>> {
        let inputs = self.formula_turn(attempt)?.intervals.clone();
        Some(Box::new(Formulas { inputs, max_size: params.max_size as usize }))
    }

    fn selector<'a>(&'a self, results: &Results<'a>) -> Option<Box<dyn Selector + 'a>> {
        // There are results for each case only if Selection is lexicase.
        self.formula_turn(results.attempt).and(results.cases.first())?;
        Some(Box::new(EpsilonLexicase::new(results)))
    }

    fn held_out(&self) -> usize {
        self.held_out.len()
    }

    fn picture(&self, trial: &mut Trial) -> String {
        self.model(trial.genome(0), trial.limits()).outline().unwrap_or_default()
    }

    fn introduction(&self) -> String {
        self.description.clone()
    }

    fn assess(&self, champion: &Champion) -> Assessment {
        self.assessment(champion)
    }

    fn figures(&self, champion: &Champion, _: usize) -> Vec<Figure> {
        let sizes = self.sizes(champion);
        let (title, note) = (
            "The best of each size".into(),
            "`export` and `predict` take one with `--size`.".into(),
        );
        Vec::from_iter((sizes.len() > 2).then_some(Figure {
            title,
            note,
            content: Content::Table(sizes),
        }))
    }

    fn languages(&self) -> &'static [&'static str] {
        &Language::NAMES
    }

    fn outline(&self, champion: &Champion) -> Option<Result<String, TaskError>> {
        Some(self.model(champion.genome(), champion.limits()).outline())
    }

    fn source(&self, champion: &Champion, language: &str) -> Result<String, TaskError> {
        let language = Language::named(language)
            .ok_or_else(|| TaskError(format!("a table cannot write {language}")))?;
        self.model(champion.genome(), champion.limits()).source(language)
    }
}
