//! The accumulator that a strategy fills while it works on one root.

use num_bigint::BigUint;

use super::subproblem::Subproblem;
use super::{Best, Outline};
use crate::matrix::{Cost, Lists, OptionId};
use crate::stop::{Stop, Stopped};

/// Effort, in units of roughly a nanosecond. It is counted and never timed, so runs repeat.
pub(super) type Work = u64;
pub(super) const MILLISECOND: Work = 1_000_000;
pub(super) const KERNEL_STEPS_PER_WORK: u64 = 2;
const POLL_INTERVAL: Work = MILLISECOND / 10;

pub(super) const NO_CEILING: Cost = Cost::MAX / 4;

/// What is wanted of the solutions that cost no more than the ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Want {
    Count,
    Cheapest,
    /// So many, in an order that repeats.
    First(u64),
    /// All of them, in any order.
    Every,
}

impl Want {
    /// Whether solutions may arrive in bulk, neither in order nor with their costs.
    pub fn takes_bulk(self, subproblem: &Subproblem) -> bool {
        matches!(self, Self::Count | Self::Every) && subproblem.costs.is_empty()
    }

    /// Whether most of the search is expected to fail, so that pruning is worth more than speed.
    pub fn is_selective(self) -> bool {
        matches!(self, Self::Cheapest | Self::First(_))
    }
}

/// A strategy's line to the driver.
pub(super) trait Pulse: Sync {
    /// Lets the driver report progress, and learns whether to stop.
    fn beat(&self) -> Result<(), Stopped>;
    /// The cost of the best solution that any thread has found.
    fn best_cost(&self) -> Option<Cost>;
    fn offer(&self, solution: Best);
    /// Adds a part to the plan that the user can see.
    fn note(&self, outline: Outline);
    /// The share of the whole that lies behind a root that is still running.
    fn advance(&self, share: f64);
}

/// For work outside the driver, which reports to no one.
impl Pulse for Stop {
    fn beat(&self) -> Result<(), Stopped> {
        self.check()
    }

    fn best_cost(&self) -> Option<Cost> {
        None
    }

    fn offer(&self, _: Best) {}

    fn note(&self, _: Outline) {}

    fn advance(&self, _: f64) {}
}

pub(super) struct Sink<'a> {
    pub want: Want,
    pub subproblem: &'a Subproblem<'a>,
    /// Without the subproblem's offset.
    pub ceiling: Cost,
    pub found: Lists<OptionId>,
    pub steps: u64,
    pub work: Work,
    /// Past this work, a search hands back what it has not done.
    pub budget: Work,
    /// The work that each listed solution will cause later.
    pub solution_work: Work,
    /// Present while the search only samples the tree. The kernel then adds here the steps that it
    /// foresees, and takes none.
    pub foreseen: Option<f64>,
    small_count: u128,
    large_count: BigUint,
    next_poll: Work,
    pulse: &'a dyn Pulse,
}

impl<'a> Sink<'a> {
    pub fn new(
        want: Want,
        subproblem: &'a Subproblem,
        ceiling: Cost,
        pulse: &'a dyn Pulse,
    ) -> Self {
        let mut sink = Self {
            want,
            subproblem,
            ceiling: ceiling - subproblem.offset,
            found: Lists::default(),
            steps: 0,
            work: 0,
            budget: Work::MAX,
            solution_work: 100,
            foreseen: None,
            small_count: 0,
            large_count: BigUint::ZERO,
            next_poll: POLL_INTERVAL,
            pulse,
        };
        sink.heed_best();
        sink
    }

    fn heed_best(&mut self) {
        if self.want == Want::Cheapest
            && let Some(best) = self.pulse.best_cost()
        {
            self.ceiling = self.ceiling.min(best - 1 - self.subproblem.offset);
        }
    }

    #[inline]
    pub fn poll(&mut self) -> Result<(), Stopped> {
        if self.work < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.work + POLL_INTERVAL;
        self.heed_best();
        self.pulse.beat()
    }

    /// Polls during work that is already counted, as that of listed solutions is.
    pub fn tick(&mut self, work: Work) -> Result<(), Stopped> {
        self.next_poll = self.next_poll.saturating_sub(work);
        self.poll()
    }

    pub fn advance(&self, share: f64) {
        self.pulse.advance(share);
    }

    pub fn has_ceiling(&self) -> bool {
        self.ceiling < NO_CEILING / 2
    }

    pub fn takes_bulk(&self) -> bool {
        self.want.takes_bulk(self.subproblem)
    }

    pub fn is_full(&self) -> bool {
        matches!(self.want, Want::First(most) if self.found.len() as u64 >= most)
    }

    /// Takes a solution if its cost is within the ceiling.
    #[inline]
    pub fn record(&mut self, options: &[OptionId], cost: Cost) {
        if cost > self.ceiling {
            return;
        }
        match self.want {
            Want::Count => self.small_count += 1,
            Want::Cheapest => self.offer(options, cost),
            Want::First(_) | Want::Every => {
                self.work += self.solution_work + options.len() as Work;
                self.found.push(options.iter().copied());
            }
        }
    }

    /// Proposes a solution as the best, even above the ceiling.
    pub fn offer(&mut self, options: &[OptionId], cost: Cost) {
        self.ceiling = self.ceiling.min(cost - 1);
        let options = self.subproblem.restore(options);
        self.pulse.offer(Best { cost: cost + self.subproblem.offset, options });
    }

    pub fn add(&mut self, solutions: u64) {
        self.small_count += u128::from(solutions);
    }

    pub fn add_large(&mut self, solutions: BigUint) {
        self.large_count += solutions;
    }

    pub fn count(&self) -> BigUint {
        &self.large_count + self.small_count
    }
}
