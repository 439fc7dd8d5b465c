//! Rival plans for one task take turns, and the first to finish gives the answer.
//!
//! Estimates set the shares of the work and never decide alone, so a wrong one costs a factor and
//! not the run. Each rival keeps its state between turns, and turns grow with the work so far.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::saved::Saved;
use super::{AnyPlan, Plan, Results, Status};
use crate::engine::method::sink::{NO_BOUND, Want, Work};
use crate::engine::method::{Estimate, Task};
use crate::engine::tuning::{
    CONFIRMED, LARGEST_STAKE, LEAST_SHARE, LONG_SHOT, LUCKY_DOUBT, LUCKY_WAIT, OUTSIDER,
    SEARCH_DOUBT, SHORTEST_TURN, STAKE, STAKED_SHARE, TURN_SHARE, WILD, WORK_PER_BYTE,
};
use crate::engine::{Counts, Outline};
use crate::matrix::{Cost, OptionId};
use crate::stop::Stopped;

/// Once the listed solutions have this many options, their finder goes on alone.
const MOST_REMEMBERED: usize = 1 << 19;

struct Rival<'m> {
    name: &'static str,
    plan: AnyPlan<'m>,
    spent: Work,
}

pub(super) struct Turns<'m> {
    task: Task<'m>,
    rivals: Vec<Rival<'m>>,
    unclaimed: BTreeMap<String, Saved>,
    spent: Work,
    bound: Cost,
    /// The listed solutions that a rival may list again, and their options in all.
    remembered: FxHashSet<Vec<OptionId>>,
    remembered_options: usize,
    listed: u64,
}

impl<'m> Turns<'m> {
    pub fn new(task: &Task<'m>, saved: Saved) -> Self {
        Self {
            task: task.clone(),
            rivals: Vec::new(),
            unclaimed: if let Saved::Turns(saved) = saved { saved } else { BTreeMap::new() },
            spent: 0,
            bound: NO_BOUND,
            remembered: FxHashSet::default(),
            remembered_options: 0,
            listed: 0,
        }
    }

    pub fn take_saved(&mut self, name: &str) -> Saved {
        self.unclaimed.remove(name).unwrap_or_default()
    }

    pub fn enter(&mut self, name: &'static str, plan: impl FnOnce(Saved) -> AnyPlan<'m>) {
        let plan = plan(self.take_saved(name));
        self.rivals.push(Rival { name, plan, spent: 0 });
    }

    pub fn is_empty(&self) -> bool {
        self.rivals.is_empty()
    }

    fn estimates(&self) -> Vec<Estimate> {
        self.rivals.iter().map(|rival| rival.plan.estimate()).collect()
    }

    /// A share falls from 1 to `OUTSIDER` as the gap to the least estimate grows to all the doubt
    /// that there is, and on from there. The lucky methods are one rival, and divide its share.
    fn shares(&self, estimates: &[Estimate]) -> Vec<f64> {
        let luck: f64 = estimates.iter().map(|estimate| estimate.luck).sum();
        let wait = LUCKY_WAIT * (self.spent as f64 + self.task.quanta(1.0));
        let foreseen = least(estimates.iter());
        // Luck seldom ends a count, so there it never sets the pace.
        let is_selective = self.task.want != Want::Count && self.task.weigher.is_none();
        let lucky = Estimate::new(wait, if is_selective { LUCKY_DOUBT } else { SEARCH_DOUBT });
        let is_foreseen = luck == 0.0 || foreseen.work < wait || !is_selective;
        let favourite = if is_foreseen { foreseen } else { lucky };
        let share = |estimate: &Estimate| {
            let gap = (estimate.work.max(1.0) / favourite.work.max(1.0)).ln().max(0.0);
            OUTSIDER.powf(gap / (estimate.doubt * favourite.doubt).max(2.0).ln())
        };
        let stake = STAKE * (favourite.work / favourite.doubt.sqrt() + self.spent as f64);
        let stake = stake.min(self.task.quanta(LARGEST_STAKE));
        let shares = self.rivals.iter().zip(estimates).map(|(rival, estimate)| {
            if self.task.settings().favoured == Some(rival.name) {
                return 100.0;
            }
            let may_surprise =
                estimate.luck > 0.0 || estimate.work < favourite.work * estimate.doubt.powi(WILD);
            let stake = stake - WORK_PER_BYTE * estimate.bytes as f64;
            let floor = match rival.spent as f64 {
                spent if is_foreseen && may_surprise && spent < stake => STAKED_SHARE,
                _ if favourite.doubt < CONFIRMED => f64::MIN_POSITIVE,
                spent if spent < self.task.quanta(LONG_SHOT) => OUTSIDER,
                _ => LEAST_SHARE,
            };
            let by_luck = share(&lucky).max(floor) * estimate.luck / luck.max(1.0);
            if estimate.work.is_finite() {
                share(estimate).max(by_luck).max(floor)
            } else {
                by_luck
            }
        });
        shares.collect()
    }

    /// The rival that would be least ahead of its share after its shortest turn, and that share.
    fn next(&self) -> (usize, f64) {
        let estimates = self.estimates();
        let shares = self.shares(&estimates);
        let lead = |index: usize| {
            (self.rivals[index].spent as f64 + estimates[index].next + 1.0) / shares[index]
        };
        let next = (0..self.rivals.len()).min_by(|&a, &b| lead(a).total_cmp(&lead(b)));
        let next = next.expect("one rival never gives up");
        (next, shares[next] / shares.iter().sum::<f64>().max(f64::MIN_POSITIVE))
    }

    /// Drops the solutions that were listed before.
    fn sift(&mut self, found: &mut Vec<Vec<OptionId>>) {
        // Images of a solution can come twice even from one rival.
        let may_repeat = self.rivals.len() > 1 || self.task.may_use_symmetry();
        found.retain(|solution| {
            // A subcase's solutions come without auxiliaries.
            let solution = self.task.context.matrix.placements(solution);
            if !may_repeat {
                return !self.remembered.contains(solution);
            }
            self.remembered_options += solution.len() + 16;
            self.remembered.insert(solution.to_vec())
        });
        self.listed += found.len() as u64;
    }

    fn keep_only(&mut self, index: usize) {
        self.rivals = vec![self.rivals.swap_remove(index)];
    }

    fn leader(&self) -> &dyn Plan {
        let rivals = self.rivals.iter().rev();
        &*rivals.max_by_key(|rival| rival.spent).expect("one rival never gives up").plan
    }
}

fn least<'f>(estimates: impl Iterator<Item = &'f Estimate>) -> Estimate {
    *estimates.min_by(|a, b| a.work.total_cmp(&b.work)).expect("one rival never gives up")
}

impl Plan for Turns<'_> {
    fn run(&mut self, mut budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        let mut index = 0;
        if self.rivals.len() > 1 {
            let share;
            (index, share) = self.next();
            // A rival that has long waited catches up by doubling, so that its estimate keeps up.
            let turn =
                (TURN_SHARE * share * self.spent as f64).min(self.rivals[index].spent as f64);
            budget = budget.min(turn.max(self.task.quanta(SHORTEST_TURN)) as Work + 1);
        }
        let (rival, before, earlier) = (&mut self.rivals[index], results.work, results.found.len());
        let status = rival.plan.run(budget, results);
        let work = (results.work - before).max(1);
        (rival.spent, self.spent) = (rival.spent + work, self.spent + work);
        let mut found = results.found.split_off(earlier);
        self.sift(&mut found);
        results.found.append(&mut found);

        let is_met = match self.task.want {
            Want::First(most) => self.listed >= most,
            Want::Cheapest => {
                self.bound = self.bound.max(self.rivals[index].plan.bound());
                self.bound > results.to_beat(self.task.cutoff)
            }
            Want::Count | Want::Every => false,
        };
        let status = if is_met { Status::Done } else { status? };
        let is_too_many =
            self.remembered_options > MOST_REMEMBERED && !self.task.may_use_symmetry();
        if status == Status::GaveUp {
            self.rivals.remove(index);
            return Ok(Status::Paused);
        } else if status == Status::Done || is_too_many {
            self.keep_only(index);
        }
        Ok(status)
    }

    fn outline(&self) -> Outline {
        let leader = self.leader().outline();
        if self.rivals.len() == 1 {
            return leader;
        }
        let reason = "the first to finish gives the answer";
        let rivals = self.rivals.iter().filter(|rival| rival.spent > 0).map(|rival| {
            let outline = rival.plan.outline();
            let percent = 100.0 * rival.spent as f64 / self.spent as f64;
            Outline { action: format!("{} ({percent:.0}% so far)", outline.action), ..outline }
        });
        Outline { steps: leader.steps, ..Outline::new("turns", "in turns", reason).of(rivals) }
    }

    fn save(&self) -> Saved {
        let saved = |rival: &Rival| (rival.name.to_owned(), rival.plan.save());
        Saved::Turns(self.rivals.iter().map(saved).collect())
    }

    fn counted(&self) -> Counts {
        let counts = self.rivals.iter().map(|rival| rival.plan.counted());
        counts.max_by_key(|counts| counts.count(1, None)).unwrap_or_default()
    }

    fn share(&self) -> f64 {
        self.leader().share()
    }

    fn bound(&self) -> Cost {
        self.rivals.iter().map(|rival| rival.plan.bound()).fold(self.bound, Cost::max)
    }

    fn estimate(&self) -> Estimate {
        let estimates = self.estimates();
        let luck = estimates.iter().map(|estimate| estimate.luck).fold(0.0, f64::max);
        Estimate { luck, next: estimates[self.next().0].next, ..least(estimates.iter()) }
    }
}
