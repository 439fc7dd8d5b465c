//! Gives a plan its turns, and between them speaks to the observer.

use std::ops::ControlFlow;
use std::time::Duration;

use web_time::Instant;

use super::snapshot::Snapshot;
use crate::engine::method::Context;
use crate::engine::method::sink::{NO_BOUND, NO_CUTOFF, Work};
use crate::engine::plan::{Plan, Results, Status};
use crate::engine::tuning::{LONGEST_TURN, TURN_SHARE};
use crate::engine::{Best, Observer, Outcome, Progress};
use crate::matrix::Cost;
use crate::stop::Stopped;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// A run works at least this many times as long as its last save took, and longer still after a
/// report, however large its plan.
const WORK_PER_SAVE: u32 = 8;

pub(crate) struct Driver<'d, 'm> {
    pub context: &'m Context<'m>,
    pub plan: &'d mut dyn Plan,
    pub results: Results,
    /// Where the run began. Its best solution and its plan are replaced for each save.
    pub start: Snapshot,
    /// How many solutions to list, for a goal that lists.
    pub wanted: Option<u64>,
    /// A cost that is known to be the least.
    pub target: Option<Cost>,
    pub observer: &'d mut dyn Observer,
}

impl Driver<'_, '_> {
    pub fn run(mut self) -> Outcome {
        let mut listed = 0;
        let complete = self.take_turns(&mut listed).is_ok();
        if !complete && self.context.settings.save_every.is_some() {
            let _ = self.save();
        }
        let matrix = self.context.matrix;
        let placements = |best: &Best| Best {
            cost: best.cost,
            options: matrix.placements(&best.options).to_vec(),
        };
        Outcome {
            complete,
            share: if complete { 1.0 } else { self.plan.share() },
            sum: match self.wanted {
                Some(_) => num_bigint::BigUint::from(listed).into(),
                None => self.plan.counted(),
            },
            divisor: self.start.divisor,
            best: self.results.best.as_ref().map(placements),
            bound: if complete { self.best_cost() } else { self.bound() },
            cut: self.start.cut,
            steps: self.results.steps,
            work: self.results.work,
            plan: self.plan.outline(),
        }
    }

    fn take_turns(&mut self, listed: &mut u64) -> Result<(), Stopped> {
        let settings = self.context.settings;
        let mut next_report = Instant::now() + PROGRESS_INTERVAL;
        let mut next_save = settings.save_every.and_then(|every| Instant::now().checked_add(every));
        let mut is_announced = false;
        loop {
            let quanta = TURN_SHARE * self.results.work as f64 / settings.quantum as f64;
            let budget = quanta.clamp(1.0, LONGEST_TURN) * settings.quantum as f64;
            let status = self.plan.run(budget as Work, &mut self.results);
            if let Some(cost) = self.best_cost().filter(|_| self.results.is_proved && !is_announced)
            {
                self.observer.optimum(cost);
                is_announced = true;
            }
            if self.deliver(listed)?.is_break()
                || status? == Status::Done
                || self.target.is_some_and(|target| self.best_cost() == Some(target))
            {
                return Ok(());
            }
            settings.stop.check()?;
            if settings.most_work.is_some_and(|most| self.results.work >= most) {
                return Err(Stopped);
            }
            let now = Instant::now();
            if now >= next_report {
                self.report(*listed);
                next_report = now + PROGRESS_INTERVAL.max(4 * WORK_PER_SAVE * now.elapsed());
            }
            if let Some(every) =
                settings.save_every.filter(|_| next_save.is_some_and(|at| at <= now))
            {
                if self.save().is_break() {
                    return Err(Stopped);
                }
                let rest = if every.is_zero() { every } else { WORK_PER_SAVE * now.elapsed() };
                next_save = Instant::now().checked_add(every.max(rest));
            }
        }
    }

    /// Breaks once no more solutions are wanted.
    fn deliver(&mut self, listed: &mut u64) -> Result<ControlFlow<()>, Stopped> {
        for options in std::mem::take(&mut self.results.found) {
            *listed += 1;
            if self.observer.solution(self.context.matrix.placements(&options)).is_break() {
                return Err(Stopped);
            } else if self.wanted == Some(*listed) {
                return Ok(ControlFlow::Break(()));
            }
            self.context.settings.stop.check()?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn best_cost(&self) -> Option<Cost> {
        self.results.best.as_ref().map(|best| best.cost)
    }

    fn bound(&self) -> Option<Cost> {
        let bound = self.plan.bound().max(self.start.bound.unwrap_or(NO_BOUND));
        let bound = bound.min(self.best_cost().unwrap_or(NO_CUTOFF));
        let has_objective = self.context.matrix.costs.is_some() && !self.context.settings.by_cost;
        (has_objective && bound.abs() < NO_CUTOFF / 2).then_some(bound)
    }

    fn report(&mut self, listed: u64) {
        let count = self.plan.counted().count(self.start.divisor, None) + listed;
        let progress = Progress { share: self.plan.share(), count, best: self.best_cost() };
        self.observer.progress(&progress);
    }

    fn save(&mut self) -> ControlFlow<()> {
        let (best, bound, plan) = (self.results.best.clone(), self.bound(), self.plan.save());
        let whole = self.start.whole.clone();
        self.observer.save(&Snapshot { best, bound, plan, whole, ..self.start })
    }
}
