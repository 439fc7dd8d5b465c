//! Chooses the route for a variant, once a root has resisted a brief search.
//!
//! Each rule compares counted work, never seconds, so the choice is the same on every run.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use fastrand::Rng;
use num_bigint::BigUint;

use super::bits::Bits;
use super::job::{Job, budget};
use super::join::Join;
use super::lift::Lift;
use super::listed::Family;
use super::parts::Parts;
use super::relax::Relaxed;
use super::root::Root;
use super::route::{Method, Route, Search};
use super::search::{Estimate, estimate};
use super::shape::is_covering;
use super::sink::{MILLISECOND, NO_CEILING, Pulse, Sink, Want, Work};
use super::subproblem::Subproblem;
use super::sweep::{Order, Sweeper, Swept};
use super::symmetry::orbits;
use super::worker::{Harvest, Runner};
use super::{Goal, Outline, Strategy, solve};
use crate::matrix::Matrix;
use crate::stop::Stopped;

/// A search that needs fewer quanta than this is not worth planning.
const BRIEF: f64 = 0.5;
/// The kernel takes more steps than the search that is sampled, but each is far cheaper.
const KERNEL_WORK_PER_STEP: f64 = 1.5;
/// A root must be worth at least this to pay for itself.
const LEAST_ROOT_WORK: f64 = 30_000.0;
const MOST_SYMMETRIC_ROOTS: f64 = 50_000.0;
/// A sweep that is known to take less than this is no gamble.
const SURE_SWEEP: f64 = 2e4 * MILLISECOND as f64;
const MOST_LIFTED: u64 = 200_000;

pub(super) struct Plan<'m> {
    pub first_route: Route<'m>,
    /// `None` inside: the first route stays.
    chosen: OnceLock<Option<Route<'m>>>,
    choosing: Mutex<()>,
}

impl<'m> Plan<'m> {
    pub fn new(job: &Job<'m>, variant: usize) -> Self {
        let subproblem = Arc::new(job.variants[variant].subproblem(job.matrix));
        let strategy = job.settings.strategy;
        let method = if strategy == Strategy::Brute {
            Method::Brute
        } else {
            Method::Search(Search::usual(&subproblem, strategy))
        };
        let chosen = if job.plans && strategy != Strategy::Brute {
            OnceLock::new()
        } else {
            OnceLock::from(None)
        };
        Self {
            first_route: Route::new(subproblem, method),
            chosen,
            choosing: Mutex::new(()),
        }
    }

    pub fn route(&self) -> Option<&Route<'m>> {
        Some(self.chosen.get()?.as_ref().unwrap_or(&self.first_route))
    }

    /// Solves the root if a brief search does. One that wants few solutions may start afresh.
    pub fn try_briefly(
        &self,
        root: &Root,
        scout: &mut Runner,
        mut rng: Rng,
    ) -> Result<Option<Harvest>, Stopped> {
        let job = scout.job;
        let attempts = match (job.settings.strategy, job.want) {
            (Strategy::Sweep, _) => 0,
            (_, Want::First(_)) => 5,
            _ => 1,
        };
        for attempt in 0..attempts {
            // Tight packings come from taking options in order, as surely as others come from chance.
            let rng = (attempt != 1).then(|| rng.fork());
            let harvest = scout.run(root, budget(job.matrix, job.settings, BRIEF), rng)?;
            if harvest.rest.is_empty() {
                if let (Method::Search(search), true) = (&self.first_route.method, root.is_whole())
                {
                    scout
                        .pulse
                        .note(Outline::new(search.name(), "a brief search finishes it"));
                }
                return Ok(Some(harvest));
            }
        }
        Ok(None)
    }

    /// Chooses the route, unless another thread has. That may solve the root, or cut it.
    pub fn decide(
        &self,
        root: &Root,
        job: &Job,
        pulse: &dyn Pulse,
    ) -> Result<Option<Harvest>, Stopped> {
        let _turn = self.choosing.lock().unwrap_or_else(PoisonError::into_inner);
        if self.chosen.get().is_some() {
            return Ok(None);
        }
        pulse.beat()?;
        let route = Route::new(Arc::clone(&self.first_route.subproblem), Method::Brute);
        let mut planner = Planner {
            job,
            pulse,
            root,
            route,
            order: None,
            harvest: None,
        };
        planner.choose()?;
        self.chosen.get_or_init(|| Some(planner.route));
        Ok(planner.harvest)
    }
}

struct Planner<'a, 'm> {
    job: &'a Job<'a>,
    pulse: &'a dyn Pulse,
    root: &'a Root,
    route: Route<'m>,
    order: Option<Order>,
    harvest: Option<Harvest>,
}

impl Planner<'_, '_> {
    /// The rules, in order.
    fn choose(&mut self) -> Result<(), Stopped> {
        let strategy = self.job.settings.strategy;
        if strategy == Strategy::Auto && !self.split_off_products()? {
            self.harvest = Some(Harvest::default());
            return Ok(());
        }
        if strategy == Strategy::Sweep
            && let Some(order) = self.find_order(f64::INFINITY)?
        {
            self.pulse.note(order.outline("it was asked for"));
            self.route.method = Method::Sweep(order);
            return Ok(());
        }
        let (method, mut forecast) = self.best_search(&self.route.subproblem)?;
        self.route.method = method;
        if strategy == Strategy::Auto {
            if let Some(joined) = self.try_join(forecast.work)? {
                forecast = joined;
            }
            let is_swept = matches!(self.route.method, Method::Sweep(_));
            if is_swept || self.try_sweep(self.sweep_budget(forecast))? || self.try_lift()? {
                return Ok(());
            }
        }
        if let Method::Search(search) | Method::Turns(search) = self.route.method {
            let reason = if strategy == Strategy::Auto {
                "nothing else promises less work"
            } else {
                "it was asked for"
            };
            self.pulse.note(Outline {
                steps: Some(forecast.steps),
                ..Outline::new(search.name(), reason)
            });
        }
        self.use_symmetry(forecast.work);
        Ok(())
    }

    fn is_bulk(&self) -> bool {
        self.job.want == Want::Count && !self.job.least_images
    }

    /// Samples the search with and without bounds, and takes the cheaper.
    fn best_search(&self, subproblem: &Subproblem) -> Result<(Method, Estimate), Stopped> {
        let matrix = &subproblem.matrix;
        let plain = Search {
            relaxed: false,
            ..Search::usual(subproblem, self.job.settings.strategy)
        };
        let relaxed = Search {
            relaxed: true,
            ..plain
        };
        let want = if self.job.least_images {
            Want::Every
        } else {
            self.job.want
        };
        let forecast = self.sample(subproblem, plain, want, self.root, 3 * MILLISECOND)?;
        if !Relaxed::supports(matrix) || forecast.work < 10.0 * MILLISECOND as f64 {
            return Ok((Method::Search(plain), forecast));
        }
        if !subproblem.costs.is_empty() {
            let most = (forecast.work / 20.0).min(5.0 * MILLISECOND as f64) as Work;
            let pruned = self.sample(subproblem, relaxed, want, self.root, most)?;
            // Under a loose ceiling both look hopeless, but only bounds gain from a better solution.
            if pruned.work < forecast.work || forecast.work > 1e6 * MILLISECOND as f64 {
                return Ok((Method::Search(relaxed), pruned));
            }
        }
        // Whether bounds on an amount pay shows only deep in the tree, where no probe gets.
        let has_amount = matrix.items.iter().any(|bounds| bounds.lo > 1)
            && matrix.options.values().iter().all(|entry| entry.tint == 0);
        let takes_turns =
            has_amount && want.is_selective() && forecast.work > 1000.0 * MILLISECOND as f64;
        Ok((
            if takes_turns {
                Method::Turns(relaxed)
            } else {
                Method::Search(plain)
            },
            forecast,
        ))
    }

    fn sample(
        &self,
        subproblem: &Subproblem,
        search: Search,
        want: Want,
        root: &Root,
        most: Work,
    ) -> Result<Estimate, Stopped> {
        // Without bounds, a ceiling kills nearly every probe and yet leaves a huge tree.
        let is_pruned =
            !subproblem.costs.is_empty() && (search.relaxed || is_covering(&subproblem.matrix));
        let ceiling = if is_pruned {
            self.job.ceiling
        } else {
            NO_CEILING
        };
        let mut sink = Sink::new(want, subproblem, ceiling, self.pulse);
        let mut space = search.space(subproblem, &mut sink)?;
        let most = sink.work + most;
        let mut forecast = estimate(&mut *space, root, &mut sink, most)?;
        if search.bits && sink.takes_bulk() && Bits::has_lanes(&subproblem.matrix) {
            forecast.work = forecast.steps * KERNEL_WORK_PER_STEP
                + if want == Want::Every {
                    100.0 * forecast.solutions
                } else {
                    0.0
                };
        }
        Ok(forecast)
    }

    /// What a sweep may spend before the search is the better bet.
    fn sweep_budget(&self, forecast: Estimate) -> f64 {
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

    fn find_order(&self, budget: f64) -> Result<Option<Order>, Stopped> {
        let subproblem = &self.route.subproblem;
        if Sweeper::supports(subproblem) {
            Order::find(&subproblem.matrix, budget, &self.job.settings.stop)
        } else {
            Ok(None)
        }
    }

    /// Sweeps the root within a budget. True if that settles the route.
    fn try_sweep(&mut self, budget: f64) -> Result<bool, Stopped> {
        if self.order.is_none() && self.route.join.is_none() {
            self.order = self.find_order(budget)?;
        }
        let Some(order) = &self.order else {
            return Ok(false);
        };
        let is_sure = order.most_work() < budget.min(SURE_SWEEP);
        let budget = if is_sure {
            budget
        } else {
            budget.min(self.job.gamble as f64)
        };
        // A sweep that must be cut to fit is slow, and worth it only where a search is hopeless.
        let may_cut = |work: f64| budget > 1e4 * work.max(MILLISECOND as f64);
        if order.least_work() > budget
            || (order.least_memory() > self.job.settings.memory as f64
                && !may_cut(order.least_work()))
        {
            return Ok(false);
        }
        let subproblem = &self.route.subproblem;
        let want = if self.job.least_images {
            Want::Every
        } else {
            self.job.want
        };
        let mut sink = Sink::new(want, subproblem, self.job.ceiling, self.pulse);
        let outline = order.outline("it promises less work than a search");
        if budget > 100.0 * MILLISECOND as f64 {
            self.pulse.note(Outline {
                reason: "it is tried first, and given up if it grows too wide".into(),
                ..outline.clone()
            });
        }
        let swept = (Sweeper {
            order,
            job: self.job,
        })
        .attempt(self.root, &mut sink, budget.min(1e19) as Work)?;
        let rest = match swept {
            Swept::Done(rest) => Some(rest),
            Swept::Full(_) if may_cut(sink.work as f64) => None,
            Swept::Full(_) | Swept::TooSlow => return Ok(false),
        };
        self.pulse.note(outline);
        let Some(order) = self.order.take() else {
            return Ok(false);
        };
        let factor = self.route.factor.clone();
        let route = Route {
            factor,
            ..Route::new(Arc::clone(subproblem), Method::Sweep(order))
        };
        if let Some(rest) = rest {
            self.harvest = Some(Harvest {
                rest,
                ..Runner::new(&route, self.job, self.pulse).reap(sink)?
            });
        }
        self.route = route;
        Ok(true)
    }

    /// Solves on their own the parts that do not meet the lead. False if one has no solution.
    fn split_off_products(&mut self) -> Result<bool, Stopped> {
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
            let costs = (wants_one || !part.costs.is_empty()).then(|| {
                part.matrix
                    .option_ids()
                    .map(|option| part.cost(option))
                    .collect()
            });
            let matrix = Matrix {
                costs,
                ..part.matrix.as_ref().clone()
            };
            let goal = if wants_one {
                Goal::Optimum { witness: true }
            } else {
                Goal::Count
            };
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
            let search = Search::usual(part, Strategy::Auto);
            let forecast = self.sample(
                part,
                search,
                Want::Every,
                &Root::whole(0, 1.0),
                2 * MILLISECOND,
            )?;
            (work, solutions) = (work + forecast.work, solutions + forecast.solutions);
        }
        Ok((solutions <= most as f64).then_some(work))
    }

    fn list(&self, families: &mut [Family], most: u64) -> Result<bool, Stopped> {
        let settings = self.job.settings.nested();
        let each = most / families.len() as u64;
        families.iter_mut().try_fold(true, |fits, family| {
            Ok(fits && family.list(&settings, each)?)
        })
    }

    /// Lists all parts but the lead, if that is cheaper than the search and than a sweep.
    fn try_join(&mut self, search_work: f64) -> Result<Option<Estimate>, Stopped> {
        let whole = Arc::clone(&self.route.subproblem);
        let applies = self.is_bulk() && whole.costs.is_empty();
        let Some(parts) = applies
            .then(|| Parts::joined(&whole.matrix, &self.job.decided))
            .flatten()
        else {
            return Ok(None);
        };
        let mut families = Family::gather(&whole, &parts, parts.others.iter());
        let most = (self.job.settings.memory
            / self.job.threads.min(self.job.variants.len())
            / Join::memory_per_solution(&whole, &parts)) as u64;
        let most = most.min(u64::from(u32::MAX) / (parts.lead.len() as u64 + 1));
        let Some(listing) = self
            .listing_work(&families, most)?
            .filter(|&listing| listing < search_work)
        else {
            return Ok(None);
        };
        if self.try_sweep(listing)? || !self.list(&mut families, most)? {
            return Ok(None);
        }
        let Some(join) = Join::new(&whole, &parts, &families) else {
            return Ok(None);
        };
        let lead = Subproblem {
            costs: Vec::new(),
            ..parts.focus(&whole)
        };
        let search = Search::usual(&lead, Strategy::Auto);
        let mut forecast = self.sample(&lead, search, Want::Every, self.root, 2 * MILLISECOND)?;
        forecast.work += forecast.solutions * join.work_per_solution() as f64;
        if forecast.work > 16.0 * listing && self.try_sweep(self.sweep_budget(forecast))? {
            return Ok(None);
        }
        let listed: usize = families.iter().map(|family| family.solutions.len()).sum();
        let action = format!(
            "join of {} parts, with {listed} solutions listed",
            parts.others.len() + 1
        );
        self.pulse.note(Outline::new(
            action,
            "they meet only in items that are held once",
        ));
        self.order = None;
        self.route = Route {
            join: Some(join),
            factor: self.route.factor.take(),
            ..Route::new(Arc::new(lead), Method::Search(search))
        };
        Ok(Some(forecast))
    }

    /// For a few solutions of many parts, searches among the parts' own solutions.
    fn try_lift(&mut self) -> Result<bool, Stopped> {
        let whole = &self.route.subproblem;
        let applies = matches!(self.job.want, Want::First(_))
            && self.root.is_whole()
            && whole.costs.is_empty()
            && whole.taken.is_empty();
        let parts = applies
            .then(|| Parts::joined(&whole.matrix, &self.job.decided))
            .flatten();
        let Some(parts) = parts.filter(|parts| parts.others.len() > 1) else {
            return Ok(false);
        };
        let mut families = Family::gather(
            whole,
            &parts,
            std::iter::once(&parts.lead).chain(&parts.others),
        );
        let is_quick = self
            .listing_work(&families, MOST_LIFTED)?
            .is_some_and(|work| work < 500.0 * MILLISECOND as f64);
        if !is_quick || !self.list(&mut families, 4 * MOST_LIFTED)? {
            return Ok(false);
        }
        let (lift, lifted) = Lift::new(whole, &parts, families);
        let search = Search::usual(&lifted, Strategy::Auto);
        let action = format!(
            "{}, on the {} solutions of {} parts",
            search.name(),
            lifted.matrix.option_count(),
            parts.others.len() + 1
        );
        self.pulse.note(Outline::new(
            action,
            "they meet only in items that are held once",
        ));
        self.route = Route {
            lift: Some(lift),
            ..Route::new(Arc::new(lifted), Method::Search(search))
        };
        Ok(true)
    }

    fn use_symmetry(&mut self, work: f64) {
        let most = (work / 8.0 / LEAST_ROOT_WORK).clamp(32.0, MOST_SYMMETRIC_ROOTS) as usize;
        let applies = self.job.may_use_symmetry() && self.root.is_whole();
        if let Some(orbits) = applies
            .then(|| orbits(&self.route.subproblem.matrix, self.root, most))
            .flatten()
        {
            let reason = format!("one for each orbit of {} symmetries", orbits.group_order);
            self.pulse.note(Outline::new(
                format!("sum of {} roots", orbits.roots.len()),
                reason,
            ));
            self.harvest = Some(Harvest {
                rest: orbits.roots,
                ..Harvest::default()
            });
        }
    }
}
