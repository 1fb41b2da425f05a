//! A table as evolution meets it.

use std::sync::{Arc, Mutex};

use lithos_evolve::breed::{Variation, Vocabulary};
use lithos_evolve::formula::{EpsilonLexicase, Formulas, Interval, term_count, tune};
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
use super::formula::{self, FormulaRows};
use super::input::{Input, InputKind};
use super::measure::{Constant, Measures, TOLERANCE};
use super::model::{Model, formula_inputs};
use super::program::ProgramRows;
use super::target::{Range, Target};

/// A table with more inputs than this seldom follows an exact rule that evolution could find.
const MOST_INPUTS_OF_A_RULE: usize = 12;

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

    /// The points of a right answer: 1 for a lone target with two classes, and otherwise 0.
    fn best_points(&self) -> i64 {
        matches!(&self.targets[..], [only] if only.is_boolean()).into()
    }

    /// The points of the program in seat 0 on each of `rows`.
    fn program_points(&self, rows: &ProgramRows, trial: &mut Trial) -> Vec<i64> {
        if self.is_classic {
            return rows.classic_results(&self.targets[0], self.best_points(), trial);
        }
        let mut points = rows.results(&self.targets, self.best_points(), trial);
        let count = points.len() / self.targets.len();
        let others = points.split_off(count);
        others.iter().enumerate().for_each(|(place, result)| points[place % count] += result);
        points
    }

    /// The points of the formula in seat 0 on the training rows, and then on the held-out ones.
    fn formula_points(&self, search: &FormulaSearch, trial: &mut Trial) -> Arc<[i64]> {
        let (genome, known) =
            (trial.genome(0), || search.known.lock().expect("no thread panicked"));
        if let Some((_, points)) = known().iter().find(|it| it.0 == *genome) {
            return points.clone();
        }
        let (terms, mut points) = (
            term_count(genome),
            vec![self.best_points(); self.training.len() + self.held_out.len()],
        );
        let answers = trial.answer_each(0, search.training.inputs(), terms);
        let sums = search.training.sums(answers, terms);
        let (training, held_out) = points.split_at_mut(self.training.len());
        self.charge(training, formula::values(&self.targets, &sums, answers), &self.training);
        let answers = trial.answer_each(0, &search.held_out, terms);
        self.charge(held_out, formula::values(&self.targets, &sums, answers), &self.held_out);
        let (points, mut known) = (Arc::<[i64]>::from(points), known());
        known.insert(0, (genome.clone(), points.clone()));
        known.truncate(4);
        points
    }

    /// Takes the errors of a formula's `values` from `points`. A number's is in whole units beside
    /// programs, and otherwise in multiples of what is tolerated.
    fn charge(&self, points: &mut [i64], values: Vec<Vec<f64>>, rows: &Rows) {
        for (place, values) in values.into_iter().enumerate() {
            let (per_unit, rounding, most) = match self.targets[place].range {
                Range::Numbers if self.programs.is_some() => (1.0, 0.5, i32::MAX.into()),
                Range::Numbers => {
                    (1.0 / (self.constants[place].spread * TOLERANCE), 0.0, i32::MAX.into())
                }
                _ => (1.0, 0.0, 1.0),
            };
            for ((points, value), wanted) in
                points.iter_mut().zip(values).zip(rows.targets[place].numbers())
            {
                *points -=
                    i64::from(((value - wanted).abs() * per_unit + rounding).min(most) as i32);
            }
        }
    }

    /// The best genome of each size, and its measures on the training and held-out rows.
    fn sizes(&self, champion: &Champion) -> Vec<Vec<String>> {
        let parts = || self.parts().filter(|part| part.0 != "test");
        let row = |genome: &Genome| {
            let model = self.model(genome, champion.limits());
            let measures = parts().flat_map(|(part, rows)| {
                self.named(part, &Measures::of(&model, rows, &self.constants))
            });
            let size = ("size".into(), genome.len().to_string());
            [size]
                .into_iter()
                .chain(measures.map(|(name, value)| (name, format!("{value:.4}"))))
                .unzip()
        };
        let (headings, rows): (Vec<Vec<_>>, Vec<Vec<_>>) =
            champion.state.by_size.iter().map(|it| row(&it.genome)).unzip();
        headings.into_iter().take(1).chain(rows).collect()
    }

    fn parts(&self) -> impl Iterator<Item = (&'static str, &Rows)> {
        let test = self.test.iter().map(|rows| ("test", rows));
        [("training", &self.training), ("held-out", &self.held_out)]
            .into_iter()
            .chain(test)
            .filter(|it| it.1.len() > 0)
    }

    /// Each target's measure, with a name such as `test accuracy`.
    fn named(&self, part: &str, measures: &Measures) -> Vec<(String, f64)> {
        let named = |(target, &(measure, value, _)): (&Target, &(&str, f64, String))| match self
            .targets
            .len()
        {
            1 => (format!("{part} {measure}"), value),
            _ => (format!("{part} {measure} of {}", text::excerpt(&target.name)), value),
        };
        self.targets.iter().zip(&measures.targets).map(named).collect()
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

    /// Where a program may give the rule itself, a formula that fits is not yet the end.
    fn can_solve(&self, genome: &Genome) -> bool {
        self.programs.is_none() || self.formula_search(genome).is_none()
    }

    fn vocabulary(&self) -> Vocabulary {
        let floats =
            || Vocabulary { inputs: self.features.len(), floats: true, ..Vocabulary::default() };
        self.programs.as_ref().map_or_else(floats, |programs| programs.vocabulary.clone())
    }

    fn plan(&self, attempt: u32) -> Option<Plan> {
        match self.formula_turn(attempt) {
            // It draws rows of its own.
            Some(_) => {
                Some(Plan { sample: 0, steps: u32::MAX, patience: tune("PAT", 50.0) as u64 })
            }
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

    fn introduction(&self) -> String {
        self.description.clone()
    }

    fn assess(&self, champion: &Champion) -> Assessment {
        let (model, mut assessment) =
            (self.model(champion.genome(), champion.limits()), Assessment::default());
        for (part, rows) in self.parts() {
            let measures = Measures::of(&model, rows, &self.constants);
            assessment.text += &measures.describe(&format!("{part} rows"), &self.targets);
            assessment.measures.extend(self.named(part, &measures));
            if part == "test" && measures.counts_rows {
                assessment.passes_tests = Some(measures.right == measures.rows);
            }
        }
        assessment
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
