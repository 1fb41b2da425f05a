//! A genome with its branches and blocks resolved.

use std::ops::Deref;

use rustc_hash::FxHashMap;

use crate::arithmetic::word_float;
use crate::{Gene, Opcode};

/// How deep blocks can nest. An instruction that would open one deeper does nothing.
pub const MAX_NESTING: usize = 8;

/// A gene, and what linking found out about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instruction {
    /// What it does.
    pub opcode: Opcode,
    /// Where it goes when it jumps: past its block, back into its loop, or to a template's match.
    /// For one that cannot jump, the next index.
    pub target: u32,
    /// The gene's operand. For `END`, how many words its block's body adds to the stack.
    pub operand: i32,
    /// Which counter it uses: how deep its own block is, or for `INDEX` and `ITEM` the innermost
    /// loop. Counter 0 belongs to no block.
    pub counter: u8,
    /// For `END`, what opened its block. Otherwise, and for a spare one, its own opcode.
    pub opener: Opcode,
}

impl Instruction {
    /// An instruction that needs no linking but for its target.
    #[inline(always)]
    pub(crate) fn plain(opcode: Opcode, target: u32) -> Self {
        Self { opcode, target, operand: 0, counter: 0, opener: opcode }
    }

    /// The gene that it stands for.
    pub fn gene(self) -> Gene {
        match self.opcode {
            Opcode::Integer => Gene::integer(self.operand),
            Opcode::Float => Gene::float(word_float(self.operand)),
            opcode => Gene::numbered(opcode, self.operand as usize).unwrap_or(opcode.into()),
        }
    }

    /// How many words it adds to the stack, if it neither returns nor loads from outside memory.
    #[inline(always)]
    pub(crate) fn growth(self) -> i32 {
        let restored = if self.opcode == Opcode::End { self.operand } else { 0 };
        self.opcode.pushes() as i32 - self.opcode.pops() as i32 - restored
    }
}

/// What the engines run. It has an `END` more than its genome for each block left open.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Program {
    code: Vec<Instruction>,
    is_structured: bool,
}

/// A block that linking has not yet closed.
#[derive(Clone, Copy, Default)]
struct OpenBlock {
    start: usize,
    /// The depth of the stack as its body begins.
    depth: i32,
    /// The counter of the innermost loop round its body.
    counter: u8,
}

impl Program {
    /// Resolves every branch and block of `genome`.
    pub fn link(genome: &[Gene]) -> Self {
        let mut program = Self::default();
        program.relink(genome);
        program
    }

    /// The same as [`Program::link`], in the storage of this program.
    pub(crate) fn relink(&mut self, genome: &[Gene]) {
        let (mut has_templates, mut is_structured) = (false, false);
        self.code.clear();
        self.code.extend(genome.iter().zip(1..).map(|(gene, next)| {
            has_templates |= gene.opcode().has_template();
            is_structured |= !gene.opcode().is_classic();
            Instruction { operand: gene.operand(), ..Instruction::plain(gene.opcode(), next) }
        }));
        self.is_structured = is_structured;
        if has_templates {
            self.link_templates(genome);
        }
        if is_structured {
            self.link_blocks();
        }
    }

    /// Whether it has any instruction beyond the classic thirty.
    #[inline]
    pub fn is_structured(&self) -> bool {
        self.is_structured
    }

    /// Sends each branch past the nearest other run of labels that matches the run after it.
    fn link_templates(&mut self, genome: &[Gene]) {
        for (labels, starts) in label_runs(genome) {
            for (nth, &start) in starts.iter().enumerate() {
                let Some(branch) = start.checked_sub(1) else { continue };
                let earlier = nth.checked_sub(1).map(|previous| starts[previous]);
                let later = starts.get(nth + 1).copied();
                // `min_by_key` keeps the first of equals, so a tie goes to the earlier run.
                let nearest = earlier.into_iter().chain(later).min_by_key(|at| at.abs_diff(branch));
                if let Some(run) = nearest.filter(|_| genome[branch].opcode().has_template()) {
                    self.code[branch].target = (run + labels.len()) as u32;
                }
            }
        }
    }

    /// Pairs each opener with its `END`, and sends each return to the end.
    fn link_blocks(&mut self) {
        let code = &mut self.code;
        // Entry 0 stands for the program as a whole.
        let mut open = [OpenBlock::default(); MAX_NESTING + 1];
        let (mut nesting, mut depth, mut index) = (0, 0, 0);
        while index < code.len() || nesting > 0 {
            if index == code.len() {
                code.push(Instruction::plain(Opcode::End, index as u32 + 1));
            }
            let opcode = code[index].opcode;
            if opcode.opens_block() && nesting == MAX_NESTING {
                code[index] = Instruction::plain(Opcode::Label0, index as u32 + 1);
            } else if opcode.opens_block() {
                depth += code[index].growth();
                let outer = open[nesting].counter;
                nesting += 1;
                code[index].counter = nesting as u8;
                let counter = if opcode == Opcode::If { outer } else { nesting as u8 };
                open[nesting] = OpenBlock { start: index, depth, counter };
            } else if opcode == Opcode::End && nesting > 0 {
                let OpenBlock { start, depth: entry, .. } = open[nesting];
                let Instruction { opcode: opener, counter, .. } = code[start];
                let target = if opener == Opcode::If { index } else { start } as u32 + 1;
                code[index] =
                    Instruction { opcode, target, operand: depth - entry, counter, opener };
                code[start].target = index as u32 + 1;
                (nesting, depth) = (nesting - 1, entry);
            } else {
                depth += code[index].growth();
                let counts = matches!(opcode, Opcode::Index | Opcode::Item);
                code[index].counter = if counts { open[nesting].counter } else { 0 };
            }
            index += 1;
        }
        for instruction in code {
            let returns = instruction.opcode.returns();
            instruction.target = if returns { index as u32 } else { instruction.target };
        }
    }
}

/// For each spelling of a maximal run of labels, where such runs start, in order.
fn label_runs(genome: &[Gene]) -> FxHashMap<&[Gene], Vec<usize>> {
    let is_label = |gene: &Gene| gene.opcode().is_label();
    let mut runs = FxHashMap::<_, Vec<_>>::default();
    let mut start = 0;
    for run in genome.chunk_by(|left, right| is_label(left) == is_label(right)) {
        if is_label(&run[0]) {
            runs.entry(run).or_default().push(start);
        }
        start += run.len();
    }
    runs
}

impl Deref for Program {
    type Target = [Instruction];

    #[inline]
    fn deref(&self) -> &[Instruction] {
        &self.code
    }
}
