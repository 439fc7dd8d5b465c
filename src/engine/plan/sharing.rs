//! The rule by which the members of a portfolio share their time.
//!
//! The member that expects to need the least further work goes next. No estimate is believed
//! beyond limits that are set by the work that the member has had so far: it needs at least as
//! much again, and at most `UNLIKELY` times as much. One that may finish at any moment is taken to
//! need at most `OPEN_ENDED` times as much, so such members share their time equally.

use itertools::Itertools;

use crate::engine::method::Estimate;
use crate::engine::method::sink::Work;

const OPEN_ENDED: f64 = 8.0;
const UNLIKELY: f64 = 128.0;
/// A trial is extended by this many times the work that the last improvement took.
const TRIAL_EXTENSION: f64 = 4.0;
/// A member without a good estimate is charged this much work for each byte that it holds.
const WORK_PER_BYTE: f64 = 8.0;

/// What a member has had so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Account {
    pub spent: Work,
    /// What it had spent when it last improved the best solution.
    pub improved_at: Work,
    pub bytes: usize,
}

/// The member whose turn it is.
pub(super) fn next(members: &[(Account, Estimate)]) -> usize {
    let factors = members.iter().map(|(account, estimate)| factor(account, estimate));
    let mut factors = factors.collect_vec();
    if !factors.contains(&OPEN_ENDED) {
        factors[least(members.iter().map(|(_, estimate)| estimate.work))] = OPEN_ENDED;
    }
    least(members.iter().zip(factors).map(|((account, estimate), factor)| {
        let had = account.spent as f64 + estimate.next;
        let rent = if factor > OPEN_ENDED { WORK_PER_BYTE * account.bytes as f64 } else { 0.0 };
        estimate.work.clamp(had, factor * (had + rent))
    }))
}

/// Why a member gets the share that it does.
pub(super) fn reason(account: &Account, estimate: &Estimate) -> String {
    let factor = factor(account, estimate);
    if factor == OPEN_ENDED && estimate.work > OPEN_ENDED * account.spent as f64 {
        "open-ended, as it may finish at any moment".to_owned()
    } else if estimate.work.is_finite() {
        format!("it estimates {:.0e} more units", estimate.work)
    } else if estimate.trial > 0.0 {
        "backed off, as it has stopped improving".to_owned()
    } else {
        "unlikely, as it seldom wins such a task".to_owned()
    }
}

/// After its trial a member backs off: its share halves each time its work doubles.
fn factor(account: &Account, estimate: &Estimate) -> f64 {
    if estimate.trial == 0.0 {
        return UNLIKELY;
    }
    let trial = estimate.trial + TRIAL_EXTENSION * account.improved_at as f64;
    (OPEN_ENDED * account.spent as f64 / trial).clamp(OPEN_ENDED, UNLIKELY)
}

fn least(values: impl Iterator<Item = f64>) -> usize {
    values.position_min_by(f64::total_cmp).expect("a portfolio has a member")
}
