//! Lays out control-flow graphs for the page to draw. All lengths are in CSS pixels.

use argus_codegen::dump::{BasicBlock, Graph, Line, LineKind};
use layout::core::base::Orientation::TopToBottom;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::{Point, Position};
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use serde::Serialize;

use super::ListingLine;

// As in hood.css.
const LETTER_WIDTH: f64 = 6.7;
const ROW_HEIGHT: f64 = 16.0;
const PADDING: Point = Point { x: 16.0, y: 8.0 };

/// The room around a block.
const MARGIN: Point = Point { x: 44.0, y: 40.0 };
/// The letters of a source line that a block quotes.
const QUOTED_LETTERS: usize = 34;
/// The time to lay out a graph grows with the cube of its size.
const MOST_BLOCKS: usize = 150;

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
    let mut room = 4 * MOST_BLOCKS;
    let draw_one = |Graph { name, blocks }| {
        let shown: Vec<_> =
            (0..blocks.len()).filter(|&each| details || !blocks[each].is_cold).collect();
        let mut drawing =
            Drawing { title: name.into(), size: [0.0; 2], blocks: vec![], edges: vec![] };
        if shown.len() > MOST_BLOCKS.min(room) {
            drawing.title.note =
                format!("no room to draw {} blocks; use argusc dump --emit cfg", shown.len());
        } else {
            room -= shown.len();
            drawing.lay_out(&blocks, &shown, details);
        }
        drawing
    };
    graphs.into_iter().map(draw_one).collect()
}

impl Drawing {
    fn lay_out(&mut self, blocks: &[BasicBlock], shown: &[usize], details: bool) {
        let mut graph = VisualGraph::new(TopToBottom);
        graph.dag.set_validate(false);
        let mut nodes = vec![None; blocks.len()];
        for &index in shown {
            let block = &blocks[index];
            let lines = if details { in_full(block) } else { outline(block, blocks) };
            let letters = lines.iter().map(|line| match line.note.len() {
                0 => line.text.chars().count(),
                note => line.text.chars().count() + " ; ".len() + note,
            });
            let text = Point::new(
                letters.max().unwrap_or(0) as f64 * LETTER_WIDTH,
                lines.len() as f64 * ROW_HEIGHT,
            );
            let size = text.add(PADDING);
            let mut element =
                Element::create(ShapeKind::new_box(""), StyleAttr::simple(), TopToBottom, size);
            element.pos = Position::new(Point::zero(), size, Point::zero(), MARGIN);
            nodes[index] = Some(graph.add_node(element));
            self.blocks.push(DrawnBlock {
                corner: [0.0; 2],
                size: pair(size),
                lines,
                is_cold: block.is_cold,
                is_loop_header: block.is_loop_header,
                loop_depth: block.loop_depth,
            });
        }

        // Each edge is laid out downwards, so a back edge is turned round here and again when drawn.
        for (block, &from) in blocks.iter().zip(&nodes) {
            let drawn: Vec<_> = block
                .edges
                .iter()
                .filter_map(|edge| Some((edge, from?, nodes[edge.to]?)))
                .collect();
            for &(edge, from, to) in &drawn {
                let arrow =
                    Arrow { properties: Some(self.edges.len().to_string()), ..Arrow::default() };
                match edge.is_back_edge {
                    true => graph.add_edge(arrow.reverse(), to, from),
                    false => graph.add_edge(arrow, from, to),
                }
                let label = if drawn.len() > 1 { edge.label } else { "" };
                self.edges.push(DrawnEdge {
                    points: Vec::new(),
                    label,
                    is_back_edge: edge.is_back_edge,
                });
            }
        }
        graph.do_it(false, false, false, self);

        for (block, node) in self.blocks.iter_mut().zip(nodes.into_iter().flatten()) {
            block.corner = pair(graph.pos(node).bbox(false).0);
        }
        self.fit();
    }

    /// Moves the drawing into the top left corner, and takes its size.
    fn fit(&mut self) {
        const BORDER: f64 = 16.0;
        for axis in 0..2 {
            let of_blocks = self
                .blocks
                .iter()
                .flat_map(|block| [block.corner[axis], block.corner[axis] + block.size[axis]]);
            let of_edges = self.edges.iter().flat_map(|edge| &edge.points).map(|point| point[axis]);
            let (least, most) =
                of_blocks.chain(of_edges).fold((f64::MAX, f64::MIN), |(least, most), each| {
                    (least.min(each), most.max(each))
                });
            let corners = self.blocks.iter_mut().map(|block| &mut block.corner);
            for point in corners.chain(self.edges.iter_mut().flat_map(|edge| &mut edge.points)) {
                point[axis] += BORDER - least;
            }
            self.size[axis] = most - least + 2.0 * BORDER;
        }
    }
}

fn pair(point: Point) -> [f64; 2] {
    [point.x.round(), point.y.round()]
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

/// The layout tells of its edges only by drawing them.
impl RenderBackend for Drawing {
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _dashed: bool,
        (is_reversed, _): (bool, bool),
        _look: &StyleAttr,
        number: Option<String>,
        _text: &str,
    ) {
        // The path has the start and its control point, then each control point before its point.
        let mut points = vec![path[0].0, path[0].1];
        for &(control, point) in &path[1..] {
            points.extend([control, point, point.add(point.sub(control))]);
        }
        points.pop();
        if is_reversed {
            points.reverse();
        }
        let number: usize = number.and_then(|text| text.parse().ok()).expect("each edge has one");
        self.edges[number].points = points.into_iter().map(pair).collect();
    }

    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, _: Point, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
