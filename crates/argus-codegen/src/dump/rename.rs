//! Keeps the names of values and blocks steady from one pass to the next.
//!
//! Cranelift numbers them in the order that they were made, so one more instruction near the top
//! renames all that follow, and a difference of the two listings would show nothing else.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::{Line, LineKind};

/// A value such as `v12`, or a block such as `block3`.
type Name = (&'static str, u32);

/// For each name in a function's IR, the name that the listing gives it.
#[derive(Clone, Default)]
pub struct Renaming(FxHashMap<Name, Name>);

impl Renaming {
    /// Renames `new` to match `old` where it can. Names that this has already settled stay so.
    pub fn apply(&mut self, old: &[Line], new: &mut [Line]) {
        let defined: FxHashSet<_> = new.iter().flat_map(definitions).collect();
        self.0.retain(|real, _| defined.contains(real));
        let mut taken: FxHashSet<_> = self.0.values().copied().collect();
        let pairs =
            [true, false].map(|strict| counterparts(shapes(old, strict), shapes(new, strict)));
        for (before, after) in pairs.concat() {
            for (shown, real) in shared_definitions(&old[before], &new[after]) {
                if !self.0.contains_key(&real) && taken.insert(shown) {
                    self.0.insert(real, shown);
                }
            }
        }

        let mut next = FxHashMap::<_, u32>::default();
        for (kind, number) in old.iter().flat_map(definitions).chain(taken) {
            let next = next.entry(kind).or_default();
            *next = (*next).max(number + 1);
        }
        for real in new.iter().flat_map(definitions) {
            self.0.entry(real).or_insert_with(|| {
                let next = next.entry(real.0).or_default();
                *next += 1;
                // A function that is new keeps its own names.
                if old.is_empty() { real } else { (real.0, *next - 1) }
            });
        }
        for line in new {
            line.text = replace_names(line, |name| {
                let (kind, number) = self.0[&name];
                format!("{kind}{number}")
            });
        }
    }
}

/// Pairs of lines with the same shape: those in the same order, then those that moved.
fn counterparts(old: Vec<Shape>, new: Vec<Shape>) -> Vec<(usize, usize)> {
    let (mut pairs, mut gone, mut come) =
        (Vec::new(), FxHashMap::<_, VecDeque<_>>::default(), Vec::new());
    for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
        if let DiffOp::Equal { .. } = change {
            pairs.extend(change.old_range().zip(change.new_range()));
        } else {
            change
                .old_range()
                .for_each(|index| gone.entry(&old[index]).or_default().push_back(index));
            come.extend(change.new_range());
        }
    }
    let moved = |index: usize| Some((gone.get_mut(&new[index])?.pop_front()?, index));
    pairs.extend(come.into_iter().filter_map(moved));
    pairs
}

/// A line's text without its names, and its source line.
type Shape = (String, Option<u32>);

/// With `strict`, an operand stands for the field or the operation that it comes from. That tells
/// more lines apart, but fails to match those whose operands a pass has changed.
fn shapes(lines: &[Line], strict: bool) -> Vec<Shape> {
    let mut makers = FxHashMap::default();
    for line in lines.iter().filter(|_| strict) {
        let operation = line.text.split_whitespace().nth(2).filter(|_| line.kind == LineKind::Code);
        makers.extend(
            roles(line).into_iter().map(|(field, name)| (name, operation.unwrap_or(field))),
        );
    }
    let masked = |name: Name| makers.get(&name).copied().unwrap_or(name.0).into();
    let entry = lines.iter().position(|line| line.kind == LineKind::Label);
    let shape = |(index, line): (usize, &Line)| match line.kind {
        _ if Some(index) == entry => ("entry".into(), None),
        // A block may gain parameters, and is known by the source line that it starts with.
        LineKind::Label => {
            let first = lines.get(index + 1).and_then(|next| next.source_lines.first());
            (if line.text.contains("cold") { "cold" } else { "block" }.into(), first.copied())
        }
        _ => (replace_names(line, masked), line.source_lines.first().copied()),
    };
    lines.iter().enumerate().map(shape).collect()
}

/// The names that two alike lines define, in pairs. Parameters pair up by the fields that they hold.
fn shared_definitions(old: &Line, new: &Line) -> Vec<(Name, Name)> {
    let old = roles(old);
    let pair = |(role, name)| Some((old.iter().find(|(other, _)| *other == role)?.1, name));
    roles(new).into_iter().filter_map(pair).collect()
}

/// The names that a line defines, each with its field if it is a block's parameter.
fn roles(line: &Line) -> Vec<(&str, Name)> {
    let parameters = line.note.split(", ").filter(|_| line.kind == LineKind::Label);
    [""].into_iter().chain(parameters).zip(definitions(line)).collect()
}

/// A label's block and its parameters, or an instruction's result.
fn definitions(line: &Line) -> Vec<Name> {
    let end = match line.kind {
        LineKind::Label => line.text.len(),
        _ => line.text.find(" = ").unwrap_or(0),
    };
    names(line)
        .into_iter()
        .take_while(|(place, _)| place.end <= end)
        .map(|(_, name)| name)
        .collect()
}

fn names(line: &Line) -> Vec<(Range<usize>, Name)> {
    let (mut names, mut start) = (Vec::new(), 0);
    if matches!(line.kind, LineKind::Label | LineKind::Code) {
        // The IR is ASCII, so each separator is one byte.
        for word in line.text.split(|letter: char| !letter.is_ascii_alphanumeric()) {
            let name = |kind| Some((kind, word.strip_prefix(kind)?.parse().ok()?));
            names.extend(name("v").or(name("block")).map(|name| (start..start + word.len(), name)));
            start += word.len() + 1;
        }
    }
    names
}

fn replace_names(line: &Line, replacement: impl Fn(Name) -> String) -> String {
    let mut text = line.text.clone();
    for (place, name) in names(line).into_iter().rev() {
        text.replace_range(place, &replacement(name));
    }
    text
}
