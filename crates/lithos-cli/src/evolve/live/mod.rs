//! The live display: takes over the terminal, reads keys, and always gives the terminal back.

mod view;

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;
use std::{env, thread};

use crossterm::event::{self, KeyCode};

use crate::options::note;
use lithos_evolve::Control;
pub(super) use view::View;

const FRAME: Duration = Duration::from_millis(100);

/// Whether there is a terminal that can be drawn on and read from.
pub(super) fn is_possible() -> bool {
    // A background job would be suspended for touching the terminal.
    #[cfg(unix)]
    if !native::process::is_in_foreground() {
        return false;
    }
    let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}

/// Does `work` while another thread draws the view. A slow terminal therefore never slows evolution.
pub(super) fn show<T>(view: View, control: &Control, work: impl FnOnce(&Mutex<View>) -> T) -> T {
    let view = &Mutex::new(view);
    let (working, done) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(move || {
            let drawn = draw_until(&done, view, control);
            _ = ratatui::try_restore();
            if let Err(error) = drawn {
                note(format!("the display has ended: {error}"));
            }
        });
        let _working = working;
        work(view)
    })
}

fn draw_until(done: &Receiver<()>, view: &Mutex<View>, control: &Control) -> io::Result<()> {
    let mut terminal = ratatui::try_init()?;
    let mut draw = || {
        while done.try_recv() == Err(TryRecvError::Empty) && !control.is_stopped() {
            terminal.draw(|frame| view.lock().unwrap().draw(frame, control))?;
            if event::poll(FRAME)? {
                match event::read()?.as_key_press_event().map(|key| key.code) {
                    Some(KeyCode::Char(' ')) => control.toggle_pause(),
                    Some(_) => control.stop(),
                    None => {}
                }
            }
        }
        Ok(())
    };
    let drawn = draw();
    if terminal.show_cursor().is_err() {
        // Dropping it would try again and report the failure, which panics once the terminal is gone.
        std::mem::forget(terminal);
    }
    drawn
}
