//! The threads that keep a run responsive: signals, the time limit, and flushing.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::Status;
use super::console::Console;
use crate::stop::Stop;
use crate::text::{Error, ErrorKind, Result};

const TICK: Duration = Duration::from_millis(20);
/// How many ticks work has to notice a stop by itself.
const GRACE: u32 = 8;
const FLUSH_EVERY: Duration = Duration::from_millis(50);

/// Gives what to print if the process ends here.
type LastOutput = Box<dyn FnOnce() -> String + Send>;

#[derive(Clone)]
pub(super) struct Watchdog {
    pub stop: Stop,
    interrupted: Arc<AtomicBool>,
    last_output: Arc<Mutex<Option<LastOutput>>>,
    console: Console,
}

/// For a tool, which has nothing to save and no partial answer.
pub(super) fn exit_on_signals() -> Result<()> {
    for signal in [SIGINT, SIGTERM] {
        let (status, always) = (Status::Interrupted as i32, Arc::new(AtomicBool::new(true)));
        signal_hook::flag::register_conditional_shutdown(signal, status, always)
            .map_err(cannot_watch)?;
    }
    Ok(())
}

fn cannot_watch(cause: std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot watch for signals: {cause}"))
}

impl Watchdog {
    pub fn start(time_limit: Option<Duration>, console: &Console) -> Result<Self> {
        let watchdog = Self {
            stop: time_limit.map_or_else(Stop::new, |limit| Stop::new().after(limit)),
            interrupted: Arc::default(),
            last_output: Arc::default(),
            console: console.clone(),
        };
        watchdog.launch().map_err(cannot_watch)?;
        Ok(watchdog)
    }

    /// SIGHUP is left alone, so that `nohup` works.
    fn launch(&self) -> std::io::Result<()> {
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&self.interrupted))?;
        }
        // With this caught, a limit on file size is a failed write and not a death.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        // Flushing can wait on a reader for ever, so it needs a thread of its own.
        for duty in [Self::watch, Self::flush] {
            let watchdog = self.clone();
            thread::Builder::new().stack_size(256 << 10).spawn(move || duty(&watchdog))?;
        }
        Ok(())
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
        while !self.is_interrupted() && !self.stop.is_due() {
            thread::sleep(TICK);
        }
        self.stop.raise();
        let mut stuck = 0;
        for waited in 0.. {
            thread::sleep(TICK);
            stuck = if self.console.is_busy() { stuck + 1 } else { 0 };
            if stuck > GRACE && self.is_interrupted() {
                std::process::exit(self.status() as i32);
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
            self.console.print(&last_output());
            self.console.note(self.reason());
            std::process::exit(self.status() as i32);
        }
    }

    fn last_output(&self) -> MutexGuard<'_, Option<LastOutput>> {
        self.last_output.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does work that may not notice a stop, such as waiting for input. If it overstays one, the
    /// process prints `last_output` and ends.
    pub fn abandoning<T>(
        &self,
        last_output: impl FnOnce() -> String + Send + 'static,
        work: impl FnOnce() -> T,
    ) -> T {
        *self.last_output() = Some(Box::new(last_output));
        let result = work();
        *self.last_output() = None;
        result
    }

    fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// Of a run that was stopped.
    pub fn status(&self) -> Status {
        if self.is_interrupted() { Status::Interrupted } else { Status::Stopped }
    }

    pub fn reason(&self) -> &'static str {
        match self.is_interrupted() {
            true => "interrupted, so the answer is not complete",
            false => "stopped by the time limit, so the answer is not complete",
        }
    }
}
