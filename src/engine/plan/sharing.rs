//! The rule by which the members of a portfolio share their time.
//!
//! The next turn goes to the member that is expected to need the least further work. Its own
//! estimate is believed only within limits that are set by the work that it has had: it needs at
//! least as much again, and at most [`UNLIKELY`] times as much. For an *open-ended* member, which
//! may finish at any moment, the upper limit is only [`OPEN_ENDED`] times. A heuristic is
//! open-ended for a trial, which each improvement extends, and then backs off. In a count the
//! *leader*, whose estimate is the least, is open-ended too. For other goals, estimates are often a
//! hundred times too high, so the upper limit is lowered to the geometric mean of the estimate and
//! the work so far, though not below that of an open-ended member.
//!
//! So open-ended members share equally, and an unlikely one gets a sixteenth of what each of them
//! gets. A member that rightly estimates W runs alone once each open-ended member has had W / 8,
//! and each unlikely one W / 128. However wrong the estimates are, no member starts a turn with
//! more than 128 times the winner's work behind it, or 8 times if the winner is open-ended.

use itertools::Itertools;

use crate::engine::method::Estimate;
use crate::engine::method::sink::Work;

const OPEN_ENDED: f64 = 8.0;
const UNLIKELY: f64 = 128.0;
/// A trial is extended by this many times the work that led up to the last improvement.
const TRIAL_EXTENSION: f64 = 4.0;
/// Each byte that a member holds counts as this much work, unless the member is open-ended. That
/// keeps a table which is unlikely to win from filling the memory.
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
pub(super) fn next(members: &[(Account, Estimate)], is_count: bool) -> usize {
    let leader = is_count.then(|| least(members.iter().map(|(_, estimate)| estimate.work)));
    least(members.iter().enumerate().map(|(index, (account, estimate))| {
        let had = account.spent as f64 + estimate.next;
        let limit = match leader {
            Some(leader) if leader == index => OPEN_ENDED,
            Some(_) => limit(account, estimate),
            None => {
                let mean = (estimate.work / account.spent as f64).sqrt();
                limit(account, estimate).min(mean.max(OPEN_ENDED))
            }
        };
        let rent = if limit > OPEN_ENDED { WORK_PER_BYTE * account.bytes as f64 } else { 0.0 };
        estimate.work.clamp(had, limit * (had + rent))
    }))
}

/// After its trial a member backs off: its share halves each time its work doubles.
fn limit(account: &Account, estimate: &Estimate) -> f64 {
    if estimate.trial == 0.0 {
        return UNLIKELY;
    }
    let trial = estimate.trial + TRIAL_EXTENSION * account.improved_at as f64;
    (OPEN_ENDED * account.spent as f64 / trial).clamp(OPEN_ENDED, UNLIKELY)
}

/// Why a member gets the share that it does.
pub(super) fn reason(account: &Account, estimate: &Estimate) -> String {
    let is_open_ended = limit(account, estimate) == OPEN_ENDED;
    if is_open_ended && estimate.work > OPEN_ENDED * account.spent as f64 {
        "open-ended, as it may finish at any moment".to_owned()
    } else if estimate.work.is_finite() {
        format!("it estimates {:.0e} more units", estimate.work)
    } else if estimate.trial > 0.0 {
        "backed off, as its trial is over".to_owned()
    } else {
        "unlikely, as it seldom wins such a task".to_owned()
    }
}

fn least(values: impl Iterator<Item = f64>) -> usize {
    values.position_min_by(f64::total_cmp).expect("a portfolio has a member")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random::Rng;

    /// Gives out turns of one unit until the first member has had `work`, and returns what each
    /// has had. `estimate` is told a member's number and its work so far.
    fn race<const N: usize>(
        work: Work,
        is_count: bool,
        mut estimate: impl FnMut(usize, f64) -> Estimate,
    ) -> [Work; N] {
        let mut spent = [0; N];
        while spent[0] < work {
            let members: [_; N] = std::array::from_fn(|index| {
                let account = Account { spent: spent[index], ..Account::default() };
                (account, estimate(index, spent[index] as f64))
            });
            spent[next(&members, is_count)] += 1;
        }
        spent
    }

    #[test]
    fn no_estimates_can_starve_the_winner() {
        let mut rng = Rng::with_seed(1);
        for is_count in [false, true] {
            for (winner, most) in [(Estimate::unlikely(0.0), 128), (Estimate::open_ended(0.0), 8)] {
                let spent: [_; 4] = race(50, is_count, |member, _| match member {
                    0 => winner,
                    1 => Estimate::new(0.0),
                    2 => Estimate::new(rng.below(1 << 13) as f64),
                    _ => Estimate::open_ended(0.0),
                });
                assert!(spent.iter().all(|&spent| spent <= most * 50), "{spent:?}");
                // The member that always claims to be done comes close to the bound.
                assert!(spent[1] >= most * 49, "{spent:?}");
            }
        }
    }

    #[test]
    fn a_true_estimate_loses_little_to_the_others() {
        let spent = race(12_800, true, |member, spent| match member {
            0 => Estimate::new(12_800.0 - spent),
            1 => Estimate::new(1e9),
            _ => Estimate::open_ended(0.0),
        });
        assert_eq!(spent, [12_800, 100, 1600]);
    }

    #[test]
    fn outside_a_count_a_member_that_overestimates_gets_a_fair_share() {
        let estimate = |member, _| match member {
            0 => Estimate::new(25_600.0),
            _ => Estimate::open_ended(0.0),
        };
        // As an unlikely member, it would have let the other have 1,600.
        assert_eq!(race(100, false, estimate), [100, 199]);
    }

    #[test]
    fn open_ended_members_share_equally_and_a_heuristic_backs_off() {
        let estimate = |member, _| match member {
            0 | 1 => Estimate::open_ended(0.0),
            2 => Estimate::on_trial(10.0, 0.0),
            _ => Estimate::unlikely(0.0),
        };
        assert_eq!(race(10, false, estimate), [10, 9, 9, 1]);
        assert_eq!(race(1000, false, estimate), [1000, 999, 100, 63]);
        assert_eq!(race(16_000, false, estimate), [16_000, 15_999, 1000, 1000]);
    }

    #[test]
    fn an_improvement_extends_a_trial_and_memory_counts_as_work() {
        let other = (Account { spent: 1000, ..Account::default() }, Estimate::open_ended(0.0));
        let goes_first = |account, estimate| next(&[other, (account, estimate)], false) == 1;
        let (tried, heuristic) = (Account { spent: 900, ..other.0 }, Estimate::on_trial(10.0, 0.0));
        assert!(!goes_first(tried, heuristic));
        assert!(goes_first(Account { improved_at: 300, ..tried }, heuristic));
        let (begun, table) = (Account { spent: 10, ..other.0 }, Estimate::new(1e9));
        assert!(goes_first(begun, table));
        assert!(!goes_first(Account { bytes: 10, ..begun }, table));
    }
}
