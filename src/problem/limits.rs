//! The sizes past which a problem is refused, and the pace at which long loops look up.

use std::cell::Cell;

use crate::stop::{Stop, Stopped};

/// The most cells of a board or a grid, and the most kinds times cells.
pub(super) const MAX_PLACEMENTS: usize = 1 << 24;
pub(super) const MAX_KINDS: usize = 4096;
/// The most placements and kinds that all rules name together, each once for each key.
pub(super) const MAX_RULE_SIZE: usize = 1 << 26;
/// The most directed steps of all pieces together.
pub(super) const MAX_MOVES: usize = 1 << 22;
pub(super) const MAX_CASES: u64 = 1 << 26;
pub(super) const MAX_USE_DEPTH: usize = 100;

/// The number of cells, unless that or a side is past the limit.
pub(super) fn cell_count(rows: u64, cols: u64) -> Option<usize> {
    let cells = rows.checked_mul(cols)?;
    (cells.max(rows).max(cols) <= MAX_PLACEMENTS as u64).then_some(cells as usize)
}

/// Polls a [`Stop`] once in some thousand steps.
pub(super) struct Pace {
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
