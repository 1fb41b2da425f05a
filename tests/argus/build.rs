//! Standalone executables. `programs` runs them on many more cases.

use native::TARGETS;

use crate::support::{Folder, Ran, example};

#[test]
fn an_executable_behaves_as_run_does() {
    let folder = Folder::with_program(example("fetch-home.argus"));
    folder.argusc("build p.argus -o p.exe").exits(0);
    let built = |flags: &str| Ran::of(folder.command("p.exe", flags).env_clear());
    for flags in ["", "--size=40x30", "--bone held", "--max-steps 9"] {
        let mut run = folder.argusc(&format!("run p.argus {flags}"));
        // An executable has no source to quote.
        if let (Some(start), Some(end)) = (run.stdout.find(" -->"), run.stdout.find("^\n")) {
            run.stdout.replace_range(run.stdout[..start].rfind('\n').unwrap()..end + 1, "");
        }
        assert_eq!(built(flags), run, "{flags}");
    }

    assert!(built("--help").exits(0).contains("--facing"));
    built("--at 5,1").is_refused("outside the 4x3 world");
    built("--facing up").is_refused("--facing: expected north");
    built("--door").is_refused("--door needs a value");
    built("--fast").is_refused("unexpected argument");
    built("--world w.toml").is_refused("argusc build --world FILE");
}

#[test]
fn an_executable_starts_in_the_world_that_it_was_built_with() {
    let folder = Folder::with_program("procedure main { while (isClear) forward; }");
    folder.write(
        "w.toml",
        "size = [7, 5]\nwalls = ['4,1 east']\nstart = { at = [1, 1,], facing = 'east' }",
    );
    folder.argusc("build p.argus -o p.exe --world w.toml --door open").exits(0);
    for flags in ["", "--at 1,3", "--size 9x9 --facing south"] {
        let run = folder.argusc(&format!("run p.argus --world w.toml --door open {flags}"));
        assert_eq!(Ran::of(&mut folder.command("p.exe", flags)), run, "{flags}");
    }
    folder.write("w.toml", "start.facing = east");
    folder.argusc("build p.argus -o p.exe --world w.toml").is_refused("w.toml:1");
    folder.argusc("build p.argus -o p.exe --at 9,9").is_refused("outside the 4x3 world");
}

#[test]
fn object_files_need_no_linker() {
    let folder = Folder::with_program(example("there-and-back.argus"));
    let build = |flags: &str| {
        Ran::of(
            folder
                .argusc_command(&format!("build p.argus --allow-recursion -o out {flags}"))
                .env_clear()
                .env("PATH", folder.path("")),
        )
    };
    build("").is_refused("cannot run the linker `cc`");
    assert!(!folder.path("out").exists());
    for target in TARGETS {
        build(&format!("--object --target {target}")).exits(0);
        assert!(std::fs::read(folder.path("out")).unwrap().starts_with(b"\x7fELF"), "{target}");
    }
}

#[test]
fn a_source_file_is_never_overwritten() {
    let folder = Folder::new();
    let text = example("corner.argus");
    folder.write("p.txt", &text);
    folder.write("other.argus", &text);
    folder.argusc("build p.txt -o ./p.txt").is_refused("source file");
    folder.argusc("build p.txt -o other.argus").is_refused("source file");
    for (name, text) in [("b.argus.txt", &text), ("maze.toml", &example("maze.toml"))] {
        folder.write(name, text);
        folder.argusc(&format!("build p.txt -o {name}")).is_refused("source file");
        assert_eq!(&folder.read(name), text);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("other.argus", folder.path("link")).unwrap();
        folder.argusc("build p.txt -o link").is_refused("source file");
    }
    assert_eq!([folder.read("p.txt"), folder.read("other.argus")], [text.clone(), text]);
}
