//! A finished game as text.

use super::{Board, Colour, Point, Points};

impl Board {
    /// Two boards side by side, with `*` for Black and `O` for White: the stones, and whose each point is.
    pub fn side_by_side(&self) -> String {
        let (side, areas) = (self.side().get(), self.areas());
        let stones = Colour::BOTH.map(|colour| self.stones(colour));
        let row = |[black, white]: [Points; 2], y| -> String {
            let mark = |point| match (black.contains(point), white.contains(point)) {
                (true, _) => '*',
                (_, true) => 'O',
                _ => '.',
            };
            (0..side).flat_map(|x| [' ', mark(Point::new(x, y))]).skip(1).collect()
        };
        let [black, white] = self.score();
        let mut text =
            format!("{:1$}Territory: best * {black}, second O {white}\n", "Stones", 2 * side + 2);
        text.extend((0..side).map(|y| format!("{}   {}\n", row(stones, y), row(areas, y))));
        text
    }
}
