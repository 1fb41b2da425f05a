//! `lithos simplify`

use argus_lithos::lithos::Genome;

use crate::matches::result;
use crate::sandbox::Sandbox;

fn simplified(sandbox: &Sandbox, arguments: &str) -> Genome {
    let (stdout, stderr) = sandbox.exits(0, &format!("simplify {arguments} --games 16"));
    assert!(stderr.contains("a sample and no proof"), "{stderr}");
    sandbox.write("small.lithos", &stdout);
    stdout.parse().unwrap()
}

#[test]
fn what_changes_no_move_goes() {
    let sandbox = Sandbox::new();
    sandbox.write("a.lithos", "LABEL0 INC DEC ADD LABEL1 INC DUP POP CONST1 ADD");
    assert_eq!(simplified(&sandbox, "a.lithos --task go-policy").to_string(), "ADD");
    let wins =
        |name| result(&sandbox, &format!("{name} most-liberties"))["players"][0]["wins"].clone();
    assert_eq!(wins("small.lithos"), wins("a.lithos --task go-policy"));
}

#[test]
fn an_instruction_that_only_uses_up_time_may_go_only_with_what_it_hides() {
    let sandbox = Sandbox::new();
    // Time runs out before the INC, which would run if the label alone were deleted.
    sandbox.write("a.lithos", "CONST1 DUP LABEL0 INC");
    assert_eq!(simplified(&sandbox, "a.lithos --board 5 --max-time 3").to_string(), "CONST1 DUP");
}

#[test]
fn a_mature_genome_shrinks_and_plays_the_same_games() {
    let sandbox = Sandbox::new();
    let population = include_str!("../../benches/lithos/populations/mature-g-9x9.pop");
    sandbox.write("a.lithos", population.lines().next().unwrap());
    let flags = "--board 9 --max-time 500";
    let small = simplified(&sandbox, &format!("a.lithos {flags}"));
    assert!(small.len() < sandbox.read("a.lithos").split_whitespace().count());
    let game = |name: &str| {
        sandbox.ok(&format!("match {name}.lithos random {flags} --games 1 --seed 99 --sgf {name}"));
        sandbox.read(&format!("{name}/game-0001.sgf")).split_once("RE[").unwrap().1.to_owned()
    };
    assert_eq!(game("small"), game("a"));
}
