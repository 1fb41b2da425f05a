//! The control-flow graph: basic blocks, the jumps between them, and the loops that those make.

use argus_core::Program;
use cranelift_codegen::Context;
use cranelift_codegen::ir::{ExternalName, InstructionData};
use native::NativeError;
use rustc_hash::FxHashMap;

use super::ir::final_ir;
use super::lowered::Lowered;
use super::{Line, LineKind, Listing};
use crate::Options;

/// One function's control flow.
#[derive(Debug, Clone)]
pub struct Graph {
    /// The function's name, tied to its procedure's heading.
    pub name: Line,
    /// The first is the entry.
    pub blocks: Vec<BasicBlock>,
}

/// Instructions that always run together, and in order.
#[derive(Debug, Clone)]
pub struct BasicBlock {
    /// As in the IR, such as `block3`.
    pub name: String,
    /// Its part of the IR's listing, from its label on.
    pub lines: Vec<Line>,
    /// The functions that it calls.
    pub callees: Vec<String>,
    /// The test that it ends with, such as `isClear`.
    pub test: Option<&'static str>,
    /// Whether it is expected to run seldom, as one that stops the run does.
    pub is_cold: bool,
    /// How many loops it is in.
    pub loop_depth: usize,
    /// Whether each round of a loop starts here.
    pub is_loop_header: bool,
    /// Where control goes next.
    pub edges: Vec<Edge>,
}

/// A jump.
#[derive(Debug, Clone, Copy)]
pub struct Edge {
    /// An index into [`Graph::blocks`].
    pub to: usize,
    /// What takes this way: `true` or `false` for a test, `not 0` or `0` for any other branch, and
    /// nothing for a plain jump.
    pub label: &'static str,
    /// Whether it goes back to the header of a loop.
    pub is_back_edge: bool,
}

/// The graph of each function of the IR that [`ir`](super::ir) lists for the same options.
pub fn control_flow(
    program: &Program,
    options: Options,
    target: Option<&str>,
) -> Result<Vec<Graph>, NativeError> {
    Ok(final_ir(program, options, target)?.iter().map(graph).collect())
}

fn graph(lowered: &Lowered) -> Graph {
    let function = &lowered.function;
    let mut analysis = Context::for_function(function.clone());
    analysis.flowgraph();
    analysis.compute_loop_analysis();
    let Context { domtree, loop_analysis: loops, .. } = analysis;
    let index: FxHashMap<_, _> = function.layout.blocks().zip(0..).collect();

    let blocks = function.layout.blocks().map(|block| {
        let mut writer = lowered.writer();
        lowered.list_block(&mut writer, block);
        let callees = function.layout.block_insts(block).filter_map(|inst| {
            let InstructionData::Call { func_ref, .. } = function.dfg.insts[inst] else {
                return None;
            };
            let ExternalName::TestCase(name) = &function.dfg.ext_funcs[func_ref].name else {
                return None;
            };
            Some(name.to_string().trim_start_matches('%').into())
        });
        let targets: Vec<_> = function.block_successors(block).collect();
        let test = lowered.test_of(block);
        let labels = match (&targets[..], test) {
            (&[first, _], Some((_, yes))) if first == yes => ["true", "false"],
            (&[_, second], Some((_, yes))) if second == yes => ["false", "true"],
            ([_, _], _) => ["not 0", "0"],
            _ => [""; 2],
        };
        let edges = targets.iter().zip(labels).map(|(&target, label)| Edge {
            to: index[&target],
            label,
            is_back_edge: domtree.is_reachable(block) && domtree.block_dominates(target, block),
        });
        BasicBlock {
            name: block.to_string(),
            lines: writer.lines,
            callees: callees.collect(),
            test: test.map(|(name, _)| name),
            is_cold: function.layout.is_cold(block),
            loop_depth: loops.loop_level(block).level(),
            is_loop_header: loops.is_loop_header(block).is_some(),
            edges: edges.collect(),
        }
    });
    Graph { name: lowered.heading(&lowered.name), blocks: blocks.collect() }
}

/// Graphs in Graphviz's language. Cold blocks are grey, and loops are blue.
pub fn graphviz(graphs: &[Graph]) -> Listing {
    let code = |text: String| Line::new(LineKind::Code, text);
    let mut lines = vec![
        Line::new(LineKind::Heading, "digraph program {"),
        code("  node [shape=box, fontname=monospace, fontsize=10];".into()),
    ];
    for Graph { name: Line { text: name, .. }, blocks } in graphs {
        lines.push(Line::new(LineKind::Heading, format!("  subgraph cluster_{name} {{")));
        lines.push(code(format!("    label = \"procedure {name}\";")));
        for block in blocks {
            let contents = Listing { lines: block.lines.clone() }.render(false);
            let label: String = contents.lines().map(graphviz_line).collect();
            let styles = [
                (block.is_cold, ", color=gray50, fontcolor=gray40"),
                (block.loop_depth > 0, ", style=filled, fillcolor=aliceblue"),
                (block.is_loop_header, ", color=blue, penwidth=2, xlabel=\"loop\""),
            ];
            let style: String =
                styles.iter().filter(|(is, _)| *is).map(|(_, style)| *style).collect();
            lines.push(code(format!("    {name}_{} [label=\"{label}\"{style}];", block.name)));
            for edge in &block.edges {
                let (from, to) = (&block.name, &blocks[edge.to].name);
                let style = if edge.is_back_edge { ", color=blue, penwidth=2" } else { "" };
                let text =
                    format!("    {name}_{from} -> {name}_{to} [label=\"{}\"{style}];", edge.label);
                lines.push(Line::new(LineKind::Label, text));
            }
        }
        lines.push(Line::new(LineKind::Heading, "  }"));
    }
    lines.push(Line::new(LineKind::Heading, "}"));
    Listing { lines }
}

/// One left-aligned line of a label, in which nothing has a meaning to Graphviz.
fn graphviz_line(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;") + "\\l"
}
