//! The IR after each pass, ours and Cranelift's, as a difference from the pass before.

use argus_core::Program;
use native::NativeError;
use native::listing::{self, Pass};
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices, group_diff_ops};

use super::listing::counted;
use super::lowered::{Lowered, lower_with};
use super::rename::Renaming;
use super::{Line, LineKind, Listing};
use crate::Options;
use crate::lower::{Optimisation, Settings};

/// The unchanged lines that are shown on each side of a change.
const CONTEXT: usize = 2;
/// The time to find a difference grows with the square of a function's size.
const LARGEST_PROGRAM: u32 = 3000;

/// A pass's name, and one sentence on what it does.
type About = (&'static str, &'static str);

const LOWER: About =
    ("lower", "Each procedure becomes a function that loads and stores the machine's fields.");

fn about_ours(optimisation: Optimisation) -> About {
    match optimisation {
        Optimisation::Inline => {
            ("inline", "A call of a small procedure is replaced by a copy of its body.")
        }
        Optimisation::Unroll => (
            "unroll",
            "A small procedure that calls itself once is inlined into itself three times.",
        ),
        Optimisation::Registers => (
            "registers",
            "The busy fields are loaded once, passed from block to block, and stored on the way out.",
        ),
        Optimisation::KnownTests => {
            ("known-tests", "A command skips a check that the condition before it has just made.")
        }
        Optimisation::MergeTurns => {
            ("merge-turns", "In a run of turns, only the last looks up the new stride and sight.")
        }
        Optimisation::RotateLoops => (
            "rotate-loops",
            "A loop tests before its first round and then at its foot, which saves a jump each round.",
        ),
        Optimisation::Split => {
            ("split", "A very long function is cut into parts, which keeps compile time linear.")
        }
    }
}

fn about_cranelifts(pass: Pass) -> About {
    match pass {
        Pass::UnreachableCode => {
            ("unreachable-code", "Cranelift removes the blocks that no jump reaches.")
        }
        Pass::ConstantPhis => (
            "constant-phis",
            "Cranelift removes each block parameter that is always passed the same value.",
        ),
        Pass::Simplify => (
            "simplify",
            "Cranelift folds constants, shares equal values, and computes each just where it is needed.",
        ),
        Pass::Hoist => (
            "hoist",
            "Cranelift moves what is the same in every round of a loop to before the loop.",
        ),
    }
}

/// The plain IR, and then what each pass changes in it. Values and blocks keep their first names, so
/// the last pass gives the IR of [`ir`](super::ir) with other numbers.
pub fn passes(
    program: &Program,
    options: Options,
    target: Option<&str>,
) -> Result<Listing, NativeError> {
    let nodes: u32 = program.procedures().iter().map(|each| each.body.shape.nodes).sum();
    if nodes > LARGEST_PROGRAM {
        let limit = format!("{LARGEST_PROGRAM} statements and tests, for a listing of the passes");
        return Err(NativeError::TooLarge(limit));
    }
    let (isa, settings) = (native::object_isa(target, options.level)?, Settings::from(options));
    let lower = |up_to| lower_with(program, Settings { up_to, ..settings }, &*isa);
    let mut history = History::default();

    let mut functions = lower(None)?;
    let mut names = history.record(LOWER, &functions, &[]);
    for optimisation in Optimisation::ALL.into_iter().filter(|&each| settings.includes(each)) {
        functions = lower(Some(optimisation))?;
        names = history.record(about_ours(optimisation), &functions, &[]);
    }

    let mut by_pass: Vec<(Pass, Vec<Lowered>)> = Vec::new();
    for lowered in &functions {
        let results = listing::passes(lowered.function.clone(), &*isa)?;
        for (index, (pass, function)) in results.into_iter().enumerate() {
            if index == by_pass.len() {
                by_pass.push((pass, Vec::new()));
            }
            by_pass[index].1.push(lowered.with(function));
        }
    }
    // Cranelift works on the function that it is given, so what survives keeps its number.
    for (pass, functions) in by_pass {
        history.record(about_cranelifts(pass), &functions, &names);
    }
    Ok(history.listing)
}

#[derive(Default)]
struct History {
    listing: Listing,
    /// The name and the lines of each function after the last pass.
    functions: Vec<(String, Vec<Line>)>,
}

impl History {
    /// Lists a pass. `known` has the names that are settled already; the result has them all.
    fn record(&mut self, about: About, functions: &[Lowered], known: &[Renaming]) -> Vec<Renaming> {
        let old = std::mem::take(&mut self.functions);
        let mut unmatched: FxHashMap<_, _> =
            old.iter().map(|(name, lines)| (name, &lines[..])).collect();
        let (mut changes, mut names) = (Vec::new(), known.to_vec());
        names.resize_with(functions.len(), Renaming::default);
        for (lowered, names) in functions.iter().zip(&mut names) {
            let (before, mut after) =
                (unmatched.remove(&lowered.name).unwrap_or_default(), lowered.list());
            names.apply(before, &mut after);
            changes.extend(if old.is_empty() { after.clone() } else { difference(before, &after) });
            self.functions.push((lowered.name.clone(), after));
        }
        for before in old.iter().filter_map(|(name, _)| unmatched.get(name)) {
            changes.extend(difference(before, &[]));
        }

        let [before, after] = [&old, &self.functions].map(|functions| {
            let lines = functions.iter().flat_map(|(_, lines)| lines);
            lines.filter(|line| line.kind == LineKind::Code).count()
        });
        let size = counted(after, "instruction", "instructions");
        let effect = match () {
            _ if old.is_empty() => size,
            _ if changes.is_empty() => "no change".into(),
            _ => format!("from {before} to {size}"),
        };
        let (name, sentence) = about;
        let lines = &mut self.listing.lines;
        lines.extend((!lines.is_empty()).then(Line::blank));
        lines.push(Line::new(LineKind::Pass, format!("== {name}: {effect}")));
        lines.push(Line::new(LineKind::Comment, sentence));
        lines.extend(changes);
        names
    }
}

/// The changed lines of a function, marked `-` and `+`, under its heading and among their neighbours.
fn difference(old: &[Line], new: &[Line]) -> Vec<Line> {
    let [old_texts, new_texts] =
        [old, new].map(|lines| lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>());
    let changes = capture_diff_slices(Algorithm::Myers, &old_texts, &new_texts);
    let marked = |mark, kind, line: &Line| Line {
        kind,
        text: format!("{mark} {}", line.text),
        ..line.clone()
    };
    let (mut lines, mut shown) = (Vec::new(), 0);
    for hunk in group_diff_ops(changes, CONTEXT) {
        let start = hunk[0].new_range().start;
        if lines.is_empty() && start > 0 {
            lines.push(marked(' ', new[0].kind, &new[0]));
            shown = 1;
        }
        lines.extend((start > shown).then(|| Line::new(LineKind::Comment, "  ~~~")));
        for change in hunk {
            let (before, after) = (&old[change.old_range()], &new[change.new_range()]);
            if let DiffOp::Equal { .. } = change {
                lines.extend(after.iter().map(|line| marked(' ', line.kind, line)));
            } else {
                lines.extend(before.iter().map(|line| marked('-', LineKind::Removed, line)));
                lines.extend(after.iter().map(|line| marked('+', LineKind::Added, line)));
            }
            shown = change.new_range().end;
        }
    }
    lines
}
