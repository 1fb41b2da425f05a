//! Places a graph's boxes in rows, so that all edges but those that close loops go down.
//!
//! This is the usual layered drawing, cut down to what structured control flow needs: each box goes
//! as near as it can to below those that lead to it. All lengths are in CSS pixels.

/// Across, then down.
pub type Point = [f64; 2];

const COLUMN_GAP: f64 = 24.0;
const ROW_GAP: f64 = 40.0;
const BORDER: f64 = 16.0;
/// How far the edge from a box to itself stands out.
const SELF_LOOP: f64 = 36.0;

pub struct Layout {
    pub size: Point,
    /// The top left corner of each box.
    pub corners: Vec<Point>,
    /// For each edge, its start and then three points for each cubic curve.
    pub paths: Vec<Vec<Point>>,
}

/// A box, or a lane by which a long edge passes a row.
#[derive(Default)]
struct Node {
    row: usize,
    size: Point,
    /// What it is joined to in the row above.
    above: Vec<usize>,
    /// The room that it needs on each side.
    margin: f64,
    middle: f64,
}

pub fn lay_out(sizes: &[Point], edges: &[(usize, usize)]) -> Layout {
    let boxes = rows(sizes.len(), edges).into_iter().zip(sizes);
    let mut nodes: Vec<_> =
        boxes.map(|(row, &size)| Node { row, size, ..Node::default() }).collect();
    let chains: Vec<_> = edges.iter().map(|&edge| add_chain(&mut nodes, edge)).collect();

    let mut by_row = vec![Vec::new(); nodes.iter().map(|node| node.row + 1).max().unwrap_or(0)];
    nodes.iter().enumerate().for_each(|(index, node)| by_row[node.row].push(index));
    // The top and the bottom of each row.
    let (mut spans, mut top) = (Vec::new(), BORDER);
    for row in by_row {
        let bottom = top + row.iter().map(|&each| nodes[each].size[1]).fold(0.0, f64::max);
        spans.push([top, bottom]);
        top = bottom + ROW_GAP;
        spread(&mut nodes, row);
    }
    let left = nodes.iter().map(|node| node.middle - node.reach()).fold(0.0, f64::min);
    nodes.iter_mut().for_each(|node| node.middle = (node.middle - left + BORDER).round());
    let right = nodes.iter().map(|node| node.middle + node.reach()).fold(0.0, f64::max);

    let corner = |node: &Node| [node.middle - (node.size[0] / 2.0).round(), spans[node.row][0]];
    let path = |(chain, &(from, _)): (&Vec<usize>, _)| {
        let is_upward = chain[0] != from;
        let mut path = match chain[..] {
            [only] => self_loop(&nodes[only], spans[nodes[only].row][0]),
            _ => downward_path(&nodes, chain, &spans, is_upward),
        };
        if is_upward {
            path.reverse();
        }
        path
    };
    Layout {
        size: [right + BORDER, top - ROW_GAP + BORDER],
        corners: nodes[..sizes.len()].iter().map(corner).collect(),
        paths: chains.iter().zip(edges).map(path).collect(),
    }
}

impl Node {
    /// From its middle to the end of the room that it needs.
    fn reach(&self) -> f64 {
        self.size[0] / 2.0 + self.margin + COLUMN_GAP / 2.0
    }
}

/// Each box's row: the longest way to it that closes no loop.
fn rows(count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    fn visit(
        node: usize,
        successors: &[Vec<usize>],
        seen: &mut [bool],
        postorder: &mut Vec<usize>,
    ) {
        if !std::mem::replace(&mut seen[node], true) {
            successors[node].iter().for_each(|&next| visit(next, successors, seen, postorder));
            postorder.push(node);
        }
    }
    let mut successors = vec![Vec::new(); count];
    edges.iter().for_each(|&(from, to)| successors[from].push(to));
    let (mut seen, mut postorder) = (vec![false; count], Vec::new());
    (0..count).for_each(|node| visit(node, &successors, &mut seen, &mut postorder));

    let (mut rows, mut is_placed) = (vec![0; count], vec![false; count]);
    for node in postorder.into_iter().rev() {
        is_placed[node] = true;
        for &next in successors[node].iter().filter(|&&next| !is_placed[next]) {
            rows[next] = rows[next].max(rows[node] + 1);
        }
    }
    rows
}

/// The nodes of an edge from top to bottom, with a new lane for each row that it passes.
fn add_chain(nodes: &mut Vec<Node>, (from, to): (usize, usize)) -> Vec<usize> {
    if from == to {
        nodes[from].margin = SELF_LOOP;
        return vec![from];
    }
    let (upper, lower) = if nodes[from].row < nodes[to].row { (from, to) } else { (to, from) };
    let mut chain = vec![upper];
    for row in nodes[upper].row + 1..nodes[lower].row {
        chain.push(nodes.len());
        nodes.push(Node { row, ..Node::default() });
    }
    chain.push(lower);
    chain.windows(2).for_each(|pair| nodes[pair[1]].above.push(pair[0]));
    chain
}

/// Places a row. Nodes that would overlap form a group, which is centred on where they want to be.
fn spread(nodes: &mut [Node], mut row: Vec<usize>) {
    for &each in &row {
        let above = &nodes[each].above;
        let sum: f64 = above.iter().map(|&upper| nodes[upper].middle).sum();
        nodes[each].middle = sum / above.len().max(1) as f64;
    }
    row.sort_by(|&a, &b| nodes[a].middle.total_cmp(&nodes[b].middle));
    // With the room taken so far left out, the places need only be in order. Each group has the sum
    // of its wishes, and its count.
    let (mut groups, mut taken) = (Vec::<(f64, usize)>::new(), 0.0);
    let mean = |(sum, count): (f64, usize)| sum / count as f64;
    for &each in &row {
        let node = &mut nodes[each];
        let mut group = (node.middle - taken - node.reach(), 1);
        node.middle = taken + node.reach();
        taken += 2.0 * node.reach();
        while let Some(last) = groups.pop_if(|last| mean(*last) > mean(group)) {
            group = (last.0 + group.0, last.1 + group.1);
        }
        groups.push(group);
    }
    let shifts = groups.into_iter().flat_map(|group| std::iter::repeat_n(mean(group), group.1));
    row.into_iter().zip(shifts).for_each(|(each, shift)| nodes[each].middle += shift);
}

/// Straight down through each row, and curved between rows.
fn downward_path(nodes: &[Node], chain: &[usize], spans: &[Point], is_upward: bool) -> Vec<Point> {
    // An edge meets a box on the side that it heads for, and a back edge keeps clear of a forward one.
    let port = |node: &Node, toward: &Node| {
        let most = (node.size[0] / 2.0 - 10.0).max(0.0);
        let offset = (toward.middle - node.middle) / 3.0 + if is_upward { 30.0 } else { 0.0 };
        (node.middle + offset.clamp(-most, most)).round()
    };
    let mut stops = Vec::new();
    for pair in chain.windows(2) {
        let (upper, lower) = (&nodes[pair[0]], &nodes[pair[1]]);
        let (x, [top, bottom]) = (port(upper, lower), spans[upper.row]);
        stops.extend([
            [x, top + upper.size[1]],
            [x, bottom],
            [port(lower, upper), spans[lower.row][0]],
        ]);
    }
    stops.dedup();
    let curves = stops.windows(2).flat_map(|pair| {
        let halfway = (pair[0][1] + pair[1][1]) / 2.0;
        [[pair[0][0], halfway], [pair[1][0], halfway], pair[1]]
    });
    [stops[0]].into_iter().chain(curves).collect()
}

fn self_loop(node: &Node, top: f64) -> Vec<Point> {
    let (side, far) = (node.middle + node.size[0] / 2.0, node.middle + node.reach());
    let (start, end) = (top + node.size[1] - 8.0, top + 14.0);
    vec![[side, start], [far, start], [far, end], [side, end]]
}

#[test]
fn boxes_do_not_overlap_and_each_edge_joins_its_own() {
    // A loop round a choice, a box that loops to itself, and a cycle that nothing leads to.
    let edges =
        [(0, 1), (1, 2), (1, 3), (2, 4), (3, 4), (4, 1), (1, 5), (5, 5), (0, 5), (6, 7), (7, 6)];
    let sizes: Vec<_> =
        (0..8).map(|n| [60.0 + 20.0 * f64::from(n), 90.0 - 8.0 * f64::from(n)]).collect();
    let Layout { size, corners, paths } = lay_out(&sizes, &edges);
    let end = |node: usize, axis: usize| corners[node][axis] + sizes[node][axis];
    for a in 0..8 {
        assert!((0..2).all(|axis| corners[a][axis] > 0.0 && end(a, axis) < size[axis]));
        for b in 0..a {
            assert!(
                (0..2)
                    .any(|axis| end(a, axis) < corners[b][axis] || end(b, axis) < corners[a][axis])
            );
        }
    }
    let touches = |node: usize, point: Point| {
        (0..2).all(|axis| (corners[node][axis]..=end(node, axis)).contains(&point[axis]))
    };
    for ((from, to), path) in edges.into_iter().zip(paths) {
        assert!(touches(from, path[0]) && touches(to, path[path.len() - 1]), "{from} to {to}");
    }
}
