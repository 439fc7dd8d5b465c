//! A plan is a tree that says how a task will be solved. Making one solves nothing: the driver
//! gives it turns, and between any two it can be printed or saved.
//!
//! The leaves are attempts, each by one method. `rules` builds the tree.

mod attempt;
mod deepening;
mod joined;
pub(crate) mod listing;
mod portfolio;
mod product;
mod queue;
pub(crate) mod rules;
pub(crate) mod saved;
mod sharing;
pub(crate) mod stages;
pub(crate) mod sum;
pub(crate) mod table;

use self::saved::Saved;
use super::method::Estimate;
use super::method::sink::{NO_BOUND, Work};
use super::{Best, Counts, Outline};
use crate::matrix::{Cost, OptionId};
use crate::stop::Stopped;

/// An outline shows no more parts of a sum or a product than this.
const MOST_OUTLINES: usize = 4;

pub(crate) trait Plan {
    /// Takes one turn of at most about `budget`. A stop leaves it fit to be saved.
    fn run(&mut self, budget: Work, results: &mut Results) -> Result<Status, Stopped>;

    fn outline(&self) -> Outline;

    fn save(&self) -> Saved;

    /// The solutions counted so far. Until the plan is done, this is a lower bound.
    fn counted(&self) -> Counts {
        Counts::default()
    }

    /// How far it has come: a guess from 0 to 1.
    fn share(&self) -> f64;

    /// No solution costs less than this, except perhaps the incumbent.
    fn bound(&self) -> Cost {
        NO_BOUND
    }

    fn estimate(&self) -> Estimate {
        Estimate::open_ended(0.0)
    }
}

pub(crate) type AnyPlan<'m> = Box<dyn Plan + 'm>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Paused,
    Done,
    /// Only a member of a portfolio may give up.
    GaveUp,
}

/// Where turns leave what they find, in the original's options and costs.
#[derive(Default)]
pub(crate) struct Results {
    /// The incumbent: the cheapest solution so far.
    pub best: Option<Best>,
    /// Whether the incumbent is known to be the cheapest.
    pub is_proved: bool,
    /// Listed solutions, for the caller to take.
    pub found: Vec<Vec<OptionId>>,
    pub work: Work,
    pub steps: u64,
}

impl Results {
    pub fn offer(&mut self, solution: Best) {
        if self.best.as_ref().is_none_or(|best| solution.cost < best.cost) {
            self.best = Some(solution);
        }
    }

    /// The most that a solution may cost if it is to be the best, and within `cutoff`.
    pub fn to_beat(&self, cutoff: Cost) -> Cost {
        self.best.as_ref().map_or(cutoff, |best| cutoff.min(best.cost - 1))
    }

    /// Runs a plan whose solutions go to results of its own, and adds its work to these.
    pub fn lend(
        &mut self,
        plan: &mut dyn Plan,
        budget: Work,
        own: &mut Self,
    ) -> Result<Status, Stopped> {
        let (work, steps) = (own.work, own.steps);
        let status = plan.run(budget, own);
        self.work += own.work - work;
        self.steps += own.steps - steps;
        status
    }
}

/// A plan with nothing left to do.
pub(crate) struct Finished(pub Counts, pub &'static str);

impl Plan for Finished {
    fn run(&mut self, _: Work, _: &mut Results) -> Result<Status, Stopped> {
        Ok(Status::Done)
    }

    fn outline(&self) -> Outline {
        Outline::new("finished", "no search", self.1)
    }

    fn save(&self) -> Saved {
        Saved::Done(self.0.clone())
    }

    fn counted(&self) -> Counts {
        self.0.clone()
    }

    fn share(&self) -> f64 {
        1.0
    }
}
