//! A genome with all that it needs to answer for new rows, and nothing of the rows that it learnt from.

use std::ops::Range as Span;

use lithos_evolve::TaskError;
use lithos_machine::engine::{Engine, EngineKind, Inputs, Runner};
use lithos_machine::source::{Class, Function, Language, Meaning, Parameter, Source, Sum};
use lithos_machine::{Genome, Limits, float_word};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::encoding::{Feature, Form};
use super::formula;
use super::input::{Input, InputKind};
use super::number;
use super::sheet::Sheet;
use super::target::{Answer, Range, Target};
use super::values::Values;

/// How many rows a thread answers at a time.
const BATCH: usize = 8192;

/// What a run of the table task has learnt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub(super) inputs: Vec<Input>,
    pub(super) targets: Vec<Target>,
    pub(super) features: Vec<Feature>,
    pub(super) genome: Genome,
    pub(super) limits: Limits,
    /// For a formula, each target's sum of the terms, or its sum for each class. A program has none.
    pub(super) sums: Vec<Vec<Sum>>,
}

impl Model {
    /// The genome itself.
    pub fn genome(&self) -> &Genome {
        &self.genome
    }

    /// The name of each target.
    pub fn target_names(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|target| target.name.as_str())
    }

    /// For each target, the answer for each row of `sheet`. Inputs are found by name.
    pub fn predict(&self, sheet: &Sheet) -> Result<Vec<Vec<Answer>>, TaskError> {
        self.predict_on(sheet, EngineKind::Auto)
    }

    /// As [`Model::predict`], on an engine of this kind.
    pub fn predict_on(
        &self,
        sheet: &Sheet,
        engine: EngineKind,
    ) -> Result<Vec<Vec<Answer>>, TaskError> {
        let columns =
            self.inputs.iter().map(|input| input.read(sheet)).collect::<Result<Vec<_>, _>>()?;
        for feature in self.features.iter().filter(|_| self.sums.is_empty()) {
            if let Some(row) = feature.wholes(&columns).position(|word| word.is_none()) {
                let complaint = "is not a whole number of 32 bits, which this champion needs; evolve a formula for such inputs";
                return Err(sheet.bad_cell(
                    row,
                    sheet.require(&self.inputs[feature.column].name)?,
                    complaint,
                ));
            }
        }
        let answers = |(target, values): (&Target, Vec<f64>)| {
            values.into_iter().map(|it| target.answer(it)).collect()
        };
        Ok(self.targets.iter().zip(self.values(&columns, engine)).map(answers).collect())
    }

    /// For each target, the value for each row of these input columns, or NaN where there is none.
    pub(super) fn values(&self, columns: &[Values], engine: EngineKind) -> Vec<Vec<f64>> {
        let mut engine = Engine::new(engine, self.limits);
        engine.load(std::slice::from_ref(&self.genome));
        let rows = columns[0].len();
        let batch = |runner: &mut Runner, first: usize| {
            let picked = |rows: Span<usize>| {
                columns.iter().map(move |it| it.pick(&Vec::from_iter(rows.clone())))
            };
            let columns: Vec<_> = picked(first..rows.min(first + BATCH)).collect();
            if self.sums.is_empty() {
                self.run_program(runner, &columns)
            } else {
                self.run_formula(runner, &columns)
            }
        };
        let batches: Vec<_> =
            (0..rows).into_par_iter().step_by(BATCH).map_init(|| engine.runner(), batch).collect();
        (0..self.targets.len())
            .map(|target| batches.iter().flat_map(|it| &it[target]).copied().collect())
            .collect()
    }

    fn run_program(&self, runner: &mut Runner, columns: &[Values]) -> Vec<Vec<f64>> {
        let (inputs, targets) = (program_inputs(&self.features, columns), self.targets.len());
        let mut has_answer = vec![true; inputs.count()];
        for feature in &self.features {
            has_answer
                .iter_mut()
                .zip(feature.wholes(columns))
                .for_each(|(has, word)| *has &= word.is_some());
        }
        let mut words = vec![vec![0; inputs.count()]; targets];
        if self.genome.is_classic() {
            // The classic machine answers even when it times out.
            words[0] = runner.run_each(0, &inputs, 0).iter().map(|output| output.top).collect();
        } else {
            let answers = runner.answer_each(0, &inputs, targets);
            words
                .iter_mut()
                .enumerate()
                .for_each(|(target, words)| words.copy_from_slice(answers.column(target)));
            has_answer
                .iter_mut()
                .zip(answers.timed_out())
                .for_each(|(has, &timed_out)| *has &= timed_out == 0);
        }
        let values = |(target, words): (&Target, Vec<i32>)| {
            let value = |(word, &has): (i32, &bool)| {
                if has { target.decode(word).into() } else { f64::NAN }
            };
            words.into_iter().zip(&has_answer).map(value).collect()
        };
        self.targets.iter().zip(words).map(values).collect()
    }

    fn run_formula(&self, runner: &mut Runner, columns: &[Values]) -> Vec<Vec<f64>> {
        let inputs = formula_inputs(&self.features, columns);
        let answers = runner.answer_each(0, &inputs, self.sums[0][0].weights.len());
        formula::values(&self.targets, &self.sums, answers)
    }

    /// A file that defines a function `predict`, whose parameters are the input columns.
    pub fn source(&self, language: Language) -> Result<String, TaskError> {
        self.function().print(language).map_err(unprintable)
    }

    /// The function `predict` in Python, without the helpers that it calls.
    pub(super) fn outline(&self) -> Result<String, TaskError> {
        self.function().print_without_helpers(Language::Python).map_err(unprintable)
    }

    fn function(&self) -> Function<'_> {
        let category = |feature: &Feature| match (&self.inputs[feature.column].kind, feature.form) {
            (InputKind::Categories(names), Form::Is { category, .. }) => {
                Some(names[category].as_str())
            }
            _ => None,
        };
        let mut parameters: Vec<_> =
            self.inputs.iter().map(|it| (it.name.as_str(), Parameter::List)).collect();
        for feature in &self.features {
            parameters[feature.column].1 = match (feature.form, &self.inputs[feature.column].kind) {
                (Form::Number { fill, .. }, _) if self.sums.is_empty() => {
                    Parameter::Whole { fill: fill as i32 }
                }
                (Form::Number { fill, offset, unit }, _) => {
                    Parameter::Number { fill, offset, unit }
                }
                (Form::Is { commonest, .. }, InputKind::Categories(names)) => {
                    Parameter::Text { fill: &names[commonest] }
                }
                _ => Parameter::List,
            };
        }
        let answers = self.targets.iter().enumerate();
        Function {
            genome: &self.genome,
            limits: self.limits,
            parameters,
            inputs: self
                .features
                .iter()
                .map(|it| Source { parameter: it.column, category: category(it) })
                .collect(),
            answers: answers
                .map(|(place, it)| (it.name.as_str(), meaning(it, self.sums.get(place))))
                .collect(),
            missing: &number::MISSING,
        }
    }
}

fn meaning<'a>(target: &'a Target, sums: Option<&'a Vec<Sum>>) -> Meaning<'a> {
    let classes: Vec<_> = match &target.range {
        Range::NumberedClasses(values) => {
            values.iter().map(|&value| Class::Number(value)).collect()
        }
        Range::NamedClasses(names) => names.iter().map(|name| Class::Text(name)).collect(),
        Range::Mixed(_) => return Meaning::Labelled(target.labels()),
        Range::Numbers => return sums.map_or(Meaning::Word, |sums| Meaning::Sum(&sums[0])),
    };
    match sums {
        Some(sums) => Meaning::Best(classes.into_iter().zip(sums).collect()),
        None if target.is_boolean() => Meaning::Truth([classes[0], classes[1]]),
        None => Meaning::Bounded(target.classes().into_iter().zip(classes).collect()),
    }
}

fn unprintable(reason: impl std::fmt::Display) -> TaskError {
    TaskError(format!("this genome has no source code, as {reason}"))
}

/// What a program is given for each row. A value that no word holds becomes 0.
pub(super) fn program_inputs(features: &[Feature], columns: &[Values]) -> Inputs {
    let rows = columns[0].len();
    let words = |feature: &Feature| match &columns[feature.column] {
        Values::Lists(lists) => lists.iter().map(|list| list.len() as i32).collect(),
        Values::Numbers(_) => feature.wholes(columns).map(Option::unwrap_or_default).collect(),
    };
    let inputs = Inputs::from_columns(rows, features.iter().map(words).collect());
    let Some(last) = features.iter().rposition(|feature| feature.form == Form::List) else {
        return inputs;
    };
    let list = |feature: &Feature, row| {
        columns[feature.column].lists().get(row).cloned().unwrap_or_default()
    };
    inputs.with_lists(
        (0..rows).map(|row| features[..=last].iter().map(|it| list(it, row)).collect()).collect(),
    )
}

/// What a formula is given for each row.
pub(super) fn formula_inputs(features: &[Feature], columns: &[Values]) -> Inputs {
    let words = |feature: &Feature| feature.floats(columns).map(float_word).collect();
    Inputs::from_columns(columns[0].len(), features.iter().map(words).collect())
}
