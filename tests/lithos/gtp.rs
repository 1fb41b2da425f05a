//! `lithos gtp`

use std::collections::HashSet;
use std::fs::File;

use crate::sandbox::Sandbox;

/// The responses of a genome's engine to `input`, each without its closing empty line.
fn responses(arguments: &str, input: impl AsRef<[u8]>) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("b2.lithos", "CONST1 CONST1");
    sandbox.write("input", input);
    let mut command = sandbox.command(&format!("gtp b2.lithos {arguments}"));
    let output = command.stdin(File::open(sandbox.path("input")).unwrap()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().split_terminator("\n\n").map(String::from).collect()
}

/// Each line of `script` is a command, `=>` and its response.
#[track_caller]
fn check(arguments: &str, script: &str) {
    let (commands, expected): (Vec<_>, Vec<_>) =
        script.trim().lines().map(|line| line.split_once("=>").unwrap()).unzip();
    let got = responses(arguments, commands.join("\n"));
    assert_eq!(got.len(), expected.len(), "{got:?}");
    for ((command, expected), got) in commands.iter().zip(expected).zip(got) {
        assert_eq!(got.trim(), expected.trim(), "{command}");
    }
}

#[test]
fn commands_have_the_standard_answers_and_errors() {
    check(
        "",
        "protocol_version => = 2
         7 name => =7 Lithos
         known_command genmove => = true
         known_command fly => = false
         8 fly => ?8 unknown command
         9 => ?9 unknown command
         boardsize 4 => ? unacceptable size
         boardsize 20 => ? unacceptable size
         boardsize -5 => ? syntax error
         boardsize 5 => =
         undo => ? cannot undo
         komi NaN => ? syntax error
         komi 6.5 => =
         final_score => ? cannot score
         play purple A1 => ? syntax error
         play b I1 => ? syntax error
         play b é1 => ? syntax error
         play b => ? syntax error
         play b F1 => ? illegal move
         play b A0 => ? illegal move
         play b A2147483647 => ? illegal move
         play BLACK c3 => =
         play w C3 => ? illegal move
         final_score => ? cannot score
         genmove b => = B4
         genmove w => = pass
         undo => =
         undo => =
         genmove white => = B4
         clear_board => =
         undo => ? cannot undo
         time_settings 600 30 5 => =
         time_settings 600 30 => ? syntax error
         time_left w 10 0 => =
         time_left purple 10 0 => ? syntax error",
    );
}

/// The answer to `final_score`, with a komi of 0.5, once `rows` are on the board and `then` is played.
fn final_score(rows: &str, then: &str) -> String {
    let rows: Vec<_> = rows.split(' ').collect();
    let mut script = format!("boardsize {}\nkomi 0.5\n", rows.len());
    for (row, number) in rows.iter().rev().zip(1..) {
        for (stone, letter) in row.chars().zip('A'..).filter(|&(stone, _)| stone != '.') {
            script += &format!("play {stone} {letter}{number}\n");
        }
    }
    let mut answers = responses("", script + then + "final_score");
    let score = answers.pop().unwrap();
    assert!(answers.iter().all(|answer| answer == "= "), "{answers:?}");
    score
}

#[test]
fn only_a_settled_position_is_scored() {
    let passes = "play b pass\nplay w pass\n";
    assert_eq!(final_score(".bww. bbww. .bwww bbww. .bww.", ""), "= W+5.5");
    // White has one eye, and then one false eye as well.
    assert_eq!(final_score(".bbw. bbbw. .bbw. bbbww .bbbb", passes), "? cannot score");
    assert_eq!(final_score(".bbw. bbbww .bbw. bbbbw .bbbb", passes), "? cannot score");
    let walls = ["..bw...", "..bw...", "..bw..."].join(" ");
    assert_eq!(final_score(&format!("{walls} ..bw... {walls}"), passes), "= W+7.5");
    assert_eq!(final_score(&format!("{walls} ..bw... {walls}"), ""), "? cannot score");
    // The dead stone would make all of White's territory neutral, and so give Black the game.
    assert_eq!(final_score(&format!("{walls} ..bw.b. {walls}"), passes), "? cannot score");
}

#[test]
fn handicap_stones_start_a_game() {
    check(
        "",
        "fixed_handicap 10 => ? invalid number of stones
         fixed_handicap 7 => = D4 Q16 D16 Q4 D10 Q10 K10
         undo => ? cannot undo
         play w K10 => ? illegal move
         place_free_handicap 2 => ? board not empty
         boardsize 8 => =
         fixed_handicap 5 => ? invalid number of stones
         place_free_handicap 1 => ? invalid number of stones
         place_free_handicap 3 => = C3 F6 C6
         boardsize 5 => =
         fixed_handicap 2 => ? invalid number of stones
         set_free_handicap A1 => ? bad vertex list
         set_free_handicap A1 A1 => ? bad vertex list
         set_free_handicap A1 pass => ? bad vertex list
         set_free_handicap A1 F1 => ? bad vertex list
         set_free_handicap A1 B4 => =
         genmove w => = pass",
    );
    let placed = responses("--board 9", "place_free_handicap 20").remove(0);
    assert_eq!(placed[2..].split(' ').collect::<HashSet<_>>().len(), 20);
}

#[test]
fn each_process_has_its_own_luck_unless_it_is_given_a_seed() {
    let game = |seed: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("any.lithos", "[lithos: --task go-policy] CONST0");
        sandbox.write("input", "genmove b\ngenmove w\n".repeat(10));
        let mut command = sandbox.command(&format!("gtp any.lithos {seed}"));
        command.stdin(File::open(sandbox.path("input")).unwrap()).output().unwrap().stdout
    };
    assert_ne!(game(""), game(""));
    assert_eq!(game("--seed 3"), game("--seed 3"));
}

#[test]
fn every_listed_command_is_known() {
    let listed = responses("", "list_commands").remove(0);
    for name in listed[2..].lines() {
        let answers = responses("", format!("known_command {name}\n{name}"));
        assert_eq!(answers[0], "= true");
        assert_ne!(answers[1], "? unknown command");
    }
}

#[test]
fn a_ko_outlasts_a_rejected_move_and_comes_back_with_undo() {
    let stones = ["b B5", "b A4", "b B3", "w C5", "w D4", "w C3", "w B4", "b C4"];
    let set_up = stones.map(|stone| format!("play {stone} => =\n")).concat();
    check(
        "--board 5",
        &(set_up
            + "captures black => = 1
               play w B4 => ? illegal move
               play b C5 => ? illegal move
               is_legal w B4 => = 0
               is_legal b B4 => = 1
               play b pass => =
               is_legal w B4 => = 1
               undo => =
               play w B4 => ? illegal move
               undo => =
               captures black => = 0"),
    );
}

#[test]
fn comments_control_characters_and_overlong_lines_keep_the_stream_in_step() {
    let long = "x".repeat(200_000);
    let lines = format!(
        "\u{feff}1 name\r\n\n \t\r\n# name\n2\tna\0me # \u{7f}\n3 name #{long}\n4 {long}\n5 quit\nname\n"
    );
    let input = [lines.as_bytes(), b"\xff"].concat();
    assert_eq!(
        responses("", input),
        ["=1 Lithos", "=2 Lithos", "=3 Lithos", "?4 line too long", "=5 "]
    );
    assert_eq!(responses("", b"name # \xff\n\xff\n"), ["= Lithos", "? unknown command"]);
}

#[test]
fn the_board_is_drawn_with_row_1_at_the_bottom() {
    let picture = responses("--board 5", "play b A1\nplay w E5\nshowboard").remove(2);
    let rows: Vec<_> = picture.lines().collect();
    assert_eq!([rows[1], rows[2], rows[6]], ["   A B C D E", " 5 . . . . O 5", " 1 X . . . . 1"]);
}

#[test]
fn a_board_that_does_not_fit_in_memory_is_refused() {
    check("--board 5 --max-memory 58", "boardsize 6 => =\nboardsize 7 => ? unacceptable size");
    check("--task go-policy --max-memory 8", "boardsize 19 => =");
    let sandbox = Sandbox::new();
    sandbox.write("a.lithos", "");
    sandbox.refuses("gtp a.lithos --max-memory 58", "needs 383 words");
}
