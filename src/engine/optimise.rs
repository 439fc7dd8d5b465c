//! Finds the least cost by raising a ceiling from the proven bound.
//!
//! A search under a low ceiling is small, since the bounds drop most options at once, and each
//! pass that finds nothing proves a better bound. The ceiling rises so that each pass costs a few
//! times the last, which keeps the sum of all near the cost of the final one.

use std::borrow::Cow;

use fastrand::Rng;

use super::driver::drive;
use super::job::{GAMBLE, Job, Patience, budget};
use super::ledger::Ledger;
use super::relax::{Relaxed, granularity, lane_bound};
use super::root::{Decision, Root};
use super::route::Search;
use super::run::Question;
use super::sink::{MILLISECOND, NO_CEILING, Sink, Want, Work};
use super::subproblem::Subproblem;
use super::sweep::{Order, Sweeper};
use super::{Best, Goal, Outline, Settings, Stage, Strategy, bipartite, greedy};
use crate::matrix::Cost;
use crate::stop::Stopped;

/// The quanta of a short search.
const GLANCE: f64 = 4.0;
/// The quanta of a sweep that is better made than planned.
const QUICK_SWEEP: f64 = 40.0;
/// How much more each pass should cost than the last.
const GROWTH: f64 = 4.0;
/// How long a shard looks for the witness that a single run would print.
const SHARED_WITNESS: Work = 300 * MILLISECOND;

impl Question<'_> {
    /// Leaves the best solution in the ledger, if there is any, and its cost as the bound.
    pub fn optimise(
        self,
        resumed: Option<(Option<Cost>, Vec<Root>)>,
        ledger: &mut Ledger,
    ) -> Result<(), Stopped> {
        let is_searched = !matches!(self.settings.strategy, Strategy::Sweep | Strategy::Brute);
        let mut is_proved = false;
        let mut opening = None;
        if is_searched {
            (opening, is_proved) = self.open(resumed.is_some(), ledger)?;
        }
        if let Some((ceiling, pending)) = resumed.filter(|_| !is_proved) {
            // What was done before may have been pruned by the ceiling, whatever happens now.
            self.pass(pending, ceiling, ledger)?;
            is_proved = ceiling.is_none();
        }
        if !is_proved && is_searched {
            self.raise_ceiling(ledger)?;
        } else if !is_proved {
            self.pass(ledger.whole.clone(), None, ledger)?;
        }
        ledger.outcome.bound = ledger.best_cost();
        if opening.as_ref().map(|best| best.cost) == ledger.best_cost() {
            ledger.outcome.best = opening;
        } else if self.goal == (Goal::Optimum { witness: true }) {
            self.settle_witness(ledger)?;
        }
        Ok(())
    }

    /// A short search of the whole problem, the same in every run and shard. Returns its best
    /// solution, and whether that is proved.
    fn open(self, is_resumed: bool, ledger: &mut Ledger) -> Result<(Option<Best>, bool), Stopped> {
        let floor = self.matrix.costs.iter().flatten().filter(|&&cost| cost < 0).sum();
        ledger.outcome.bound.get_or_insert(floor);
        let (mut silent, roots) = ((), self.everything());
        let mut own = Ledger::new(&mut silent, None);
        let is_proved = self.try_quick_ways(roots, &mut own);
        ledger.outcome.steps += own.outcome.steps;
        own.outcome.best.iter().for_each(|best| ledger.offer(best.clone()));
        own.outcome.plan.parts.into_iter().for_each(|outline| ledger.note(outline));
        if is_proved.is_err() && !is_resumed {
            let _ = ledger.save(self.variants, None, std::iter::empty());
        }
        Ok((own.outcome.best, is_proved?))
    }

    /// True if a minimum cut, a brief search, or a sweep that is sure to be brief proves the best.
    fn try_quick_ways(self, roots: Vec<Root>, ledger: &mut Ledger) -> Result<bool, Stopped> {
        let is_auto = self.settings.strategy == Strategy::Auto;
        if is_auto && let Some(best) = bipartite::cheapest(self.matrix, &self.settings.stop)? {
            ledger.offer(best);
            ledger
                .note(Outline::new("minimum cut", "the only rules are clashes between two sides"));
            return Ok(true);
        }
        if let Some(best) = greedy::cheap_solution(self.matrix, &self.settings.stop)? {
            ledger.offer(best);
        }
        self.settings.stop.check()?;
        let job = self.job(Want::Cheapest, &roots).glance(self.glance_work());
        if !drive(&job, roots.clone(), ledger)?.gave_up {
            ledger.note(Outline::new("branch and bound", "a brief search finishes it"));
            return Ok(true);
        }
        if !is_auto || self.variants.len() > 1 {
            return Ok(false);
        }
        self.settings.stop.check()?;
        let most = QUICK_SWEEP * self.settings.quantum as f64;
        let is_narrow = |order: &Order| {
            order.most_work() < most && order.most_work() < self.settings.memory as f64
        };
        let Some(order) = Sweeper::order(&Subproblem::of(self.matrix), most, &self.settings.stop)?
            .filter(is_narrow)
        else {
            return Ok(false);
        };
        let settings = Settings { strategy: Strategy::Sweep, threads: 1, ..self.settings.nested() };
        drive(
            &Question { settings: &settings, ..self }.job(Want::Cheapest, &roots),
            roots,
            ledger,
        )?;
        ledger.note(order.outline("it is narrow"));
        Ok(true)
    }

    /// Enough to reach a first solution with a bound at each step, within reason.
    fn glance_work(self) -> Work {
        let depth = self.matrix.option_count().isqrt() as f64;
        let dive = depth * 6.0 * self.matrix.options.values().len() as f64 / MILLISECOND as f64;
        budget(self.matrix, self.settings, dive.clamp(GLANCE, 100.0 * GLANCE))
    }

    /// Searches the roots up to the ceiling. Returns the work, and whether the best is proved
    /// among them.
    fn pass(
        self,
        roots: Vec<Root>,
        ceiling: Option<Cost>,
        ledger: &mut Ledger,
    ) -> Result<(Work, bool), Stopped> {
        let stage = Some(Stage::Optimising { ceiling });
        let gamble = ceiling.map_or(Work::MAX, |_| ledger.work.max(20 * MILLISECOND));
        let matrix = self.matrix_within(ceiling.unwrap_or(NO_CEILING));
        let job = Job {
            matrix: &matrix,
            ceiling: ceiling.unwrap_or(NO_CEILING),
            stage,
            gamble,
            ..self.job(Want::Cheapest, &roots)
        };
        let finish = drive(&job, roots, ledger)?;
        if let Some(ceiling) = ceiling {
            let bound = ledger.best_cost().map_or(ceiling + 1, |best| best.min(ceiling + 1));
            ledger.outcome.bound = ledger.outcome.bound.max(Some(bound));
        }
        let is_capped = finish.capped || matches!(matrix, Cow::Owned(_));
        Ok((finish.work, ceiling.is_none() || !is_capped))
    }

    fn raise_ceiling(self, ledger: &mut Ledger) -> Result<(), Stopped> {
        ledger.note(Outline::new(
            "passes under a rising ceiling",
            "a low ceiling lets the bounds drop most options",
        ));
        ledger.outcome.bound = ledger.outcome.bound.max(self.relaxed_bound()?);
        if ledger.best_cost().is_none() && self.settings.shard.is_none() {
            let Some(any) =
                self.first_within(self.everything(), NO_CEILING, Patience::ENDLESS, ledger)?
            else {
                return Ok(());
            };
            ledger.offer(any);
        }
        let unit = granularity(self.matrix.costs.as_deref().unwrap_or_default());
        let (mut step, mut last_work) = (None, 0);
        let mut rng = Rng::with_seed(self.settings.seed);
        while let (Some(best), Some(bound)) = (ledger.best_cost(), ledger.outcome.bound) {
            // In units: the bound, and how many costs from there are below the best.
            let least = num_integer::Integer::div_ceil(&bound, &unit);
            let gap = best / unit - least;
            if gap <= 0 {
                return Ok(());
            }
            // Where the bound itself fills the lanes, a pass for just that cost is much easier.
            let rise = *step.get_or_insert_with(|| match self.matrix_within(least * unit) {
                Cow::Owned(_) => 1.0,
                Cow::Borrowed(_) => gap as f64 / 32.0,
            });
            let costs = if rise * 1.5 >= gap as f64 { gap } else { (rise.round() as Cost).max(1) };
            let (work, is_proved) =
                self.pass(ledger.whole.clone(), Some((least + costs) * unit - 1), ledger)?;
            if is_proved {
                return Ok(());
            }
            let growth = work.max(MILLISECOND) as f64 / last_work.max(MILLISECOND) as f64;
            let stretch = (GROWTH.ln() / growth.max(1.01).ln())
                .clamp(0.5, if work < 10 * MILLISECOND { 1.5 } else { 3.0 });
            (step, last_work) = (Some(rise.max(1.0) * stretch), work);
            if self.settings.shard.is_none() && ledger.outcome.bound < ledger.best_cost() {
                self.improve(work / 16, &mut rng, ledger)?;
            }
        }
        self.pass(ledger.whole.clone(), None, ledger).map(drop)
    }

    /// The least of the variants' Lagrangian bounds.
    fn relaxed_bound(self) -> Result<Option<Cost>, Stopped> {
        let bound = |variant: &super::variant::Variant| {
            self.settings.stop.check()?;
            let subproblem = variant.subproblem(self.matrix);
            self.settings.stop.check()?;
            let search = Search::usual(&subproblem, self.settings);
            if !search.relaxed {
                return Ok(subproblem.offset + lane_bound(&subproblem));
            }
            let mut sink = Sink::new(Want::Cheapest, &subproblem, NO_CEILING, &self.settings.stop);
            Ok(subproblem.offset
                + Relaxed::new(search.plain_space(&subproblem), &subproblem, &mut sink)?.root_bound)
        };
        let bounds: Result<Vec<Cost>, Stopped> =
            self.variants.iter().filter(|variant| variant.fixed_by.is_none()).map(bound).collect();
        Ok(bounds?.into_iter().min())
    }

    /// Keeps a random part of the best solution and searches the rest, again and again, so that
    /// a run that is stopped has something good to show (large neighbourhood search).
    fn improve(self, mut work: Work, rng: &mut Rng, ledger: &mut Ledger) -> Result<(), Stopped> {
        let each = self.glance_work();
        let mut freed = 10.0f64;
        while let (Some(best), 1, true) = (&ledger.outcome.best, self.variants.len(), work >= each)
        {
            let odds = (freed / best.options.len() as f64).min(0.9);
            let kept: Vec<Decision> = best
                .options
                .iter()
                .copied()
                .filter(|_| rng.f64() >= odds)
                .map(Decision::Take)
                .collect();
            let roots = vec![Root::whole(0, 1.0).child(&kept, 1.0)];
            let finish = drive(&self.job(Want::Cheapest, &roots).glance(each), roots, ledger)?;
            freed *= if finish.gave_up { 0.8 } else { 1.2 };
            work = work.saturating_sub(finish.work + each / 2);
        }
        Ok(())
    }

    /// Threads that share a best value find the optimum in no fixed order. A search for the first
    /// solution of that cost has one.
    fn settle_witness(self, ledger: &mut Ledger) -> Result<(), Stopped> {
        let Some(least) = ledger.best_cost() else {
            return Ok(());
        };
        let is_shard = self.settings.shard.is_some();
        let patience = if is_shard { Patience::work(SHARED_WITNESS) } else { Patience::ENDLESS };
        let mut witness = self
            .first_within(self.everything(), least, patience, ledger)?
            .filter(|found| found.cost == least);
        if witness.is_none() && is_shard {
            witness = self.first_within(ledger.whole.clone(), least, Patience::ENDLESS, ledger)?;
        }
        ledger.outcome.best = witness.or(ledger.outcome.best.take());
        Ok(())
    }

    fn first_within(
        self,
        roots: Vec<Root>,
        ceiling: Cost,
        patience: Patience,
        ledger: &mut Ledger,
    ) -> Result<Option<Best>, Stopped> {
        // With several roots to a variant, or a limit on work, only one thread repeats exactly.
        let threads = if self.settings.shard.is_some() { 1 } else { self.settings.threads };
        // A sweep may be the only way to a known optimum, as it may have been to its value.
        let gamble = if ceiling == NO_CEILING { GAMBLE } else { Work::MAX };
        let matrix = &self.matrix_within(ceiling);
        let job =
            Job { matrix, ceiling, patience, threads, gamble, ..self.job(Want::First(1), &roots) };
        let found = drive(&job, roots, ledger)?.found.pop();
        Ok(found.map(|options| Best { cost: self.matrix.total_cost(&options), options }))
    }
}
