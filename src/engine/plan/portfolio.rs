//! Several plans take turns at one task, and the first to finish gives the answer.
//!
//! Each member keeps its state between its turns. `sharing` says whose turn it is.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::saved::Saved;
use super::sharing::{self, Account};
use super::table::SEARCH;
use super::{AnyPlan, Plan, Results, Status, rules};
use crate::engine::method::sink::{NO_BOUND, Want, Work};
use crate::engine::method::{Estimate, Task};
use crate::engine::tuning::{LEAST_REPORTED, SHORTEST_TURN, TURN_SHARE};
use crate::engine::{Counts, Outline};
use crate::matrix::{Cost, OptionId};
use crate::stop::Stopped;

/// Once the listed solutions have this many options, the member that found them goes on alone.
const MOST_REMEMBERED: usize = 1 << 19;

struct Member<'m> {
    name: &'static str,
    plan: AnyPlan<'m>,
    /// Whether it finishes or gives up in the end. A heuristic could run for ever.
    is_complete: bool,
    account: Account,
}

impl Member<'_> {
    /// Its work, and its outline as that of a member that has not won.
    fn report(&self, reason: String) -> (Work, Outline) {
        (self.account.spent, Outline { is_behind: true, reason, ..self.plan.outline() })
    }

    fn standing(&self) -> String {
        sharing::reason(&self.account, &self.plan.estimate())
    }
}

pub(super) struct Portfolio<'m> {
    task: Task<'m>,
    members: Vec<Member<'m>>,
    /// What an earlier run saved, by the names of members that have not entered.
    unclaimed: BTreeMap<String, Saved>,
    /// The members that have had a turn and left, with their work.
    former: Vec<(Work, Outline)>,
    spent: Work,
    bound: Cost,
    /// The listed solutions that another member may list again, and their options in all.
    remembered: FxHashSet<Vec<OptionId>>,
    remembered_options: usize,
    listed: u64,
    is_done: bool,
}

impl<'m> Portfolio<'m> {
    pub fn new(task: &Task<'m>, saved: Saved) -> Self {
        Self {
            task: task.clone(),
            members: Vec::new(),
            unclaimed: if let Saved::Portfolio(saved) = saved { saved } else { BTreeMap::new() },
            former: Vec::new(),
            spent: 0,
            bound: NO_BOUND,
            remembered: FxHashSet::default(),
            remembered_options: 0,
            listed: 0,
            is_done: false,
        }
    }

    /// Adds a member, unless it is switched off or declines.
    pub fn offer(
        &mut self,
        name: &'static str,
        is_complete: bool,
        plan: impl FnOnce(Saved) -> Option<AnyPlan<'m>>,
    ) {
        if self.task.settings().uses(name)
            && let Some(plan) = plan(self.unclaimed.remove(name).unwrap_or_default())
        {
            self.members.push(Member { name, plan, is_complete, account: Account::default() });
        }
    }

    pub fn enter(&mut self, name: &'static str, plan: impl FnOnce(Saved) -> AnyPlan<'m>) {
        self.offer(name, true, |saved| Some(plan(saved)));
    }

    /// Ends the entering of members.
    pub fn close(mut self) -> AnyPlan<'m> {
        self.keep_one_complete();
        Box::new(self)
    }

    /// The search takes over if no member is left that could finish.
    fn keep_one_complete(&mut self) {
        if !self.members.iter().any(|member| member.is_complete) {
            let name = SEARCH.name;
            let plan = rules::search(&self.task, self.unclaimed.remove(name).unwrap_or_default());
            self.members.push(Member {
                name,
                plan,
                is_complete: true,
                account: Account::default(),
            });
        }
    }

    fn standings(&self) -> Vec<(Account, Estimate)> {
        self.members.iter().map(|member| (member.account, member.plan.estimate())).collect()
    }

    /// The member whose turn it is.
    fn next(&self) -> usize {
        let is_count = self.task.want == Want::Count || self.task.weigher.is_some();
        let is_favoured = |member: &Member| Some(member.name) == self.task.settings().favoured;
        // It cannot have every turn, since it may never finish.
        let is_due = |member: &Member| member.account.spent <= self.spent - self.spent / 16;
        let favoured = self.members.iter().position(|it| is_favoured(it) && is_due(it));
        favoured.unwrap_or_else(|| sharing::next(&self.standings(), is_count))
    }

    /// Drops the solutions that were listed before.
    fn sift(&mut self, found: &mut Vec<Vec<OptionId>>) {
        // Images of a solution can come twice even from one member.
        let may_repeat = self.members.len() > 1 || self.task.may_use_symmetry();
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
        let winner = self.members.remove(index);
        let others = self.members.drain(..).filter(|member| member.account.spent > 0);
        self.former.extend(others.map(|member| member.report(member.standing())));
        self.members.push(winner);
    }

    fn leader(&self) -> &dyn Plan {
        let members = self.members.iter().rev();
        &*members.max_by_key(|member| member.account.spent).expect("the search never gives up").plan
    }
}

impl Plan for Portfolio<'_> {
    fn run(&mut self, mut budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        let mut index = 0;
        if self.members.len() > 1 {
            index = self.next();
            let turn = TURN_SHARE * self.members[index].account.spent as f64;
            budget = budget.min(turn.max(self.task.quanta(SHORTEST_TURN)) as Work + 1);
        }
        let (member, memory) = (&mut self.members[index], &self.task.context.memory);
        let (work_before, bytes_before) = (results.work, memory.used());
        let (to_beat, earlier) = (results.to_beat(self.task.cutoff), results.found.len());
        let status = member.plan.run(budget, results);
        let (work, account) = ((results.work - work_before).max(1), &mut member.account);
        self.spent += work;
        account.spent += work;
        account.bytes = (account.bytes + memory.used()).saturating_sub(bytes_before);
        if results.to_beat(self.task.cutoff) < to_beat {
            account.improved_at = account.spent;
        }
        let mut found = results.found.split_off(earlier);
        self.sift(&mut found);
        results.found.append(&mut found);

        let is_met = match self.task.want {
            Want::First(most) => self.listed >= most,
            Want::Cheapest => {
                self.bound = self.bound.max(self.members[index].plan.bound());
                self.bound > results.to_beat(self.task.cutoff)
            }
            Want::Count | Want::Every => false,
        };
        let status = if is_met { Status::Done } else { status? };
        let is_too_many =
            self.remembered_options > MOST_REMEMBERED && !self.task.may_use_symmetry();
        if status == Status::GaveUp {
            let member = self.members.remove(index);
            self.former.push(member.report("it does not apply, or gave up".to_owned()));
            self.keep_one_complete();
            return Ok(Status::Paused);
        } else if status == Status::Done || is_too_many {
            self.keep_only(index);
        }
        self.is_done = status == Status::Done;
        Ok(status)
    }

    fn outline(&self) -> Outline {
        let leader = self.leader().outline();
        let is_alone = self.members.len() + self.former.len() == 1;
        if is_alone || self.spent < LEAST_REPORTED * self.task.settings().quantum {
            return leader;
        }
        let steps = leader.steps;
        let mut members = match &self.members[..] {
            [winner] if self.is_done => {
                let action = format!("{} (finished)", leader.action);
                vec![(winner.account.spent, Outline { action, ..leader })]
            }
            [last] => vec![(last.account.spent, leader)],
            all => all.iter().map(|member| member.report(member.standing())).collect(),
        };
        members.extend(self.former.iter().cloned());
        members.retain(|&(spent, _)| spent > 0);
        members.sort_by_key(|&(spent, _)| std::cmp::Reverse(spent));
        let with_share = |(spent, outline): (Work, Outline)| {
            let percent = 100.0 * spent as f64 / self.spent as f64;
            Outline { action: format!("{percent:.0}% {}", outline.action), ..outline }
        };
        let portfolio =
            Outline::new("portfolio", "portfolio", "the first to finish gives the answer");
        Outline { steps, ..portfolio.of(members.into_iter().map(with_share)) }
    }

    fn save(&self) -> Saved {
        let saved = |member: &Member| (member.name.to_owned(), member.plan.save());
        Saved::Portfolio(self.members.iter().map(saved).collect())
    }

    fn counted(&self) -> Counts {
        let counts = self.members.iter().map(|member| member.plan.counted());
        counts.max_by_key(|counts| counts.count(1, None)).unwrap_or_default()
    }

    fn share(&self) -> f64 {
        self.leader().share()
    }

    fn bound(&self) -> Cost {
        self.members.iter().map(|member| member.plan.bound()).fold(self.bound, Cost::max)
    }

    fn estimate(&self) -> Estimate {
        let standings = self.standings();
        let estimates = || standings.iter().map(|(_, estimate)| estimate);
        Estimate {
            work: estimates().map(|it| it.work).fold(f64::INFINITY, f64::min),
            next: standings[self.next()].1.next,
            trial: estimates().map(|it| it.trial).fold(0.0, f64::max),
        }
    }
}
