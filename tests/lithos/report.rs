//! `lithos report`

use crate::matches::result;
use crate::sandbox::{SMALL, Sandbox};

const POLICY: &str = "--task go-policy --board 5 --population 12 --generations 5";

#[test]
fn a_report_shows_the_run_and_needs_no_other_file() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("evolve --dir run {POLICY} --seed 4711"));
    sandbox.ok("report run");
    let page = sandbox.read("run/report.html");
    for part in
        ["<td>4711</td>", "Max Time</th><td>32", "Against random", "Diversity", "Opcode use"]
    {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("src=") && !page.contains("href=") && !page.contains("url("));

    let wins = &result(&sandbox, "run most-liberties")["players"][0]["wins"];
    assert!(page.contains(&format!("most-liberties</th><td>{wins}</td>")));
    assert_eq!(sandbox.ok("report run -o - --threads 1 --engine interp"), page);
}

#[test]
fn the_replayed_game_is_the_one_in_the_log() {
    for flags in [format!("{SMALL} --generations 30"), POLICY.into()] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("evolve {flags} --seed 2"));
        let log = sandbox.read("log.tsv");
        let score = log.lines().last().unwrap().split('\t').nth(3).unwrap();
        let caption = format!("runner-up</b> The champion is Black. Points: {score} to");
        assert!(sandbox.ok("report -o - --games 2").contains(&caption));
    }
}

#[test]
fn runs_are_overlaid_and_seeds_get_a_band() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("evolve --dir many {SMALL} --generations 20 --seeds 1..3"));
    sandbox.ok(&format!("evolve --dir one {POLICY} --log-frequency 0"));
    let log_of = |folders| {
        sandbox
            .ok(&format!("report {folders} -o - --games 2"))
            .split_once("<h2>Log")
            .unwrap()
            .1
            .to_owned()
    };
    assert!(!log_of("many/seed-1").contains("<polygon"));
    let both = log_of("many one");
    for part in ["<polygon", "Seeds of many", "Champion of many", "Champion of one"] {
        assert!(both.contains(part), "{part}");
    }
}

#[cfg(unix)]
#[test]
fn a_name_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("evolve --dir '<b>&' {SMALL} --generations 1"));
    let page = sandbox.ok("report '<b>&' '<b>&' -o -");
    assert!(page.contains("&lt;b&gt;&amp;") && !page.contains("<b>&"));
}

#[test]
fn only_a_report_is_replaced_unasked() {
    let sandbox = Sandbox::new();
    sandbox.refuses("report", "holds no run");
    sandbox.ok(&format!("evolve {SMALL} --generations 1"));
    sandbox.ok("report");
    sandbox.ok("report");
    sandbox.write("report.html", "mine");
    sandbox.refuses("report", "is not an earlier output");
    assert_eq!(sandbox.read("report.html"), "mine");
}

#[test]
fn a_named_output_spares_the_run_and_its_table() {
    let sandbox = Sandbox::new();
    sandbox.write("cases.txt", "x,y\n1,2\n2,5\n");
    sandbox.ok("evolve --dir run --task table --cases cases.txt --population 10 --generations 1");
    let before = (sandbox.files("run"), sandbox.read("cases.txt"));
    for name in ["run/data", "run/log.tsv", "run/champions.jsonl", "cases.txt"] {
        sandbox.refuses(&format!("report run -o {name}"), "left as it is");
    }
    assert_eq!((sandbox.files("run"), sandbox.read("cases.txt")), before);
}

#[cfg(unix)]
#[test]
fn a_named_link_is_followed_and_a_device_is_written_into() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("evolve {SMALL} --generations 1"));
    sandbox.write("page", "old");
    std::os::unix::fs::symlink("page", sandbox.path("link")).unwrap();
    sandbox.ok("report -o link --games 1");
    assert!(sandbox.path("link").is_symlink());
    assert_eq!(sandbox.ok("report -o /dev/stdout --games 1"), sandbox.read("page"));
}

#[test]
fn champions_are_matched_to_rows_by_generation() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("evolve {SMALL} --seed 1 --init random --generations 30"));
    sandbox.write("log.tsv", sandbox.read("log.tsv").replace('\n', "\r\n"));
    sandbox.ok("evolve --generations 40");
    assert!(sandbox.ok("report -o - --games 1").contains("in generations 30 to 39,"));
}
