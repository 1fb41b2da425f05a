//! Turns a flow into statements: it inlines what is used once, and lets values share variables.

use rustc_hash::FxHashMap;

use super::expression::{ANY_WORD, Expression, Form};
use crate::Opcode;
use crate::flow::{Block, BlockKind, Flow, Node, Value, When};

/// A longer expression gets a variable, to keep lines short.
const LONGEST_INLINED: usize = 13;

#[derive(Debug)]
pub enum Statement {
    /// Sets all these variables at once.
    Assign(Vec<(usize, Expression)>),
    /// `index` and `item` are variables, which the body may not use.
    Block {
        head: Head,
        index: usize,
        item: usize,
        body: Vec<Statement>,
    },
    /// Counts steps.
    Charge(u32),
    /// Times out if more steps than this have been counted.
    Allow(i64),
    Return(Vec<Expression>),
}

#[derive(Debug)]
pub enum Head {
    /// Once, if the expression's truth is this.
    If(Expression, bool),
    While(Expression),
    Times(Expression),
    Each(usize),
}

#[derive(Debug, Clone, Default)]
pub struct Variable {
    /// What to call it.
    pub hint: &'static str,
    /// The variable whose storage it takes over, or itself.
    pub home: usize,
    /// The nodes whose statements read it.
    pub readers: Vec<usize>,
    /// The loop in which it is set afresh each turn.
    owner: Option<usize>,
    /// The nodes that start and end the block that carries it.
    carrier: Option<(usize, usize)>,
    is_counter: bool,
}

/// The body of a function.
#[derive(Debug, Default)]
pub struct Body {
    pub statements: Vec<Statement>,
    /// The parameters come first.
    pub variables: Vec<Variable>,
    /// The inputs whose words it reads.
    pub inputs: Vec<usize>,
}

impl Body {
    pub fn add_variable(&mut self, hint: &'static str) -> usize {
        self.variables.push(Variable { hint, home: self.variables.len(), ..Variable::default() });
        self.variables.len() - 1
    }

    /// Notes that the statement for this node reads `expression`.
    pub fn read(&mut self, expression: &Expression, node: usize) {
        expression.visit(&mut |part| {
            if let Form::Variable(number) = part.form {
                self.variables[number].readers.push(node);
            }
        });
    }

    /// Whether `expression` is just `variable`, or one that shares its storage.
    pub fn is(&self, expression: &Expression, variable: usize) -> bool {
        matches!(expression.form, Form::Variable(other) if self.variables[other].home == self.variables[variable].home)
    }

    /// Whether a variable that has storage of its own is ever set again.
    pub fn changes(&self, variable: usize) -> bool {
        self.variables
            .iter()
            .any(|it| it.home == variable && (it.carrier.is_some() || it.is_counter))
    }

    /// Whether any statement, at any depth, passes `test`.
    pub fn has(&self, test: fn(&Statement) -> bool) -> bool {
        fn any(statements: &[Statement], test: fn(&Statement) -> bool) -> bool {
            statements.iter().any(|it| {
                test(it) || matches!(it, Statement::Block { body, .. } if any(body, test))
            })
        }
        any(&self.statements, test)
    }

    /// Adds the statements of `flow`, whose inputs are these expressions.
    pub fn follow(&mut self, flow: &Flow, inputs: &[Expression]) {
        self.inputs.extend(flow.nodes().iter().filter_map(|node| match *node {
            Node::Input(number) => Some(number as usize),
            _ => None,
        }));
        let values = vec![Expression::constant(0); flow.nodes().len()];
        let (loops, counters, takeovers) = Default::default();
        let named = needs_variable(flow);
        let mut builder = Builder {
            flow,
            inputs,
            body: self,
            named,
            values,
            loops,
            counters,
            takeovers,
            most_steps: Some(0),
        };
        let statements = builder.statements(0..flow.nodes().len());
        builder.share_variables();
        self.statements = statements;
    }
}

/// For each node, whether its value is used twice, or in a deeper loop than its own.
fn needs_variable(flow: &Flow) -> Vec<bool> {
    let nodes = flow.nodes();
    let (mut depths, mut uses, mut depth) = (vec![0; nodes.len()], vec![0; nodes.len()], 0);
    let is_loop = |start: usize| matches!(nodes[start], Node::Block(Block { kind, .. }) if !matches!(kind, BlockKind::If(_)));
    for (place, &node) in nodes.iter().enumerate() {
        depths[place] = depth;
        let used = match node {
            Node::Apply(opcode, x, y) => [x, y][..opcode.pops()].to_vec(),
            Node::Select { condition, yes, no } => vec![condition, yes, no],
            Node::At { index: value, .. } | Node::Has { wanted: value, .. } => vec![value],
            Node::Block(Block { kind, .. }) => {
                let tested = match kind {
                    BlockKind::If(value) | BlockKind::While(value) | BlockKind::Times(value) => {
                        Some(value)
                    }
                    BlockKind::Each(_) => None,
                };
                carried_by(nodes, place).map(|(_, initial, _)| initial).chain(tested).collect()
            }
            Node::End(start) => {
                carried_by(nodes, start as usize).map(|(_, _, next)| next).collect()
            }
            Node::Return { when, first_answer, .. } => {
                let tested = if let When::True(value) | When::False(value) = when {
                    Some(value)
                } else {
                    None
                };
                flow.answers(first_answer).iter().copied().chain(tested).collect()
            }
            _ => Vec::new(),
        };
        for value in used {
            uses[value as usize] += if depths[value as usize] < depth { 2 } else { 1 };
        }
        match node {
            Node::Block(_) => depth += usize::from(is_loop(place)),
            Node::End(start) => depth -= usize::from(is_loop(start as usize)),
            _ => {}
        }
    }
    uses.into_iter().map(|uses| uses > 1).collect()
}

/// The place, initial value and next value of each variable of the block that starts at this node.
fn carried_by(nodes: &[Node], start: usize) -> impl Iterator<Item = (usize, Value, Value)> {
    (start + 1..).map_while(|place| match nodes[place] {
        Node::Carried { initial, next } => Some((place, initial, next)),
        _ => None,
    })
}

struct Builder<'a> {
    flow: &'a Flow,
    inputs: &'a [Expression],
    body: &'a mut Body,
    named: Vec<bool>,
    /// What stands for each node's value.
    values: Vec<Expression>,
    /// The starts of the open loops.
    loops: Vec<usize>,
    /// The variables for each loop's index and item, by its start.
    counters: FxHashMap<usize, (usize, usize)>,
    /// A block's variable, the one that it starts as, the block's start, and the loop round the block.
    takeovers: Vec<(usize, usize, usize, Option<usize>)>,
    /// The most steps that can have been counted, until there is a loop.
    most_steps: Option<i64>,
}

impl Builder<'_> {
    fn statements(&mut self, places: std::ops::Range<usize>) -> Vec<Statement> {
        let (nodes, mut statements, mut place) = (self.flow.nodes(), Vec::new(), places.start);
        while place < places.end {
            match nodes[place] {
                Node::Block(block) => {
                    self.block(place, block, &mut statements);
                    place = block.end as usize;
                }
                Node::Return { when, first_answer, steps } => {
                    let mut ending = Vec::from_iter(self.allow(steps));
                    let answers = self
                        .flow
                        .answers(first_answer)
                        .iter()
                        .map(|&value| self.read(value, place));
                    ending.push(Statement::Return(answers.collect()));
                    match when {
                        When::Always => statements.extend(ending),
                        When::True(value) | When::False(value) => {
                            let head = Head::If(self.read(value, place), when == When::True(value));
                            statements.push(Statement::Block {
                                head,
                                index: 0,
                                item: 0,
                                body: ending,
                            });
                        }
                    }
                }
                Node::Carried { .. } | Node::End(_) => {}
                node => {
                    let mut value = self.expression(node);
                    if value.size() > if self.named[place] { 1 } else { LONGEST_INLINED } {
                        let (variable, range) = (self.add_variable(hint(node)), value.range);
                        self.body.read(&value, place);
                        statements.push(Statement::Assign(vec![(variable, value)]));
                        value = Expression::variable(variable, range);
                    }
                    self.values[place] = value;
                }
            }
            place += 1;
        }
        statements
    }

    fn expression(&self, node: Node) -> Expression {
        let value = |value: Value| self.values[value as usize].clone();
        let index = |block: Value| {
            Expression::variable(self.counters[&(block as usize)].0, (0, ANY_WORD.1 - 1))
        };
        let is_list = |list: u32| {
            matches!(self.inputs.get(list as usize), Some(Expression { form: Form::Length(_), .. }))
        };
        match node {
            Node::Constant(word) => Expression::constant(word),
            Node::Input(number) => self.inputs[number as usize].clone(),
            Node::Apply(opcode, x, y) => Expression::apply(opcode, value(x), value(y)),
            Node::Select { condition, yes, no } => {
                Expression::new(Form::Select([condition, yes, no].map(value).into()))
            }
            Node::Index(block) => index(block),
            Node::At { list, index } if is_list(list) => {
                Expression::new(Form::At(list as usize, value(index).into()))
            }
            Node::Has { list, wanted } if is_list(list) => {
                Expression::new(Form::Has(list as usize, value(wanted).into()))
            }
            Node::Item { list, block } if is_list(list) => {
                match self.flow.nodes()[block as usize] {
                    Node::Block(Block { kind, .. }) if kind == BlockKind::Each(list) => {
                        Expression::variable(self.counters[&(block as usize)].1, ANY_WORD)
                    }
                    _ => Expression::new(Form::At(list as usize, index(block).into())),
                }
            }
            // An input that is not a list has no items.
            _ => Expression::constant(0),
        }
    }

    fn block(
        &mut self,
        start: usize,
        Block { kind, end, steps, .. }: Block,
        statements: &mut Vec<Statement>,
    ) {
        let (nodes, end, outer_loop) =
            (self.flow.nodes(), end as usize, self.loops.last().copied());
        let mut updates = Vec::new();
        for (place, initial, next) in carried_by(nodes, start) {
            let (variable, initial) =
                (self.add_variable(hint(nodes[next as usize])), self.read(initial, start));
            self.body.variables[variable].carrier = Some((start, end));
            if let Form::Variable(former) = initial.form {
                self.takeovers.push((variable, former, start, outer_loop));
            }
            statements.push(Statement::Assign(vec![(variable, initial)]));
            self.values[place] = Expression::variable(variable, ANY_WORD);
            updates.push((variable, next));
        }
        let head = match kind {
            BlockKind::If(value) => Head::If(self.read(value, start), true),
            BlockKind::Times(value) => Head::Times(self.read(value, start)),
            BlockKind::While(value) => {
                Head::While(self.read(value, if value as usize > start { start } else { end }))
            }
            BlockKind::Each(list) => match self.inputs.get(list as usize) {
                Some(Expression { form: Form::Length(_), .. }) => Head::Each(list as usize),
                _ => Head::Times(Expression::constant(0)),
            },
        };
        let is_loop = !matches!(head, Head::If(..));
        let index_hint = ["i", "j", "k"].get(self.loops.len()).unwrap_or(&"index");
        let [index, item] = [index_hint, "item"].map(|hint| self.add_variable(hint));
        [index, item]
            .into_iter()
            .for_each(|counter| self.body.variables[counter].is_counter = true);
        self.counters.insert(start, (index, item));
        if is_loop {
            self.loops.push(start);
            self.most_steps = None;
        }

        let mut body = self.statements(start + 1..end);
        let mut updates: Vec<_> =
            updates.into_iter().map(|(variable, next)| (variable, self.read(next, end))).collect();
        if matches!(head, Head::While(_)) && !self.body.variables[index].readers.is_empty() {
            let turns = self.expression(Node::Index(start as Value));
            statements.push(Statement::Assign(vec![(index, Expression::constant(0))]));
            updates.push((index, Expression::apply(Opcode::Add, turns, Expression::constant(1))));
        }
        body.push(Statement::Assign(updates));
        if self.flow.max_time().is_some() {
            body.push(Statement::Charge(steps));
            self.most_steps = self.most_steps.map(|most| most + i64::from(steps));
        }
        if is_loop {
            self.loops.pop();
            // One pass over a list ends soon enough to be checked afterwards.
            body.extend(
                self.allow(0).filter(|_| !matches!(head, Head::Each(_)) || outer_loop.is_some()),
            );
        }
        statements.push(Statement::Block { head, index, item, body });
    }

    /// A check that this many more steps are allowed, unless they surely are.
    fn allow(&self, steps: u32) -> Option<Statement> {
        let allowed = i64::from(self.flow.max_time()?) - i64::from(steps);
        self.most_steps.is_none_or(|most| most > allowed).then_some(Statement::Allow(allowed))
    }

    fn add_variable(&mut self, hint: &'static str) -> usize {
        let variable = self.body.add_variable(hint);
        self.body.variables[variable].owner = self.loops.last().copied();
        variable
    }

    fn read(&mut self, value: Value, node: usize) -> Expression {
        self.body.read(&self.values[value as usize], node);
        self.values[value as usize].clone()
    }

    /// Lets a block's variable take over the one that it starts as, if nothing reads that one again
    /// before it is set afresh.
    fn share_variables(&mut self) {
        let (nodes, variables) = (self.flow.nodes(), &mut self.body.variables);
        let mut taken = Vec::new();
        for &(variable, former, start, outer_loop) in &self.takeovers {
            let Variable { home, owner, carrier, is_counter, ref readers, .. } = variables[former];
            let (owner, last) = match carrier.filter(|&(first, last)| first < start && start < last)
            {
                Some((first, last))
                    if matches!(
                        nodes[first],
                        Node::Block(Block { kind: BlockKind::If(_), .. })
                    ) =>
                {
                    (owner, last)
                }
                Some((first, last)) => (Some(first), last),
                None => (owner, usize::MAX),
            };
            let is_read_again = readers.iter().any(|&reader| start < reader && reader <= last);
            if !is_counter
                && !is_read_again
                && owner == outer_loop
                && !taken.contains(&(former, start))
            {
                variables[variable].home = home;
                taken.push((former, start));
            }
        }
    }
}

fn hint(node: Node) -> &'static str {
    use Opcode::*;
    match node {
        Node::Apply(Add | Inc | FAdd, ..) => "total",
        Node::Apply(Sub | Dec | FSub, ..) => "difference",
        Node::Apply(Mul | FMul, ..) => "product",
        Node::Apply(Div | FDiv, ..) => "quotient",
        Node::Apply(Mod, ..) => "rest",
        Node::Apply(Min | FMin, ..) => "least",
        Node::Apply(Max | FMax, ..) => "most",
        Node::Apply(Eq | Ne | Lt | Gt | Le | Ge | FGt, ..) | Node::Has { .. } => "holds",
        _ => "value",
    }
}
