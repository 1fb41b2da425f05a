//! Control-flow graphs, ready for the page to draw. All lengths are in CSS pixels.

use argus_codegen::dump::{BasicBlock, Edge, Graph, Line, LineKind};
use serde::Serialize;

use super::ListingLine;
use super::layout::{Point, lay_out};

// As in hood.css.
const LETTER_WIDTH: f64 = 6.7;
const ROW_HEIGHT: f64 = 16.0;
const PADDING: Point = [16.0, 8.0];

/// The letters of a source line that a block quotes.
const QUOTED_LETTERS: usize = 34;
/// The most blocks that are drawn, in all functions together.
const MOST_BLOCKS: usize = 600;

/// One function's graph.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Drawing {
    title: ListingLine,
    size: [f64; 2],
    blocks: Vec<DrawnBlock>,
    edges: Vec<DrawnEdge>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct DrawnBlock {
    corner: [f64; 2],
    size: [f64; 2],
    lines: Vec<ListingLine>,
    is_cold: bool,
    is_loop_header: bool,
    loop_depth: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct DrawnEdge {
    /// A start, and then three points for each cubic curve.
    points: Vec<[f64; 2]>,
    label: &'static str,
    is_back_edge: bool,
}

/// Without `details`, cold blocks are left out, and the others have just an outline.
pub fn draw(graphs: Vec<Graph>, details: bool) -> Vec<Drawing> {
    let mut room = MOST_BLOCKS;
    let draw_one = |Graph { name, blocks }| {
        let shown: Vec<_> =
            (0..blocks.len()).filter(|&each| details || !blocks[each].is_cold).collect();
        let mut drawing =
            Drawing { title: name.into(), size: [0.0; 2], blocks: vec![], edges: vec![] };
        if shown.len() > room {
            drawing.title.note =
                format!("no room to draw {} blocks; use argusc dump --emit cfg", shown.len());
        } else {
            room -= shown.len();
            drawing.fill(&blocks, &shown, details);
        }
        drawing
    };
    graphs.into_iter().map(draw_one).collect()
}

impl Drawing {
    /// `shown` has indices into `blocks`, in order.
    fn fill(&mut self, blocks: &[BasicBlock], shown: &[usize], details: bool) {
        let mut ends = Vec::new();
        for (from, block) in shown.iter().map(|&index| &blocks[index]).enumerate() {
            let lines = if details { in_full(block) } else { outline(block, blocks) };
            self.blocks.push(DrawnBlock {
                corner: [0.0; 2],
                size: size(&lines),
                lines,
                is_cold: block.is_cold,
                is_loop_header: block.is_loop_header,
                loop_depth: block.loop_depth,
            });
            let edges = block.edges.iter();
            let edges: Vec<_> = edges
                .filter_map(|edge| Some((edge, shown.binary_search(&edge.to).ok()?)))
                .collect();
            for &(&Edge { label, is_back_edge, .. }, to) in &edges {
                let label = if edges.len() > 1 { label } else { "" };
                self.edges.push(DrawnEdge { points: Vec::new(), label, is_back_edge });
                ends.push((from, to));
            }
        }
        let sizes: Vec<_> = self.blocks.iter().map(|block| block.size).collect();
        let layout = lay_out(&sizes, &ends);
        self.size = layout.size;
        self.blocks
            .iter_mut()
            .zip(layout.corners)
            .for_each(|(block, corner)| block.corner = corner);
        self.edges.iter_mut().zip(layout.paths).for_each(|(edge, path)| edge.points = path);
    }
}

fn size(lines: &[ListingLine]) -> Point {
    let letters = lines.iter().map(|line| match line.note.len() {
        0 => line.text.chars().count(),
        note => line.text.chars().count() + " ; ".len() + note,
    });
    let width = letters.max().unwrap_or(0) as f64 * LETTER_WIDTH;
    [width.ceil() + PADDING[0], lines.len() as f64 * ROW_HEIGHT + PADDING[1]]
}

fn in_full(block: &BasicBlock) -> Vec<ListingLine> {
    block.lines.iter().map(shortened).collect()
}

/// A block's name, its source lines, what it calls and tests, and the cold blocks that it leads to.
fn outline(block: &BasicBlock, blocks: &[BasicBlock]) -> Vec<ListingLine> {
    let line = |kind, text, sources: &[u32]| ListingLine {
        kind,
        text,
        note: String::new(),
        sources: sources.into(),
    };
    let mut lines = vec![line("label", block.name.clone(), &[])];
    for quoted in block.lines.iter().filter(|line| line.kind == LineKind::Source) {
        if lines.iter().all(|line| line.sources != quoted.source_lines) {
            lines.push(shortened(quoted));
        }
    }
    let last = &block.lines.last().expect("a block ends with a jump").source_lines;
    lines
        .extend(block.callees.iter().map(|callee| line("heading", format!("call {callee}"), last)));
    lines.extend(block.test.map(|test| line("code", format!("{test}?"), last)));
    for cold in block.edges.iter().map(|edge| &blocks[edge.to]).filter(|block| block.is_cold) {
        let purpose =
            cold.lines[1..].iter().map(|line| line.note.as_str()).find(|note| !note.is_empty());
        lines.push(line("comment", format!("or {}", purpose.unwrap_or(&cold.name)), last));
    }
    lines
}

fn shortened(line: &Line) -> ListingLine {
    let text = match line.kind {
        LineKind::Source => {
            let quoted = line.text.trim_start_matches([' ', ';']);
            text::printable(
                quoted.rsplit_once("  (inlined").map_or(quoted, |(own, _)| own),
                QUOTED_LETTERS,
            )
        }
        _ => line.text.trim_start().into(),
    };
    Line { text, ..line.clone() }.into()
}
