//! Flags, output streams, colour and exit statuses.

use std::process::Stdio;

use crate::support::{Folder, Ran, example};

#[test]
fn a_crash_shows_the_world_the_line_the_reason_and_the_calls() {
    let folder = Folder::with_program(
        "procedure main {\n    bark;\n    walk;\n}\nprocedure walk { forward; forward; }\n",
    );
    insta::assert_snapshot!(folder.argusc("run p.argus --trace").exits(1));
    let json = folder.argusc("run p.argus --json").exits(1);
    assert!(json.starts_with(r#"{"outcome":"crashed","at":[1,2],"facing":"west","bone":[4,1],"door":"open","actions":2,"line":5,"#));
}

#[test]
fn warnings_go_to_stderr_and_stop_nothing() {
    let ran =
        Folder::with_program("procedure main {} procedure spare {}").argusc("run p.argus --json");
    assert!(ran.stderr.starts_with("warning: `spare` is never called"));
    assert_eq!(ran.json(0)["outcome"], "finished");
}

#[test]
fn json_also_tells_why_a_command_could_not_be_carried_out() {
    let folder = Folder::with_program("procedure main {\n  trun;\n}");
    for command in ["run", "check", "verify", "verify --exercise tidy"] {
        let result = folder.argusc(&format!("{command} p.argus --json")).json(2);
        let error = &result["diagnostics"][0];
        assert_eq!([&error["line"], &error["column"], &error["end_column"]], [2, 3, 7]);
        assert_eq!([&result["outcome"], &error["fix"]["replacement"]], ["error", "turn"]);
        let missing = folder.argusc(&format!("{command} none.argus --json")).json(2);
        assert!(missing["error"].as_str().unwrap().starts_with("cannot read none.argus"));
    }
    let result = folder.argusc("verify p.argus --exercise tidy --json").json(2);
    assert_eq!([&result["starts"], &result["passed"]], [1248, 0]);
    folder.write("p.argus", "procedure main {} procedure spare {}");
    let result = folder.argusc("check p.argus --json").json(0);
    assert_eq!([&result["outcome"], &result["diagnostics"][0]["severity"]], ["ok", "warning"]);
}

#[test]
fn bad_options_name_their_cause() {
    let folder = Folder::with_program(example("there-and-back.argus"));
    folder.argusc("check p.argus").is_refused("--allow-recursion");
    folder.argusc("run missing.argus").is_refused("cannot read missing.argus");
    folder.argusc("run .").is_refused("cannot read .");
    for (flags, words) in [
        ("--size 3x3", "a world is 4x3 to 4096x4096"),
        ("--size 4x70000", "a world is 4x3 to 4096x4096"),
        ("--at 0,1", "Argus at (0,1) is outside"),
        ("--at 2", "expected a cell like 2,3"),
        ("--bone 4,4", "the bone at (4,4) is outside"),
        ("--facing up", "north, east, south, west"),
        ("--world missing.toml", "cannot read missing.toml"),
        ("--no-guards --max-steps 5", "cannot be used with"),
    ] {
        folder.argusc(&format!("run p.argus --allow-recursion {flags}")).is_refused(words);
    }
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let folder = Folder::with_program("procedure main { forward; } procedure spare {}");
    for arguments in ["run p.argus", "dump p.argus --emit clif", "verify p.argus"] {
        let has_colour = |variables: &[(&str, &str)]| {
            let ran = Ran::of(folder.argusc_command(arguments).envs(variables.iter().copied()));
            [ran.stdout, ran.stderr].map(|text| text.contains('\x1b'))
        };
        assert_eq!(has_colour(&[]), [false; 2]);
        assert_eq!(has_colour(&[("CLICOLOR_FORCE", "1")]), [true; 2]);
        assert_eq!(has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]), [false; 2]);
    }
    let ran = Ran::of(folder.argusc_command("run p.argus").env("CLICOLOR_FORCE", "1"));
    assert!(ran.stdout.contains("\x1b[1;31mX"), "a red X");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with_program(example("tidy.argus"));
    for arguments in [
        "run p.argus --trace",
        "dump p.argus --emit asm",
        "verify p.argus",
        "grade --exercise tidy . --csv",
        "exercises",
        "completions zsh",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(folder.argusc_command(arguments).stdout(Stdio::from(writer)));
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{arguments}");
    }
}

#[test]
fn help_version_and_completions() {
    let folder = Folder::new();
    let help = folder.argusc("--help").exits(0);
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<_> = commands.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.len() >= 9, "{commands:?}");
    for command in commands {
        assert!(
            folder.argusc(&format!("{command} --help")).exits(0).contains("Example"),
            "{command}"
        );
    }
    assert_eq!(
        folder.argusc("--version").exits(0),
        concat!("argusc ", env!("CARGO_PKG_VERSION"), "\n")
    );
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            folder.argusc(&format!("completions {shell}")).exits(0).contains("allow-recursion")
        );
    }
}
