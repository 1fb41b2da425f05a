//! A table as a run stores it: how its columns were read, and its rows.

use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use text::excerpt;

use super::describe::quoted;
use super::input::{Input, InputKind, Omission};
use super::sheet::Sheet;
use super::target::{Answer, Range, Target, TargetKind};
use super::values::Values;
use lithos_evolve::TaskError;

/// A genome answers with the top of its stack and with its variables.
const MAX_TARGETS: usize = 9;

/// What kind of model to search for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModelKind {
    /// Whole-number arithmetic, branches and loops that give every row exactly.
    Program,
    /// A weighted sum of terms that comes close.
    Formula,
}

impl FromStr for ModelKind {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "program" => Ok(Self::Program),
            "formula" => Ok(Self::Formula),
            _ => Err("choose program or formula"),
        }
    }
}

/// The choices that a user can make about a table. The default leaves them all to its cells.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    /// The columns to compute: by default `output1`, `output2` and so on, or else the last.
    pub targets: Vec<String>,
    /// Columns that are not inputs.
    pub ignore: Vec<String>,
    /// How to read every target.
    pub target_kind: Option<TargetKind>,
    /// The only kind of model to search for.
    pub model: Option<ModelKind>,
    /// The share of rows to keep from the search and report apart.
    pub holdout: Option<f64>,
}

/// The values of some rows, column by column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Rows {
    pub inputs: Vec<Values>,
    pub targets: Vec<Values>,
}

impl Rows {
    /// The rows of `sheet` that have a value for every target.
    fn read(sheet: &Sheet, inputs: &[Input], targets: &[Target]) -> Result<Self, TaskError> {
        let rows = Self {
            targets: targets
                .iter()
                .map(|it| it.read(sheet).map(Values::Numbers))
                .collect::<Result<_, _>>()?,
            inputs: inputs.iter().map(|input| input.read(sheet)).collect::<Result<_, _>>()?,
        };
        let is_answered = |&row: &usize| rows.targets.iter().all(|it| !it.numbers()[row].is_nan());
        let answered: Vec<_> = (0..sheet.rows()).filter(is_answered).collect();
        if answered.is_empty() {
            return Err(sheet.fault("no row has a value for the target"));
        }
        Ok(if answered.len() == rows.len() { rows } else { rows.pick(&answered) })
    }

    pub fn len(&self) -> usize {
        self.targets[0].len()
    }

    pub fn pick(&self, rows: &[usize]) -> Self {
        let pick = |columns: &[Values]| columns.iter().map(|values| values.pick(rows)).collect();
        Self { inputs: pick(&self.inputs), targets: pick(&self.targets) }
    }
}

/// The settings of the table task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Cases {
    /// The file that they were read from, so that a resumed run can notice a change.
    pub(super) file: String,
    pub(super) inputs: Vec<Input>,
    pub(super) targets: Vec<Target>,
    pub(super) omitted: Vec<(String, Omission)>,
    pub(super) rows: Rows,
    /// How many rows were left out for want of a target.
    pub(super) unanswered: usize,
    /// How many of the rows are kept from the search.
    pub(super) held_out: usize,
    pub(super) model: Option<ModelKind>,
    /// Unseen cases, which only the end of a run looks at.
    pub(super) test: Option<Rows>,
    /// The file that those were read from.
    pub(super) test_file: String,
}

impl Cases {
    /// Decides how to read each column of `sheet`, and reads it.
    pub fn new(sheet: &Sheet, reading: &Reading) -> Result<Self, TaskError> {
        if sheet.names.len() < 2 || sheet.rows() == 0 {
            return Err(sheet.fault(
                "a table needs an input column, a target column, and a row below their names",
            ));
        }
        let last = sheet.rows() - 1;
        if ["total", "totals", "grand total"].contains(&&*sheet.text(last, 0).to_lowercase())
            && (0..last).all(|row| sheet.text(row, 0) != sheet.text(last, 0))
        {
            return Err(sheet.bad_cell(
                last,
                0,
                "starts a row of totals, which is not a case; remove the row",
            ));
        }
        let ignored = columns_called(sheet, &reading.ignore)?;
        let target_columns = target_columns(sheet, &reading.targets, &ignored)?;
        let infer = |&column| Target::infer(sheet, column, reading.target_kind);
        let targets = target_columns.iter().map(infer).collect::<Result<Vec<_>, _>>()?;
        let (mut inputs, mut omitted) = (Vec::new(), Vec::new());
        for column in (0..sheet.names.len()).filter(|column| !target_columns.contains(column)) {
            let input = if ignored.contains(&column) {
                Err(Omission::Asked)
            } else {
                Input::infer(sheet, column)?
            };
            match input {
                Ok(input) => inputs.push(input),
                Err(omission) => omitted.push((sheet.names[column].clone(), omission)),
            }
        }
        if let (None, Some((name, omission))) = (inputs.first(), omitted.last()) {
            return Err(sheet.fault(format!(
                "no column is left to be an input; `{}` is {omission}",
                excerpt(name)
            )));
        }
        let rows = Rows::read(sheet, &inputs, &targets)?;
        let unanswered = sheet.rows() - rows.len();
        let (file, model) = (String::new(), reading.model);
        let mut cases = Self {
            file,
            inputs,
            targets,
            omitted,
            rows,
            unanswered,
            held_out: 0,
            model,
            test: None,
            test_file: String::new(),
        };
        cases.hold_out(reading.holdout)?;
        cases.model_kinds().map_err(|reason| sheet.fault(reason))?;
        Ok(cases)
    }

    pub(super) fn read(file: &Path, reading: &Reading) -> Result<Self, TaskError> {
        Ok(Self { file: full_name(file), ..Self::new(&Sheet::read(file)?, reading)? })
    }

    /// What a classifier can answer for the first target.
    pub fn classes(&self) -> Vec<Answer> {
        let target = &self.targets[0];
        target.classes().into_iter().map(|class| target.answer(class.into())).collect()
    }

    /// Takes the rows of `sheet` as unseen cases.
    pub fn test_on(&mut self, sheet: &Sheet) -> Result<(), TaskError> {
        self.test = Some(Rows::read(sheet, &self.inputs, &self.targets)?);
        Ok(())
    }

    fn hold_out(&mut self, share: Option<f64>) -> Result<(), TaskError> {
        let (Some(share), rows) = (share, self.rows.len()) else { return Ok(()) };
        self.held_out = (share * rows as f64).round() as usize;
        match share == 0.0 || (1..rows).contains(&self.held_out) {
            true => Ok(()),
            false => Err(TaskError(format!(
                "--holdout is {share}, but must be a share between 0 and 1 that leaves some of the {rows} rows on each side"
            ))),
        }
    }

    /// These cases, unless `reading` or their file now asks for others. A run whose file is gone
    /// goes on without it.
    pub(super) fn resume(&self, file: Option<&Path>, reading: &Reading) -> Result<Self, TaskError> {
        self.check()?;
        let refuse = |change: String| {
            Err(TaskError(format!("{change}, so this run cannot go on; use another --dir")))
        };
        let same = |a: &String, b: &String| a.eq_ignore_ascii_case(b);
        let targets: Vec<_> = self.targets.iter().map(|target| target.name.clone()).collect();
        let is_same = targets.len() == reading.targets.len()
            && targets.iter().zip(&reading.targets).all(|(a, b)| same(a, b));
        if !reading.targets.is_empty() && !is_same {
            return refuse(format!(
                "the target has changed from {} to {}",
                quoted(&targets),
                quoted(&reading.targets)
            ));
        }
        if let Some(name) =
            reading.ignore.iter().find(|name| !self.omitted.iter().any(|it| same(&it.0, name)))
        {
            return refuse(format!("`{}` was not ignored before", excerpt(name)));
        }
        let has_kind = |kind| {
            self.targets.iter().all(|it| it.classes().is_empty() == (kind == TargetKind::Number))
        };
        if !reading.target_kind.is_none_or(has_kind) {
            return refuse("the target's kind has changed".into());
        }
        if reading.model.is_some_and(|kind| self.model_kinds() != Ok(&[kind])) {
            return refuse("the kind of model has changed".into());
        }
        if let Some(file) = file.or(Some(Path::new(&self.file)).filter(|file| file.is_file())) {
            let sheet = Sheet::read(file)?;
            let width = self.inputs.len() + self.targets.len() + self.omitted.len();
            let rows = Rows::read(&sheet, &self.inputs, &self.targets);
            if sheet.names.len() != width || !rows.is_ok_and(|rows| rows == self.rows) {
                return refuse(format!("the cases in {} have changed", file.display()));
            }
        }
        let mut cases = self.clone();
        cases.hold_out(reading.holdout)?;
        Ok(cases)
    }

    /// Checks what stored cases are assumed to be.
    pub(super) fn check(&self) -> Result<(), TaskError> {
        let fits = |rows: &Rows| {
            let holds = |(input, values): (&Input, &Values)| match input.kind {
                InputKind::List => values.lists().len() == rows.len(),
                _ => values.numbers().len() == rows.len(),
            };
            (rows.inputs.len(), rows.targets.len()) == (self.inputs.len(), self.targets.len())
                && rows.targets.iter().all(|values| values.numbers().len() == rows.len())
                && self.inputs.iter().zip(&rows.inputs).all(holds)
        };
        let has_answers =
            |it: &Target| it.range == Range::Numbers || it.classes().len() + it.labels().len() > 0;
        let is_whole = !self.inputs.is_empty()
            && (1..=MAX_TARGETS).contains(&self.targets.len())
            && self.targets.iter().all(has_answers)
            && fits(&self.rows)
            && self.test.iter().all(fits)
            && self.held_out < self.rows.len();
        is_whole.then_some(()).ok_or(TaskError("the stored table is damaged".into()))
    }

    /// Why no program can take these rows, if none can.
    pub(super) fn against_programs(&self) -> Option<String> {
        let names =
            self.inputs.iter().map(|it| &it.name).chain(self.targets.iter().map(|it| &it.name));
        let mut columns = names.zip(self.rows.inputs.iter().chain(&self.rows.targets));
        let (name, _) = columns.find(|(_, values)| !values.are_whole())?;
        Some(format!(
            "`{}` holds decimals or numbers beyond 32 bits, which a program cannot take",
            excerpt(name)
        ))
    }

    /// Why no formula can take these rows, if none can.
    fn against_formulas(&self) -> Option<String> {
        let list = self.inputs.iter().find(|input| input.kind == InputKind::List);
        let mixed = self.targets.iter().find(|target| matches!(target.range, Range::Mixed(_)));
        (list
            .map(|it| (&it.name, "holds lists"))
            .or(mixed.map(|it| (&it.name, "mixes numbers with labels"))))
        .map(|(name, fact)| format!("`{}` {fact}, which a formula cannot take", excerpt(name)))
    }

    /// The kinds of model to search for. Whole numbers may or may not follow an exact rule, so they get both.
    pub(super) fn model_kinds(&self) -> Result<&'static [ModelKind], String> {
        use ModelKind::{Formula, Program};
        match (self.model, self.against_programs(), self.against_formulas()) {
            (Some(Program), Some(reason), _) | (Some(Formula), _, Some(reason)) => Err(reason),
            (None, Some(first), Some(second)) => Err(format!("{first}, and {second}")),
            (Some(Program), ..) | (None, None, Some(_)) => Ok(&[Program]),
            (Some(Formula), ..) | (None, Some(_), None) => Ok(&[Formula]),
            (None, None, None) if self.is_inexact() => Ok(&[Formula]),
            (None, None, None) => Ok(&[Program, Formula]),
        }
    }

    /// Whether an input is missing, or two rows give different answers to the same inputs.
    fn is_inexact(&self) -> bool {
        let cells = |columns: &[Values], row: usize| -> Vec<_> {
            columns.iter().map(|values| values.numbers()[row].to_bits()).collect()
        };
        let mut first_rows = rustc_hash::FxHashMap::default();
        let contradicts = |row| {
            let first = *first_rows.entry(cells(&self.rows.inputs, row)).or_insert(row);
            self.rows.targets.iter().any(|values| values.numbers()[first] != values.numbers()[row])
        };
        self.rows.inputs.iter().any(|values| values.missing() > 0)
            || (0..self.rows.len()).any(contradicts)
    }
}

fn columns_called(sheet: &Sheet, names: &[String]) -> Result<Vec<usize>, TaskError> {
    names.iter().map(|name| sheet.require(name)).collect()
}

fn target_columns(
    sheet: &Sheet,
    names: &[String],
    ignored: &[usize],
) -> Result<Vec<usize>, TaskError> {
    let mut columns = columns_called(sheet, names)?;
    let kept = |column: &usize| !ignored.contains(column);
    if columns.is_empty() {
        columns.extend(
            (1..).map_while(|number| sheet.column(&format!("output{number}"))).filter(kept),
        );
    }
    if columns.is_empty() {
        columns.extend((0..sheet.names.len()).rfind(kept));
    }
    for (place, column) in columns.iter().enumerate() {
        let name = excerpt(&sheet.names[*column]);
        if columns[..place].contains(column) {
            return Err(sheet.fault(format!("`{name}` is a target twice")));
        } else if !kept(column) {
            return Err(sheet.fault(format!("`{name}` is both a target and ignored")));
        }
    }
    match columns.len() {
        0 => Err(sheet.fault("every column is ignored")),
        1..=MAX_TARGETS if columns.len() < sheet.names.len() => Ok(columns),
        1..=MAX_TARGETS => {
            Err(sheet.fault("every column is a target, so none is left to be an input"))
        }
        count => Err(sheet
            .fault(format!("it has {count} targets, but a genome computes at most {MAX_TARGETS}"))),
    }
}

/// A file's name from any folder, or nothing if it has none, as a pipe has not.
pub(super) fn full_name(file: &Path) -> String {
    file.canonicalize().unwrap_or_default().to_string_lossy().into()
}
