//! Ctrl-C and SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use qsolve::{Error, ErrorKind, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::status::Status;

/// The signals that have come. Clones share them.
#[derive(Clone, Default)]
pub(super) struct Signals {
    ctrl_c: Arc<AtomicBool>,
    terminate: Arc<AtomicBool>,
}

impl Signals {
    /// From now on a signal is only noted, so that the run can save first. SIGHUP is left alone,
    /// so that `nohup` works.
    pub fn catch(&self) -> Result<()> {
        flag::register(SIGINT, Arc::clone(&self.ctrl_c)).map_err(cannot_watch)?;
        flag::register(SIGTERM, Arc::clone(&self.terminate)).map_err(cannot_watch)?;
        // With this caught, a limit on file size is a failed write and not a death.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).map_err(cannot_watch)?;
        Ok(())
    }

    pub fn has_come(&self) -> bool {
        self.ctrl_c.load(Ordering::Relaxed) || self.terminate.load(Ordering::Relaxed)
    }

    /// A shell leaves its loop or script after Ctrl-C only if the program died of the signal. An
    /// exit status of 130 does not do that.
    pub fn die_if_interrupted(&self) {
        if cfg!(unix) && self.ctrl_c.load(Ordering::Relaxed) {
            let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
        }
    }
}

/// For a tool, which has nothing to save and no partial answer.
pub(super) fn end_at_once() -> Result<()> {
    let always = || Arc::new(AtomicBool::new(true));
    let exit_on =
        |signal| flag::register_conditional_shutdown(signal, Status::Interrupted as i32, always());
    let ctrl_c = match cfg!(unix) {
        true => flag::register_conditional_default(SIGINT, always()),
        false => exit_on(SIGINT),
    };
    ctrl_c.and_then(|_| exit_on(SIGTERM)).map(drop).map_err(cannot_watch)
}

pub(super) fn cannot_watch(cause: std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot watch for signals: {cause}"))
}
