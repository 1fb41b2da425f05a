//! Runs the `lithos` binary in an empty folder.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Flags for a Go run that is quick, and in which things still happen.
pub const SMALL: &str = "--board 5 --population 12 --max-time 200 --max-memory 64 --max-moves 40";

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `lithos` with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lithos"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command
    }

    /// The stdout and stderr of a command that must end with `status`.
    #[track_caller]
    pub fn exits(&self, status: i32, arguments: &str) -> (String, String) {
        let Output { status: got, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(got.code(), Some(status), "lithos {arguments}\n{stderr}");
        (stdout, stderr)
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.exits(0, arguments).0
    }

    /// Checks that a command is refused as bad input, with `reason` in the message.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, reason: &str) {
        let (_, stderr) = self.exits(2, arguments);
        assert!(stderr.contains(reason), "lithos {arguments}\nexpected {reason:?} in: {stderr}");
    }

    /// How many rows the log in `dir` has so far.
    pub fn rows(&self, dir: &str) -> usize {
        let log = fs::read_to_string(self.path(dir).join("log.tsv")).unwrap_or_default();
        log.lines().count().saturating_sub(1)
    }

    /// The contents of the three files that the run in `dir` writes.
    pub fn files(&self, dir: &str) -> [String; 3] {
        ["data", "log.tsv", "champions.jsonl"].map(|name| self.read(&format!("{dir}/{name}")))
    }
}

/// Waits for something that must happen. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain");
        sleep(Duration::from_millis(2));
    }
}

/// Sends a signal, such as `TERM`, to a process that the test started.
#[cfg(unix)]
pub fn signal(name: &str, process: u32) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -s {name} {process}")])
            .status()
            .unwrap()
            .success()
    );
}
