//! The threads that keep a run responsive: signals, the time limit, and flushing.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use qsolve::{Result, Stop};

use super::console::Console;
use super::signals::{Signals, cannot_watch};
use super::status::Status;

const TICK: Duration = Duration::from_millis(20);
/// How many ticks work has to notice a stop by itself.
const GRACE: u32 = 8;
const FLUSH_EVERY: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub(super) struct Watchdog {
    pub stop: Stop,
    signals: Signals,
    /// What to print if the process ends here. Nothing while it must not.
    last_output: Arc<Mutex<Option<String>>>,
    console: Console,
}

impl Watchdog {
    pub fn start(
        time_limit: Option<Duration>,
        signals: &Signals,
        console: &Console,
    ) -> Result<Self> {
        let watchdog = Self {
            stop: time_limit.map_or_else(Stop::new, |limit| Stop::new().after(limit)),
            signals: signals.clone(),
            last_output: Arc::default(),
            console: console.clone(),
        };
        signals.catch()?;
        // Flushing can wait on a reader for ever, so it needs a thread of its own.
        for duty in [Self::watch, Self::flush] {
            let (watchdog, thread) =
                (watchdog.clone(), thread::Builder::new().stack_size(256 << 10));
            thread.spawn(move || duty(&watchdog)).map_err(cannot_watch)?;
        }
        Ok(watchdog)
    }

    fn flush(&self) {
        loop {
            thread::sleep(FLUSH_EVERY);
            if self.console.flush().is_break() {
                return self.stop.raise();
            }
        }
    }

    fn watch(&self) {
        while !self.signals.has_come() && !self.stop.is_due() {
            thread::sleep(TICK);
        }
        self.stop.raise();
        let mut stuck = 0;
        for waited in 0.. {
            thread::sleep(TICK);
            stuck = if self.console.is_busy() { stuck + 1 } else { 0 };
            if stuck > GRACE && self.signals.has_come() {
                self.exit();
            }
            if waited >= GRACE && stuck == 0 {
                self.abandon();
            }
        }
    }

    /// Holds the lock to the end, so that the work cannot return and print as well.
    fn abandon(&self) {
        let mut last_output = self.last_output();
        if let Some(last_output) = last_output.take() {
            self.console.print(&last_output);
            self.console.note(self.reason());
            self.exit();
        }
    }

    fn last_output(&self) -> MutexGuard<'_, Option<String>> {
        self.last_output.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does work that may not notice a stop, such as waiting for input. If it overstays one, the
    /// process prints `last_output` and ends.
    pub fn abandoning<T>(&self, last_output: String, work: impl FnOnce() -> T) -> T {
        *self.last_output() = Some(last_output);
        let result = work();
        *self.last_output() = None;
        result
    }

    fn exit(&self) -> ! {
        self.signals.die_if_interrupted();
        std::process::exit(self.status() as i32)
    }

    /// Of a run that was stopped.
    pub fn status(&self) -> Status {
        if self.signals.has_come() { Status::Interrupted } else { Status::Stopped }
    }

    pub fn reason(&self) -> &'static str {
        match self.signals.has_come() {
            true => "interrupted, so the answer is not complete",
            false => "stopped by the time limit, so the answer is not complete",
        }
    }
}
