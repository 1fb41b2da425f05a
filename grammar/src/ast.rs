//! The syntax tree.

use argus_runtime::{Command, Senses, Test};

use crate::{Source, Span};

/// How deep the tree can be. Each block, `if`, `else if`, `while`, `!`, `&&` and `||` adds a level.
pub const MAX_NESTING: u32 = 1000;

/// A node that is deeper than [`MAX_NESTING`].
#[derive(Debug)]
pub struct TooDeep(pub Span);

/// A definition.
#[derive(Debug, Clone)]
pub struct Procedure {
    /// The name in its heading.
    pub name: Name,
    /// A block.
    pub body: Statement,
}

/// A name, as it stands in the source.
#[derive(Debug, Clone)]
pub struct Name {
    /// Its letters.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

/// A statement, with where it stands.
#[derive(Debug, Clone)]
pub struct Statement {
    /// What it does.
    pub kind: StatementKind,
    /// The head only: a block's `{`, or up to the end of a condition, and never the `;`.
    pub span: Span,
    /// The line on which it starts.
    pub line: u32,
    /// Its size.
    pub shape: Shape,
}

/// What a statement does.
#[derive(Debug, Clone)]
pub enum StatementKind {
    /// `forward;`
    Command(Command),
    /// `goHome;`
    Call(String),
    /// `{ ... }`
    Block(Vec<Statement>),
    /// `assert(condition);`
    Assert(Condition),
    /// `if (condition) then else otherwise`
    If(Condition, Box<Statement>, Option<Box<Statement>>),
    /// `while (condition) body`
    While(Condition, Box<Statement>),
}

/// A condition, with where it stands.
#[derive(Debug, Clone)]
pub struct Condition {
    /// What it asks.
    pub kind: ConditionKind,
    /// The line on which it starts.
    pub line: u32,
    /// Its size.
    pub shape: Shape,
}

/// What a condition asks.
#[derive(Debug, Clone)]
pub enum ConditionKind {
    /// `isClear`
    Test(Test),
    /// `!a`
    Not(Box<Condition>),
    /// `a && b`
    And(Box<Condition>, Box<Condition>),
    /// `a || b`
    Or(Box<Condition>, Box<Condition>),
}

/// The extent of a node together with all that is below it.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    /// How many statements and conditions, this one included.
    pub nodes: u32,
    height: u32,
}

impl Shape {
    fn above(children: impl IntoIterator<Item = Self>, span: Span) -> Result<Self, TooDeep> {
        let shape = children.into_iter().fold(Self { nodes: 1, height: 0 }, |shape, child| Self {
            nodes: shape.nodes + child.nodes,
            height: shape.height.max(child.height + 1),
        });
        if shape.height > MAX_NESTING { Err(TooDeep(span)) } else { Ok(shape) }
    }
}

impl Statement {
    pub(crate) fn new(kind: StatementKind, span: Span, source: &Source) -> Result<Self, TooDeep> {
        let condition = kind.condition().map(|condition| condition.shape);
        let shape = Shape::above(kind.children().map(|child| child.shape).chain(condition), span)?;
        Ok(Self { kind, span, line: source.line_of(span.start), shape })
    }

    /// Visits this statement and all within it, in source order.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.kind.children().for_each(|child| child.walk(visit));
    }
}

impl StatementKind {
    /// The condition of an `assert`, `if` or `while`.
    pub fn condition(&self) -> Option<&Condition> {
        match self {
            Self::Assert(condition) | Self::If(condition, ..) | Self::While(condition, _) => {
                Some(condition)
            }
            Self::Command(_) | Self::Call(_) | Self::Block(_) => None,
        }
    }

    /// The statements directly within this one.
    pub fn children(&self) -> impl Iterator<Item = &Statement> {
        let (first, last): (&[Statement], _) = match self {
            Self::Block(body) => (body, None),
            Self::If(_, then, otherwise) => (std::slice::from_ref(then), otherwise.as_deref()),
            Self::While(_, body) => (&[], Some(&**body)),
            Self::Command(_) | Self::Call(_) | Self::Assert(_) => (&[], None),
        };
        first.iter().chain(last)
    }
}

impl Condition {
    pub(crate) fn new(kind: ConditionKind, span: Span, source: &Source) -> Result<Self, TooDeep> {
        let shape = Shape::above(kind.children().map(|child| child.shape), Span::at(span.start))?;
        Ok(Self { kind, line: source.line_of(span.start), shape })
    }

    /// Most conditions are one test, and then this makes no call.
    #[inline(always)]
    pub fn holds(&self, senses: Senses) -> bool {
        match self.kind {
            ConditionKind::Test(test) => senses.holds(test),
            _ => self.evaluate(senses),
        }
    }

    fn evaluate(&self, senses: Senses) -> bool {
        match &self.kind {
            ConditionKind::Test(test) => senses.holds(*test),
            ConditionKind::Not(inner) => !inner.holds(senses),
            ConditionKind::And(a, b) => a.holds(senses) && b.holds(senses),
            ConditionKind::Or(a, b) => a.holds(senses) || b.holds(senses),
        }
    }
}

impl ConditionKind {
    /// The conditions directly within this one.
    pub fn children(&self) -> impl Iterator<Item = &Condition> {
        let children = match self {
            Self::Test(_) => [None, None],
            Self::Not(inner) => [Some(&**inner), None],
            Self::And(a, b) | Self::Or(a, b) => [Some(&**a), Some(&**b)],
        };
        children.into_iter().flatten()
    }
}
