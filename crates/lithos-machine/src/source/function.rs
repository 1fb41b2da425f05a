//! Puts a whole file together: `predict`, and what it needs.

use super::Language::{self, C, Python, Rust};
use super::expression::{ANY_WORD, Expression, Form};
use super::print::Printer;
use super::structure::{Body, Statement};
use super::syntax::{Code, list};
use super::{Function, Meaning, Parameter, SourceError, elementary, helpers};
use crate::flow::{Flow, Place};
use crate::{Opcode, Program};

impl Function<'_> {
    /// The text of a file that defines `predict`, and needs only the language's standard library.
    pub fn print(&self, language: Language) -> Result<String, SourceError> {
        let (mut called, predict) = self.print_parts(language)?;
        // Python and Rust let the function that matters come first.
        called.insert(if language == C { called.len() } else { 1 }, predict);
        called.retain(|part| !part.is_empty());
        Ok(called.join(language.pick(["\n\n", "\n", "\n"])))
    }

    /// The text of `predict` alone, to be read and not run.
    pub fn print_without_helpers(&self, language: Language) -> Result<String, SourceError> {
        Ok(self.print_parts(language)?.1)
    }

    /// The file's heading and then all that `predict` needs, and `predict` itself.
    fn print_parts(&self, language: Language) -> Result<(Vec<String>, String), SourceError> {
        let is_float = self.answers.iter().any(|it| !it.1.sums().is_empty());
        let body = self.body(is_float)?;
        let mut printer = Printer::new(self, &body, language, is_float);
        let mut constants = printer.name_labels();
        printer.predict();
        let decoders = printer.decoder_functions();
        let (predict, mut called) = (printer.page.text.clone(), printer.called.clone());

        constants
            .retain(|(name, _)| decoders.iter().chain([&predict]).any(|text| text.contains(name)));
        let functions = elementary::functions(self, language, &mut called);
        if self.answers.iter().any(|it| matches!(it.1, Meaning::Labelled(_))) {
            called.insert("Answer");
        }
        let mut parts = vec![
            helpers::heading(language, is_float),
            constants.into_iter().map(|it| it.1).collect(),
        ];
        parts.extend(
            helpers::needed(language, called).into_iter().map(|text| self.fill_in(text, language)),
        );
        parts.extend((language == C && self.answers.len() > 1).then(|| printer.result_structure()));
        parts.extend(functions.into_iter().chain(decoders));
        Ok((parts, predict))
    }

    fn body(&self, is_float: bool) -> Result<Body, SourceError> {
        use Opcode::*;
        let suits_both = |opcode| {
            matches!(
                opcode,
                Const0
                    | In
                    | Get
                    | Set
                    | Dup
                    | Swap
                    | Pop
                    | Over
                    | Select
                    | If
                    | While
                    | End
                    | ReturnIf
                    | ReturnUnless
                    | Label0
                    | Label1
            )
        };
        if self
            .genome
            .iter()
            .any(|gene| !suits_both(gene.opcode()) && gene.opcode().is_float() != is_float)
        {
            return Err(SourceError::MixedArithmetic);
        }
        let mut body = Body::default();
        self.parameters.iter().for_each(|_| _ = body.add_variable(""));
        let input =
            |(number, source): (usize, &super::Source)| match self.parameters[source.parameter].1 {
                Parameter::Whole { .. } | Parameter::Number { .. } => {
                    Expression::variable(source.parameter, ANY_WORD)
                }
                Parameter::Text { .. } => Expression::new(Form::Category(number)),
                Parameter::List => Expression::new(Form::Length(number)),
            };
        let inputs: Vec<_> = self.inputs.iter().enumerate().map(input).collect();
        let weighed = |place| {
            self.answers
                .iter()
                .flat_map(|it| it.1.sums())
                .any(|sum| sum.terms().any(|it| it.0 == place))
        };
        let mut places = Place::ANSWERS
            [..if is_float { Place::ANSWERS.len() } else { self.answers.len() }]
            .to_vec();
        // An answer with no weight is dead code, so the flow is asked for one that is needed in its place.
        if let Some(needed) = (0..places.len()).find(|&place| weighed(place)) {
            (0..places.len())
                .filter(|&place| !weighed(place))
                .for_each(|place| places[place] = Place::ANSWERS[needed]);
        }
        let is_classic = self.genome.iter().all(|gene| gene.opcode().is_classic());
        match Flow::of(self.genome, self.limits, inputs.len(), &places) {
            // A classic genome answers even when it times out, which a flow cannot say.
            Some(flow) if !is_classic || flow.max_time().is_none() => body.follow(&flow, &inputs),
            _ if !is_classic => return Err(SourceError::MixedInstructions),
            _ if is_float => return Err(SourceError::MixedArithmetic),
            _ => {
                body.inputs.extend(0..inputs.len());
                let mut answers = vec![Expression::constant(0); self.answers.len()];
                answers[0] = Expression::new(Form::Run(inputs));
                body.statements.push(Statement::Return(answers));
            }
        }
        Ok(body)
    }

    /// A helper's text, with this function's own values in place of the words that start with `$`.
    fn fill_in(&self, helper: &str, language: Language) -> String {
        let indented = |items: Vec<String>| list(&items, true).replace('\n', "\n    ");
        let instruction = |instruction: &crate::Instruction| match language {
            C => format!("{{{}, {}}}", instruction.opcode, instruction.target),
            _ => format!("(\"{}\", {})", instruction.opcode, instruction.target),
        };
        let mut program: Vec<_> = Program::link(self.genome).iter().map(instruction).collect();
        program.truncate(if helper.contains("$PROGRAM") { program.len() } else { 0 });
        helper
            .replace(
                "$MISSING",
                &indented(
                    self.missing
                        .iter()
                        .map(|it| language.text(&it.to_ascii_lowercase()).0)
                        .collect(),
                ),
            )
            .replace("$LENGTH", &program.len().to_string())
            .replace("$PROGRAM", &indented(program))
            .replace("$INPUTS", &self.inputs.len().to_string())
            .replace("$MEMORY", &self.limits.memory().to_string())
            .replace("$TIME", &self.limits.time().to_string())
    }
}

impl Printer<'_> {
    /// Names the words that stand for labels, and gives each name with its definition.
    fn name_labels(&mut self) -> Vec<(String, String)> {
        let mut constants = Vec::new();
        // Two results may use one word for different labels.
        if let [(_, Meaning::Labelled(labels))] = &self.function.answers[..] {
            for &(word, text) in labels {
                let (name, value) = (self.names.label(text), self.language.whole(word));
                let definition = match self.language {
                    Python => format!("{name} = {value}\n"),
                    C => format!("static const int32_t {name} = {value};\n"),
                    Rust => format!("const {name}: i32 = {value};\n"),
                };
                self.labels.push((word, name.clone()));
                constants.push((name, definition));
            }
        }
        constants
    }

    fn predict(&mut self) {
        let (language, function) = (self.language, self.function);
        let names: Vec<_> =
            function.parameters.iter().map(|it| self.names.variable(it.0)).collect();
        let mut parameters = Vec::new();
        for (place, (name, (_, parameter))) in names.iter().zip(&function.parameters).enumerate() {
            let kind = match parameter {
                Parameter::Whole { .. } => language.word_type(),
                Parameter::Number { .. } => language.number_type(),
                Parameter::Text { .. } => language.pick(["str", "const char *", "&str"]),
                Parameter::List => language.pick(["list[int]", "const int32_t *", "&[i32]"]),
            };
            let changes = language == Rust && !self.is_float && self.body.changes(place);
            parameters.push(format!(
                "{}{}",
                if changes { "mut " } else { "" },
                language.parameter(name, kind)
            ));
            let has_length = language == C && matches!(parameter, Parameter::List);
            self.lengths.push(if has_length {
                self.names.variable(&format!("{name} length"))
            } else {
                String::new()
            });
            parameters
                .extend(has_length.then(|| language.parameter(&self.lengths[place], "int32_t")));
            self.variables[place] = Some(name.clone());
        }

        if self.may_time_out() {
            let outcome =
                language.pick(["# Gives None", "// Sets errno to ERANGE", "/// Gives `None`"]);
            self.page.line(&format!(
                "{outcome} where the genome would take more than its {} steps.",
                function.limits.time()
            ));
        }
        self.page.line(language.pick(["", "", "#[allow(unused, clippy::all)]"]));
        self.page.open_function("predict", &parameters, &self.result_type());
        for (place, name) in names.iter().enumerate() {
            if self.body.inputs.iter().any(|&input| function.inputs[input].parameter == place) {
                self.prepare(place, name);
            }
        }
        if self
            .body
            .has(|statement| matches!(statement, Statement::Charge(_) | Statement::Allow(_)))
        {
            self.page.declare(language.pick(["", "int64_t", "i64"]), "steps", true, "0");
        }
        self.statements(&self.body.statements);
        self.page.close();
    }

    /// Turns a raw argument into what the genome reads.
    fn prepare(&mut self, place: usize, name: &str) {
        let (language, argument) = (self.language, Code::atom(name));
        let number = |number: f64| Code::atom(format!("{number:?}"));
        let (kind, value) = match self.function.parameters[place].1 {
            Parameter::Whole { fill } if language == Python => {
                ("", self.call("whole", [argument, Code::atom(format!("missing={fill}"))]))
            }
            Parameter::Whole { .. } | Parameter::List => return,
            Parameter::Text { fill } => {
                let fill = Code::atom(format!(
                    "{}{}",
                    language.pick(["missing=", "", ""]),
                    language.text(fill)
                ));
                ("&str", self.call("category", [argument, fill]))
            }
            Parameter::Number { fill, offset, unit } => {
                let fill = Code::atom(format!("{}{fill:?}", language.pick(["missing=", "", ""])));
                let mut value = self.call("given", [argument, fill]);
                if offset != 0.0 {
                    value = Code::infix(value, "-", number(offset));
                }
                if unit != 1.0 {
                    value = Code::infix(value, "/", number(unit));
                }
                let narrowed = match language {
                    Python => self.call("F32", [value]),
                    C => Code::prefix("(float)", value),
                    Rust => {
                        Code::atom(format!("{} as f32", value.within(super::syntax::Binding::Atom)))
                    }
                };
                (language.float_type(), narrowed)
            }
        };
        match (language, kind) {
            (C, "float") => {
                // C cannot give a name a new type.
                let narrow = self.names.variable(&format!("{name} f"));
                self.page.declare(kind, &narrow, false, &value.0);
                self.variables[place] = Some(narrow);
            }
            (C, _) => self.page.statement(&format!("{name} = {value}")),
            _ => self.page.declare(kind, name, self.body.changes(place), &value.0),
        }
    }
}
