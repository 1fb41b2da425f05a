//! Where the protocol puts fixed handicap stones.

use crate::go::{Point, Side};

/// The most stones of a fixed handicap on this board.
pub fn most_stones(side: Side) -> usize {
    match side.get() {
        ..7 => 0,
        side if side == 7 || side.is_multiple_of(2) => 4,
        _ => 9,
    }
}

/// The points of a fixed handicap of `count` stones, which is at most [`most_stones`].
pub fn fixed_points(side: Side, count: usize) -> Vec<Point> {
    let (last, near) = (side.get() as i32 - 1, if side.get() < 13 { 2 } else { 3 });
    let (middle, far) = (last / 2, last - near);
    let corners = [(near, far), (far, near), (near, near), (far, far)];
    let edges = [(near, middle), (far, middle), (middle, far), (middle, near)];
    // From five stones on, an odd one goes in the centre.
    let centre = (count > 4 && count % 2 == 1).then_some((middle, middle));
    let outer = corners.into_iter().chain(edges).take(count - usize::from(centre.is_some()));
    outer.chain(centre).filter_map(|(x, y)| side.point(x, y)).collect()
}
