//! Runs a flow on many inputs at once, one in each lane of the processor's vectors.
//!
//! Each node has a register with a word for every lane. No value has a side effect, so all lanes
//! compute it, and a mask keeps only a block's variables and a run's answers from the lanes that
//! are not there. The loops below are plain Rust, which is compiled once for each kind of vector
//! unit, and so give the same bits on all.

use pulp::{Simd, WithSimd};

use super::inputs::{Answers, Inputs, NARROW, WIDE};
use crate::arithmetic::{apply_in_lane, match_arithmetic};
use crate::flow::{Block, BlockKind, Flow, Node, Value, When};
use crate::interpret::address;

/// A word for each lane. As a mask, -1 or 0.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Register<const LANES: usize>([i32; LANES]);

type Narrow = Register<NARROW>;

impl<const LANES: usize> Register<LANES> {
    const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    fn fill(&mut self, word: impl Fn(usize) -> i32) {
        for lane in 0..LANES {
            self.0[lane] = word(lane);
        }
    }

    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> i32) -> Self {
        let mut register = Self::ZERO;
        register.fill(word);
        register
    }

    /// The lanes of this mask for which `holds` does.
    #[inline(always)]
    fn only(&self, holds: impl Fn(usize) -> bool) -> Self {
        Self::from_fn(|lane| self.0[lane] & -i32::from(holds(lane)))
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// Copies the lanes of this mask.
    #[inline(always)]
    fn copy(&self, from: &[i32; LANES], to: &mut [i32; LANES]) {
        *to = Self::from_fn(|lane| from[lane] & self.0[lane] | to[lane] & !self.0[lane]).0;
    }
}

/// One thread's registers.
#[derive(Default)]
pub(super) struct Lanes {
    narrow: Vec<Narrow>,
    wide: Vec<Register<WIDE>>,
}

impl Lanes {
    /// Fills `answers`, which has a column for each of the flow's places.
    pub fn run(&mut self, flow: &Flow, inputs: &Inputs, answers: &mut Answers) {
        pulp::Arch::new().dispatch(Job { lanes: self, flow, inputs, answers });
    }
}

struct Job<'a> {
    lanes: &'a mut Lanes,
    flow: &'a Flow,
    inputs: &'a Inputs,
    answers: &'a mut Answers,
}

impl WithSimd for Job<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self { lanes, flow, inputs, answers } = self;
        let (nodes, last) = (flow.nodes(), flow.nodes().len() - 1);
        let is_plain = |node: &Node| {
            matches!(
                node,
                Node::Constant(_) | Node::Input(_) | Node::Apply(..) | Node::Select { .. }
            )
        };
        if inputs.count() > 2 * NARROW
            && flow.max_time().is_none()
            && nodes[..last].iter().all(is_plain)
            && let Node::Return { first_answer, .. } = nodes[last]
        {
            let (registers, leaves) = prepare(&mut lanes.wide, nodes, nodes.len());
            let wanted = flow.answers(first_answer);
            for first in (0..inputs.count()).step_by(WIDE) {
                load_inputs(registers, &nodes[..leaves], inputs, first);
                for (index, &node) in nodes[..last].iter().enumerate().skip(leaves) {
                    compute(registers, index, node);
                }
                for (column, &value) in wanted.iter().enumerate() {
                    *answers.lanes(column, first) = registers[value as usize].0;
                }
                *answers.lanes(wanted.len(), first) = [0; WIDE];
            }
            return;
        }
        // The second half is room to hold a block's variables while they change places.
        let (registers, leaves) = prepare(&mut lanes.narrow, nodes, 2 * nodes.len());
        for first in (0..inputs.count()).step_by(NARROW) {
            load_inputs(registers, &nodes[..leaves], inputs, first);
            let running = Narrow::from_fn(|lane| -i32::from(first + lane < inputs.count()));
            let batch = Batch {
                flow,
                inputs,
                first,
                registers,
                running,
                active: running,
                steps: Narrow::ZERO,
                max_time: flow.max_time().unwrap_or(0) as i32,
            };
            batch.run(leaves, answers);
        }
    }
}

/// Gives `count` registers with the constants in them, and the number of constants and inputs.
#[inline(always)]
fn prepare<'a, const LANES: usize>(
    registers: &'a mut Vec<Register<LANES>>,
    nodes: &[Node],
    count: usize,
) -> (&'a mut [Register<LANES>], usize) {
    registers.resize(registers.len().max(count), Register::ZERO);
    let mut leaves = 0;
    while let leaf @ (Node::Constant(_) | Node::Input(_)) = nodes[leaves] {
        if let Node::Constant(word) = leaf {
            registers[leaves].fill(|_| word);
        }
        leaves += 1;
    }
    (&mut registers[..count], leaves)
}

#[inline(always)]
fn load_inputs<const LANES: usize>(
    registers: &mut [Register<LANES>],
    leaves: &[Node],
    inputs: &Inputs,
    first: usize,
) {
    for (register, &leaf) in registers.iter_mut().zip(leaves) {
        if let Node::Input(number) = leaf {
            register.0 = *inputs.lanes(number as usize, first);
        }
    }
}

/// Fills the register of an `Apply` or a `Select`.
#[inline(always)]
fn compute<const LANES: usize>(registers: &mut [Register<LANES>], index: usize, node: Node) {
    let (earlier, later) = registers.split_at_mut(index);
    let (result, operand) = (&mut later[0], |value: Value| &earlier[value as usize].0);
    match node {
        Node::Apply(opcode, x, y) => {
            let (x, y) = (operand(x), operand(y));
            match_arithmetic!(opcode, {
                OPCODE => result.fill(#[inline(always)] |lane| apply_in_lane(OPCODE, x[lane], y[lane])),
                _ => unreachable!(),
            })
        }
        Node::Select { condition, yes, no } => {
            let (condition, yes, no) = (operand(condition), operand(yes), operand(no));
            result.fill(|lane| {
                let (yes, no) = (yes[lane], no[lane]);
                if condition[lane] != 0 { yes } else { no }
            });
        }
        _ => unreachable!(),
    }
}

/// The runs of one batch of inputs.
///
/// A block's own register holds the mask of the lanes that came to it, and that of its `End` holds
/// its count of turns, which is the same in all lanes that are still in it.
struct Batch<'a> {
    flow: &'a Flow,
    inputs: &'a Inputs,
    first: usize,
    registers: &'a mut [Narrow],
    /// The lanes that have neither returned nor timed out.
    running: Narrow,
    /// Those of them that are at the current node.
    active: Narrow,
    /// What each lane has been charged. It has taken at least that many steps.
    steps: Narrow,
    max_time: i32,
}

impl Batch<'_> {
    #[inline(always)]
    fn run(mut self, mut index: usize, answers: &mut Answers) {
        let (nodes, places) = (self.flow.nodes(), self.flow.answers(0).len());
        // A lane has timed out unless it returns.
        (0..places).for_each(|column| *answers.lanes(column, self.first) = [0; NARROW]);
        *answers.lanes(places, self.first) = [-1; NARROW];
        while let Some(&node) = nodes.get(index) {
            match node {
                Node::Index(block) => self.registers[index] = Register([self.turns(block); NARROW]),
                Node::Item { list, block } => {
                    let items = &self.inputs.lists(list, self.first).items;
                    let items = items.get(self.turns(block) as usize);
                    self.registers[index].0 = *items.unwrap_or(&[0; NARROW]);
                }
                Node::At { list, index: at } => {
                    let (items, at) = (&self.inputs.lists(list, self.first).items, self.get(at));
                    let item = |lane| items.get(address(at[lane])).map_or(0, |items| items[lane]);
                    self.registers[index] = Narrow::from_fn(item);
                }
                Node::Has { list, wanted } => self.registers[index] = self.has(list, wanted),
                Node::Block(block) => {
                    index = self.enter(index, block);
                    continue;
                }
                Node::End(start) => {
                    index = self.finish_turn(start as usize);
                    continue;
                }
                Node::Return { when, first_answer, steps } => {
                    self.leave(when, first_answer, steps as i32, answers);
                    if self.running.is_empty() {
                        return;
                    }
                }
                _ => compute(self.registers, index, node),
            }
            index += 1;
        }
    }

    #[inline(always)]
    fn get(&self, value: Value) -> &[i32; NARROW] {
        &self.registers[value as usize].0
    }

    #[inline(always)]
    fn block(&self, start: usize) -> Block {
        let Node::Block(block) = self.flow.nodes()[start] else { unreachable!() };
        block
    }

    #[inline(always)]
    fn turns(&self, start: Value) -> i32 {
        self.get(self.block(start as usize).end)[0]
    }

    #[inline(always)]
    fn has(&self, list: u32, wanted: Value) -> Narrow {
        let (lists, wanted) = (self.inputs.lists(list, self.first), self.get(wanted));
        let mut found = Narrow::ZERO;
        for (items, index) in lists.items.iter().zip(0..) {
            let is_here =
                |lane: usize| (items[lane] == wanted[lane]) & (index < lists.lengths[lane]);
            found = Narrow::from_fn(|lane| found.0[lane] | -i32::from(is_here(lane)));
        }
        found
    }

    /// How many turns each lane's `TIMES` or `EACH` is to make.
    #[inline(always)]
    fn counts(&self, kind: BlockKind) -> &[i32; NARROW] {
        match kind {
            BlockKind::Each(list) => &self.inputs.lists(list, self.first).lengths,
            BlockKind::If(value) | BlockKind::While(value) | BlockKind::Times(value) => {
                self.get(value)
            }
        }
    }

    /// Starts the block at `start`, and gives the node to go on at.
    #[inline(always)]
    fn enter(&mut self, start: usize, block: Block) -> usize {
        self.registers[start] = self.active;
        self.registers[block.end as usize].0[0] = 0;
        let mut body = start + 1;
        while let Node::Carried { initial, .. } = self.flow.nodes()[body] {
            self.registers[body] = self.registers[initial as usize];
            body += 1;
        }
        // Most loops that time out can be seen to before they start.
        let (counts, steps) = (*self.counts(block.kind), block.steps as i32);
        match block.kind {
            BlockKind::Times(_) | BlockKind::Each(_) if !block.returns => {
                let most = self.max_time / steps;
                self.stop(self.active.only(|lane| counts[lane] > most));
                if block.end as usize == start + 1 {
                    let charge = |lane: usize| counts[lane].max(0).wrapping_mul(steps);
                    self.charge(Narrow::from_fn(charge));
                    return body + 1;
                }
            }
            BlockKind::While(condition) if !block.returns && (condition as usize) < start => {
                self.stop(self.active.only(|lane| counts[lane] != 0));
            }
            _ => {}
        }
        self.start_turn(start, block, body, 0)
    }

    /// Sends the lanes that make turn number `turn` to `body`, or all lanes past the block if none does.
    #[inline(always)]
    fn start_turn(&mut self, start: usize, block: Block, body: usize, turn: i32) -> usize {
        let counts = self.counts(block.kind);
        self.active = match block.kind {
            BlockKind::If(_) if turn > 0 => Narrow::ZERO,
            BlockKind::If(_) | BlockKind::While(_) => self.active.only(|lane| counts[lane] != 0),
            BlockKind::Times(_) | BlockKind::Each(_) => {
                self.active.only(|lane| counts[lane] > turn)
            }
        };
        if !self.active.is_empty() {
            return body;
        }
        let came = &self.registers[start];
        self.active = Narrow::from_fn(|lane| came.0[lane] & self.running.0[lane]);
        block.end as usize + 1
    }

    #[inline(always)]
    fn finish_turn(&mut self, start: usize) -> usize {
        let (block, nodes) = (self.block(start), self.flow.nodes());
        let (mut body, active) = (start + 1, self.active);
        while let Node::Carried { next, .. } = nodes[body] {
            // An earlier variable of this block has already changed, so its old value was put aside.
            let is_changed = (start + 1..body).contains(&(next as usize));
            let next = self.registers[next as usize + if is_changed { nodes.len() } else { 0 }];
            self.registers[nodes.len() + body] = self.registers[body];
            active.copy(&next.0, &mut self.registers[body].0);
            body += 1;
        }
        self.charge(Register([block.steps as i32; NARROW]));
        let turns = &mut self.registers[block.end as usize].0[0];
        *turns += 1;
        let turn = *turns;
        self.start_turn(start, block, body, turn)
    }

    /// Charges the active lanes. No sum overflows, as neither term is over Max Time or a genome's length.
    #[inline(always)]
    fn charge(&mut self, steps: Narrow) {
        let (old, active) = (self.steps, self.active);
        self.steps.fill(|lane| old.0[lane].wrapping_add(steps.0[lane] & active.0[lane]));
        self.stop(active.only(|lane| self.steps.0[lane] > self.max_time));
    }

    #[inline(always)]
    fn stop(&mut self, lanes: Narrow) {
        self.running = self.running.only(|lane| lanes.0[lane] == 0);
        self.active = self.active.only(|lane| lanes.0[lane] == 0);
    }

    #[inline(always)]
    fn leave(&mut self, when: When, first_answer: u32, steps: i32, answers: &mut Answers) {
        let leaving = match when {
            When::Always => self.active,
            When::True(value) | When::False(value) => {
                let (words, wanted) = (self.get(value), when == When::True(value));
                self.active.only(|lane| (words[lane] != 0) == wanted)
            }
        };
        if leaving.is_empty() {
            return;
        }
        let in_time = leaving.only(|lane| self.steps.0[lane] <= self.max_time - steps);
        let wanted = self.flow.answers(first_answer);
        for (column, &value) in wanted.iter().enumerate() {
            in_time.copy(self.get(value), answers.lanes(column, self.first));
        }
        in_time.copy(&[0; NARROW], answers.lanes(wanted.len(), self.first));
        self.stop(leaving);
    }
}
