//! The table task, and `lithos predict`.

use std::fs;

use argus_lithos::lithos::folder::RunFolder;

use crate::sandbox::Sandbox;

const SUMS: &str = "a,b,sum\n1,2,3\n-4,9,5\n10,20,30\n7,7,14\n0,-3,-3\n";
const RUN: &str = "evolve --task table --cases t.csv --seed 1 --population 50";

/// A folder whose champion is `genome`, after one generation on `table`.
fn scored(table: &str, genome: &str, flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", table);
    sandbox.write("g.lithos", genome);
    sandbox.ok(&format!("{RUN} --from g.lithos --generations 1 {flags}"));
    sandbox
}

#[test]
fn the_examples_are_solved_and_predicted() {
    for name in ["parity", "multiplexer", "polynomial"] {
        let sandbox = Sandbox::new();
        sandbox.write("t.csv", fs::read(format!("examples/tables/{name}.csv")).unwrap());
        let shown = sandbox.ok("evolve --task table --cases t.csv --seed 3 --generations 2000");
        assert!(shown.contains("\nsolved after generation"), "{name}");
        let rows = sandbox.rows(".");
        assert!(sandbox.ok("evolve").contains("solved after"), "a solved run stays stopped");
        assert_eq!(sandbox.rows("."), rows);
        let predicted = sandbox.ok("predict t.csv");
        assert_eq!(predicted.lines().count(), sandbox.read("t.csv").lines().count());
        for line in predicted.lines().skip(1) {
            let mut cells = line.rsplit(',');
            assert_eq!(cells.next(), cells.next(), "{name}: {line}");
        }
    }
}

#[test]
fn scores_are_rows_right_or_minus_the_error() {
    let row = |sandbox: Sandbox| RunFolder::new(sandbox.path("")).log().unwrap()[0];
    let echo = row(scored("x,y\n5,1\n-2,1\n0,0\n3,0\n", "", ""));
    assert_eq!((echo.score, echo.wins), (3, 3));
    let echo = row(scored("x,y\n5,5\n-2147483648,2147483647\n0,2\n", "", ""));
    assert_eq!((echo.score, echo.wins), (-(1 << 32) - 1, 1));
    assert_eq!(row(scored("Sum,a,b\n3,1,2\n9,4,5\n", "ADD", "--target sum")).wins, 2);
}

#[test]
fn held_out_rows_are_reported_and_never_selected_on() {
    // Echoing is right on every row but one, so a run is solved just when its seed holds that one out.
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "x,y\n2,2\n3,3\n4,4\n5,9\n");
    sandbox.ok("evolve --task table --cases t.csv --holdout 0.25 --seeds 1..12 --generations 1 --population 2 --init empty");
    let runs = RunFolder::new(sandbox.path("")).seed_runs().unwrap();
    let result = |(_, run): &(u64, RunFolder)| {
        let row = run.log().unwrap()[0];
        (run.data().unwrap().state.is_solved(), row.wins, row.holdout)
    };
    let results: std::collections::BTreeSet<_> = runs.iter().map(result).collect();
    assert!(results.into_iter().eq([(false, 2, Some(1)), (true, 3, Some(0))]));
    sandbox.refuses("evolve --dir seed-1 --holdout 0.5", "with 1 held out, which cannot change");
    for share in ["0.01", "1", "20", "NaN"] {
        sandbox.refuses(&format!("{RUN} --holdout {share}"), "--holdout is");
    }
}

#[test]
fn a_run_resumes_exactly_and_only_on_the_same_cases() {
    let sandbox = Sandbox::new();
    let table = "x,y\n1,17\n2,-5\n3,880\n4,31\n5,2\n";
    sandbox.write("t.csv", table);
    sandbox.ok(&format!(
        "{RUN} --holdout 0.2 --dir whole --generations 9 --engine interp --threads 1"
    ));
    sandbox.ok(&format!("{RUN} --holdout 0.2 --dir parts --generations 3 --engine jit"));
    sandbox.write("t.csv", table.replace("880", "881"));
    sandbox.refuses(&format!("{RUN} --dir parts"), "have changed");
    sandbox.refuses("evolve --dir parts", "have changed");
    sandbox.write("t.csv", table.replace(',', " ; "));
    sandbox.refuses("evolve --dir parts --target x", "the target has changed");
    sandbox.refuses("evolve --dir parts --opponents 3", "this task has no games");
    sandbox.ok("evolve --dir parts --generations 6 --check-engine 1");
    fs::remove_file(sandbox.path("t.csv")).unwrap();
    sandbox.ok("evolve --dir parts --generations 9");
    assert_eq!(sandbox.files("whole"), sandbox.files("parts"));
}

#[test]
fn tables_read_the_same_however_they_were_saved() {
    let sandbox = scored(SUMS, "ADD", "");
    let expected = sandbox.ok("predict t.csv");
    for text in [
        format!("\u{feff}{}", SUMS.replace('\n', "\r\n")),
        SUMS.replace('\n', "\r"),
        SUMS.replace(',', ";"),
        SUMS.replace(',', "\t"),
        format!("sep=;\r\n{}", SUMS.replace(',', ";")),
        format!("\n,,\n{}", SUMS.replace('\n', ",,\n\n , ,\n")),
        SUMS.replace(',', " ,\u{a0} ").trim_end().into(),
        SUMS.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
    ] {
        sandbox.write("saved.csv", &text);
        assert_eq!(sandbox.ok("predict saved.csv"), expected, "{text:?}");
        sandbox.ok("evolve --cases saved.csv");
    }
    sandbox.write("saved.csv", SUMS.replace("10,20,", "+10.0,\"20,00\","));
    sandbox.ok("evolve --cases saved.csv");
}

#[test]
fn a_bad_table_is_refused_with_its_row_and_column() {
    let mut messages = String::new();
    for text in [
        "",
        "x,y\n",
        "y\n1\n",
        "1,2\n3,4\n",
        "x,X\n1,2\n",
        ",x,y\n0,1,2\n",
        "My data\nx,y\n1,2\n",
        "x,y\r\n1,2\r\n\r\n\r\n3,2.5\r\n",
        "x;y\n1.000;2\n",
        "x,y\n1,2147483648\n",
        "x,y\n1,2\n,3\n",
        "x,y\n1\n",
        "x,y\n1,2,3\n",
        "x,y\n1,\"2\n3,4\n",
        "x,y\n1,TRUE\n",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("t.csv", text);
        messages += &format!("{text:?}\n{}\n", sandbox.exits(2, RUN).1);
    }
    insta::assert_snapshot!(messages);
}

#[test]
fn predict_finds_inputs_by_name_and_keeps_text_as_text() {
    let sandbox = scored("a,b,difference\n5,2,-3\n", "SUB", "");
    sandbox.write("new.csv", "note;B;a\none, two;10;1\n=1+1;-4;-6\n");
    let expected = "note,B,a,prediction\n\"one, two\",10,1,9\n'=1+1,-4,-6,2\n";
    assert_eq!(sandbox.ok("predict new.csv"), expected);
    sandbox.write("again.csv", expected);
    sandbox.refuses("predict again.csv", "a `prediction` column already");
    sandbox.write("short.csv", "a\n1\n");
    sandbox.refuses("predict short.csv", "no column is called `b`");
    sandbox.ok("evolve --dir go --generations 0");
    sandbox.refuses("predict --dir go new.csv", "needs a run of the table task");
}
