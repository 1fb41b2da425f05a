//! Prints expressions and statements.

use std::collections::BTreeSet;

use super::Language::{self, C, Python, Rust};
use super::expression::{Expression, Form};
use super::names::Names;
use super::structure::{Body, Head, Statement};
use super::syntax::{Binding, Code, Page, list};
use super::{Function, Source};
use crate::Opcode::{self, *};
use crate::arithmetic::word_float;

/// Prints one function's body.
pub struct Printer<'a> {
    pub function: &'a Function<'a>,
    pub body: &'a Body,
    pub language: Language,
    pub page: Page,
    pub is_float: bool,
    pub names: Names,
    /// The name of each variable that has been declared and has storage of its own.
    pub variables: Vec<Option<String>>,
    /// In C, the parameter that holds each list's length, by the list's own.
    pub lengths: Vec<String>,
    /// The words that stand for labels, and their names.
    pub labels: Vec<(i32, String)>,
    /// The helpers that have been called.
    pub called: BTreeSet<&'static str>,
    /// For each result, the name of the function that decodes it, once one is needed.
    pub decoders: Vec<Option<String>>,
}

impl<'a> Printer<'a> {
    pub fn new(
        function: &'a Function<'a>,
        body: &'a Body,
        language: Language,
        is_float: bool,
    ) -> Self {
        let (page, names) = (Page::new(language), Names::new(language));
        let (variables, decoders) =
            (vec![None; body.variables.len()], vec![None; function.answers.len()]);
        let (lengths, labels, called) = Default::default();
        Self {
            function,
            body,
            language,
            page,
            is_float,
            names,
            variables,
            lengths,
            labels,
            called,
            decoders,
        }
    }

    pub fn call(&mut self, name: &'static str, arguments: impl IntoIterator<Item = Code>) -> Code {
        self.called.insert(name);
        Code::atom(format!(
            "{name}({})",
            Vec::from_iter(arguments.into_iter().map(|it| it.0)).join(", ")
        ))
    }

    fn call_on(&mut self, name: &'static str, arguments: &[Expression]) -> Code {
        let arguments: Vec<_> = arguments.iter().map(|it| self.value(it)).collect();
        self.call(name, arguments)
    }

    /// The name of a variable, which gets one when it is first met.
    pub fn name(&mut self, variable: usize) -> String {
        let home = self.body.variables[variable].home;
        let hint = self.body.variables[home].hint;
        self.variables[home].get_or_insert_with(|| self.names.variable(hint)).clone()
    }

    /// The word or float of an expression.
    pub fn value(&mut self, expression: &Expression) -> Code {
        let language = self.language;
        match &expression.form {
            &Form::Constant(word) if self.is_float => self.float(word_float(word)),
            &Form::Constant(word) => match self.labels.iter().find(|label| label.0 == word) {
                Some((_, name)) => Code::atom(name),
                None => language.whole(word),
            },
            &Form::Variable(variable) => Code::atom(self.name(variable)),
            &Form::Length(input) if language == C => {
                Code::atom(&self.lengths[self.function.inputs[input].parameter])
            }
            &Form::Length(input) => self.call_on_list("len", input, None),
            Form::At(input, index) => self.call_on_list("at", *input, Some(index)),
            Form::Category(_) | Form::Apply(FGt, _) => self.one_if(expression),
            Form::Has(..) | Form::Apply(Eq | Ne | Lt | Gt | Le | Ge, _) => {
                Code::prefix("-", self.one_if(expression))
            }
            Form::Select(parts) => {
                let (condition, yes, no) =
                    (self.condition(&parts[0], true), self.typed(&parts[1]), self.typed(&parts[2]));
                language.choice(condition, yes, no)
            }
            Form::Call(name, arguments) => self.call_on(name, arguments),
            Form::Run(inputs) => {
                let inputs = list(&Vec::from_iter(inputs.iter().map(|it| self.value(it).0)), true);
                let [before, after] =
                    language.pick([["[", "]"], ["(const int32_t[]){", "}"], ["&[", "]"]]);
                self.call("run", [Code::atom(format!("{before}{inputs}{after}"))])
            }
            Form::Apply(opcode, operands) if opcode.is_float() => {
                self.float_operation(*opcode, operands)
            }
            Form::Apply(Add | Sub | Mul, _) if language == Python && expression.overflows => {
                let unwrapped = self.unwrapped(expression);
                self.call("wrap", [unwrapped])
            }
            Form::Apply(opcode, operands) => {
                self.whole_operation(*opcode, operands, expression.overflows)
            }
        }
    }

    /// As [`Printer::value`], but a float literal says that it has 32 bits.
    pub fn typed(&mut self, expression: &Expression) -> Code {
        let code = self.value(expression);
        match expression.word().filter(|&word| self.is_float && word_float(word).is_finite()) {
            Some(_) if self.language == Python => self.call("F32", [code]),
            Some(_) if self.language == Rust => Code::atom(format!("{code}_f32")),
            _ => code,
        }
    }

    fn float(&mut self, value: f32) -> Code {
        if !value.is_finite() {
            let sign = if value < 0.0 { "-" } else { "" };
            let (lower, upper) = if value.is_nan() { ("nan", "NAN") } else { ("inf", "INFINITY") };
            return match self.language {
                Python => self.call("F32", [Code::atom(format!("\"{sign}{lower}\""))]),
                C => Code::atom(format!("{sign}{upper}")),
                Rust => Code::atom(format!("{sign}f32::{upper}")),
            };
        }
        let short = format!("{value:?}");
        // Python reads a literal as a 64-bit float first, and rounding twice can differ from rounding once.
        let survives =
            self.language != Python || short.parse::<f64>().is_ok_and(|wide| wide as f32 == value);
        let text = if survives { short } else { format!("{:?}", f64::from(value)) };
        Code::atom(text + self.language.pick(["", "f", ""]))
    }

    fn float_operation(&mut self, opcode: Opcode, operands: &[Expression]) -> Code {
        let cannot_be_zero = || operands[1].word().is_some_and(|word| word != 0);
        let operator = match opcode {
            FAdd => "+",
            FSub => "-",
            FMul => "*",
            FDiv if self.language == Python || cannot_be_zero() => "/",
            FDiv => return self.call_on("divide32", operands),
            FMin => return self.call_on("min32", operands),
            FMax => return self.call_on("max32", operands),
            FAbs => return self.call_on("abs32", operands),
            FSqrt => return self.call_on("sqrt32", operands),
            FExp => return self.call_on("exp32", operands),
            FLog => return self.call_on("log32", operands),
            FSin => return self.call_on("sin32", operands),
            _ => return self.call_on("cos32", operands),
        };
        let (x, y) = (self.value(&operands[0]), self.value(&operands[1]));
        match y.0.strip_prefix('-').filter(|_| operands[1].word().is_some()) {
            Some(size) if opcode == FAdd => Code::infix(x, "-", Code::atom(size)),
            Some(size) if opcode == FSub => Code::infix(x, "+", Code::atom(size)),
            _ => Code::infix(x, operator, y),
        }
    }

    fn whole_operation(
        &mut self,
        opcode: Opcode,
        operands: &[Expression],
        overflows: bool,
    ) -> Code {
        let (x, y, is_python) =
            (&operands[0], &operands[operands.len() - 1], self.language == Python);
        let operator = match opcode {
            Add | Sub | Mul if !overflows => {
                return self.ring_operation(opcode, [x, y], Self::value);
            }
            Add => return self.call_on("add", operands),
            Sub => return self.call_on("subtract", operands),
            Mul => return self.call_on("multiply", operands),
            // Python rounds a quotient down, and gives a remainder the divisor's sign.
            Div if y.range.0 > 0 && !is_python => "/",
            Div if y.range.0 > 0 && x.range.0 >= 0 => "//",
            Div => return self.call_on("divide", operands),
            Mod if y.range.0 > 0 && (is_python || x.range.0 >= 0) => "%",
            Mod => return self.call_on("modulo", operands),
            Min => return self.call_on("min", operands),
            Max => return self.call_on("max", operands),
            Abs => return self.call_on("magnitude", operands),
            And => "&",
            Or => "|",
            _ => return Code::prefix(self.language.pick(["~", "~", "!"]), self.value(x)),
        };
        Code::infix(self.value(x), operator, self.value(y))
    }

    /// Python code that is right but for multiples of 2^32. Sums and products need wrapping only once.
    fn unwrapped(&mut self, expression: &Expression) -> Code {
        match &expression.form {
            Form::Apply(opcode @ (Add | Sub | Mul), operands) => {
                self.ring_operation(*opcode, [&operands[0], &operands[1]], Self::unwrapped)
            }
            _ => self.value(expression),
        }
    }

    fn ring_operation(
        &mut self,
        opcode: Opcode,
        [x, y]: [&Expression; 2],
        print: fn(&mut Self, &Expression) -> Code,
    ) -> Code {
        // The machine's true is -1, so taking one away adds 1.
        let is_test = matches!(y.form, Form::Has(..) | Form::Apply(Eq | Ne | Lt | Gt | Le | Ge, _));
        match opcode {
            Sub if x.word() == Some(0) && is_test => self.one_if(y),
            Sub if x.word() == Some(0) => Code::prefix("-", print(self, y)),
            Add | Sub if is_test => {
                Code::infix(print(self, x), if opcode == Add { "-" } else { "+" }, self.one_if(y))
            }
            Add => Code::infix(print(self, x), "+", print(self, y)),
            Sub => Code::infix(print(self, x), "-", print(self, y)),
            _ => Code::infix(print(self, x), "*", print(self, y)),
        }
    }

    /// 1 if an expression is true, and otherwise 0.
    pub fn one_if(&mut self, expression: &Expression) -> Code {
        let condition = self.condition(expression, true);
        match (self.language, self.is_float) {
            (Python, true) => self.call("F32", [condition]),
            (Python, false) => self.call("int", [condition]),
            (C, true) => Code::prefix("(float)", condition),
            (C, false) => condition,
            (Rust, true) => self.call("f32::from", [condition]),
            (Rust, false) => self.call("i32::from", [condition]),
        }
    }

    /// A test that an expression is not 0, or, if `holds` is false, that it is.
    pub fn condition(&mut self, expression: &Expression, holds: bool) -> Code {
        let language = self.language;
        let either = |yes, no| if holds { yes } else { no };
        let (operands, operator) = match &expression.form {
            Form::Apply(Eq, operands) => (operands, either("==", "!=")),
            Form::Apply(Ne | Sub, operands) => (operands, either("!=", "==")),
            Form::Apply(Lt, operands) => (operands, either("<", ">=")),
            Form::Apply(Gt, operands) => (operands, either(">", "<=")),
            Form::Apply(Le, operands) => (operands, either("<=", ">")),
            Form::Apply(Ge, operands) => (operands, either(">=", "<")),
            Form::Apply(FGt, operands) if holds => (operands, ">"),
            Form::Apply(Not, operands) if operands[0].is_truth() => {
                return self.condition(&operands[0], !holds);
            }
            Form::Apply(opcode @ (And | Or), operands)
                if *opcode == Or || operands.iter().any(Expression::is_truth) =>
            {
                let words = language.pick([["or", "and"], ["||", "&&"], ["||", "&&"]]);
                let [x, y] = [0, 1].map(|place| self.condition(&operands[place], holds));
                return Code::infix(x, words[usize::from((*opcode == And) == holds)], y);
            }
            &Form::Category(input) => {
                let Source { parameter, category } = self.function.inputs[input];
                let [name, text] =
                    [Code::atom(self.name(parameter)), language.text(category.unwrap_or_default())];
                let [x, y] = if language == C {
                    [self.call("strcmp", [name, text]), Code::atom("0")]
                } else {
                    [name, text]
                };
                return Code::infix(x, either("==", "!="), y);
            }
            Form::Has(input, wanted) if language == Python => {
                let list = Code::atom(self.name(self.function.inputs[*input].parameter));
                return Code::infix(self.value(wanted), either("in", "not in"), list);
            }
            Form::Has(input, wanted) => {
                return Code::prefix(
                    either("", "!"),
                    self.call_on_list("has", *input, Some(wanted)),
                );
            }
            _ => {
                return Code::infix(
                    self.value(expression),
                    either("!=", "=="),
                    self.value(&Expression::constant(0)),
                );
            }
        };
        Code::infix(self.value(&operands[0]), operator, self.value(&operands[1]))
    }

    fn call_on_list(
        &mut self,
        name: &'static str,
        input: usize,
        operand: Option<&Expression>,
    ) -> Code {
        let parameter = self.function.inputs[input].parameter;
        let length = (self.language == C).then(|| Code::atom(&self.lengths[parameter]));
        let (list, operand) = (Code::atom(self.name(parameter)), operand.map(|it| self.value(it)));
        self.call(name, [list].into_iter().chain(length).chain(operand))
    }

    pub fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Assign(assignments) => self.assign(assignments),
                Statement::Block { head, index, item, body } => {
                    self.open(head, *index, *item);
                    self.statements(body);
                    self.page.close();
                }
                Statement::Charge(steps) => self.page.statement(&format!("steps += {steps}")),
                Statement::Allow(steps) => {
                    self.page.open_test("if", &Code::atom(format!("steps > {steps}")));
                    self.time_out();
                    self.page.close();
                }
                Statement::Return(answers) => self.answer(answers),
            }
        }
    }

    fn open(&mut self, head: &Head, index: usize, item: usize) {
        let is_read = |variable: usize| !self.body.variables[variable].readers.is_empty();
        let (reads_index, reads_item) = (is_read(index) || self.language == C, is_read(item));
        let (count, items) = match head {
            Head::If(test, holds) => {
                let condition = self.condition(test, *holds);
                return self.page.open_test("if", &condition);
            }
            Head::While(test) => {
                let condition = self.condition(test, true);
                return self.page.open_test("while", &condition);
            }
            Head::Times(count) => (count.clone(), None),
            &Head::Each(input) => {
                (Expression::new(Form::Length(input)), Some(input).filter(|_| reads_item))
            }
        };
        let index = if reads_index { self.name(index) } else { "_".into() };
        let items =
            items.map(|input| (self.name(item), self.name(self.function.inputs[input].parameter)));
        let head = match (self.language, &items) {
            (Python, Some((item, list))) if reads_index => {
                format!("for {index}, {item} in enumerate({list})")
            }
            (Python, Some((item, list))) => format!("for {item} in {list}"),
            (Python, None) => format!("for {index} in range({})", self.value(&count)),
            (Rust, Some((item, list))) if reads_index => {
                format!("for ({index}, &{item}) in (0..).zip({list})")
            }
            (Rust, Some((item, list))) => format!("for &{item} in {list}"),
            (Rust, None) => {
                format!("for {index} in 0..{}", self.value(&count).within(Binding::Sum))
            }
            (C, _) if matches!(count.form, Form::Constant(_) | Form::Length(_)) => {
                format!("for (int32_t {index} = 0; {index} < {}; {index}++)", self.value(&count))
            }
            // The body may change what the count came from.
            (C, _) => {
                let (count, turns) = (self.value(&count), self.names.variable("turns"));
                format!(
                    "for (int32_t {index} = 0, {turns} = {count}; {index} < {turns}; {index}++)"
                )
            }
        };
        self.page.open(&head);
        if let (C, Some((item, list))) = (self.language, items) {
            self.page.declare("int32_t", &item, false, &format!("{list}[{index}]"));
        }
    }

    /// Assigns one variable at a time where that is the same as assigning all at once.
    fn assign(&mut self, assignments: &[(usize, Expression)]) {
        let body = self.body;
        let mut left: Vec<_> =
            assignments.iter().filter(|(variable, value)| !body.is(value, *variable)).collect();
        while let Some(free) = (0..left.len()).find(|&free| {
            let mut is_read = false;
            let others = left.iter().enumerate().filter(|&(other, _)| other != free);
            others.for_each(|(_, (_, value))| {
                value.visit(&mut |part| is_read |= body.is(part, left[free].0))
            });
            !is_read
        }) {
            let (variable, value) = left.remove(free);
            let (value, is_new) =
                (self.typed(value), self.variables[body.variables[*variable].home].is_none());
            let name = self.name(*variable);
            match is_new {
                true => self.page.declare(self.kind(), &name, body.changes(*variable), &value.0),
                false => self.page.statement(&format!("{name} = {value}")),
            }
        }
        let (names, values): (Vec<_>, Vec<_>) =
            left.iter().map(|it| (self.name(it.0), self.typed(&it.1).0)).unzip();
        match self.language {
            _ if left.is_empty() => {}
            Python => self.page.statement(&format!("{} = {}", names.join(", "), values.join(", "))),
            Rust => {
                self.page.statement(&format!("({}) = ({})", names.join(", "), values.join(", ")))
            }
            C => {
                let nexts: Vec<_> = names[1..]
                    .iter()
                    .map(|name| self.names.variable(&format!("next {name}")))
                    .collect();
                nexts
                    .iter()
                    .zip(&values[1..])
                    .for_each(|(next, value)| self.page.declare(self.kind(), next, false, value));
                names
                    .iter()
                    .zip(values[..1].iter().chain(&nexts))
                    .for_each(|(name, value)| self.page.statement(&format!("{name} = {value}")));
            }
        }
    }

    /// The type of the genome's values.
    pub fn kind(&self) -> &'static str {
        if self.is_float { self.language.float_type() } else { self.language.word_type() }
    }
}
