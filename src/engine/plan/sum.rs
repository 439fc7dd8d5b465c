//! Adds up regions that share no solution. Each one's plan is made at its first turn.

use std::collections::VecDeque;

use super::saved::{Region, Saved};
use super::{AnyPlan, MOST_OUTLINES, Plan, Results, Status, rules};
use crate::engine::method::sink::{NO_CUTOFF, Want, Work};
use crate::engine::method::{Estimate, Task};
use crate::engine::tuning::{SHORTEST_TURN, TURN_SHARE};
use crate::engine::{Counts, Outline};
use crate::matrix::Cost;
use crate::stop::Stopped;

/// Where one region's solution can spare the others their work, so many take turns.
const MOST_LIVE: usize = 32;

struct Term<'m> {
    region: Region,
    plan: AnyPlan<'m>,
    /// No solution of it costs less.
    floor: Cost,
    spent: Work,
}

impl Term<'_> {
    fn counted(&self) -> Counts {
        let mut counted = self.plan.counted();
        if self.region.variant.weight() > 1 {
            counted.scale(self.region.variant.weight());
        }
        counted
    }
}

pub(super) struct Sum<'m> {
    task: Task<'m>,
    terms: usize,
    waiting: VecDeque<(Region, Saved)>,
    live: VecDeque<Term<'m>>,
    counted: Counts,
    outlines: Vec<Outline>,
    is_folded: bool,
    /// How many terms this run has finished, and their work.
    finished: (usize, Work),
}

impl<'m> Sum<'m> {
    pub fn new(task: &Task<'m>, regions: &[Region], saved: Saved) -> Self {
        let (counted, waiting): (_, VecDeque<_>) = match saved {
            Saved::Sum { counted, open } => (counted, open.into()),
            _ => (Counts::default(), regions.iter().map(|it| (it.clone(), Saved::Fresh)).collect()),
        };
        let is_folded = regions.iter().any(|region| region.variant.fixed_by.is_some());
        let (task, terms) = (task.clone(), regions.len().max(waiting.len()));
        Self {
            task,
            terms,
            waiting,
            live: VecDeque::new(),
            counted,
            outlines: Vec::new(),
            is_folded,
            finished: (0, 0),
        }
    }

    fn begin(&self, region: Region, saved: Saved, results: &mut Results) -> Term<'m> {
        let subproblem = region.variant.subproblem(&self.task.subproblem);
        let floor = subproblem.offset + subproblem.cost_floor();
        let task = Task { subproblem, ..self.task.within(region.roots.0.clone()) };
        let is_compiled = region.variant.subcase.is_some();
        let spent = task.per_entry(if is_compiled { 200.0 } else { 10.0 }) as Work;
        results.work += spent;
        Term { plan: rules::region(&task, &region, saved), region, floor, spent }
    }
}

impl Plan for Sum<'_> {
    fn run(&mut self, mut budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        let most_live = if self.task.want.is_selective() { MOST_LIVE } else { 1 };
        if self.live.len() < most_live
            && let Some((region, saved)) = self.waiting.pop_front()
        {
            self.live.push_front(self.begin(region, saved, results));
        }
        if self.live.len() + self.waiting.len() > 1 && most_live > 1 {
            let spent = self.live[0].spent as f64;
            budget = budget.min((TURN_SHARE * spent).max(self.task.quanta(SHORTEST_TURN)) as Work);
        }
        if let Some(term) = self.live.front_mut() {
            let is_beaten =
                self.task.want == Want::Cheapest && term.floor > results.to_beat(self.task.cutoff);
            let before = results.work;
            if is_beaten || term.plan.run(budget, results)? == Status::Done {
                self.counted.add(&term.counted());
                self.finished.0 += 1;
                self.finished.1 += term.spent + results.work - before;
                if self.outlines.len() < MOST_OUTLINES && !is_beaten {
                    self.outlines.push(term.plan.outline());
                }
                self.live.pop_front();
                self.task.context.memory.check_answer(self.counted.bytes())?;
            } else {
                term.spent += results.work - before;
                let least = (0..self.live.len()).min_by_key(|&index| self.live[index].spent);
                self.live.swap(0, least.unwrap_or(0));
            }
        }
        Ok(if self.live.is_empty() && self.waiting.is_empty() {
            Status::Done
        } else {
            Status::Paused
        })
    }

    fn outline(&self) -> Outline {
        let live = self.live.iter().take(MOST_OUTLINES).map(|term| term.plan.outline());
        let mut terms = self.outlines.iter().cloned().chain(live);
        let action = format!("sum of {} terms", self.terms);
        if self.is_folded {
            let reason = "by Burnside's lemma, since each symmetry takes solutions to solutions";
            Outline::new("burnside", action, reason).of(terms)
        } else if self.terms > 1 {
            Outline::new("sum", action, "no solution is in two of them").of(terms)
        } else {
            terms.next().unwrap_or_else(|| Outline::new("finished", "no search", ""))
        }
    }

    fn save(&self) -> Saved {
        let live = self.live.iter().map(|term| (term.region.clone(), term.plan.save()));
        let open = live.chain(self.waiting.iter().cloned()).collect();
        Saved::Sum { counted: self.counted.clone(), open }
    }

    fn counted(&self) -> Counts {
        let mut counted = self.counted.clone();
        self.live.iter().for_each(|term| counted.add(&term.counted()));
        counted
    }

    fn share(&self) -> f64 {
        let left: f64 = self.live.iter().map(|term| 1.0 - term.plan.share()).sum();
        1.0 - (left + self.waiting.len() as f64) / self.terms.max(1) as f64
    }

    /// The terms that are left are taken to be like those that are finished.
    fn estimate(&self) -> Estimate {
        let (count, work) = (self.finished.0 as f64, self.finished.1 as f64);
        match self.live.front() {
            _ if self.task.want.is_selective() => Estimate::open_ended(0.0),
            _ if count > 0.0 => {
                let left = (self.live.len() + self.waiting.len()) as f64;
                Estimate::new(left * work / count)
            }
            Some(term) => term.plan.estimate(),
            None => Estimate::unexamined(self.task.per_entry(10.0)),
        }
    }

    fn bound(&self) -> Cost {
        let whole = &self.task.subproblem;
        let waiting = (!self.waiting.is_empty()).then(|| whole.offset + whole.cost_floor());
        let live = self.live.iter().map(|term| term.plan.bound().max(term.floor));
        live.chain(waiting).min().unwrap_or(NO_CUTOFF + 1)
    }
}
