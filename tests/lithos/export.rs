//! Whatever is exported or read from a run carries its settings, and every command obeys them.

use crate::matches::result;
use crate::sandbox::{SMALL, Sandbox};

/// Counts for as long as it has time.
const COUNTER: &str = "LABEL0 INC JMP LABEL0";

#[test]
fn an_exported_genome_runs_under_the_limits_of_its_run() {
    let sandbox = Sandbox::new();
    sandbox.write("counter.lithos", COUNTER);
    sandbox.ok(&format!("evolve {SMALL} --from counter.lithos --generations 1"));
    let expected = sandbox.ok("run counter.lithos --json --max-memory 64 --max-time 200");
    sandbox.write("best.lithos", sandbox.ok("export --best"));
    sandbox.write("next.pop", sandbox.ok("export"));
    assert_eq!(sandbox.read("next.pop").lines().count(), 12);
    assert_eq!(sandbox.ok("run best.lithos --json"), expected);
    assert!(sandbox.ok("run next.pop --json").starts_with(&expected));
    assert_ne!(sandbox.ok("run best.lithos --json --max-time 100"), expected, "flags win");
    assert_eq!(
        sandbox.ok("dump best.lithos --counts"),
        sandbox.ok("dump counter.lithos --counts --max-time 200")
    );

    sandbox.ok("evolve --dir again --from next.pop --generations 0");
    assert_eq!(sandbox.ok("export --dir again"), sandbox.read("next.pop"));
    sandbox
        .write("other.pop", "INC [lithos: --max-time 5]\n".to_owned() + &sandbox.read("next.pop"));
    sandbox.refuses("run other.pop", "two that differ");
}

#[test]
fn an_earlier_champion_carries_the_limits_of_its_own_time() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("evolve {SMALL} --generations 2"));
    sandbox.ok("evolve --generations 2 --max-time 7");
    sandbox.ok("evolve --generations 4 --max-time 50");
    sandbox.ok("evolve --generations 4 --max-time 9");
    for (flags, time) in [("--generation 1", 200), ("--generation 2", 50), ("--best", 50), ("", 9)]
    {
        let exported = sandbox.ok(&format!("export {flags}"));
        assert!(exported.contains(&format!("--max-time {time} ")), "{flags}: {exported}");
    }
}

#[test]
fn a_match_stops_at_the_max_moves_of_its_players() {
    let sandbox = Sandbox::new();
    for moves in [10, 20] {
        let flags = format!("--dir {moves} --max-moves {moves} --population 10 --generations 1");
        sandbox.ok(&format!("evolve --task go-policy --seed 1 {flags}"));
    }
    sandbox.write("best.lithos", sandbox.ok("export --dir 10 --best"));
    sandbox.write("small.lithos", sandbox.ok("simplify 10 --games 2"));
    for player in ["10", "best.lithos", "small.lithos"] {
        assert_eq!(result(&sandbox, &format!("{player} random --games 4"))["cut_short"], 4);
    }
    assert_eq!(result(&sandbox, "10 20 --games 4 --max-moves 1000")["cut_short"], 0);
    sandbox.refuses("match 10 20", "Max Moves are 10 and 20");
    sandbox.refuses("export --dir 10 --as python", "have no source code");
}
