//! A table as evolution meets it.

use lithos_evolve::Stream;
use lithos_evolve::{Assessment, Champion, Format, Task, TaskError, Trial};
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
use super::input::Input;
use super::measure::{Constant, Measures};
use super::model::{Model, program_inputs};
use super::target::Target;

/// The key of every run, so that a genome is a function of its row and cannot pass by luck.
const KEY: u64 = 0;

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
    /// What a program is given for the training rows, and for the held-out ones.
    words: Option<[Inputs; 2]>,
    formulas: Option<FormulaRows>,
}

impl Table {
    /// The seed chooses the rows to hold out.
    pub fn new(cases: &Cases, seed: u64) -> Result<Self, TaskError> {
        cases.check()?;
        let (kinds, key) = (cases.model_kinds().map_err(TaskError)?, Stream::Holdout.under(seed));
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
        let words = || [&training, &held_out].map(|rows| program_inputs(&features, &rows.inputs));
        let formulas =
            || FormulaRows::new(&features, &cases.targets, &constants, &training, derive(key, 0));
        Ok(Self {
            inputs: cases.inputs.clone(),
            targets: cases.targets.clone(),
            description: cases.describe(),
            test: cases.test.clone(),
            words: kinds.contains(&ModelKind::Program).then(words),
            formulas: kinds.contains(&ModelKind::Formula).then(formulas),
            training,
            held_out,
            features,
            constants,
        })
    }

    /// The rows that `genome` is fitted to, if it is a formula and not a program.
    fn formula_rows(&self, genome: &Genome) -> Option<&FormulaRows> {
        let is_formula = self.words.is_none() || genome.iter().any(|gene| gene.opcode().is_float());
        self.formulas.as_ref().filter(|_| is_formula)
    }

    /// What answers for new rows as `genome` does on a machine of this size.
    pub fn model(&self, genome: &Genome, limits: Limits) -> Model {
        let sums = self.formula_rows(genome).map_or_else(Vec::new, |rows| {
            let mut engine = Engine::new(EngineKind::Auto, limits);
            engine.load(std::slice::from_ref(genome));
            rows.sums(&mut engine.runner())
        });
        let (inputs, targets, features) =
            (self.inputs.clone(), self.targets.clone(), self.features.clone());
        Model { inputs, targets, features, genome: genome.clone(), limits, sums }
    }

    /// A classic genome's points for a row: 1 or 0 for a class of two, and otherwise minus its error.
    #[inline]
    fn points(&self, top: i32, wanted: f64) -> i64 {
        let target = &self.targets[0];
        i64::from(target.is_boolean()) - i64::from(target.decode(top).abs_diff(wanted as i32))
    }
}

impl Task for Table {
    fn format(&self) -> Format {
        Format::Cases(self.training.len())
    }

    fn input_words(&self) -> usize {
        self.features.len()
    }

    fn play(&self, trial: &mut Trial) -> [i64; 2] {
        let Some([training, held_out]) = &self.words else { return [-1, 0] };
        let (inputs, rows, row) = match trial.case.checked_sub(training.count()) {
            Some(row) => (held_out, &self.held_out, row),
            None => (training, &self.training, trial.case),
        };
        let top = trial.run(0, inputs.get(row, &mut Vec::new()), KEY).top;
        [self.points(top, rows.targets[0].numbers()[row]), 0]
    }

    fn play_all(&self, trial: &mut Trial) -> Option<Vec<i64>> {
        let outputs = trial.run_each(0, &self.words.as_ref()?[0], KEY);
        Some(
            outputs
                .iter()
                .zip(self.training.targets[0].numbers())
                .map(|(it, &wanted)| self.points(it.top, wanted))
                .collect(),
        )
    }

    fn pass_mark(&self) -> Option<i64> {
        Some(self.targets[0].is_boolean().into())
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
        let parts = [
            ("training", Some(&self.training)),
            ("held-out", Some(&self.held_out)),
            ("test", self.test.as_ref()),
        ];
        for (part, rows) in parts {
            let Some(rows) = rows.filter(|rows| rows.len() > 0) else { continue };
            let measures = Measures::of(&model, rows, &self.constants);
            assessment.text += &measures.describe(&format!("{part} rows"), &self.targets);
            for (target, &(measure, value, _)) in self.targets.iter().zip(&measures.targets) {
                let of = if self.targets.len() > 1 {
                    format!(" of {}", text::excerpt(&target.name))
                } else {
                    String::new()
                };
                assessment.measures.push((format!("{part} {measure}{of}"), value));
            }
            if part == "test" && measures.counts_rows {
                assessment.passes_tests = Some(measures.right == measures.rows);
            }
        }
        assessment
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
