//! Expressions, each with the range of words that it can give.

use crate::Opcode::{self, *};

/// The least and the most that something can be.
pub type Range = (i64, i64);

pub const ANY_WORD: Range = (i32::MIN as i64, i32::MAX as i64);
const TRUTH: Range = (-1, 0);

#[derive(Debug, Clone)]
pub struct Expression {
    pub form: Form,
    /// It means nothing for a float.
    pub range: Range,
    /// Whether its own operation can leave 32 bits.
    pub overflows: bool,
}

#[derive(Debug, Clone)]
pub enum Form {
    Constant(i32),
    Variable(usize),
    /// The length of the list that is this input.
    Length(usize),
    /// 1 if the category that is this input holds, and otherwise 0.
    Category(usize),
    Apply(Opcode, Vec<Expression>),
    /// A condition, the value if it holds, and the value if not.
    Select(Box<[Expression; 3]>),
    At(usize, Box<Expression>),
    Has(usize, Box<Expression>),
    /// A helper function.
    Call(&'static str, Vec<Expression>),
    /// The top word that the stack loop leaves, from these inputs.
    Run(Vec<Expression>),
}

impl Expression {
    pub fn new(form: Form) -> Self {
        let range = match &form {
            &Form::Constant(word) => (word.into(), word.into()),
            Form::Length(_) => (0, ANY_WORD.1),
            Form::Category(_) => (0, 1),
            Form::Has(..) => TRUTH,
            Form::Select(parts) => {
                (parts[1].range.0.min(parts[2].range.0), parts[1].range.1.max(parts[2].range.1))
            }
            Form::Apply(opcode, operands) => {
                unwrapped_range(*opcode, operands[0].range, operands[operands.len() - 1].range)
            }
            Form::Variable(_) | Form::At(..) | Form::Call(..) | Form::Run(_) => ANY_WORD,
        };
        let overflows = range.0 < ANY_WORD.0 || range.1 > ANY_WORD.1;
        Self { form, range: if overflows { ANY_WORD } else { range }, overflows }
    }

    pub fn constant(word: i32) -> Self {
        Self::new(Form::Constant(word))
    }

    pub fn variable(number: usize, range: Range) -> Self {
        Self { form: Form::Variable(number), range, overflows: false }
    }

    /// `x` and `y` under an opcode, as a person would write it. One that takes a single word ignores `y`.
    pub fn apply(opcode: Opcode, x: Self, y: Self) -> Self {
        match (opcode, x.word(), y.word()) {
            (Inc, ..) => Self::apply(Add, x, Self::constant(1)),
            (Dec, ..) => Self::apply(Sub, x, Self::constant(1)),
            (Add | Sub | Or | Div | Mod, _, Some(0))
            | (Mul | Div, _, Some(1))
            | (And, _, Some(-1)) => x,
            (Add | Or, Some(0), _) | (Mul, Some(1), _) | (And, Some(-1), _) => y,
            (Add | Sub, _, Some(word)) if word < 0 && word != i32::MIN => {
                Self::apply(if opcode == Add { Sub } else { Add }, x, Self::constant(-word))
            }
            (Abs, ..) if x.range.0 >= 0 => x,
            _ if opcode.pops() == 1 => Self::new(Form::Apply(opcode, vec![x])),
            _ => Self::new(Form::Apply(opcode, vec![x, y])),
        }
    }

    /// Its word, if it is a constant.
    pub fn word(&self) -> Option<i32> {
        if let Form::Constant(word) = self.form { Some(word) } else { None }
    }

    pub fn is_within(&self, (least, most): Range) -> bool {
        self.range.0 >= least && self.range.1 <= most
    }

    /// Whether it is only ever 0 or -1, so that bitwise operators act on it as logical ones.
    pub fn is_truth(&self) -> bool {
        self.is_within(TRUTH)
    }

    fn operands(&self) -> &[Self] {
        match &self.form {
            Form::Apply(_, operands) | Form::Call(_, operands) | Form::Run(operands) => operands,
            Form::Select(parts) => &parts[..],
            Form::At(_, operand) | Form::Has(_, operand) => std::slice::from_ref(operand),
            Form::Constant(_) | Form::Variable(_) | Form::Length(_) | Form::Category(_) => &[],
        }
    }

    /// Shows `visitor` this expression and all that are in it.
    pub fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        self.operands().iter().for_each(|operand| operand.visit(visitor));
    }

    pub fn size(&self) -> usize {
        1 + self.operands().iter().map(Self::size).sum::<usize>()
    }
}

fn unwrapped_range(opcode: Opcode, x: Range, y: Range) -> Range {
    let size = x.0.abs().max(x.1.abs());
    match opcode {
        Add => (x.0 + y.0, x.1 + y.1),
        Sub => (x.0 - y.1, x.1 - y.0),
        Mul => {
            let corners = [x.0 * y.0, x.0 * y.1, x.1 * y.0, x.1 * y.1];
            corners
                .into_iter()
                .fold((i64::MAX, i64::MIN), |(least, most), it| (least.min(it), most.max(it)))
        }
        Div if y.0 > 0 => ((x.0 / y.0).min(0), (x.1 / y.0).max(0)),
        Mod if y.0 > 0 => (0, y.1 - 1),
        Mod if y.1 < 0 => (y.0 + 1, 0),
        Min => (x.0.min(y.0), x.1.min(y.1)),
        Max => (x.0.max(y.0), x.1.max(y.1)),
        Abs => (0, size),
        Not => (!x.1, !x.0),
        Eq | Ne | Lt | Gt | Le | Ge => TRUTH,
        And | Or if x.0.min(y.0) >= -1 && x.1.max(y.1) <= 0 => TRUTH,
        And | Or if x.0.min(y.0) >= 0 && x.1.max(y.1) <= 1 => (0, 1),
        And if x.0 >= 0 => (0, x.1),
        And if y.0 >= 0 => (0, y.1),
        _ => ANY_WORD,
    }
}
