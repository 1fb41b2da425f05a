//! Holds our rules, GTP and SGF against GNU Go. `.ci/checks/gnugo.sh` installs it and runs these.

use std::collections::BTreeSet;
use std::fs::File;
use std::process::Command;

use argus_lithos::lithos::random::derive;
use argus_lithos::lithos::tasks::go::arena::gtp::vertex_text;
use argus_lithos::lithos::tasks::go::arena::{BuiltIn, Match, Player, to_sgf};
use argus_lithos::lithos::tasks::go::{Colour, Game, IllegalMove, Point, Points, Side};

use crate::matches::result;
use crate::sandbox::Sandbox;

fn responses(sandbox: &Sandbox, mut engine: Command, commands: &[String]) -> Vec<String> {
    sandbox.write("commands", commands.join("\n") + "\n");
    engine.current_dir(sandbox.path(".")).stdin(File::open(sandbox.path("commands")).unwrap());
    let output = String::from_utf8(engine.output().unwrap().stdout).unwrap();
    let responses: Vec<_> =
        output.split_terminator("\n\n").map(|text| text.trim().into()).collect();
    assert_eq!(responses.len(), commands.len());
    responses
}

fn gnu_go() -> Command {
    let mut command = Command::new("gnugo");
    command.args(["--mode", "gtp"]);
    command
}

#[test]
#[ignore = "needs GNU Go"]
fn a_genome_plays_whole_games() {
    let sandbox = Sandbox::new();
    sandbox.write("classic.lithos", "");
    sandbox.write("policy.lithos", "[lithos: --task go-policy] ADD");
    for genome in ["classic.lithos", "policy.lithos"] {
        let result = result(
            &sandbox,
            &format!("{genome} 'gnugo --level 0' --board 7 --games 2 --sgf games"),
        );
        assert_eq!(result["players"][1]["forfeits"], 0, "{result}");
        assert_eq!(result["cut_short"], 0, "{result}");
    }
    // GNU Go must clear away the classic genome's few dead stones, or they would count.
    assert!(sandbox.read("games/game-0001.sgf").contains("RE[W+49]"));
    assert!(sandbox.read("games/game-0002.sgf").contains("RE[B+49]"));
}

#[test]
#[ignore = "needs GNU Go"]
fn our_sgf_loads_as_the_game_that_was_played() {
    let sandbox = Sandbox::new();
    for side in [5, 9, 19].map(|side| Side::new(side).unwrap()) {
        let contest = Match { side, max_moves: 450, seed: 1 };
        for record in contest.games(|| [BuiltIn::Random; 2].map(Player::built_in), 0..5) {
            sandbox.write("game.sgf", to_sgf(&record, [r"a]\", "é (;B[aa])"]));
            let mut game = Game::new(side);
            record.moves.iter().for_each(|&choice| game.make(game.turn(), choice).unwrap());
            let mut commands = vec!["loadsgf game.sgf".to_owned()];
            let mut expected = vec![format!("= {}", game.turn()).to_lowercase()];
            for colour in Colour::BOTH {
                let stones = game.board().stones(colour).iter();
                let names: Vec<_> = stones.map(|point| vertex_text(Some(point), side)).collect();
                commands.extend([format!("list_stones {colour}"), format!("captures {colour}")]);
                expected.push(format!("= {}", names.join(" ")).trim().into());
                expected.push(format!("= {}", game.captures(colour)));
            }
            assert_eq!(responses(&sandbox, gnu_go(), &commands), expected);
        }
    }
}

#[test]
#[ignore = "needs GNU Go"]
fn we_agree_on_the_legality_of_random_moves() {
    let (mut commands, mut kos, mut suicides) = (Vec::new(), 0, 0);
    for (key, side) in (0..).zip([5; 60].into_iter().chain([7, 9, 9, 13, 19])) {
        commands.extend([format!("boardsize {side}"), "clear_board".into()]);
        let side = Side::new(side).unwrap();
        let mut game = Game::new(side);
        let mut just_captured = Points::NONE;
        for step in 0..450 {
            let chance = derive(key, step) as usize;
            let colour = Colour::BOTH[chance % 2];
            // Mostly empty points, so that the board fills and fights begin.
            let empty = game.board().empty();
            let among = match chance % 10 {
                0..2 => side.points(),
                2..6 if !just_captured.is_empty() => just_captured,
                _ => empty,
            };
            let points: Vec<Point> = among.iter().collect();
            let choice = points.get((chance >> 8) % (points.len() + 1)).copied();
            commands.push(format!("play {colour} {}", vertex_text(choice, side)));
            let outcome = game.make(colour, choice);
            if outcome.is_ok() {
                just_captured = game.board().empty() - empty;
            }
            kos += usize::from(outcome == Err(IllegalMove::Ko));
            suicides += usize::from(outcome == Err(IllegalMove::Suicide));
        }
        commands.extend(Colour::BOTH.map(|colour| format!("captures {colour}")));
    }
    println!("{} commands, {kos} kos, {suicides} suicides", commands.len());
    assert!(kos >= 20 && suicides >= 1000);

    let sandbox = Sandbox::new();
    sandbox.write("empty.lithos", "");
    let ours = responses(&sandbox, sandbox.command("gtp empty.lithos"), &commands);
    for (index, (ours, theirs)) in
        ours.iter().zip(responses(&sandbox, gnu_go(), &commands)).enumerate()
    {
        assert_eq!(*ours, theirs, "command {index}: {}", commands[index]);
    }
}

#[test]
#[ignore = "needs GNU Go"]
fn fixed_handicaps_are_where_gnu_go_puts_them() {
    let sandbox = Sandbox::new();
    sandbox.write("any.lithos", "");
    // On 12x12 GNU Go uses the fourth line, where the protocol has the third.
    let asked = (5..=19)
        .filter(|&side| side != 12)
        .flat_map(|side| (0..=10).map(move |stones| (side, stones)));
    let commands: Vec<_> = asked
        .flat_map(|(side, stones)| {
            [format!("boardsize {side}"), "clear_board".into(), format!("fixed_handicap {stones}")]
        })
        .collect();
    let points = |answer: &String| match answer.strip_prefix('=') {
        Some(points) => points.split_whitespace().map(String::from).collect(),
        None => BTreeSet::new(),
    };
    let [ours, theirs] =
        [sandbox.command("gtp any.lithos"), gnu_go()].map(|it| responses(&sandbox, it, &commands));
    assert!(ours.iter().map(points).eq(theirs.iter().map(points)), "{ours:?}\n{theirs:?}");
}

#[test]
#[ignore = "needs GNU Go"]
fn every_score_that_we_give_is_gnu_gos() {
    let sandbox = Sandbox::new();
    sandbox.write("any.lithos", "");
    let contest = Match { side: Side::new(7).unwrap(), max_moves: 300, seed: 1 };
    let mut commands = Vec::new();
    for record in contest.games(|| BuiltIn::ALL.map(Player::built_in), 0..30) {
        commands.extend(["boardsize 7", "clear_board", "komi 0.5"].map(String::from));
        for (&choice, colour) in record.moves.iter().zip(Colour::BOTH.iter().cycle()) {
            commands.push(format!("play {colour} {}", vertex_text(choice, record.side)));
        }
        commands.push("final_score".into());
    }
    let mut gnu_go = gnu_go();
    gnu_go.arg("--chinese-rules");
    let [ours, theirs] =
        [sandbox.command("gtp any.lithos"), gnu_go].map(|it| responses(&sandbox, it, &commands));
    let scores: Vec<_> = ours.iter().zip(&theirs).filter(|(ours, _)| ours.contains('+')).collect();
    assert!(scores.len() >= 15 && scores.iter().all(|(ours, theirs)| ours == theirs), "{scores:?}");
}
