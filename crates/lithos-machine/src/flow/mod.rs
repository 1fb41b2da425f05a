//! A structured genome without its stack: values in static single assignment form, in nested blocks.
//!
//! Each instruction of such a genome always meets the stack at one depth, so every word has a name.
//! Stack shuffling and dead code are gone, and the step count is kept a block at a time. The vector
//! engine runs this form, and exported source code is printed from it.

mod prune;
mod translate;

pub(crate) use translate::Translator;

use crate::{Gene, Limits, Opcode};

/// The index of the node that computes a word.
pub type Value = u32;

/// A word that is wanted when a run ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// The top of the stack.
    Top,
    /// The word beneath it.
    Second,
    /// The variable with this number.
    Variable(u8),
}

impl Place {
    /// Where a genome leaves its answers, in order.
    pub const ANSWERS: [Self; 1 + crate::VARIABLES] = {
        let (mut places, mut number) = ([Self::Top; _], 0);
        while number < crate::VARIABLES {
            places[number + 1] = Self::Variable(number as u8);
            number += 1;
        }
        places
    };
}

/// A value or a statement. No value has a side effect or can fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Node {
    /// A word that is the same in every run.
    Constant(i32),
    /// The input's word with this number.
    Input(u32),
    /// An arithmetic opcode. One that takes a single word has it twice.
    Apply(Opcode, Value, Value),
    /// `yes` if `condition` is not 0, and otherwise `no`.
    Select { condition: Value, yes: Value, no: Value },
    /// How many turns the enclosing loop that starts at this node has finished.
    Index(Value),
    /// The item of a list at `index`, or 0 outside the list.
    At { list: u32, index: Value },
    /// The same, at the index of the enclosing loop that starts at `block`.
    Item { list: u32, block: Value },
    /// -1 if a list has the item `wanted`, and otherwise 0.
    Has { list: u32, wanted: Value },
    /// Starts a block. Its `Carried` nodes follow, and then its body.
    Block(Block),
    /// A variable of the block just started. It is `initial` at first, and becomes `next` after each
    /// turn, all of a block's at once. Nothing else in a block is used after it.
    Carried { initial: Value, next: Value },
    /// Ends a turn of the block that starts at this node.
    End(Value),
    /// Ends the run if `when` holds, with the answers that [`Flow::answers`] finds by `first_answer`.
    /// The run has then taken `steps` more than its finished turns were charged.
    Return { when: When, first_answer: u32, steps: u32 },
}

/// An `IF`, which turns at most once, or a loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block {
    /// How often it turns.
    pub kind: BlockKind,
    /// Its `End` node.
    pub end: Value,
    /// What each finished turn is charged, apart from the turns of blocks inside it.
    pub steps: u32,
    /// Whether there is a `Return` in it, at any depth.
    pub returns: bool,
}

/// What decides how often a block turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BlockKind {
    /// Once, if this is not 0.
    If(Value),
    /// For as long as this is not 0. It is usually one of the block's `Carried` nodes.
    While(Value),
    /// This many times, if that is positive.
    Times(Value),
    /// Once for each item of the list with this number.
    Each(u32),
}

/// When a `Return` is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum When {
    /// Whenever it is reached. The last node is such a return, and no other is.
    Always,
    /// If this is not 0.
    True(Value),
    /// If this is 0.
    False(Value),
}

/// A genome in this form. Genomes with equal flows answer alike on every input.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Flow {
    nodes: Vec<Node>,
    answers: Vec<Value>,
    places: usize,
    max_time: Option<u32>,
}

impl Flow {
    /// The flow that leads to the words at `places`, for inputs of `input_words` words.
    /// A genome that jumps, names addresses or draws random bits has none.
    pub fn of(
        genome: &[Gene],
        limits: Limits,
        input_words: usize,
        places: &[Place],
    ) -> Option<Self> {
        Translator::default().translate(genome, limits, input_words, places).cloned()
    }

    /// The constants and inputs, and then all else in the order in which it runs.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The value of each wanted place at a `Return`.
    #[inline]
    pub fn answers(&self, first_answer: u32) -> &[Value] {
        &self.answers[first_answer as usize..][..self.places]
    }

    /// A run times out if it takes more steps than this. If none can, this is absent, and every
    /// count of steps is 0.
    pub fn max_time(&self) -> Option<u32> {
        self.max_time
    }
}

impl Node {
    /// The same node with each value that it uses replaced.
    #[inline(always)]
    fn map(self, mut new: impl FnMut(Value) -> Value) -> Self {
        match self {
            Self::Constant(_) | Self::Input(_) => self,
            Self::Apply(opcode, x, y) => Self::Apply(opcode, new(x), new(y)),
            Self::Select { condition, yes, no } => {
                Self::Select { condition: new(condition), yes: new(yes), no: new(no) }
            }
            Self::Index(block) => Self::Index(new(block)),
            Self::At { list, index } => Self::At { list, index: new(index) },
            Self::Item { list, block } => Self::Item { list, block: new(block) },
            Self::Has { list, wanted } => Self::Has { list, wanted: new(wanted) },
            Self::Block(block) => {
                let kind = match block.kind {
                    BlockKind::If(value) => BlockKind::If(new(value)),
                    BlockKind::While(value) => BlockKind::While(new(value)),
                    BlockKind::Times(value) => BlockKind::Times(new(value)),
                    BlockKind::Each(_) => block.kind,
                };
                Self::Block(Block { kind, end: new(block.end), ..block })
            }
            Self::Carried { initial, next } => {
                Self::Carried { initial: new(initial), next: new(next) }
            }
            Self::End(start) => Self::End(new(start)),
            Self::Return { when, first_answer, steps } => {
                let when = match when {
                    When::Always => when,
                    When::True(value) => When::True(new(value)),
                    When::False(value) => When::False(new(value)),
                };
                Self::Return { when, first_answer, steps }
            }
        }
    }
}
