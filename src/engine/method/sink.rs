//! The accumulator that a method fills during one turn.

use num_bigint::BigUint;

use crate::engine::Counts;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::random::Rng;
use crate::matrix::{Cost, Lists, OptionId};
use crate::stop::{Stop, Stopped};

/// Effort, in units of roughly a nanosecond. It is counted and never timed, so runs repeat.
pub(crate) type Work = u64;
pub(crate) const MILLISECOND: Work = 1_000_000;
pub(crate) const KERNEL_STEPS_PER_WORK: u64 = 2;
const POLL_INTERVAL: Work = MILLISECOND / 10;

pub(crate) const NO_CUTOFF: Cost = Cost::MAX / 4;
pub(crate) const NO_BOUND: Cost = -NO_CUTOFF;

/// What is wanted of the solutions that cost no more than the cutoff.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Want {
    Count,
    Cheapest,
    /// So many, in an order that repeats.
    First(u64),
    /// All of them, in any order.
    Every,
}

impl Want {
    /// Whether solutions may arrive in bulk: listed in no order, or counted without their costs.
    /// Under a connection, each must be looked at.
    pub fn takes_bulk(self, subproblem: &Subproblem) -> bool {
        let suits = self == Self::Every || (self == Self::Count && subproblem.costs.is_empty());
        suits && subproblem.matrix.connections.is_empty()
    }

    /// Whether most of the search is expected to fail, so that pruning is worth more than speed.
    pub fn is_selective(self) -> bool {
        matches!(self, Self::Cheapest | Self::First(_))
    }
}

/// Options are the subproblem's, and costs are without its offset.
pub(crate) struct Sink<'a> {
    pub want: Want,
    /// Whether a count is kept apart for each cost.
    pub by_cost: bool,
    pub repeatable: bool,
    pub subproblem: &'a Subproblem<'a>,
    /// Where the cheapest is wanted, it is below the best that any method has found.
    pub cutoff: Cost,
    /// That solution, for a method that cannot be forked.
    pub incumbent: Option<&'a [OptionId]>,
    pub found: Lists<OptionId>,
    pub best: Option<(Cost, Vec<OptionId>)>,
    /// No solution of the whole subproblem costs less, but perhaps the best.
    pub bound: Cost,
    /// Seeded anew for each turn, in a way that repeats.
    pub rng: Rng,
    pub steps: u64,
    pub work: Work,
    /// Past this work, a method pauses or hands back what it has not done.
    pub budget: Work,
    /// The work that each listed solution will cause later.
    pub solution_work: Work,
    /// Present while the search only samples the tree. The kernel then adds here the steps that it
    /// foresees, and takes none.
    pub foreseen: Option<f64>,
    small_count: u128,
    counts: Counts,
    next_poll: Work,
    stop: &'a Stop,
}

impl<'a> Sink<'a> {
    pub fn new(want: Want, subproblem: &'a Subproblem, cutoff: Cost, stop: &'a Stop) -> Self {
        Self {
            want,
            by_cost: false,
            repeatable: false,
            subproblem,
            cutoff: cutoff - subproblem.offset,
            incumbent: None,
            found: Lists::default(),
            best: None,
            bound: NO_BOUND,
            rng: Rng::with_seed(0),
            steps: 0,
            work: 0,
            budget: Work::MAX,
            solution_work: 100,
            foreseen: None,
            small_count: 0,
            counts: Counts::default(),
            next_poll: POLL_INTERVAL,
            stop,
        }
    }

    #[inline]
    pub fn poll(&mut self) -> Result<(), Stopped> {
        if self.work < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.work + POLL_INTERVAL;
        self.stop.check()
    }

    /// Polls during work that is already counted, as that of listed solutions is.
    pub fn tick(&mut self, work: Work) -> Result<(), Stopped> {
        self.next_poll = self.next_poll.saturating_sub(work);
        self.poll()
    }

    pub fn is_spent(&self) -> bool {
        self.work >= self.budget
    }

    pub fn has_cutoff(&self) -> bool {
        self.cutoff < NO_CUTOFF / 2
    }

    pub fn takes_bulk(&self) -> bool {
        self.want.takes_bulk(self.subproblem)
    }

    pub fn is_full(&self) -> bool {
        matches!(self.want, Want::First(most) if self.found.len() as u64 >= most)
    }

    /// Takes a solution if its cost is within the cutoff.
    #[inline]
    pub fn record(&mut self, options: &[OptionId], cost: Cost) {
        if cost > self.cutoff {
            return;
        }
        match self.want {
            Want::Count if self.by_cost && cost != 0 => self.add_at(cost, 1u32.into()),
            Want::Count => self.small_count += 1,
            Want::Cheapest => self.offer(options, cost),
            Want::First(_) | Want::Every => {
                self.work += self.solution_work + 4 * options.len() as Work;
                self.found.push(options.iter().copied());
            }
        }
    }

    /// Proposes a solution as the best, even above the cutoff.
    pub fn offer(&mut self, options: &[OptionId], cost: Cost) {
        self.cutoff = self.cutoff.min(cost - 1);
        if self.best.as_ref().is_none_or(|(best, _)| cost < *best) {
            self.best = Some((cost, options.to_vec()));
        }
    }

    /// Counts solutions that cost nothing, or whose cost is not asked for.
    pub fn add(&mut self, solutions: u64) {
        self.small_count += u128::from(solutions);
    }

    /// Counts solutions of one cost. There must be some, though a modulus may make their count 0.
    pub fn add_at(&mut self, cost: Cost, solutions: BigUint) {
        let total = if self.by_cost { cost + self.subproblem.offset } else { 0 };
        self.counts.add_at(total, solutions);
    }

    /// Counts solutions under a key of a weigher's own, in place of their total.
    pub fn add_under(&mut self, key: Cost, solutions: u64) {
        self.counts.add_at(key, solutions.into());
    }

    /// Empties the sink of its counts.
    pub fn take_counts(&mut self) -> Counts {
        if self.small_count > 0 {
            let count = std::mem::take(&mut self.small_count);
            self.add_at(0, count.into());
        }
        std::mem::take(&mut self.counts)
    }
}
