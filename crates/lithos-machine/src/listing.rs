//! A genome laid out for reading, with its branches and blocks resolved.

use std::fmt;

use crate::{Gene, Instruction, Program};

/// One instruction of a listing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Line {
    /// Its place in the program.
    pub index: usize,
    /// The instruction as the genome spells it.
    pub gene: Gene,
    /// Where a branch goes, if its template has a match.
    pub destination: Option<usize>,
    /// Whether some branch comes here.
    pub is_destination: bool,
    /// How many blocks it is inside.
    pub nesting: usize,
}

/// A line for each instruction.
pub fn lines(program: &Program) -> Vec<Line> {
    let mut open = 0;
    let line = |(index, &instruction): (usize, &Instruction)| {
        let Instruction { opcode, target, opener, .. } = instruction;
        let destination =
            Some(target as usize).filter(|&to| to != index + 1 && opcode.has_template());
        open -= usize::from(opener != opcode);
        let nesting = open;
        open += usize::from(opcode.opens_block());
        Line { index, gene: instruction.gene(), destination, is_destination: false, nesting }
    };
    let mut lines: Vec<Line> = program.iter().enumerate().map(line).collect();
    for branch in 0..lines.len() {
        if let Some(line) = lines[branch].destination.and_then(|index| lines.get_mut(index)) {
            line.is_destination = true;
        }
    }
    lines
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { index, gene, nesting, .. } = *self;
        let mark = if self.is_destination { '>' } else { ' ' };
        let start = format!("{index:>5} {mark} {}", "  ".repeat(nesting));
        formatter.pad(&match self.destination {
            Some(destination) => format!("{start}{gene:<6} -> {destination}"),
            None if gene.opcode().has_template() => format!("{start}{gene:<6} -> next"),
            None => format!("{start}{gene}"),
        })
    }
}
