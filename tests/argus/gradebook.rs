//! Grading what course systems hand a teacher, and what goes back to them.

use serde_json::Value;

use crate::class::{SYSTEMS, System, VERDICTS, course_path, name, solutions, submissions, zip};
use crate::support::{Folder, Ran, example, repository};

fn rows(csv: &str) -> Vec<Vec<String>> {
    let records = csv::Reader::from_reader(csv.as_bytes()).into_records();
    records.map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

/// Each row's student and verdict.
fn verdicts(folder: &Folder, arguments: &str) -> Vec<String> {
    let ran = folder.argusc(&format!("grade --csv {arguments}"));
    assert!(ran.status < 2, "{ran:?}");
    rows(&ran.stdout).iter().map(|row| format!("{} {}", row[5], row[1])).collect()
}

fn roster(size: usize) -> String {
    let row = |student| format!("\"{1}, {0}\",dog-{student}\r\n", name(student).0, name(student).1);
    format!("\u{feff}Student,github_username\r\n{}", (0..size).map(row).collect::<String>())
}

#[test]
fn a_messy_class_of_200_gets_200_rows_from_each_system_zipped_or_not() {
    for system in SYSTEMS {
        let folder = Folder::new();
        let files = submissions(system, 200, &solutions()[..1]);
        folder.write("class.zip", zip(&files));
        files.iter().for_each(|(name, bytes)| folder.write(&format!("class/{name}"), bytes));
        folder.write("roster.csv", roster(203));
        let unzipped =
            if let System::Classroom = system { "class/week-3-submissions" } else { "class" };
        for path in ["class.zip", unzipped] {
            let found = verdicts(&folder, &format!("--exercise corner {path}"));
            assert_eq!(found.len(), 200, "{system:?} {path}");
            let verdict = |student| if student < 200 { VERDICTS[student % 10] } else { "missing" };
            let row =
                |student| format!("{}, {} {}", name(student).1, name(student).0, verdict(student));
            let found = verdicts(&folder, &format!("--exercise corner {path} --roster roster.csv"));
            assert_eq!(found, Vec::from_iter((0..203).map(row)), "{system:?} {path}");
        }
    }
}

#[test]
fn a_course_gives_a_gradebook_that_a_spreadsheet_reads() {
    let folder = Folder::new();
    folder.write("class.zip", zip(&submissions(System::Canvas, 10, &solutions())));
    folder.write("roster.csv", roster(11).replace("\",", "\";").replace(",git", ";git"));
    let grade = |more| {
        folder.argusc(&format!(
            "grade --exercise '{}' class.zip --roster roster.csv {more}",
            course_path()
        ))
    };
    let csv = grade("--csv --gradebook book.csv").exits(1);
    assert!(
        csv.starts_with(
            "file,verdict,passed,starts,first_failure,student,points,out_of,exercise\n"
        )
    );
    let expected = VERDICTS.into_iter().chain(["missing"]).flat_map(|verdict| [verdict; 10]);
    assert_eq!(Vec::from_iter(rows(&csv).iter().map(|row| &row[1])), Vec::from_iter(expected));

    let book = folder.read("book.csv");
    assert!(book.starts_with("\u{feff}student,id,late,points,out_of,corner,to-the-wall,"));
    let book = rows(&book);
    assert_eq!(book[0][..6], ["Müller A, Zoë", "dog-0", "late", "79", "79", "3"]);
    assert_eq!((book.len(), &book[10][3..6]), (11, &["0", "79", ""].map(String::from)[..]));
    let json = grade("--json --gradebook book.csv").json(1);
    assert_eq!(json["students"][0]["points"], 79.0);
    assert_eq!(
        json["students"][6]["grades"][0]["verification"]["failures"][0]["outcome"],
        "crashed"
    );
    assert_eq!(grade("--gradebook roster.csv").status, 2);
    assert!(folder.read("roster.csv").contains("github_username"));
}

#[test]
fn names_are_read_as_each_system_writes_them() {
    let corner = example("corner.argus");
    for (names, expected) in [
        (
            &["van_dykbo_LATE_12_34_my_1_2_corner.argus", "leeann_56_text.html"][..],
            &["leeann missing", "van_dykbo pass"][..],
        ),
        (
            &["anon_k3Zq1_7_a.argus", "LATE_anon_Bq2xx_8_a.argus"],
            &["anon (Bq2xx) pass", "anon (k3Zq1) pass"],
        ),
        (
            &["Ann Lee_1_assignsubmission_file_/a", "Ann Lee_2_assignsubmission_file_a.txt"],
            &["Ann Lee (1) pass", "Ann Lee (2) pass"],
        ),
        (
            &[
                "all/Bo_3_assignsubmission_file/a",
                "all/Bo_3_assignsubmission_onlinetext/onlinetext.html",
            ],
            &["Bo pass"],
        ),
        (&["ann\\week_1_2_corner.argus", "../bo/corner.argus"], &["ann pass", "bo pass"]),
        (
            &["ann.lee.argus", "ann.lee (1).argus", "bo.txt", "README.md"],
            &["ann.lee pass", "bo pass"],
        ),
        (&["cs_101_2_ann.argus", "cs_101_2_bo.argus"], &["cs_101_2_ann pass", "cs_101_2_bo pass"]),
        // What the page's Download button makes.
        (&["corner.argus", "fetch.argus"], &["class pass"]),
    ] {
        let folder = Folder::new();
        folder.write("class.zip", zip(&Vec::from_iter(names.iter().map(|name| (name, &corner)))));
        assert_eq!(verdicts(&folder, "--exercise corner class.zip"), expected);
    }
    let folder = Folder::new();
    for user in ["ann-lee", "amy"] {
        folder.write(&format!("clones/hw-1-{user}/corner.argus"), &corner);
        folder.write(&format!("clones/hw-1-{user}/.git/HEAD"), "");
    }
    assert_eq!(verdicts(&folder, "--exercise corner clones/hw-1-amy"), ["hw-1-amy pass"]);
    assert_eq!(verdicts(&folder, "--exercise corner clones"), ["amy pass", "ann-lee pass"]);
}

#[test]
fn in_a_course_a_program_counts_for_one_exercise() {
    let folder = Folder::new();
    folder.write("c.toml", "exercises = ['corner', 'corner-anywhere', 'fetch']");
    folder.write("class/ann/CornerAnywhere.argus", example("corner-anywhere.argus"));
    folder.write("class/ann/question 3.txt", example("fetch.argus"));
    folder.write("class/bo-corner.argus", example("corner.argus"));
    folder.write("class/bo_fetch.argus", example("fetch.argus"));
    assert_eq!(
        verdicts(&folder, "--exercise c.toml class"),
        ["ann missing", "ann pass", "ann pass", "bo pass", "bo missing", "bo pass"]
    );
}

#[test]
fn a_roster_never_gives_one_students_grade_to_another() {
    let folder = Folder::new();
    folder.write("class/leeann_1_7_a.argus", example("corner.argus"));
    folder.write("class/leeann_2_8_a.argus", example("fetch.argus"));
    let with = |roster: &str| {
        folder.write("r.csv", roster);
        verdicts(&folder, "--exercise corner class --roster r.csv")
    };
    let canvas = "Student,ID\n    Points Possible,\n\"Lee, Ann\",2\n\"Lee, Ann\",1";
    assert_eq!(with(canvas), ["Lee, Ann (2) fail", "Lee, Ann (1) pass"]);
    assert_eq!(
        with("First name,Last name\nAnn,Lee\nBo,Li\nAnn,Lee"),
        ["Bo Li missing", "leeann (1) pass", "leeann (2) fail"]
    );
    for (roster, words) in [
        (&b"name\nZo\xeb"[..], "CSV UTF-8"),
        (b"Ann Lee\nBo Li", "the first row must name"),
        (b"name\nLee, Ann", "line 2 has more cells"),
    ] {
        folder.write("r.csv", roster);
        folder.argusc("grade --exercise corner class --roster r.csv").is_refused(words);
    }
}

#[test]
fn a_bad_entry_costs_only_its_own_row() {
    let corner = example("corner.argus").into_bytes();
    let nested = |depth| {
        (0..depth).fold(("corner.argus", corner.clone()), |file, _| ("in.zip", zip(&[file]))).1
    };
    let many = zip(&Vec::from_iter((0..1001).map(|n| (format!("{n}.txt"), ""))));
    let mut class = zip(&[
        ("a/corner.argus", corner.clone()),
        ("b/corner.argus", vec![b' '; 5 << 20]),
        ("c.zip", nested(3)),
        ("d.zip", nested(4)),
        ("e.zip", many),
        ("f.zip", zip(&[("big.zip", vec![0; 65 << 20])])),
    ]);
    // The first entry's data follows its 30 bytes of header and its name.
    class[30 + "a/corner.argus".len() + 5] ^= 0xff;
    let folder = Folder::new();
    folder.write("class.zip", &class);
    let found = rows(&folder.argusc("grade --exercise corner class.zip --csv").exits(1));
    let reasons =
        ["cannot read corner.argus", "limit of 4194304", "", "limit of 3", "1000 files", "64 MiB"];
    assert_eq!(found.len(), reasons.len());
    for (row, reason) in found.iter().zip(reasons) {
        assert!(row[4].contains(reason) && (row[1] == "pass") == reason.is_empty(), "{row:?}");
    }
    folder.write("cut.zip", &class[..100]);
    folder.argusc("grade --exercise corner cut.zip").is_refused("cannot read cut.zip");
    folder.write("c.zip", nested(1));
    assert_eq!(verdicts(&folder, "--exercise corner c.zip cut.zip"), ["c pass", "cut error"]);
}

#[test]
fn feedback_replays_with_the_students_file_alone() {
    let (teacher, student) = (Folder::new(), Folder::new());
    let wrong = "procedure main { while (isClear) forward; turn; forward; forward; pickup; }";
    let mazes = example("../homework/mazes.toml");
    teacher.write("secret/mazes.toml", &mazes);
    let right = crate::support::exercise(&mazes).solution.unwrap();
    teacher.write(
        "secret/all.zip",
        zip(&[("lee_1_2_my maze.argus", wrong), ("li_3_4_a.argus", &right)]),
    );
    teacher.argusc("grade --exercise secret/mazes.toml secret/all.zip --feedback out").exits(1);
    let [failed, passed] = ["lee_1_2_my maze", "li_3_4_a"]
        .map(|name| teacher.read(&format!("out/{name}.argus.feedback.txt")));
    for word in ["secret", "lee_1", ".toml", "turnLeft"] {
        assert!(!failed.contains(word) && !passed.contains(word), "{word}");
    }
    student.write("my maze.argus", wrong);
    let replay = failed.lines().find_map(|line| line.strip_prefix("  argusc ")).unwrap();
    assert!(failed.contains(&student.argusc(replay).exits(1)), "{failed}");
}

/// Puts `argusc` and the example course in one folder, and half-done work in another.
#[cfg(unix)]
fn autograder(tools: &str, work: &str) -> Folder {
    let folder = Folder::new();
    folder.argusc(&format!("exercises '{}' --publish {tools}", course_path())).exits(0);
    let script = format!("#!/bin/sh\nexec '{}' \"$@\"\n", env!("CARGO_BIN_EXE_argusc"));
    folder.write(&format!("{tools}/argusc"), script);
    folder.write(&format!("{work}/corner.argus"), example("corner.argus"));
    folder.write(
        &format!("{work}/src/tidy.argus"),
        example("tidy.argus").replace("turn;\n    bark;", "turn;"),
    );
    folder
}

#[cfg(unix)]
fn assert_half_done(result: &Value, statuses: [&str; 2]) {
    let tests = result["tests"].as_array().unwrap();
    assert_eq!((tests.len(), &tests[0]["score"]), (10, &3.0.into()));
    assert_eq!([&tests[0]["status"], &tests[8]["status"]], statuses);
    assert!((7.0..8.0).contains(&tests[8]["score"].as_f64().unwrap()));
}

#[test]
#[cfg(unix)]
fn the_gradescope_recipe_works() {
    let folder = autograder("source", "submission");
    std::fs::create_dir(folder.path("results")).unwrap();
    for (script, path) in [("setup.sh", "source/setup.sh"), ("run_autograder", "run_autograder")] {
        folder.write(
            path,
            std::fs::read(repository("examples/autograders/gradescope").join(script)).unwrap(),
        );
        Ran::of(&mut folder.command("/usr/bin/env", &format!("bash {path}"))).exits(0);
    }
    let result: Value = serde_json::from_str(&folder.read("results/results.json")).unwrap();
    assert_half_done(&result, ["passed", "failed"]);
    assert!(result["tests"][8]["output"].as_str().unwrap().contains("argusc run tidy.argus"));
    assert!((10.0..11.0).contains(&result["score"].as_f64().unwrap()));
}

#[test]
#[cfg(unix)]
fn the_github_classroom_recipe_works() {
    let folder = autograder(".github/argus", ".");
    let workflow =
        std::fs::read_to_string(repository("examples/autograders/github/classroom.yml")).unwrap();
    let step = workflow.split_once("run: |").unwrap().1.split_once("- name:").unwrap().0;
    folder.write(".step", format!("{step}\nsed 's/^result=//' .output | base64 -d > .decoded"));
    let mut bash =
        folder.command("/usr/bin/env", "RUNNER_TEMP=.github GITHUB_OUTPUT=.output bash -e .step");
    Ran::of(&mut bash).exits(0);
    let result: Value = serde_json::from_str(&folder.read(".decoded")).unwrap();
    assert_half_done(&result, ["pass", "fail"]);
    assert_eq!(result["max_score"], 79.0);
}
