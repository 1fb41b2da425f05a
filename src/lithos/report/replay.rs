//! A game on a drawn board. Each stone says when it was there, so the script needs no rules.

use crate::lithos::arena::Record;
use crate::lithos::arena::gtp::{column_letter, vertex_text};
use crate::lithos::tasks::go::{Board, Colour, Point, Side};

/// A longer game is a cycle, and the rest of it would only swell the page.
const MOST_MOVES: usize = 2000;

/// The board, showing the last position, and the controls that step through the game.
pub fn replay(record: &Record) -> String {
    let moves = &record.moves[..record.moves.len().min(MOST_MOVES)];
    let (side, count) = (record.side, moves.len());
    let names: Vec<_> = moves.iter().map(|&choice| vertex_text(choice, side)).collect();
    let (names, width) = (names.join(" "), side.get() as f64 + 0.9);
    let (grid, stones) = (grid(side), stones(side, moves, count == record.moves.len()));
    format!(
        r#"<div class=replay data-moves="{names}">
<svg class=board viewBox="-1.2 -0.7 {width} {width}" role=img aria-label="Go board">{grid}{stones}</svg>
<div class=controls hidden>
<button data-step=-1 aria-label="Previous move">&lsaquo;</button><button class=play>Play</button><button data-step=1 aria-label="Next move">&rsaquo;</button>
<input type=range min=0 max={count} value={count} aria-label=Move autocomplete=off><output></output>
</div></div>
"#
    )
}

fn grid(side: Side) -> String {
    let last = side.get() - 1;
    let line = |at: usize| {
        let (letter, number, below) = (column_letter(at), side.get() - at, last as f64 + 0.85);
        format!(
            r#"<path d="M0 {at}H{last}M{at} 0V{last}"/><text x="{at}" y="{below}">{letter}</text><text x="-0.82" y="{at}">{number}</text>"#
        )
    };
    (0..=last).map(line).collect()
}

/// A circle for every stone, there from one move until another, and then the areas if `is_over`.
fn stones(side: Side, moves: &[Option<Point>], is_over: bool) -> String {
    let end = moves.len() + 1;
    let mut board = Board::new(side);
    let mut lives: Vec<(Colour, Point, usize, usize)> = Vec::new();
    for (&choice, number) in moves.iter().zip(1..) {
        let colour = Colour::BOTH[(number - 1) % 2];
        let Some(point) = choice else {
            board.pass();
            continue;
        };
        let captured = board.play(colour, point).expect("a record has only legal moves");
        for (_, _, _, until) in lives.iter_mut().filter(|life| captured.contains(life.1)) {
            *until = number.min(*until);
        }
        lives.push((colour, point, number, end));
    }
    let circle = |kind, radius, (colour, point, from, until): (Colour, Point, usize, usize)| {
        let (x, y, gone) = (point.x(), point.y(), if until < end { " gone" } else { "" });
        format!(
            r#"<circle class="{kind} {colour}{gone}" cx="{x}" cy="{y}" r="{radius}" data-from="{from}" data-until="{until}"/>"#
        )
    };
    let mut svg: String = lives.into_iter().map(|life| circle("stone", 0.46, life)).collect();
    for (colour, area) in Colour::BOTH.into_iter().zip(board.areas()).filter(|_| is_over) {
        let territory = (area & board.empty()).iter();
        svg.extend(territory.map(|point| circle("area", 0.14, (colour, point, end - 1, end))));
    }
    svg
}
