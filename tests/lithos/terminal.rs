//! The live display, through a real pseudo-terminal.
#![cfg(unix)]

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::thread::{self, sleep};
use std::time::Duration;

use argus_lithos::lithos::folder::RunFolder;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::sandbox::{SMALL, Sandbox, signal, wait_until};

struct Terminal {
    sandbox: Sandbox,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    screen: Arc<Mutex<vt100::Parser>>,
    child: Box<dyn Child + Send + Sync>,
    modes_before: String,
}

impl Terminal {
    fn start(rows: u16, cols: u16, environment: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox::new();
        let pair =
            native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let modes_before = modes(&*pair.master);
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_lithos"));
        command
            .args(format!("--autosave-frequency 0 --threads 1 --time-limit 5m {SMALL}").split(' '));
        command.cwd(sandbox.path(""));
        command.env_remove("NO_COLOR");
        command.env("TERM", "xterm");
        environment.iter().for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();

        // The parser needs a few cells, however small the terminal is said to be.
        let [height, width] = [rows, cols].map(|cells| cells.max(2).try_into().unwrap());
        let screen = Arc::new(Mutex::new(vt100::Parser::new(height, width, 0)));
        let (mut output, shown) = (pair.master.try_clone_reader().unwrap(), screen.clone());
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                shown.lock().unwrap().process(&bytes[..count]);
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        let terminal = Self { sandbox, master: pair.master, keyboard, screen, child, modes_before };
        wait_until(|| {
            terminal.look(vt100::Screen::alternate_screen) && terminal.sandbox.rows(".") > 0
        });
        terminal
    }

    fn look<T>(&self, at: impl FnOnce(&vt100::Screen) -> T) -> T {
        at(self.screen.lock().unwrap().screen())
    }

    #[track_caller]
    fn wait_for(&self, text: &str) {
        wait_until(|| self.look(vt100::Screen::contents).contains(text));
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    fn assert_saves_and_restores(mut self) {
        assert!(self.child.wait().unwrap().success());
        wait_until(|| self.look(|screen| !screen.alternate_screen() && !screen.hide_cursor()));
        assert_eq!(modes(&*self.master), self.modes_before);
        let saved = RunFolder::new(self.sandbox.path("")).data().unwrap().state.generation;
        assert_eq!(saved, self.sandbox.rows(".") as u64);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            _ = self.child.kill();
        }
    }
}

fn modes(master: &dyn MasterPty) -> String {
    let modes = master.get_termios().unwrap();
    format!("{:?}", (modes.input_flags, modes.output_flags, modes.local_flags))
}

#[test]
fn space_pauses_and_resumes_and_another_key_exits() {
    let mut terminal = Terminal::start(30, 100, &[]);
    for text in ["Territory", "Score", "Size", "Diversity", "a minute", "left", "%"] {
        terminal.wait_for(text);
    }
    assert_ne!(modes(&*terminal.master), terminal.modes_before);
    terminal.press(" ");
    terminal.wait_for("PAUSED");
    wait_until(|| {
        let rows = terminal.sandbox.rows(".");
        sleep(Duration::from_millis(300));
        rows == terminal.sandbox.rows(".")
    });
    let rows = terminal.sandbox.rows(".");
    terminal.press(" ");
    wait_until(|| terminal.sandbox.rows(".") > rows + 2);
    terminal.press("q");
    terminal.wait_for("saved and stopped after generation");
    terminal.assert_saves_and_restores();
}

#[test]
fn any_key_exits_at_any_size_even_when_paused() {
    for (rows, cols, keys) in [(24, 80, "\r"), (7, 20, "\x03"), (2, 3, "\x1b[A"), (1, 1, " x")] {
        let mut terminal = Terminal::start(rows, cols, &[]);
        terminal.press(keys);
        terminal.assert_saves_and_restores();
    }
}

#[test]
fn a_small_terminal_still_has_its_curves() {
    let terminal = Terminal::start(10, 60, &[]);
    ["Territory", "Score", "Size", "Diversity"]
        .into_iter()
        .for_each(|text| terminal.wait_for(text));
}

#[test]
fn signals_restore_the_terminal() {
    for name in ["INT", "TERM", "HUP"] {
        let terminal = Terminal::start(24, 80, &[]);
        signal(name, terminal.child.process_id().unwrap());
        terminal.assert_saves_and_restores();
    }
}

#[test]
fn no_color_is_respected() {
    for (environment, expected) in [(&[][..], true), (&[("NO_COLOR", "1")], false)] {
        let terminal = Terminal::start(24, 80, environment);
        terminal.wait_for("a minute");
        let coloured = terminal.look(|screen| {
            let mut cells = (0..24 * 80).filter_map(|index| screen.cell(index / 80, index % 80));
            cells.any(|cell| cell.fgcolor() != vt100::Color::Default)
        });
        assert_eq!(coloured, expected);
    }
}
