//! The rules of Go, and the features that a policy sees.

use argus_lithos::lithos::random::derive;
use argus_lithos::lithos::tasks::go::Colour::{Black, White};
use argus_lithos::lithos::tasks::go::arena::{BuiltIn, Player};
use argus_lithos::lithos::tasks::go::{
    Board, Colour, Features, Game, IllegalMove, Point, Points, Side, Survey,
};

/// A 5x5 game with these stones, placed in reading order. X is Black.
fn game(rows: [&str; 5]) -> Game {
    let mut game = Game::new(Side::new(5).unwrap());
    for (point, mark) in game.board().side().points().iter().zip(rows.concat().chars()) {
        if let Some(colour) = "XO".find(mark) {
            game.play(Colour::BOTH[colour], point).unwrap();
        }
    }
    game
}

fn at(x: i32, y: i32) -> Point {
    Side::FULL.point(x, y).unwrap()
}

fn candidates(survey: &mut Survey, game: &Game, colour: Colour) -> Vec<(Point, Features)> {
    let mut found = Vec::new();
    survey.for_each_candidate(game, colour, |point, features| found.push((point, features)));
    found
}

#[test]
fn a_move_captures_every_chain_that_it_leaves_without_a_liberty() {
    let mut game = game(["O.OOX", "XOXX.", ".X...", ".....", "....."]);
    game.play(Black, at(1, 0)).unwrap();
    assert_eq!(game.captures(Black), 4);
    assert!(game.board().stones(White).is_empty());
}

#[test]
fn occupied_points_and_suicide_are_refused_and_change_nothing() {
    let mut game = game(["O.X..", "XX...", ".....", "....X", "...X."]);
    let before = game.board().clone();
    assert_eq!(game.play(White, at(2, 0)), Err(IllegalMove::Occupied));
    assert_eq!(game.play(White, at(1, 0)), Err(IllegalMove::Suicide));
    assert_eq!(game.play(White, at(4, 4)), Err(IllegalMove::Suicide));
    assert_eq!(game.board(), &before);
}

#[test]
fn a_ko_binds_only_the_loser_until_any_move_or_pass() {
    let mut ko = game([".XO..", "XO.O.", ".XO..", ".....", "....."]);
    ko.play(Black, at(2, 1)).unwrap();
    let retake = |mut game: Game| game.play(White, at(1, 1));
    assert_eq!(ko.clone().play(Black, at(1, 1)), Ok(()));
    assert_eq!(ko.play(White, at(2, 1)), Err(IllegalMove::Occupied));
    assert_eq!(retake(ko.clone()), Err(IllegalMove::Ko));
    for colour in Colour::BOTH {
        for choice in [None, Some(at(4, 4))] {
            let mut game = ko.clone();
            game.make(colour, choice).unwrap();
            assert_eq!(retake(game), Ok(()));
        }
    }
}

#[test]
fn a_snapback_is_no_ko() {
    let mut game = game(["O.XO.", "XXXO.", "OOO..", ".....", "....."]);
    game.play(Black, at(1, 0)).unwrap();
    game.play(White, at(0, 0)).unwrap();
    assert_eq!(game.captures(White), 5);
}

#[test]
fn area_is_stones_and_the_regions_that_touch_one_colour() {
    assert_eq!(game(["....."; 5]).board().score(), [0, 0]);
    assert_eq!(game(["X....", ".....", ".....", ".....", "....."]).board().score(), [25, 0]);
    assert_eq!(game([".X.O."; 5]).board().score(), [10, 10]);
    assert_eq!(game([".X.O.", ".X.O.", "OX.O.", ".X.O.", ".X.O."]).board().score(), [5, 11]);
}

#[test]
fn areas_are_those_of_a_plain_flood_at_every_stage_of_a_game() {
    for (side, key) in (5..=19).flat_map(|side| (0..4).map(move |key| (side, key))) {
        let mut board = Board::new(Side::new(side).unwrap());
        // Stones kept to a corner enclose territory while the rest of the board is still bare.
        let reach = [3, 4, side - 1, side][key as usize] as u64;
        for turn in 0..3 * reach * reach {
            let [x, y] = [0, 1].map(|axis| (derive(derive(key, turn), axis) % reach) as i32);
            _ = board.play(Colour::BOTH[turn as usize % 2], board.side().point(x, y).unwrap());
            let [black, white] =
                Colour::BOTH.map(|colour| board.stones(colour).flooded(board.empty()));
            assert_eq!(board.areas(), [black - white, white - black], "{}", board.side_by_side());
        }
    }
}

#[test]
fn a_true_eye_is_no_candidate_but_a_false_one_is() {
    let game = game([".X.X.", "XXXXO", "X.X.X", "OXXXO", "....."]);
    let found = candidates(&mut Survey::new(game.board().side()), &game, Black);
    let is_candidate = |x, y| found.iter().any(|&(point, _)| point == at(x, y));
    assert_eq!([(0, 0), (2, 0), (1, 2)].map(|(x, y)| is_candidate(x, y)), [false; 3]);
    assert!(is_candidate(3, 2));
}

fn liberties(board: &Board, colour: Colour, stone: Point) -> usize {
    (Points::only(stone).flooded(board.stones(colour)).grown() & board.empty()).len()
}

/// The features of a move by their definitions, from the board before and after it.
fn plain_features(game: &Game, colour: Colour, point: Point) -> Option<Features> {
    let (before, enemy) = (game.board(), colour.other());
    let mut after = before.clone();
    let captured = after.play(colour, point).ok()?;
    let side = before.side();
    let (x, y) = (point.x() as i32, point.y() as i32);
    let around = |steps: [(i32, i32); 4]| steps.map(|(dx, dy)| side.point(x + dx, y + dy));
    let next = around([(0, 1), (0, -1), (1, 0), (-1, 0)]);
    let diagonal = around([(1, 1), (1, -1), (-1, 1), (-1, -1)]);
    let held = |points: [Option<Point>; 4], colour| {
        points.iter().flatten().filter(|&&at| before.stones(colour).contains(at)).count()
    };
    let spare_diagonals = usize::from(!diagonal.contains(&None));
    if held(next, colour) == next.iter().flatten().count()
        && held(diagonal, enemy) <= spare_diagonals
    {
        return None;
    }
    let changed = |colour, was: fn(usize) -> bool, is: fn(usize) -> bool| {
        let stones = (before.stones(colour) - captured).iter();
        stones
            .filter(|&at| was(liberties(before, colour, at)) && is(liberties(&after, colour, at)))
            .count()
    };
    let steps = |to: Point| to.x().abs_diff(point.x()) + to.y().abs_diff(point.y());
    let last = side.get() as i32 - 1;
    Some(Features {
        liberties: liberties(&after, colour, point) as u8,
        captured: captured.len() as u8,
        saved: changed(colour, |was| was == 1, |is| is > 1) as u8,
        put_in_atari: changed(enemy, |was| was > 1, |is| is == 1) as u8,
        enemy_neighbours: held(next, enemy) as u8,
        own_neighbours: held(next, colour) as u8,
        edge_distance: x.min(y).min(last - x).min(last - y) as u8,
        last_move_distance: game.last_move(enemy).map_or(4, steps).min(4) as u8,
    })
}

#[test]
fn a_survey_gives_the_defined_features_whatever_it_saw_before() {
    let mut survey = Survey::new(Side::FULL);
    let mut random = Player::built_in(BuiltIn::Random);
    for (key, side) in (0..).zip([5; 40].into_iter().chain([6, 7, 9, 9, 19])) {
        let mut games = vec![Game::new(Side::new(side).unwrap())];
        for step in 0..150 {
            let chance = derive(key, step) as usize;
            // Now and then go back some moves, or let one colour move twice.
            if chance.is_multiple_of(23) {
                games.truncate(games.len().saturating_sub(chance % 5).max(1));
            }
            let mut game = games[games.len() - 1].clone();
            let colour = if chance.is_multiple_of(7) { game.turn().other() } else { game.turn() };
            if side < 19 || step % 30 == 29 {
                let plain = |point| Some((point, plain_features(&game, colour, point)?));
                let expected: Vec<_> = game.board().empty().iter().filter_map(plain).collect();
                assert_eq!(candidates(&mut survey, &game, colour), expected, "{key}, step {step}");
            }
            let choice = random.choose(&mut game, colour, chance as u64);
            game.make(colour, choice).unwrap();
            games.push(game);
        }
    }
}

#[test]
fn random_is_uniform() {
    let mut game = game(["....."; 5]);
    let mut random = Player::built_in(BuiltIn::Random);
    let mut counts = [0; 25];
    for key in 0..10_000 {
        let point = random.choose(&mut game, Black, key).unwrap();
        counts[point.y() * 5 + point.x()] += 1;
    }
    // Four standard deviations either side of 400.
    assert!(counts.iter().all(|count| (320..=480).contains(count)), "{counts:?}");
}
