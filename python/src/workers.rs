//! Runs native work with the GIL released, and still answers Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use argus_lithos::lithos::Control;
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How often a caller who is waiting looks for signals.
const TICK: Duration = Duration::from_millis(20);

/// Pools that are not at work, each with the process that started it. A forked child has their
/// memory but not their threads, which also rules out rayon's global pool.
static IDLE: Mutex<Vec<(u32, Arc<ThreadPool>)>> = Mutex::new(Vec::new());

fn take_pool(threads: usize) -> PyResult<Arc<ThreadPool>> {
    let mut idle = IDLE.lock().unwrap();
    let fits = |(owner, pool): &(u32, Arc<ThreadPool>)| {
        *owner == process::id() && pool.current_num_threads() == threads
    };
    if let Some(place) = idle.iter().position(fits) {
        return Ok(idle.swap_remove(place).1);
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    Ok(pool.map_err(|error| PyOSError::new_err(format!("cannot start threads: {error}")))?.into())
}

/// Does `work` on a pool of this many threads.
///
/// A signal's exception is raised at once. `work` is then told to stop, and winds down alone.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&Control) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    run_watched(py, threads, work, |_| Ok(()))
}

/// As [`run`], and calls `watch` every few hundredths of a second. Its errors are treated as a signal's.
pub fn run_watched<T: Send + 'static>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&Control) -> PyResult<T> + Send + 'static,
    mut watch: impl FnMut(&Control) -> PyResult<()>,
) -> PyResult<T> {
    let (pool, control) = (take_pool(threads)?, Arc::new(Control::default()));
    let (sender, receiver) = mpsc::channel();
    let (stop, receiver) = (control.clone(), Mutex::new(receiver));
    pool.spawn(move || {
        let result = catch_unwind(AssertUnwindSafe(|| work(&stop)));
        _ = sender.send(
            result
                .unwrap_or_else(|_| Err(PyRuntimeError::new_err("a fault in Lithos; see stderr"))),
        );
    });
    loop {
        match py.detach(|| receiver.lock().unwrap().recv_timeout(TICK)) {
            Ok(result) => {
                IDLE.lock().unwrap().push((process::id(), pool));
                return result;
            }
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals()
                    .and_then(|()| watch(&control))
                    .inspect_err(|_| control.stop())?;
            }
            Err(RecvTimeoutError::Disconnected) => unreachable!("the work always sends its result"),
        }
    }
}
