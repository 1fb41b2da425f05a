//! Each file in `programs/` says how to run it and what must come of that, on every engine and as an
//! executable:
//!
//! ```text
//! // run: FLAGS
//! // gives: a JSON object with those fields of the result that matter
//! ```

use std::fs;

use serde_json::{Map, Value};

use crate::support::{Folder, Ran, repository};

#[test]
fn every_engine_gives_what_the_file_says() {
    for entry in fs::read_dir(repository("tests/argus/programs")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let folder = Folder::with_program(&text);
        folder.argusc("build p.argus --allow-recursion -o p.exe").exits(0);

        let after = |prefix| text.lines().filter_map(move |line| line.strip_prefix(prefix));
        let cases: Vec<_> = after("// run:").zip(after("// gives:")).collect();
        assert!(!cases.is_empty(), "{} has no case", path.display());
        for (flags, expected) in cases {
            let expected: Map<String, Value> = serde_json::from_str(expected).unwrap();
            let engines = ["--engine interp", "--engine jit", "-O0"].map(|engine| {
                folder.argusc_command(&format!(
                    "run p.argus --allow-recursion --json {engine} {flags}"
                ))
            });
            for mut command in
                engines.into_iter().chain([folder.command("p.exe", &format!("--json {flags}"))])
            {
                let result =
                    Ran::of(&mut command).json(i32::from(expected["outcome"] != "finished"));
                for (field, value) in &expected {
                    assert_eq!(&result[field], value, "{field} of {}: {command:?}", path.display());
                }
            }
        }
    }
}
