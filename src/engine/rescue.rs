//! A way back to the sweep for a count whose search proves far larger than its estimate.
//!
//! Random probes miss a tree whose bulk lies behind a few narrow paths. Once a search has overrun
//! its forecast, a part of its work is staked on sweeping the roots that outlast their slice.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::job::Job;
use super::root::Root;
use super::sink::{Sink, Work};
use super::sweep::{Order, Sweeper, Swept};
use crate::stop::Stopped;

/// By how much the search must overrun, and how much the stake grows after a loss.
const FACTOR: Work = 4;

pub(super) struct Rescue {
    order: OnceLock<Option<Order>>,
    account: Mutex<Account>,
}

struct Account {
    searched: Work,
    /// The next attempt waits until this much is searched.
    due: Work,
}

impl Rescue {
    pub fn new(foreseen: f64) -> Self {
        let account = Account { searched: 0, due: (foreseen as Work).saturating_mul(FACTOR) };
        Self { order: OnceLock::new(), account: Mutex::new(account) }
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Books a search's work, and returns what may be staked on a sweep now.
    pub fn book(&self, work: Work) -> Option<Work> {
        let mut account = self.account();
        account.searched = account.searched.saturating_add(work);
        (account.searched >= account.due).then_some(account.searched / 2)
    }

    /// True if the sweep gave the sink all of the root within the stake.
    pub fn sweep(
        &self,
        root: &Root,
        stake: Work,
        job: &Job,
        sink: &mut Sink,
    ) -> Result<bool, Stopped> {
        if self.order.get().is_none() {
            let order = Sweeper::order(sink.subproblem, f64::INFINITY, &job.settings.stop)?;
            self.order.get_or_init(|| order);
        }
        let order = self.order.get().and_then(Option::as_ref);
        let swept =
            order.map(|order| Sweeper { order, job }.attempt(root, sink, stake)).transpose()?;
        let is_done = matches!(swept, Some(Swept::Done(_)));
        if !is_done {
            let mut account = self.account();
            account.due = account.searched.saturating_mul(FACTOR);
        }
        Ok(is_done)
    }
}
