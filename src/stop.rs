//! The signal that ends work early.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

/// Tells running work to stop. Clones share one flag, so any thread can raise it.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    raised: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

/// Work was abandoned because its [`Stop`] was due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

impl Stop {
    /// A signal that is not raised and has no deadline.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same flag, also due once `limit` has passed from now.
    #[must_use]
    pub fn after(&self, limit: Duration) -> Self {
        let deadline = [self.deadline, Instant::now().checked_add(limit)];
        Self { raised: Arc::clone(&self.raised), deadline: deadline.into_iter().flatten().min() }
    }

    /// Stops all work that holds a clone of this signal.
    pub fn raise(&self) {
        self.raised.store(true, Ordering::Relaxed);
    }

    /// Whether the flag is raised or the deadline has passed.
    pub fn is_due(&self) -> bool {
        self.raised.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Reads the clock, so call it every few thousand steps and not at each.
    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.is_due() { Err(Stopped) } else { Ok(()) }
    }
}

/// Polls a [`Stop`] once in some thousand steps.
pub(crate) struct Pace {
    stop: Stop,
    steps: Cell<usize>,
}

impl Pace {
    const STEPS_BETWEEN_POLLS: usize = 1 << 14;

    pub fn new(stop: &Stop) -> Self {
        Self { stop: stop.clone(), steps: Cell::new(0) }
    }

    pub fn advance(&self, steps: usize) -> Result<(), Stopped> {
        self.steps.set(self.steps.get() + steps);
        if self.steps.get() < Self::STEPS_BETWEEN_POLLS {
            return Ok(());
        }
        self.steps.set(0);
        self.stop.check()
    }
}
