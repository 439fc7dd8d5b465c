//! Chooses the route for a variant, once a root has resisted a brief search.
//!
//! Each rule compares counted work, never seconds, so the choice is the same on every run.

mod searching;
mod splitting;
mod sweeping;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use fastrand::Rng;

use super::job::{Job, budget};
use super::root::Root;
use super::route::{Method, Route, Search};
use super::sink::{Pulse, Want};
use super::sweep::Order;
use super::symmetry::orbits;
use super::worker::{Harvest, Runner};
use super::{Outline, Strategy};
use crate::stop::Stopped;

/// A search that needs fewer quanta than this is not worth planning.
const BRIEF: f64 = 0.5;
/// A root must save at least this to pay for itself.
const LEAST_ROOT_WORK: f64 = 30_000.0;
const MOST_SYMMETRIC_ROOTS: f64 = 50_000.0;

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
            Method::Search(Search::usual(&subproblem, job.settings))
        };
        let chosen = if job.plans && strategy != Strategy::Brute {
            OnceLock::new()
        } else {
            OnceLock::from(None)
        };
        Self { first_route: Route::new(subproblem, method), chosen, choosing: Mutex::new(()) }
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
            // One attempt takes the options in order, which is how tight packings are found.
            let rng = (attempt != 1).then(|| rng.fork());
            let harvest = scout.run(root, budget(job.matrix, job.settings, BRIEF), rng)?;
            if harvest.rest.is_empty() {
                if let (Method::Search(search), true) = (&self.first_route.method, root.is_whole())
                {
                    scout.pulse.note(Outline::new(search.name(), "a brief search finishes it"));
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
        let mut planner = Planner { job, pulse, root, route, order: None, harvest: None };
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
        // Bounds find a tight packing by following the whole relaxation, which a cut would upset.
        if !matches!(self.route.method, Method::Turns(_)) {
            self.use_symmetry(forecast.work);
        }
        Ok(())
    }

    fn is_bulk(&self) -> bool {
        self.job.want == Want::Count && !self.job.least_images
    }

    fn use_symmetry(&mut self, work: f64) {
        let most = (work / LEAST_ROOT_WORK).clamp(32.0, MOST_SYMMETRIC_ROOTS) as usize;
        let applies = self.job.may_use_symmetry() && self.root.is_whole();
        if let Some(orbits) =
            applies.then(|| orbits(&self.route.subproblem.matrix, self.root, most)).flatten()
        {
            let reason = format!("one for each orbit of {} symmetries", orbits.group_order);
            self.pulse.note(Outline::new(format!("sum of {} roots", orbits.roots.len()), reason));
            self.harvest = Some(Harvest { rest: orbits.roots, ..Harvest::default() });
        }
    }
}
