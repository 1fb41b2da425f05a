//! `lithos match`

use serde_json::Value;

use crate::sandbox::{SMALL, Sandbox};

pub fn result(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.ok(&format!("match {arguments} --json"))).unwrap()
}

#[test]
fn colours_alternate_and_repeated_games_are_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.lithos", "");
    let text = sandbox.ok("match empty.lithos empty.lithos --games 5");
    assert!(text.contains("won 3 (60.0%, 95% interval 23.1% to 88.2%), 3 as Black"), "{text}");
    assert!(text.contains("won 2 (40.0%") && text.contains("Distinct games: 2"), "{text}");
}

#[test]
fn the_seed_alone_fixes_a_match() {
    let sandbox = Sandbox::new();
    let play = |flags| result(&sandbox, &format!("random random --board 5 --games 300 {flags}"));
    assert_eq!(play("--threads 1"), play("--threads 3"));
    assert_ne!(play("")["players"], play("--seed 1")["players"]);
}

#[test]
fn the_empty_policy_is_most_liberties_which_beats_random() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.lithos", "[lithos: --task go-policy]");
    sandbox.ok("match empty.lithos random --games 1 --sgf games");
    sandbox.ok("match most-liberties random --games 1 --sgf games");
    let [genome, built_in] =
        [1, 2].map(|number| sandbox.read(&format!("games/game-000{number}.sgf")));
    assert_eq!(genome.replace("empty.lithos", "most-liberties"), built_in);
    let wins = &result(&sandbox, "most-liberties random")["players"][0]["wins"];
    assert!(wins.as_u64().unwrap() >= 97, "{wins}");
}

#[cfg(unix)]
#[test]
fn sgf_has_the_moves_and_keeps_names_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write(r"a]\.lithos", "CONST1 CONST0");
    sandbox.write("b.lithos", "CONST0 DEC");
    sandbox.ok(r"match 'a]\.lithos' b.lithos --board 5 --games 2 --sgf .");
    let sgf = sandbox.read("game-0002.sgf");
    let end = "SZ[5]KM[0]\nC[Area scoring with every stone alive, simple ko, no suicide.]\nPB[b.lithos]PW[a\\]\\\\.lithos]RE[W+25]\n;B[];W[ab];B[];W[])\n";
    assert!(sgf.starts_with("(;FF[4]GM[1]") && sgf.ends_with(end), "{sgf}");
}

#[test]
fn a_run_its_exported_champion_and_its_gtp_engine_play_alike() {
    let sandbox = Sandbox::new();
    sandbox.ok("evolve --dir run --task go-policy --board 6 --population 20 --max-memory 9 --generations 4 --seed 3");
    sandbox.write("best.lithos", sandbox.ok("export --dir run --best"));
    let wins = |player| {
        let result = result(&sandbox, &format!("{player} most-liberties --games 40"));
        (result["board"].clone(), result["players"][0]["wins"].clone())
    };
    assert_eq!(wins("run"), wins("best.lithos"));
    assert_eq!(wins("run").0, 6);

    let engine = shlex::try_join([env!("CARGO_BIN_EXE_lithos"), "gtp", "best.lithos"]).unwrap();
    let result =
        result(&sandbox, &format!("{} random --games 6", shlex::try_quote(&engine).unwrap()));
    assert_eq!(result["players"][0]["forfeits"], 0);
    assert!(result["players"][0]["wins"].as_u64().unwrap() >= 5, "{result}");
}

#[test]
fn bad_players_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("evolve --dir small {SMALL} --generations 1"));
    sandbox.write("big.lithos", "[lithos: a plain comment]");
    sandbox.write("typo.lithos", "[lithos: --bored 9]");
    sandbox.refuses("match random missing.lithos", "cannot read missing.lithos");
    sandbox.refuses("match random no-such-player", "cannot be started as an engine");
    sandbox.refuses("match random ''", "is empty");
    sandbox.refuses("match random .", "holds no run");
    sandbox.refuses("match random typo.lithos", "no flag --bored");
    sandbox.refuses("match small big.lithos", "5x5 and 19x19");
    sandbox.refuses("match small random --board 9", "needs 103 words");
}

/// Plays two games against a script that does `action` when asked for a move.
#[cfg(unix)]
fn against_script(action: &str) -> (String, String) {
    let sandbox = Sandbox::new();
    let script = format!(
        "while read name rest; do case $name in genmove) {action};; quit) exit;; *) printf '=\\n\\n';; esac; done"
    );
    sandbox.write("engine.sh", script);
    let timeout = if action == "read never" { 2 } else { 60 };
    sandbox.exits(0, &format!("match 'sh engine.sh' random --games 2 --timeout {timeout}"))
}

#[cfg(unix)]
#[test]
fn an_engine_that_fails_forfeits_and_is_started_again() {
    for (action, reason) in [
        ("exit", "exited without answering `genmove W`"),
        ("read never", "did not answer `genmove W` within 2s"),
        (r"printf '= A1\n\n'", "played `A1`, but the point is occupied"),
        (r"printf '= Z9\n\n'", "played `Z9`, but that is off the board"),
        (r"printf '= maybe\n\n'", "played `maybe`, but that is not a move"),
        (r"printf '? tired\n\n'", "refused `genmove W`: tired"),
        ("echo hello", "answered `genmove W` with `hello`, which is not GTP"),
    ] {
        let (stdout, stderr) = against_script(action);
        assert!(stdout.contains("0 as Black; forfeited 2"), "{stdout}");
        assert!(
            stderr.contains(&format!("game 2 is forfeited: sh engine.sh {reason}")),
            "{stderr}"
        );
    }
}

#[cfg(unix)]
#[test]
fn an_engine_may_resign() {
    let (stdout, stderr) = against_script(r"printf '= RESIGN\r\n\r\n'");
    assert!(
        stdout.contains("resigned 2") && stdout.contains("won 2") && stderr.is_empty(),
        "{stdout}"
    );
}
