//! Iterative deepening: finds the least cost by raising a cutoff from the proven bound.
//!
//! A search under a low cutoff is small, since the bounds drop most options at once, and each
//! pass that finds nothing proves a better bound. The cutoff rises so that each pass costs a few
//! times the last, which keeps the sum of all near the cost of the final one.

use num_integer::Integer;

use super::saved::Saved;
use super::{AnyPlan, Plan, Results, Status, rules};
use crate::engine::method::sink::{NO_BOUND, NO_CUTOFF, Want, Work};
use crate::engine::method::{Estimate, Task};
use crate::engine::methods::search::relax::{Relaxed, granularity};
use crate::engine::methods::search::searcher::Store;
use crate::engine::model::lanes::{lane_bound, tighten};
use crate::engine::tuning::PASS_GROWTH;
use crate::engine::{Best, Outline};
use crate::matrix::Cost;
use crate::stop::Stopped;

pub(super) struct Deepening<'m> {
    task: Task<'m>,
    bound: Cost,
    has_root_bound: bool,
    has_cuts: bool,
    /// The highest cost that still mattered at its last turn.
    to_beat: Cost,
    pass: Option<Pass<'m>>,
    /// How many different costs the next pass adds, and the work of the last.
    rise: Option<f64>,
    last_work: Work,
    last_outline: Option<Outline>,
}

struct Pass<'m> {
    /// `None` while any solution will do.
    cutoff: Option<Cost>,
    plan: AnyPlan<'m>,
    work: Work,
    is_resumed: bool,
}

impl<'m> Deepening<'m> {
    pub fn new(task: &Task<'m>, saved: Saved) -> Self {
        let mut deepening = Self {
            task: task.clone(),
            bound: task.subproblem.offset + task.subproblem.cost_floor(),
            has_root_bound: task.subproblem.costs.is_empty(),
            has_cuts: false,
            to_beat: task.cutoff,
            pass: None,
            rise: None,
            last_work: 0,
            last_outline: None,
        };
        if let Saved::Deepening { bound, cutoff, pass } = saved {
            deepening.bound = deepening.bound.max(bound);
            deepening.pass =
                (!matches!(*pass, Saved::Fresh)).then(|| deepening.begin(cutoff, *pass));
        }
        deepening
    }

    fn begin(&self, cutoff: Option<Cost>, saved: Saved) -> Pass<'m> {
        let subproblem = &self.task.subproblem;
        let changed = match cutoff {
            Some(cutoff) => tighten(subproblem, cutoff),
            None if subproblem.costs.is_empty() => None,
            None => Some(subproblem.with(self.task.matrix().clone(), Vec::new())),
        };
        let mut task = changed.map_or_else(|| self.task.clone(), |changed| self.task.on(changed));
        task.cutoff = cutoff.unwrap_or(NO_CUTOFF);
        let is_resumed = !matches!(saved, Saved::Fresh);
        // Where all solutions cost the same, any one is the cheapest.
        let plan = match task.subproblem.costs.is_empty() {
            true => rules::part(&task.wanting(Want::First(1)), saved),
            false => rules::pass(&task, saved),
        };
        Pass { cutoff, plan, work: 0, is_resumed }
    }

    fn find_root_bound(&mut self, results: &mut Results) -> Result<(), Stopped> {
        let (subproblem, mut sink) = (&self.task.subproblem, self.task.sink());
        let mut bound = lane_bound(subproblem);
        if Relaxed::supports(&subproblem.matrix) {
            let space = Store::usual(&self.task).plain_space(subproblem);
            bound = bound.max(Relaxed::new(space, subproblem, &mut sink)?.root_bound);
        }
        results.work += sink.work + self.task.per_entry(10.0) as Work;
        (self.bound, self.has_root_bound) = (self.bound.max(subproblem.offset + bound), true);
        Ok(())
    }

    /// `most` is the highest cost that still matters.
    fn next_cutoff(&mut self, most: Cost) -> Cost {
        let subproblem = &self.task.subproblem;
        let unit = granularity(&subproblem.costs);
        // In units: the bound, and how many costs from there matter.
        let least = Integer::div_ceil(&(self.bound - subproblem.offset), &unit);
        let gap = Integer::div_floor(&(most - subproblem.offset), &unit) + 1 - least;
        // Where the bound itself fills the lanes, a pass for just that cost is much easier.
        let fills_lanes = || tighten(subproblem, subproblem.offset + least * unit).is_some();
        let rise =
            *self.rise.get_or_insert_with(|| if fills_lanes() { 1.0 } else { gap as f64 / 32.0 });
        let costs = if rise * 2.5 >= gap as f64 { gap } else { (rise.round() as Cost).max(1) };
        (subproblem.offset + (least + costs) * unit - 1).max(self.bound)
    }

    fn adjust_rise(&mut self, work: Work) {
        let quantum = self.task.settings().quantum;
        let growth = work.max(quantum) as f64 / self.last_work.max(quantum) as f64;
        let most = if work < 10 * quantum { 2.0 } else { 3.0 };
        let stretch = (PASS_GROWTH.ln() / growth.max(1.01).ln()).clamp(0.5, most);
        (self.rise, self.last_work) = (self.rise.map(|rise| rise.max(1.0) * stretch), work);
    }
}

impl Plan for Deepening<'_> {
    fn run(&mut self, budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        let most = results.to_beat(self.task.cutoff);
        self.to_beat = most;
        let needs_any = most >= NO_CUTOFF / 2 || self.task.subproblem.costs.is_empty();
        self.pass.take_if(|pass| pass.cutoff.is_none() && !needs_any);
        if !self.has_cuts && !needs_any && self.task.subproblem.with_cuts.get().is_some() {
            // A pass keeps one relaxation, so that it does not matter when a thread joins it. One
            // from an earlier run keeps its roots, since each run finds the cuts again.
            let resumed = self.pass.take().filter(|pass| pass.is_resumed);
            self.pass = resumed.map(|pass| self.begin(pass.cutoff, pass.plan.save()));
            (self.has_cuts, self.has_root_bound, self.rise) = (true, false, None);
        }
        if self.bound > most {
            return Ok(Status::Done);
        }
        let Some(pass) = &mut self.pass else {
            if needs_any {
                self.pass = Some(self.begin(None, Saved::Fresh));
            } else if self.has_root_bound {
                let cutoff = self.next_cutoff(most);
                self.pass = Some(self.begin(Some(cutoff), Saved::Fresh));
                results.work += self.task.per_entry(10.0) as Work;
            } else {
                self.find_root_bound(results)?;
            }
            return Ok(Status::Paused);
        };
        let (before, earlier) = (results.work, results.found.len());
        let status = pass.plan.run(budget, results);
        pass.work += results.work - before;
        let found = results.found.split_off(earlier).into_iter().next();
        let has_found = found.is_some();
        if let Some(options) = found {
            results.offer(Best { cost: self.task.context.matrix.total_cost(&options), options });
        }
        if status? == Status::Done {
            self.last_outline = Some(pass.plan.outline());
            let (cutoff, work) = (pass.cutoff, pass.work);
            match cutoff {
                Some(cutoff) => self.bound = self.bound.max(cutoff + 1),
                None if !has_found => self.bound = NO_CUTOFF + 1,
                None => {}
            }
            self.pass = None;
            self.adjust_rise(work);
        }
        Ok(if self.bound > results.to_beat(self.task.cutoff) {
            Status::Done
        } else {
            Status::Paused
        })
    }

    fn outline(&self) -> Outline {
        let pass = self.pass.as_ref().map(|pass| pass.plan.outline()).or(self.last_outline.clone());
        let reason = "a low cutoff lets the bounds drop most options";
        Outline::new("deepening", "iterative deepening", reason).of(pass)
    }

    fn save(&self) -> Saved {
        let cutoff = self.pass.as_ref().and_then(|pass| pass.cutoff);
        let pass = self.pass.as_ref().map(|pass| pass.plan.save()).unwrap_or_default();
        Saved::Deepening { bound: self.bound, cutoff, pass: Box::new(pass) }
    }

    fn share(&self) -> f64 {
        self.pass.as_ref().map_or(0.0, |pass| pass.plan.share())
    }

    fn bound(&self) -> Cost {
        self.bound.max(NO_BOUND)
    }

    fn estimate(&self) -> Estimate {
        let next = match &self.pass {
            // The last pass is all that is left.
            Some(pass) if pass.cutoff >= Some(self.to_beat) => {
                return Estimate { trial: f64::INFINITY, ..pass.plan.estimate() };
            }
            Some(pass) => pass.plan.estimate().next,
            None if self.has_root_bound => self.task.per_entry(10.0),
            None => self.task.per_entry(100.0) + self.task.quanta(1.0),
        };
        Estimate::open_ended(next)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::method::Context;
    use crate::engine::model::root::Roots;
    use crate::engine::model::subproblem::Subproblem;
    use crate::engine::{Counts, Settings, Strategy};
    use crate::matrix::{Bounds, Entry, Matrix};

    #[test]
    fn a_resumed_pass_proves_just_its_cutoff_and_cuts_do_not_restart_it() {
        let options = [[Entry::plain(0)]; 2].into_iter().collect();
        let (items, costs) = (vec![Bounds::PRIMARY], Some(vec![1, 5]));
        let matrix = Matrix { items, options, costs, ..Matrix::default() };
        let settings = Settings { strategy: Strategy::Links, ..Settings::default() };
        let context = Context::new(&matrix, &settings, 1);
        let task = Task::new(&context, Subproblem::of(&matrix), Want::Cheapest);
        // The pass claims to have no roots left, so only a fresh search could find the cost of 1.
        let (counted, pending) = (Counts::default(), Roots::default());
        let done = Saved::Attempt { counted, pending, state: None };
        let members = ["search", "bounded"].map(|name| (name.to_owned(), done.clone()));
        let pass = Box::new(Saved::Portfolio(members.into()));
        let mut deepening =
            Deepening::new(&task, Saved::Deepening { bound: 1, cutoff: Some(4), pass });
        let same = task.subproblem.with(matrix.clone(), task.subproblem.costs.clone());
        task.subproblem.with_cuts.get_or_init(|| Arc::new(same));
        let best = Some(Best { cost: 5, options: vec![1] });
        let mut results = Results { best, ..Results::default() };
        while deepening.run(1000, &mut results) != Ok(Status::Done) {}
        assert_eq!((results.best.map(|best| best.cost), deepening.bound()), (Some(5), 5));
    }
}
