//! The limits on a compilation's size, and the polling of its stop signal.

use std::cell::Cell;

use super::error::{CompileError, Result};
use crate::stop::{Pace, Stop};

/// The most pairs of an option and an item; about 2 GB while compiling.
const MOST_ENTRIES: u64 = 80_000_000;
/// The most auxiliary options; about as much memory.
const MOST_AUXILIARIES: usize = 4_000_000;

pub(super) struct Budget<'a> {
    pub stop: &'a Stop,
    reserved: Cell<u64>,
    pace: Pace,
}

impl<'a> Budget<'a> {
    pub fn new(stop: &'a Stop) -> Self {
        Self { stop, reserved: Cell::new(0), pace: Pace::new(stop) }
    }

    /// Counts steps of work, and now and then looks whether to stop.
    pub fn spend(&self, work: usize) -> Result<()> {
        Ok(self.pace.advance(work + 1)?)
    }

    pub fn poll(&self) -> Result<()> {
        Ok(self.stop.check()?)
    }

    /// Sets aside an estimate of the entries that `cause` needs, before they are allocated.
    pub fn reserve(&self, entries: u64, cause: &str) -> Result<()> {
        self.reserved.set(self.reserved.get().saturating_add(entries));
        check_size(self.reserved.get(), cause)
    }
}

pub(super) fn check_auxiliaries(count: usize) -> Result<()> {
    if count <= MOST_AUXILIARIES {
        return Ok(());
    }
    Err(CompileError::TooLarge(format!(
        "the rules that depend on other pieces would take the matrix past its limit of {} million \
         auxiliary options",
        MOST_AUXILIARIES / 1_000_000
    )))
}

pub(super) fn check_size(entries: u64, cause: &str) -> Result<()> {
    if entries <= MOST_ENTRIES {
        return Ok(());
    }
    let millions = MOST_ENTRIES / 1_000_000;
    Err(CompileError::TooLarge(format!(
        "{cause} would take the matrix past its limit of {millions} million entries"
    )))
}
