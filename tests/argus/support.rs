//! Runs `argusc` as a user would, in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use argus_lithos::argus::{Exercise, Program, Recursion, Source, check};

pub struct Folder(tempfile::TempDir);

/// What a command printed, and its exit status.
#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds `p.argus`.
    pub fn with_program(text: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write("p.argus", text);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A program of this folder, or any other, with arguments as a shell would split them.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(self.path(program));
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn argusc_command(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_argusc"), arguments)
    }

    pub fn argusc(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.argusc_command(arguments))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: output.status.code().unwrap_or_else(|| panic!("killed: {stderr}")),
            stdout,
            stderr,
        }
    }

    /// The standard output, given this exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> String {
        assert_eq!(self.status, status, "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self, status: i32) -> serde_json::Value {
        serde_json::from_str(&self.exits(status)).unwrap()
    }

    #[track_caller]
    pub fn is_refused(&self, words: &str) {
        assert!(
            self.status == 2 && self.stdout.is_empty() && self.stderr.contains(words),
            "no {words:?} in {self:?}"
        );
    }
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn example(name: &str) -> String {
    fs::read_to_string(repository("examples/argus").join(name)).unwrap()
}

#[track_caller]
pub fn exercise(text: &str) -> Exercise {
    Exercise::parse(&Source::new("e.toml", text)).unwrap()
}

#[track_caller]
pub fn program(text: &str) -> Program {
    check(&Source::new("p.argus", text), Recursion::Allowed).unwrap()
}
