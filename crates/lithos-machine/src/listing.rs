//! A genome laid out for reading, with its branches resolved.

use std::fmt;

use super::{Instruction, Opcode, Program};

/// One instruction of a listing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Line {
    pub index: usize,
    pub opcode: Opcode,
    /// Where a branch goes, if its template has a match.
    pub destination: Option<usize>,
    /// Whether some branch comes here.
    pub is_destination: bool,
}

pub fn lines(program: &Program) -> Vec<Line> {
    let line = |(index, &Instruction { opcode, target })| {
        let destination = Some(target as usize).filter(|&target| target != index + 1);
        Line { index, opcode, destination, is_destination: false }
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
        let Self { index, opcode, .. } = self;
        let mark = if self.is_destination { '>' } else { ' ' };
        formatter.pad(&match self.destination {
            Some(destination) => format!("{index:>5} {mark} {opcode:<6} -> {destination}"),
            None if opcode.has_template() => format!("{index:>5} {mark} {opcode:<6} -> next"),
            None => format!("{index:>5} {mark} {opcode}"),
        })
    }
}
