//! Grading a class.

use crate::support::{Folder, example};

fn class() -> Folder {
    let folder = Folder::new();
    let tidy = example("tidy.argus");
    let doubling: String =
        (0..60).map(|n| format!("procedure p{n} {{ p{0}; p{0}; }}\n", n + 1)).collect();
    folder.write(
        "e.toml",
        folder
            .argusc("exercises tidy --toml")
            .exits(0)
            .replace("[start]", "steps = 100000\n[start]"),
    );
    folder.write("class/a/week 1/tidy.argus", &tidy);
    folder.write("class/b/TIDY.ARGUS.txt", tidy.replace('\n', "\r\n"));
    folder.write("class/c/tidy.argus", tidy.replace("turn;\n    bark;", "turn;"));
    folder.write("class/d/tidy.argus", tidy.replace("isClear", "isclear"));
    folder.write("class/e/tidy.argus", "procedure main { while (true) turn; }");
    folder.write(
        "class/f/tidy.argus",
        format!("procedure main {{ p0; }}\n{doubling} procedure p60 {{}}"),
    );
    folder.write("class/g/tidy.argus", b"\x7fELF\0\0\xff");
    folder.write("class/h/tidy.argus", " ".repeat(5 << 20));
    folder.write("class/i/tidy.docx", "");
    folder.write("class/__MACOSX/a/._tidy.argus", b"\0\x05");
    folder
}

#[test]
#[cfg(unix)]
fn each_submission_costs_only_its_own_row() {
    let folder = class();
    folder.write("class/notes.pdf", "");
    let ran = folder.argusc("grade --exercise e.toml class --feedback class/reports");
    assert!(ran.stderr.contains("skipped 1:\n  class/notes.pdf"), "{ran:?}");
    let table = ran.exits(1);
    insta::assert_snapshot!(format!(
        "{table}\n{}",
        folder.argusc("grade --exercise e.toml class --csv").exits(1)
    ));

    let report = |name| folder.read(&format!("class/reports/{name}.feedback.txt"));
    assert!(report("a/week 1/tidy.argus").starts_with("verified"));
    assert!(report("c/tidy.argus").contains("argusc run tidy.argus --at"));
    assert!(report("d/tidy.argus").contains("write `isClear`"));
}

#[test]
fn each_folder_gets_one_row_whatever_is_in_it() {
    let folder = Folder::new();
    for name in ["s1/fetch.argus", "s1/fetch.argus~", "s2/fetch.txt", "s3/#fetch.argus#"] {
        folder.write(&format!("class/{name}"), example("fetch.argus"));
    }
    std::fs::create_dir(folder.path("class/s4")).unwrap();
    for _ in 0..2 {
        let ran = folder.argusc("grade --exercise fetch class --feedback class");
        assert_eq!(ran.stderr, "");
        let table = ran.exits(1);
        assert!(
            table.contains("missing") && table.ends_with("3 of 4 submissions pass\n"),
            "{table}"
        );
    }
}

#[test]
#[cfg(unix)]
fn feedback_replaces_nothing_but_the_same_students_report() {
    let folder = Folder::new();
    let long = format!("c/3/{}.argus", "n".repeat(240));
    for (name, solution) in [("c/1/a.argus", "corner"), ("c/2/a.argus", "fetch"), (&long, "corner")]
    {
        folder.write(name, example(&format!("{solution}.argus")));
    }
    for student in ["c/1", "c/2", "c/3", "c/1", "c/2"] {
        folder.argusc(&format!("grade --exercise corner {student} --feedback out"));
    }
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 3);
    assert!(folder.read("out/a.argus.feedback.txt").starts_with("verified"));
    assert!(folder.read("out/a.argus.2.feedback.txt").starts_with("failed"));

    std::os::unix::fs::symlink("../1/a.argus", folder.path("c/2/a.argus.feedback.txt")).unwrap();
    folder.argusc("grade --exercise corner c --feedback c").exits(1);
    assert_eq!(folder.read("c/1/a.argus"), example("corner.argus"));
    assert!(folder.read("c/2/a.argus.2.feedback.txt").starts_with("failed"));
}

#[test]
fn long_straight_code_cannot_outlast_the_budget() {
    let doubling: String =
        (0..60).map(|n| format!("procedure p{n} {{ p{0}; p{0}; }}\n", n + 1)).collect();
    let test = format!("assert(true{});", " && true".repeat(900));
    let folder = Folder::with_program(format!(
        "procedure main {{ p0; }} {doubling} procedure p60 {{ {} }}",
        test.repeat(100)
    ));
    assert!(
        folder.argusc("grade --exercise corner p.argus").exits(1).contains("ran out of the budget")
    );
}

#[test]
#[cfg(unix)]
fn names_stay_text_in_a_spreadsheet_and_a_terminal() {
    let folder = Folder::new();
    let names = ["=1+1.argus", "@a,\"b\".argus", "a;-1.argus", "b\n\x1b[2J.argus"];
    names.iter().for_each(|name| folder.write(name, example("corner.argus")));
    let printed =
        crate::support::Ran::of(folder.argusc_command("grade --exercise corner --csv").args(names))
            .exits(0);
    let mut reader = csv::Reader::from_reader(printed.as_bytes());
    let files: Vec<_> = reader.records().map(|row| row.unwrap()[0].to_owned()).collect();
    assert_eq!(files, ["'=1+1.argus", "'@a,\"b\".argus", "a;'-1.argus", "b \u{fffd}[2J.argus"]);
}

#[test]
#[cfg(unix)]
fn links_in_a_folder_are_not_followed() {
    let folder = Folder::with_program(example("corner.argus"));
    folder.write("class/empty.txt", "");
    std::os::unix::fs::symlink("../p.argus", folder.path("class/copy.argus")).unwrap();
    folder.argusc("grade --exercise corner class").is_refused("found no .argus files");
}

#[test]
fn reports_stay_in_their_folder_and_apart() {
    let folder = Folder::new();
    folder.write("here/p.argus", example("corner.argus"));
    folder.write("p.argus", example("fetch.argus"));
    let mut command =
        folder.argusc_command("grade --exercise corner p.argus ../p.argus --feedback out");
    crate::support::Ran::of(command.current_dir(folder.path("here"))).exits(1);
    assert!(folder.read("here/out/p.argus.feedback.txt").starts_with("verified"));
    assert!(folder.read("here/out/p.argus.2.feedback.txt").starts_with("failed"));
    folder.argusc("grade --exercise corner nowhere").is_refused("cannot read nowhere");
}
