//! Removes dead code from a flow.

use super::{Flow, Node, Value};

/// In place of a new number, marks a node that nothing needs.
const DEAD: Value = Value::MAX;

#[derive(Default)]
pub(super) struct Pruner {
    /// Each node's number in the pruned flow.
    numbers: Vec<Value>,
}

impl Pruner {
    /// Fills `pruned` with the nodes of `draft` that those in `needed` depend on.
    pub fn prune(&mut self, draft: &Flow, needed: &mut Vec<Value>, pruned: &mut Flow) {
        let (nodes, numbers) = (&draft.nodes[..], &mut self.numbers);
        numbers.clear();
        numbers.resize(nodes.len(), DEAD);
        pruned.nodes.clear();
        // Constants and inputs take their numbers as they are found, and so come first.
        while let Some(value) = needed.pop() {
            let index = unchanged_from(nodes, value) as usize;
            if numbers[index] != DEAD {
                continue;
            }
            numbers[index] = DEAD - 1;
            match nodes[index] {
                leaf @ (Node::Constant(_) | Node::Input(_)) => {
                    numbers[index] = pruned.nodes.len() as Value;
                    pruned.nodes.push(leaf);
                }
                node => {
                    if let Node::Carried { .. } = node {
                        let is_block = |node: &Node| matches!(node, Node::Block(_));
                        needed.extend(
                            nodes[..index].iter().rposition(is_block).map(|at| at as Value),
                        );
                    }
                    node.map(|used| {
                        needed.push(used);
                        used
                    });
                }
            }
        }

        let leaves = pruned.nodes.len();
        for (number, &node) in numbers.iter_mut().zip(nodes) {
            if *number == DEAD - 1 {
                *number = pruned.nodes.len() as Value;
                pruned.nodes.push(node);
            }
        }
        let renumber = |value| numbers[unchanged_from(nodes, value) as usize];
        pruned.nodes[leaves..].iter_mut().for_each(|node| *node = node.map(renumber));
        pruned.answers.clear();
        pruned.answers.extend(draft.answers.iter().map(|&value| renumber(value)));
        (pruned.places, pruned.max_time) = (draft.places, draft.max_time);
    }
}

/// Looks through the variables that their blocks never change, to the value that they start with.
#[inline(always)]
fn unchanged_from(nodes: &[Node], mut value: Value) -> Value {
    while let Node::Carried { initial, next } = nodes[value as usize]
        && next == value
    {
        value = initial;
    }
    value
}
