//! Says how a table was read.

use std::fmt::{self, Write};

use text::excerpt;

use super::Cases;
use super::input::{Input, InputKind};
use super::number;
use super::target::{Range, Target};
use super::values::Values;

impl Cases {
    /// A line for each column that says how it was read. Neighbours that were read alike share one.
    pub(super) fn describe(&self) -> String {
        let numbers =
            |values: &Values| if values.are_whole() { "whole numbers" } else { "numbers" };
        let input = |(input, values): (&Input, &Values)| {
            let kind = match &input.kind {
                InputKind::Number => numbers(values).into(),
                InputKind::Categories(names) if values.numbers().contains(&-1.0) => {
                    format!(
                        "categories, of which the {} commonest are told apart: {}",
                        names.len(),
                        quoted(names)
                    )
                }
                InputKind::Categories(names) => format!("categories {}", quoted(names)),
                InputKind::List => "lists of whole numbers".into(),
            };
            let fill = if input.kind == InputKind::Number { "median" } else { "commonest" };
            match values.missing() {
                0 => format!("input, {kind}"),
                missing => format!("input, {kind}; the {fill} stands in for {missing} missing"),
            }
        };
        let target = |(target, values): (&Target, &Values)| match &target.range {
            Range::Numbers => format!("target, {}", numbers(values)),
            Range::NumberedClasses(classes) => {
                let names: Vec<_> = classes.iter().map(|&it| number::spell(it.into())).collect();
                format!("target, classes {}", quoted(&names))
            }
            Range::NamedClasses(names) => format!("target, classes {}", quoted(names)),
            Range::Mixed(labels) => format!("target, whole numbers or {}", quoted(labels)),
        };
        let inputs = self.inputs.iter().zip(&self.rows.inputs).map(|it| (&it.0.name, input(it)));
        let targets =
            self.targets.iter().zip(&self.rows.targets).map(|it| (&it.0.name, target(it)));
        let omitted = self.omitted.iter().map(|(name, omission)| (name, omission.to_string()));
        let lines: Vec<_> = inputs.chain(targets).chain(omitted).collect();
        let mut text = String::new();
        for alike in lines.chunk_by(|a, b| a.1 == b.1) {
            let names: Vec<_> = alike.iter().map(|line| line.0.clone()).collect();
            _ = writeln!(text, "{}: {}", quoted(&names), alike[0].1);
        }
        match self.unanswered {
            0 => text,
            1 => text + "1 row has no target, and is left out\n",
            rows => text + &format!("{rows} rows have no target, and are left out\n"),
        }
    }
}

impl fmt::Display for Cases {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self.targets.iter().map(|target| target.name.clone()).collect();
        let rows = self.rows.targets.first().map_or(0, Values::len);
        write!(formatter, "the table task for {} over {rows} rows", quoted(&names))?;
        if self.held_out > 0 {
            write!(formatter, " with {} held out", self.held_out)
        } else {
            Ok(())
        }
    }
}

/// Names for a message. Of many, it gives the first few and the last.
pub(super) fn quoted(names: &[String]) -> String {
    let all = |names: &[String]| {
        Vec::from_iter(names.iter().map(|it| format!("`{}`", excerpt(it)))).join(", ")
    };
    match names.len() {
        ..=10 => all(names),
        count => format!("{} ... {} ({count} in all)", all(&names[..3]), all(&names[count - 1..])),
    }
}
