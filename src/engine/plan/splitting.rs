//! When to solve a matrix part by part: as a product, a join or a lift.

use std::sync::Arc;

use num_bigint::BigUint;

use super::Planner;
use crate::engine::join::Join;
use crate::engine::lift::Lift;
use crate::engine::listed::Family;
use crate::engine::parts::Parts;
use crate::engine::root::Root;
use crate::engine::route::{Method, Route, Search};
use crate::engine::search::Estimate;
use crate::engine::sink::{MILLISECOND, Want};
use crate::engine::subproblem::Subproblem;
use crate::engine::{Goal, Outline, solve};
use crate::matrix::Matrix;
use crate::stop::Stopped;

const MOST_LIFTED: u64 = 200_000;

impl Planner<'_, '_> {
    /// Solves on their own the parts that do not meet the lead. False if one has no solution.
    pub(super) fn split_off_products(&mut self) -> Result<bool, Stopped> {
        let whole = &self.route.subproblem;
        let wants_one = matches!(self.job.want, Want::Cheapest | Want::First(1));
        let Some(parts) =
            Parts::apart(&whole.matrix, &self.job.decided).filter(|_| wants_one || self.is_bulk())
        else {
            return Ok(true);
        };
        self.pulse.note(Outline::new(
            format!("product of {} parts", parts.others.len() + 1),
            "they have no item in common",
        ));
        let mut focus = parts.focus(whole);
        let mut factor = BigUint::from(1u32);
        let settings = self.job.settings.nested();
        for part in &parts.others {
            let part = parts.other(whole, part);
            let costs = (wants_one || !part.costs.is_empty())
                .then(|| part.matrix.option_ids().map(|option| part.cost(option)).collect());
            let matrix = Matrix { costs, ..part.matrix.as_ref().clone() };
            let goal = if wants_one { Goal::Optimum { witness: true } } else { Goal::Count };
            let outcome = solve(&matrix, goal, &settings, &mut ())
                .ok()
                .filter(|outcome| outcome.complete)
                .ok_or(Stopped)?;
            if outcome.best.is_none() && outcome.sum == BigUint::ZERO {
                return Ok(false);
            }
            if let Some(best) = &outcome.best {
                focus.offset += best.cost;
                focus.taken.extend(part.restore(&best.options));
            }
            factor *= outcome.sum;
        }
        self.route.subproblem = Arc::new(focus);
        self.route.factor = (!wants_one).then_some(factor);
        Ok(true)
    }

    /// The work of listing the families, if they seem to have at most `most` solutions.
    fn listing_work(&self, families: &[Family], most: u64) -> Result<Option<f64>, Stopped> {
        let (mut work, mut solutions) = (0.0, 0.0);
        for part in families.iter().map(|family| &family.members[0]) {
            let (_, forecast) = self.plain_search(part, Want::Every, &Root::whole(0, 1.0))?;
            (work, solutions) = (work + forecast.work, solutions + forecast.solutions);
        }
        Ok((solutions <= most as f64).then_some(work))
    }

    fn list(&self, families: &mut [Family], most: u64) -> Result<bool, Stopped> {
        let settings = self.job.settings.nested();
        let each = most / families.len() as u64;
        families.iter_mut().try_fold(true, |fits, family| Ok(fits && family.list(&settings, each)?))
    }

    /// Lists all parts but the lead, if that is cheaper than the search and than a sweep.
    pub(super) fn try_join(&mut self, search_work: f64) -> Result<Option<Estimate>, Stopped> {
        let whole = Arc::clone(&self.route.subproblem);
        let applies = self.is_bulk() && whole.costs.is_empty();
        let Some(parts) =
            applies.then(|| Parts::joined(&whole.matrix, &self.job.decided)).flatten()
        else {
            return Ok(None);
        };
        let mut families = Family::gather(&whole, &parts, parts.others.iter());
        let most = (self.job.settings.memory
            / self.job.threads.min(self.job.variants.len())
            / Join::memory_per_solution(&whole, &parts)) as u64;
        let most = most.min(u64::from(u32::MAX) / (parts.lead.len() as u64 + 1));
        let Some(listing) =
            self.listing_work(&families, most)?.filter(|&listing| listing < search_work)
        else {
            return Ok(None);
        };
        if self.try_sweep(listing)? || !self.list(&mut families, most)? {
            return Ok(None);
        }
        let Some(join) = Join::new(&whole, &parts, &families) else {
            return Ok(None);
        };
        let lead = Subproblem { costs: Vec::new(), ..parts.focus(&whole) };
        let (search, mut forecast) = self.plain_search(&lead, Want::Every, self.root)?;
        forecast.work += forecast.solutions * join.work_per_solution() as f64;
        if forecast.work > 16.0 * listing && self.try_sweep(self.sweep_budget(forecast))? {
            return Ok(None);
        }
        let listed: usize = families.iter().map(|family| family.solutions.len()).sum();
        let action =
            format!("join of {} parts, with {listed} solutions listed", parts.others.len() + 1);
        self.pulse.note(Outline::new(action, "they meet only in items that are held once"));
        self.order = None;
        self.route = Route {
            join: Some(join),
            factor: self.route.factor.take(),
            ..Route::new(Arc::new(lead), Method::Search(search))
        };
        Ok(Some(forecast))
    }

    /// For a few solutions of many parts, searches among the parts' own solutions.
    pub(super) fn try_lift(&mut self) -> Result<bool, Stopped> {
        let whole = &self.route.subproblem;
        let applies = matches!(self.job.want, Want::First(_))
            && self.root.is_whole()
            && whole.costs.is_empty()
            && whole.taken.is_empty();
        let parts = applies.then(|| Parts::joined(&whole.matrix, &self.job.decided)).flatten();
        let Some(parts) = parts.filter(|parts| parts.others.len() > 1) else {
            return Ok(false);
        };
        let mut families =
            Family::gather(whole, &parts, std::iter::once(&parts.lead).chain(&parts.others));
        let is_quick = self
            .listing_work(&families, MOST_LIFTED)?
            .is_some_and(|work| work < 500.0 * MILLISECOND as f64);
        if !is_quick || !self.list(&mut families, 4 * MOST_LIFTED)? {
            return Ok(false);
        }
        let (lift, lifted) = Lift::new(whole, &parts, families);
        let search = Search::usual(&lifted, self.job.settings);
        let action = format!(
            "{}, on the {} solutions of {} parts",
            search.name(),
            lifted.matrix.option_count(),
            parts.others.len() + 1
        );
        self.pulse.note(Outline::new(action, "they meet only in items that are held once"));
        self.route =
            Route { lift: Some(lift), ..Route::new(Arc::new(lifted), Method::Search(search)) };
        Ok(true)
    }
}
