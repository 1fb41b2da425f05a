//! Prints the machine's own exponential, logarithm, sine and cosine, so that exported code has its bits.

use std::collections::BTreeSet;

use super::expression::{ANY_WORD, Expression, Form};
use super::print::Printer;
use super::structure::{Body, Statement};
use super::{Function, Language};
use crate::Opcode::{self, FAbs, FAdd, FDiv, FMul};
use crate::arithmetic::float_word;
use crate::elementary::{Floats, cos, exp, log, sin};

enum Step {
    Argument,
    Constant(f32),
    Apply(Opcode, Vec<usize>),
    Call(&'static str, Vec<usize>),
}

/// Writes arithmetic down. A float is the place of the step that gives it.
struct Recording(Vec<Step>);

impl Recording {
    fn record(&mut self, step: Step) -> usize {
        self.0.push(step);
        self.0.len() - 1
    }

    /// Statements that lead to the last step, and its value. The argument is variable 0.
    fn body(&self) -> (Body, Expression) {
        let (mut body, mut values) = (Body::default(), Vec::<Expression>::new());
        let uses = |place: usize| {
            let count = |step: &Step| match step {
                Step::Apply(_, operands) | Step::Call(_, operands) => {
                    operands.iter().filter(|&&it| it == place).count()
                }
                _ => 0,
            };
            self.0.iter().map(count).sum::<usize>()
        };
        for (place, step) in self.0.iter().enumerate() {
            let all = |operands: &[usize]| operands.iter().map(|&it| values[it].clone()).collect();
            let mut value = Expression::new(match step {
                Step::Argument => Form::Variable(body.add_variable("x")),
                &Step::Constant(value) => Form::Constant(float_word(value)),
                Step::Apply(opcode, operands) => Form::Apply(*opcode, all(operands)),
                Step::Call(name, operands) => Form::Call(name, all(operands)),
            });
            if value.size() > if uses(place) > 1 { 1 } else { 11 } {
                let variable = body.add_variable("y");
                body.statements.push(Statement::Assign(vec![(variable, value)]));
                value = Expression::variable(variable, ANY_WORD);
            }
            values.push(value);
        }
        (body, values.swap_remove(values.len() - 1))
    }
}

impl Floats for Recording {
    type Float = usize;

    fn constant(&mut self, value: f32) -> usize {
        self.record(Step::Constant(value))
    }

    fn add(&mut self, x: usize, y: usize) -> usize {
        self.record(Step::Apply(FAdd, vec![x, y]))
    }

    fn mul(&mut self, x: usize, y: usize) -> usize {
        self.record(Step::Apply(FMul, vec![x, y]))
    }

    fn div(&mut self, x: usize, y: usize) -> usize {
        self.record(Step::Apply(FDiv, vec![x, y]))
    }

    fn abs(&mut self, x: usize) -> usize {
        self.record(Step::Apply(FAbs, vec![x]))
    }

    fn clamp(&mut self, x: usize, low: f32, high: f32) -> usize {
        let operands = vec![x, self.constant(low), self.constant(high)];
        self.record(Step::Call("clamp32", operands))
    }

    fn power_of_two(&mut self, exponent: usize) -> usize {
        self.record(Step::Call("power_of_two", vec![exponent]))
    }

    fn exponent(&mut self, x: usize) -> usize {
        self.record(Step::Call("binary_exponent", vec![x]))
    }
}

/// The definitions of those among `called`, to which it adds what they call in turn.
pub fn functions(
    function: &Function,
    language: Language,
    called: &mut BTreeSet<&'static str>,
) -> Vec<String> {
    type Definition = fn(&mut Recording, usize) -> usize;
    let all: [(_, Definition); 4] =
        [("exp32", exp), ("log32", log), ("sin32", sin), ("cos32", cos)];
    let mut functions = Vec::new();
    for (name, definition) in all {
        if !called.contains(name) {
            continue;
        }
        let mut recording = Recording(vec![Step::Argument]);
        definition(&mut recording, 0);
        let (body, result) = recording.body();
        let mut printer = Printer::new(function, &body, language, true);
        let (kind, argument) = (language.float_type(), printer.name(0));
        printer.page.open_function(name, &[language.parameter(&argument, kind)], kind);
        printer.statements(&body.statements);
        let result = printer.value(&result);
        printer.page.give(&result.0);
        printer.page.close();
        called.extend(printer.called);
        functions.push(printer.page.text);
    }
    functions
}
