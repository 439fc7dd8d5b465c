//! When to sweep. The width of a sweep shows only as it runs, so it is tried within a budget.

use std::sync::Arc;

use super::Planner;
use crate::engine::Outline;
use crate::engine::route::{Method, Route};
use crate::engine::search::Estimate;
use crate::engine::sink::{MILLISECOND, Sink, Want, Work};
use crate::engine::sweep::{Order, Sweeper, Swept};
use crate::engine::worker::{Harvest, Runner};
use crate::stop::Stopped;

/// A sweep that is known to take less than this is no gamble.
const SURE_SWEEP: f64 = 2e4 * MILLISECOND as f64;

/// What is risked on a sweep that looks too wide, since its widths are only a guess.
const LONG_SHOT: f64 = 100.0 * MILLISECOND as f64;

impl Planner<'_, '_> {
    /// What a sweep may spend before the search is the better bet.
    pub(super) fn sweep_budget(&self, forecast: Estimate) -> f64 {
        let is_symmetric = self.job.may_use_symmetry()
            && self.root.is_whole()
            && !self.route.subproblem.matrix.symmetries.is_empty();
        let work = forecast.work / if is_symmetric { 4.0 } else { 1.0 };
        // Each further solution costs the sweep about as many runs as it has options.
        let per_solution = work / (1.0 + forecast.solutions);
        let listing =
            per_solution / self.route.subproblem.matrix.option_count().isqrt().max(1) as f64;
        match self.job.want {
            _ if self.job.least_images => listing,
            Want::Count | Want::Cheapest => work,
            Want::First(1) => per_solution,
            Want::First(_) | Want::Every => listing,
        }
    }

    pub(super) fn find_order(&self, budget: f64) -> Result<Option<Order>, Stopped> {
        Sweeper::order(&self.route.subproblem, budget, &self.job.settings.stop)
    }

    /// Sweeps the root within a budget. True if that settles the route.
    pub(super) fn try_sweep(&mut self, budget: f64) -> Result<bool, Stopped> {
        if self.order.is_none() && self.route.join.is_none() {
            self.order = self.find_order(budget)?;
        }
        let Some(order) = &self.order else {
            return Ok(false);
        };
        let is_sure = order.most_work() < budget.min(SURE_SWEEP);
        let budget = if is_sure { budget } else { budget.min(self.job.gamble as f64) };
        // A sweep that must be cut to fit is slow, and worth it only where a search is hopeless.
        let may_cut = |work: f64| budget > 1e4 * work.max(MILLISECOND as f64);
        let may_fit =
            order.least_memory() < self.job.settings.memory as f64 || may_cut(order.least_work());
        let is_likely = order.least_work() < budget && may_fit;
        let stake = if is_likely { budget } else { (budget / 16.0).min(LONG_SHOT) };
        let subproblem = &self.route.subproblem;
        let want = self.job.sink_want();
        let mut sink = Sink::new(want, subproblem, self.job.ceiling, self.pulse);
        let outline = order.outline("it promises less work than a search");
        if stake > LONG_SHOT {
            self.pulse.note(Outline {
                reason: "it is tried first, and given up if it grows too wide".into(),
                ..outline.clone()
            });
        }
        let swept = (Sweeper { order, job: self.job }).attempt(
            self.root,
            &mut sink,
            stake.min(1e19) as Work,
        )?;
        let rest = match swept {
            Swept::Done(rest) => Some(rest),
            Swept::Full(_) if is_likely && may_cut(sink.work as f64) => None,
            Swept::Full(_) | Swept::TooSlow => return Ok(false),
        };
        self.pulse.note(outline);
        let Some(order) = self.order.take() else {
            return Ok(false);
        };
        let factor = self.route.factor.clone();
        let route = Route { factor, ..Route::new(Arc::clone(subproblem), Method::Sweep(order)) };
        if let Some(rest) = rest {
            self.harvest =
                Some(Harvest { rest, ..Runner::new(&route, self.job, self.pulse).reap(sink)? });
        }
        self.route = route;
        Ok(true)
    }
}
