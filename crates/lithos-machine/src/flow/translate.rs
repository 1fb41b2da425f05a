//! Makes a flow, by running a genome once on the names of values in place of words.

use super::prune::Pruner;
use super::{Block, BlockKind, Flow, Node, Place, Value, When};
use crate::arithmetic::apply;
use crate::bits::bits_of;
use crate::interpret::{KEPT_WORDS, above, below};
use crate::{Gene, Instruction, Limits, MAX_NESTING, Opcode, Program, VARIABLES};

/// The first node of every translation.
const ZERO: Value = 0;
/// In the stack, a word that is still as the run began with it.
const UNTOUCHED: Value = Value::MAX;

/// Keeps its storage from one genome to the next, as a search translates a million a second.
#[derive(Default)]
pub(crate) struct Translator {
    program: Program,
    draft: Draft,
    pruner: Pruner,
    flow: Flow,
}

/// A flow with its dead code still in it, and the state of the machine that makes it.
#[derive(Default)]
struct Draft {
    flow: Flow,
    /// The nodes that matter even if nothing uses them.
    roots: Vec<Value>,
    /// The variables, and then as much of memory as the stack can reach.
    slots: Vec<Value>,
    sp: usize,
    /// Whether the stack can wrap round to meet itself.
    wraps: bool,
    input_words: usize,
    /// The open blocks. Entry 0 stands for the program as a whole.
    open: [OpenBlock; MAX_NESTING + 1],
    nesting: usize,
    /// The slot of each `Carried` node of the open blocks.
    carried_slots: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct OpenBlock {
    start: Value,
    /// Where its part of `carried_slots` begins.
    first_carried: usize,
    /// The instructions of its body so far, apart from those in inner bodies.
    steps: u32,
    returns: bool,
}

impl Translator {
    /// See [`Flow::of`].
    pub fn translate(
        &mut self,
        genome: &[Gene],
        limits: Limits,
        input_words: usize,
        places: &[Place],
    ) -> Option<&Flow> {
        self.program.relink(genome);
        let draft = &mut self.draft;
        draft.start(&self.program, limits, input_words, places.len());
        for index in 0..self.program.len() {
            draft.translate(&self.program, index, places)?;
        }
        draft.emit_return(When::Always, places);
        self.pruner.prune(&draft.flow, &mut draft.roots, &mut self.flow);
        Some(&self.flow)
    }
}

impl Draft {
    fn start(&mut self, program: &Program, limits: Limits, input_words: usize, places: usize) {
        // An instruction moves the stack at most two words up or one down, and reads three.
        let reach = 3 * program.len() + KEPT_WORDS + 2;
        self.wraps = limits.memory() < reach && span(program) >= limits.memory();
        self.slots.clear();
        self.slots.resize(VARIABLES, ZERO);
        self.slots.resize(VARIABLES + reach.min(limits.memory()), UNTOUCHED);
        (self.sp, self.nesting, self.open[0]) = (0, 0, OpenBlock::default());
        self.input_words = input_words;
        self.carried_slots.clear();
        self.roots.clear();

        let is_loop = |it: &Instruction| it.opcode.opens_block() & (it.opcode != Opcode::If);
        let may_time_out = program.len() > limits.time() as usize || program.iter().any(is_loop);
        (self.flow.places, self.flow.max_time) = (places, may_time_out.then_some(limits.time()));
        self.flow.answers.clear();
        self.flow.nodes.clear();
        self.flow.nodes.push(Node::Constant(0));
    }

    #[inline(always)]
    fn translate(&mut self, program: &Program, index: usize, places: &[Place]) -> Option<()> {
        use Opcode::*;
        let Instruction { opcode, operand, counter, opener, target } = program[index];
        let (list, innermost_loop) = (operand as u32, self.open[usize::from(counter)].start);
        self.open[self.nesting].steps += u32::from(self.flow.max_time.is_some());
        match opcode {
            Random | Jmp | Jt | Jf | Call | Ret | Load | Store => return None,
            Label0 | Label1 => {}
            Const0 | Const1 | Integer | Float => {
                self.push_new(Node::Constant(operand + i32::from(opcode == Const1)));
            }
            In => {
                let value = self.input(operand as usize);
                self.push(value);
            }
            Get => self.push(self.slots[operand as usize]),
            Set => self.slots[operand as usize] = self.pop(),
            Dup | Over => {
                let value = self.peek(usize::from(opcode == Over));
                self.push(value);
            }
            Swap => {
                let (y, x) = (self.pop(), self.pop());
                self.push(y);
                self.push(x);
            }
            Pop => _ = self.pop(),
            Select => match (self.pop(), self.pop(), self.pop()) {
                (condition, yes, no) if self.constant(condition).is_none() && yes != no => {
                    self.push_new(Node::Select { condition, yes, no });
                }
                (condition, _, no) if self.constant(condition) == Some(0) => self.push(no),
                (_, yes, _) => self.push(yes),
            },
            If | While | Times | Each => {
                self.open_block(opcode, list, &program[index + 1..target as usize]);
            }
            End if opener == End => {}
            End => self.close_block(operand),
            Index if counter == 0 => self.push(ZERO),
            Index => self.push_new(Node::Index(innermost_loop)),
            Item if counter == 0 => self.push_new(Node::At { list, index: ZERO }),
            Item => self.push_new(Node::Item { list, block: innermost_loop }),
            At => {
                let index = self.pop();
                self.push_new(Node::At { list, index });
            }
            Has => {
                let wanted = self.pop();
                self.push_new(Node::Has { list, wanted });
            }
            ReturnIf | ReturnUnless => self.return_if(opcode == ReturnIf, places),
            _ => {
                let y = self.pop();
                let x = if opcode.pops() == 2 { self.pop() } else { y };
                self.push_new(match (self.constant(x), self.constant(y)) {
                    (Some(x), Some(y)) => Node::Constant(fold(opcode, x, y)),
                    _ => Node::Apply(opcode, x, y),
                });
            }
        }
        Some(())
    }

    fn return_if(&mut self, wanted: bool, places: &[Place]) {
        let (value, condition) = (self.pop(), self.pop());
        if self.constant(condition).is_some_and(|word| (word != 0) != wanted) {
            return;
        }
        // Only a run that does return pushes the value.
        self.push(value);
        self.emit_return(
            if wanted { When::True(condition) } else { When::False(condition) },
            places,
        );
        self.slots[VARIABLES + self.sp] = condition;
        self.pop();
    }

    fn emit_return(&mut self, when: When, places: &[Place]) {
        let first_answer = self.flow.answers.len() as u32;
        for &place in places {
            let value = match place {
                Place::Top => self.peek(0),
                Place::Second => self.peek(1),
                Place::Variable(number) => self.slots[usize::from(number)],
            };
            self.flow.answers.push(value);
            self.roots.push(value);
        }
        let open = &mut self.open[..=self.nesting];
        open.iter_mut().for_each(|block| block.returns = true);
        let steps = open.iter().map(|block| block.steps).sum();
        let node = self.emit(Node::Return { when, first_answer, steps });
        self.roots.push(node);
    }

    /// Starts a block, with a `Carried` node for each slot that its `body` can change.
    fn open_block(&mut self, opcode: Opcode, list: u32, body: &[Instruction]) {
        let mut kind = match opcode {
            Opcode::If => BlockKind::If(self.pop()),
            Opcode::Times => BlockKind::Times(self.pop()),
            Opcode::While => BlockKind::While(self.peek(0)),
            _ => BlockKind::Each(list),
        };
        let (words, variables) = changes(body);
        let words = if self.wraps { self.words() } else { words };
        let first_carried = self.carried_slots.len();
        for depth in 0..words {
            self.peek(depth);
            self.carried_slots.push(self.slot(depth));
        }
        self.carried_slots.extend(bits_of(variables));

        let start = self.flow.nodes.len() as Value;
        if let (BlockKind::While(top), 1..) = (&mut kind, words) {
            *top = start + 1;
        }
        self.emit(Node::Block(Block { kind, end: start, steps: 0, returns: false }));
        for number in first_carried..self.carried_slots.len() {
            let slot = self.carried_slots[number];
            let initial = self.slots[slot];
            self.slots[slot] = self.emit(Node::Carried { initial, next: initial });
        }
        self.nesting += 1;
        self.open[self.nesting] = OpenBlock { start, first_carried, steps: 0, returns: false };
    }

    fn close_block(&mut self, growth: i32) {
        if growth != 0 {
            let kept = [(); KEPT_WORDS].map(|()| self.pop());
            (0..growth).for_each(|_| _ = self.pop());
            (growth..0).for_each(|_| self.push(ZERO));
            kept.into_iter().rev().for_each(|value| self.push(value));
        }
        let OpenBlock { start, first_carried, steps, returns } = self.open[self.nesting];
        self.nesting -= 1;
        for (slot, carried) in self.carried_slots.drain(first_carried..).zip(start + 1..) {
            if let Node::Carried { initial, next } = &mut self.flow.nodes[carried as usize] {
                *next = self.slots[slot];
                self.slots[slot] = if *next == carried { *initial } else { carried };
            }
        }
        let end = self.emit(Node::End(start));
        if let Node::Block(block) = &mut self.flow.nodes[start as usize] {
            *block = Block { end, steps, returns, ..*block };
        }
        if returns || self.flow.max_time.is_some() {
            self.roots.push(start);
        }
    }

    #[inline(always)]
    fn constant(&self, value: Value) -> Option<i32> {
        if let Node::Constant(word) = self.flow.nodes[value as usize] { Some(word) } else { None }
    }

    #[inline(always)]
    fn emit(&mut self, node: Node) -> Value {
        self.flow.nodes.push(node);
        self.flow.nodes.len() as Value - 1
    }

    #[inline(always)]
    fn input(&mut self, number: usize) -> Value {
        if number < self.input_words { self.emit(Node::Input(number as u32)) } else { ZERO }
    }

    #[inline(always)]
    fn words(&self) -> usize {
        self.slots.len() - VARIABLES
    }

    /// The slot of the word `depth` beneath the top, which is less than one lap.
    #[inline(always)]
    fn slot(&self, depth: usize) -> usize {
        let address = self.sp + depth;
        VARIABLES + address.min(address.wrapping_sub(self.words()))
    }

    #[inline(always)]
    fn peek(&mut self, depth: usize) -> Value {
        let slot = self.slot(depth);
        if self.slots[slot] == UNTOUCHED {
            self.slots[slot] = self.input(slot - VARIABLES);
        }
        self.slots[slot]
    }

    #[inline(always)]
    fn pop(&mut self) -> Value {
        let value = self.peek(0);
        self.sp = above(self.sp, self.words());
        value
    }

    #[inline(always)]
    fn push(&mut self, value: Value) {
        self.sp = below(self.sp, self.words());
        self.slots[VARIABLES + self.sp] = value;
    }

    #[inline(always)]
    fn push_new(&mut self, node: Node) {
        let value = self.emit(node);
        self.push(value);
    }
}

#[inline(never)]
fn fold(opcode: Opcode, x: i32, y: i32) -> i32 {
    apply(opcode, x, y)
}

/// How many words from the top of the stack down a block's body can change, and which variables.
fn changes(body: &[Instruction]) -> (usize, u64) {
    let (mut depth, mut lowest, mut variables) = (0, 0, 0);
    for &instruction @ Instruction { opcode, operand, .. } in body {
        let rearranged = if opcode == Opcode::End && operand != 0 { KEPT_WORDS } else { 0 };
        let after = depth + instruction.growth();
        lowest = lowest.min(depth - opcode.pops() as i32).min(depth.min(after) - rearranged as i32);
        variables |= u64::from(opcode == Opcode::Set) << (operand as usize % VARIABLES);
        depth = after;
    }
    (lowest.unsigned_abs() as usize, variables)
}

/// At least as many words as the stack can touch.
fn span(program: &[Instruction]) -> usize {
    let (mut depth, mut lowest, mut highest) = (0, 0, 0);
    for instruction in program {
        depth += instruction.growth();
        (lowest, highest) = (lowest.min(depth), highest.max(depth));
    }
    highest.abs_diff(lowest) as usize + KEPT_WORDS
}
