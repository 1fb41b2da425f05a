//! How another thread steers and watches a generation in progress.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread;
use std::time::Duration;

/// Switches that evaluation looks at before each trial, and its progress.
#[derive(Debug, Default)]
pub struct Control {
    stopped: AtomicBool,
    paused: AtomicBool,
    percent: AtomicU32,
}

impl Control {
    /// Abandons the generation in progress, and any later one.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Whether a stop has been asked for.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Pauses, or goes on if paused.
    pub fn toggle_pause(&self) {
        self.paused.fetch_not(Relaxed);
    }

    /// Whether trials are waiting.
    pub fn is_paused(&self) -> bool {
        self.paused.load(Relaxed)
    }

    /// How much of the current generation has been started, from 0 to 100.
    pub fn percent(&self) -> u32 {
        self.percent.load(Relaxed)
    }

    pub(super) fn set_progress(&self, done: usize, all: usize) {
        // Writing only changes keeps the switches in every core's cache.
        let percent = (done * 100 / all) as u32;
        if percent != self.percent() {
            self.percent.store(percent, Relaxed);
        }
    }

    /// Waits out a pause, and says whether to go on.
    #[inline]
    pub(super) fn proceed(&self) -> bool {
        while self.is_paused() && !self.is_stopped() {
            thread::sleep(Duration::from_millis(20));
        }
        !self.is_stopped()
    }
}
