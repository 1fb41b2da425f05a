//! A game on a drawn board. Each stone says when it was there, so the script needs no rules.

use lithos_evolve::Content;
use maud::{Markup, html};

use super::arena::Record;
use super::arena::gtp::{column_letter, vertex_text};
use super::{Board, Colour, Point, Side};

/// A longer game is a cycle, and the rest of it would only swell the page.
const MOST_MOVES: usize = 2000;

/// The board, showing the last position, and the controls that step through the game.
pub fn replay(record: &Record) -> Content {
    let moves = &record.moves[..record.moves.len().min(MOST_MOVES)];
    let (side, count) = (record.side, moves.len());
    let names: Vec<_> = moves.iter().map(|&choice| vertex_text(choice, side)).collect();
    let view = format!("-1.2 -0.7 {0} {0}", side.get() as f64 + 0.9);
    let markup = html! {
        div.replay data-moves=(names.join(" ")) {
            svg.board viewBox=(view) role="img" aria-label="Go board" {
                (grid(side)) (stones(side, moves, count == record.moves.len()))
            }
            div.controls hidden {
                button data-step="-1" aria-label="Previous move" { "‹" }
                button.play { "Play" }
                button data-step="1" aria-label="Next move" { "›" }
                input type="range" min="0" max=(count) value=(count) aria-label="Move" autocomplete="off";
                output {}
            }
        }
    };
    let (style, script) = (include_str!("replay.css"), include_str!("replay.js"));
    Content::Markup { html: markup.into_string(), style, script }
}

fn grid(side: Side) -> Markup {
    let last = side.get() - 1;
    html! {
        @for at in 0..=last {
            path d=(format!("M0 {at}H{last}M{at} 0V{last}")) {}
            text x=(at) y=(last as f64 + 0.85) { (column_letter(at)) }
            text x="-0.82" y=(at) { (side.get() - at) }
        }
    }
}

/// A circle for every stone, there from one move until another, and then the areas if `is_over`.
fn stones(side: Side, moves: &[Option<Point>], is_over: bool) -> Markup {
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
    let circle =
        |kind: &str, radius: f64, (colour, point, from, until): (Colour, Point, usize, usize)| {
            html! {
                circle.(kind).(colour).gone[until < end] cx=(point.x()) cy=(point.y()) r=(radius)
                    data-from=(from) data-until=(until) {}
            }
        };
    html! {
        @for life in lives { (circle("stone", 0.46, life)) }
        @for (colour, area) in Colour::BOTH.into_iter().zip(board.areas()).filter(|_| is_over) {
            @for point in (area & board.empty()).iter() {
                (circle("area", 0.14, (colour, point, end - 1, end)))
            }
        }
    }
}
