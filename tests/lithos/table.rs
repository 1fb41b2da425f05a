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
    let echo = row(scored("x,y\n5,1\n-2,1\n0,0\n3,0\n", "", "--instructions classic"));
    assert_eq!((echo.score, echo.wins), (3, 3));
    let echo = row(scored("x,y\n5,5\n-2147483648,2147483647\n0,2\n", "", "--instructions classic"));
    assert_eq!((echo.score, echo.wins), (-(1 << 32) - 1, 1));
    assert_eq!(row(scored("Sum,a,b\n3,1,2\n9,4,5\n", "ADD", "--target sum")).wins, 2);
}

#[test]
fn held_out_rows_are_reported_and_never_selected_on() {
    // Echoing is right on every row but one, so a run is solved just when its seed holds that one out.
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "x,y\n2,2\n3,3\n4,4\n5,9\n");
    sandbox.ok("evolve --task table --cases t.csv --holdout 0.25 --seeds 1..12 --generations 1 --population 2 --init empty --instructions classic");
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
        SUMS.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
    ] {
        sandbox.write("saved.csv", &text);
        assert_eq!(sandbox.ok("predict saved.csv"), expected, "{text:?}");
        sandbox.ok("evolve --cases saved.csv");
    }
    sandbox.write("saved.csv", SUMS.replace(',', " ,\u{a0} ").trim_end());
    sandbox.ok("evolve --cases saved.csv");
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
        "x,x\n1,2\n",
        "My data\nx,y\n1,2\n",
        "x;y\n1.000;2\n",
        "x,y\n1,2\n1\n",
        "x,y\n1,2,3\n",
        "x,y\n1,\"2\n3,4\n",
        "x,y\r\n1,2\r\n\r\n\r\ntwo,3\r\n4,5\r\n",
        "x,y\n1,2\n3,oops\n4,5\n",
        "x,y\n$1,1\n$2,2\n$3,3\n$4,4\n$5,5\n",
        "x,y\n1,$1.50\n2,$2\n",
        "name,x,y\na,1,2\na,2,3\nTotal,3,5\n",
        "x,y\n1,[2 3]\n",
        "x,y\n[1.5],2\n",
        "x,y\n[1],2.5\n",
        "x,y\n1,NA\n",
        ",y\n0,1\n1,2\n",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("t.csv", text);
        messages +=
            &format!("{text:?}\n{}\n", sandbox.exits(2, &format!("{RUN} --generations 1")).1);
    }
    insta::assert_snapshot!(messages);
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", format!("x,y\n[{}],1\n", "7 ".repeat(1001)));
    sandbox.refuses(RUN, "more than the 1000 items");
    sandbox.write("t.csv", b"x,y\n1,Z\xfcrich\n2,Bern\n");
    sandbox.refuses(RUN, "row 2, column `y`: `Z\u{fffd}rich` is not UTF-8");
    sandbox.write("t.csv", "x,y\n1.5,2\n");
    sandbox.refuses(&format!("{RUN} --instructions classic"), "needs the structured instructions");
}

#[test]
fn predict_finds_inputs_by_name_and_passes_cells_through_unchanged() {
    let sandbox = scored("a,b,difference\n5,2,-3\n", "SUB", "--instructions classic");
    sandbox
        .write("new.csv", b"note;B;a\none, two;10;1\nZ\xfcrich; -4;-6\n-1.5e-07;1e1;\n-5%;0;0\n");
    let expected = b"note,B,a,prediction\n\"one, two\",10,1,9\nZ\xfcrich, -4,-6,2\n-1.5e-07,1e1,,5\n-5%,0,0,0\n";
    assert_eq!(sandbox.command("predict new.csv").output().unwrap().stdout, expected);
    sandbox.write("again.csv", expected);
    sandbox.refuses("predict again.csv", "a `prediction` column already");
    sandbox.write("short.csv", "a\n1\n");
    sandbox.refuses("predict short.csv", "no column is called `b`");
    sandbox.write("decimal.csv", "a,b\n1,2.5\n");
    sandbox.refuses("predict decimal.csv", "row 2, column `b`: `2.5` is not a whole number");
    sandbox.ok("evolve --dir go --generations 0");
    sandbox.refuses("predict --dir go new.csv", "needs a run of the table task");
}

#[test]
fn the_champion_has_the_least_error_and_not_the_most_hits() {
    for flags in ["", "--instructions classic"] {
        let sandbox = Sandbox::new();
        sandbox.write("t.csv", "x,y\n100,101\n200,199\n300,301\n400,399\n1,0\n");
        sandbox.write("two.pop", "DUP POP\nCONST0\n");
        let shown = sandbox.ok(&format!("{RUN} --from two.pop --generations 1 {flags}"));
        assert!(shown.contains("0 of 5 right, mean error 1,"), "{shown}");
    }
}

#[test]
fn lists_labels_and_several_targets_are_read_tested_and_predicted() {
    let table = "input1,output1,output2\n[1 2 3],6,odd\n[4, 6],10,\n\"[5, 5, 5]\",15,odd\n[],0,\n";
    let genome = "IN0 2 MOD SET0 0 EACH0 ITEM0 ADD END";
    let sandbox = scored(table, genome, "--test t.csv");
    sandbox.write("new.csv", "input1\n[7]\n[1 1]\n");
    let expected = "input1,prediction_output1,prediction_output2\n[7],7,odd\n[1 1],2,\n";
    assert_eq!(sandbox.ok("predict new.csv"), expected);
    sandbox.write("test.csv", "input1,output1,output2\n[7],7,odd\n[1 1],3,\n[2],2,new\n");
    assert!(sandbox.ok("evolve --test test.csv").contains("test rows: 1 of 3 right"));
}

#[test]
fn exported_code_reads_as_a_person_would_write_it() {
    let fizz: String = (1..=9)
        .map(|n| if n % 3 == 0 { format!("{n},Fizz\n") } else { format!("{n},{n}\n") })
        .collect();
    let mut code = String::new();
    for (table, genome) in [
        ("numbers,odd\n[1 2],7\n".into(), "0 EACH0 ITEM0 2 MOD ADD END"),
        ("a,b,gcd\n54,24,7\n".into(), "IN0 IN1 WHILE SWAP OVER MOD END POP"),
        (format!("n,word\n{fizz}"), "IN0 3 MOD -2000000000 RETURNUNLESS IN0"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("t.csv", table);
        sandbox.write("g.lithos", genome);
        sandbox.ok("evolve --task table --cases t.csv --seed 1 --population 2 --from g.lithos --generations 1");
        for language in ["python", "c", "rust"] {
            code += &sandbox.ok(&format!("export --as {language}"));
        }
    }
    insta::assert_snapshot!(code);
}

/// A table as R writes it, whose price is 3 for each unit of area, 50 more for a house, and a little noise.
fn prices(rows: std::ops::Range<i32>) -> String {
    let row = |row: i32| {
        let (area, is_house) = (f64::from(row * 37 % 101) * 1.5, row % 3 == 0);
        let price = 3.0 * area + f64::from(50 * i32::from(is_house) + row * 7 % 3 - 1);
        let rooms = if row % 10 == 4 { "NA".into() } else { (row % 4).to_string() };
        let (kind, price) = (
            if is_house { "house" } else { "flat" },
            if row == 5 { "NA".into() } else { price.to_string() },
        );
        format!(
            "\"{row}\",\"lot {row}x\",{area:e},\"{kind}\",{rooms},{},{price}\n",
            ["TRUE", "FALSE"][row as usize % 2]
        )
    };
    format!(
        "\"\",\"lot\",\"area\",\"kind\",\"rooms\",\"new\",\"price\"\n{}",
        rows.map(row).collect::<String>()
    )
}

#[test]
fn a_noisy_table_gets_a_formula_on_any_engine_and_across_a_resume() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", prices(0..80));
    sandbox.write("new.csv", prices(80..100));
    let shown =
        sandbox.ok(&format!("{RUN} --dir whole --generations 20 --quiet --ignore new --threads 2"));
    for line in [
        "`area`: input, numbers\n",
        "`kind`: input, categories `flat`, `house`\n",
        "`rooms`: input, whole numbers; the median stands in for 8 missing\n",
        "``: left out, as an index with no name\n",
        "`lot`: left out, as text that differs in nearly every row\n",
        "`new`: left out, as asked\n",
        "1 row has no target, and is left out\n",
    ] {
        assert!(shown.contains(line), "{line}{shown}");
    }
    let worst_error = |flags: &str| {
        let error = |line: &str| {
            let cells: Vec<f64> = line.rsplit(',').take(2).map(|it| it.parse().unwrap()).collect();
            (cells[0] - cells[1]).abs()
        };
        sandbox
            .ok(&format!("predict --dir whole new.csv {flags}"))
            .lines()
            .skip(1)
            .map(error)
            .fold(0.0, f64::max)
    };
    assert!(worst_error("") < 2.0);
    assert!((20.0..50.0).contains(&worst_error("--size 3")), "area alone misses the houses");
    sandbox.refuses("predict --dir whole new.csv --size 0", "--size is too small");

    sandbox.write("t.csv", prices(0..80).replace(',', ";").replace('.', ","));
    sandbox
        .ok(&format!("{RUN} --dir parts --generations 7 --ignore new --engine interp --threads 1"));
    sandbox.ok("evolve --dir parts --generations 20 --engine jit");
    assert_eq!(sandbox.files("whole"), sandbox.files("parts"));
}

#[test]
fn a_classifier_answers_only_with_a_class_that_it_has_seen() {
    for classes in [["3", "5", "9"], ["low", "mid", "top"]] {
        let rows: String =
            (0..60).map(|row| format!("{}.5,{}\n", row, classes[row / 20])).collect();
        let sandbox = Sandbox::new();
        sandbox.write("t.csv", format!("x,y\n{rows}"));
        sandbox.write("new.csv", "x\n10\n30\n50\n-1e30\n1e300\nNaN\n");
        let shown = sandbox.ok(&format!("{RUN} --generations 5"));
        assert!(shown.contains("target, classes"), "{shown}");
        let predicted = sandbox.ok("predict new.csv");
        let answers: Vec<_> =
            predicted.lines().skip(1).filter_map(|line| line.rsplit(',').next()).collect();
        assert!(
            answers[..3] == classes && answers.iter().all(|it| classes.contains(it)),
            "{answers:?}"
        );
    }
}

#[test]
fn whole_numbers_with_no_exact_rule_get_a_formula() {
    let row = |n: i64| {
        format!(
            "{},{},{}\n",
            n * 37 % 101,
            n % 7,
            1234 * (n * 37 % 101) - 567 * (n % 7) + n * n % 11
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", format!("a,b,y\n{}", (0..100).map(row).collect::<String>()));
    let shown = sandbox.ok(&format!("{RUN} --generations 600 --quiet"));
    assert!(shown.contains("term1 = ") && shown.contains("R² 1.0000"), "{shown}");
}
