//! Gives instructions back the source locations that Cranelift's e-graph pass takes from them.
//!
//! That pass leaves side effects where they are, takes all other instructions out, and puts back
//! what the side effects need. What it rewrites or copies has no location, and where it merges equal
//! instructions, the first one's location stands for all. But it leaves enough behind to tell which
//! values it found equal. So each operand is traced, from the side effects down, to the old
//! instruction that computed the same value for the same user.

use std::collections::{HashMap, HashSet, VecDeque};

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{Function, Inst, Opcode, SourceLoc, Value, ValueDef};

/// How many values below an old instruction are searched for the one that matches an operand.
const SEARCH_LIMIT: usize = 256;

/// Sets the locations and value labels of `new`, which the e-graph pass made from `old`.
pub(super) fn restore(old: &Function, new: &mut Function) {
    let classes = Classes::new(old, new);
    let sources = Tracer::new(old, new, &classes).trace();
    for (inst, source) in sources {
        let location = source.map_or(SourceLoc::default(), |source| old.srcloc(source));
        new.set_srcloc(inst, location);
    }

    if let Some(labels) = &old.dfg.values_labels {
        // In reverse, so that a class takes the labels of its first value.
        let of_class: HashMap<_, _> =
            labels.iter().rev().map(|(&value, labels)| (classes.of(value), labels)).collect();
        let labelled = new.dfg.values().filter_map(|value| {
            let labels = labels.get(&value).or(of_class.get(&classes.of(value)).copied())?;
            Some((value, labels.clone()))
        });
        new.dfg.values_labels = Some(labelled.collect());
    }
}

fn instructions(function: &Function) -> impl Iterator<Item = Inst> {
    function.layout.blocks().flat_map(|block| function.layout.block_insts(block))
}

/// Whether the e-graph pass is free to move, copy and drop an instruction.
fn is_pure(function: &Function, inst: Inst) -> bool {
    let data = &function.dfg.insts[inst];
    let opcode = data.opcode();
    let can_move = || data.memflags().is_some_and(|id| function.dfg.mem_flags[id].can_move());
    let has_effect = opcode.can_store()
        || opcode.can_trap()
        || opcode.is_call()
        || opcode.other_side_effects()
        || opcode.can_load() && !(opcode == Opcode::Load && can_move());
    function.dfg.inst_results(inst).len() == 1 && !has_effect
}

/// The instruction that computes a value, if it is pure.
fn pure_definition(function: &Function, value: Value) -> Option<Inst> {
    function.dfg.value_def(value).inst().filter(|&inst| is_pure(function, inst))
}

/// The values that the pass found equal, as a union-find forest. Old values keep their numbers.
struct Classes(SecondaryMap<Value, Option<Value>>);

impl Classes {
    fn new(old: &Function, new: &Function) -> Self {
        let mut classes = Self(SecondaryMap::new());
        // A rewrite is recorded as the union of a value and its new form.
        for (value, definition) in new.dfg.values_and_defs() {
            if let ValueDef::Union(a, b) = definition {
                classes.join(value, a);
                classes.join(value, b);
            }
        }
        // Operands were replaced in place by their equals, even in instructions that were dropped.
        for inst in instructions(old) {
            // Only a branch's condition can be replaced by something that is merely as true.
            let is_branch = old.dfg.insts[inst].opcode().is_branch();
            let conditions = if is_branch { old.dfg.inst_args(inst).len() } else { 0 };
            let operands = old.dfg.inst_values(inst).zip(new.dfg.inst_values(inst));
            operands.skip(conditions).for_each(|(a, b)| classes.join(a, b));
        }
        // A copy is the same operation on equal operands. It is made after its operands.
        let (mut scratch, mut seen) = (new.dfg.clone(), HashMap::new());
        for inst in (0..new.dfg.num_insts() as u32).map(Inst::from_u32) {
            if is_pure(new, inst) {
                scratch.map_inst_values(inst, |value| classes.of(value));
                let result = new.dfg.first_result(inst);
                let operation = (new.dfg.value_type(result), scratch.insts[inst]);
                classes.join(result, *seen.entry(operation).or_insert(result));
            }
        }
        classes
    }

    /// The oldest value that is equal to this one.
    fn of(&self, mut value: Value) -> Value {
        while let Some(older) = self.0[value] {
            value = older;
        }
        value
    }

    fn join(&mut self, a: Value, b: Value) {
        let [a, b] = [self.of(a), self.of(b)];
        if a != b {
            self.0[a.max(b)] = Some(a.min(b));
        }
    }
}

struct Tracer<'a> {
    old: &'a Function,
    new: &'a Function,
    classes: &'a Classes,
    /// The old pure instructions that compute each class.
    members: HashMap<Value, Vec<Inst>>,
}

impl<'a> Tracer<'a> {
    fn new(old: &'a Function, new: &'a Function, classes: &'a Classes) -> Self {
        let mut members = HashMap::<_, Vec<_>>::new();
        for inst in instructions(old).filter(|&inst| is_pure(old, inst)) {
            members.entry(classes.of(old.dfg.first_result(inst))).or_default().push(inst);
        }
        Self { old, new, classes, members }
    }

    /// For each new instruction, the old one whose work it does, if that can be told.
    fn trace(&self) -> HashMap<Inst, Option<Inst>> {
        let (old, new) = (self.old, self.new);
        let mut sources = HashMap::new();
        for effect in instructions(new).filter(|&inst| !is_pure(new, inst)) {
            let source = match new.layout.inst_block(effect) {
                _ if old.layout.inst_block(effect).is_some() => Some(effect),
                Some(block) if new.dfg.insts[effect].opcode().is_terminator() => {
                    old.layout.last_inst(block)
                }
                // Cranelift keeps the location of any other side effect that it replaces.
                _ => None,
            };
            sources.extend(source.map(|source| (effect, Some(source))));
            let mut users = vec![(effect, source)];
            while let Some((user, user_source)) = users.pop() {
                for operand in new.dfg.inst_values(user) {
                    if let Some(inst) = pure_definition(new, operand)
                        && !sources.contains_key(&inst)
                    {
                        let source = self.source(inst, user_source);
                        sources.insert(inst, source);
                        users.push((inst, source));
                    }
                }
            }
        }
        sources
    }

    /// The source of a pure instruction, given that of an instruction that uses it.
    fn source(&self, inst: Inst, user: Option<Inst>) -> Option<Inst> {
        let class = self.classes.of(self.new.dfg.first_result(inst));
        if let Some(mut source) = user.and_then(|user| self.find_below(user, class)) {
            // Of two that cancel out, such as the `xor`s of two barks, neither does the work.
            while let Some(earlier) = self.find_below(source, class) {
                source = earlier;
            }
            return Some(source);
        }
        let is_constant = self.new.dfg.inst_args(inst).is_empty();
        match self.members.get(&class).map(Vec::as_slice) {
            _ if is_constant => user,
            // Nothing old computed this, so it is part of the new form of its user.
            None => user,
            Some(&[only]) => Some(only),
            Some(_) => self.old.layout.inst_block(inst).map(|_| inst),
        }
    }

    /// The nearest pure instruction that computes a class, among those that an old one depends on.
    fn find_below(&self, user: Inst, class: Value) -> Option<Inst> {
        let mut queue: VecDeque<_> = self.old.dfg.inst_values(user).collect();
        let mut seen = HashSet::new();
        while let Some(value) = queue.pop_front().filter(|_| seen.len() < SEARCH_LIMIT) {
            if let Some(inst) = pure_definition(self.old, value).filter(|_| seen.insert(value)) {
                if self.classes.of(value) == class {
                    return Some(inst);
                }
                queue.extend(self.old.dfg.inst_args(inst));
            }
        }
        None
    }
}
