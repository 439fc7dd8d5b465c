//! How much of the turns a method that proves nothing should ask for.

use crate::engine::method::Task;
use crate::engine::method::sink::{Sink, Work};
use crate::matrix::Cost;

/// It is worth a full share until it has gone for this many times as long without a better
/// solution as it took to find the last.
const WAIT: f64 = 3.0;
/// Past so many options, a proof soon becomes so unlikely that the best solution is what matters.
const MOST_PROVABLE: f64 = 1000.0;
const LEAST_LUCK: f64 = 0.02;
const MOST_LUCK: f64 = 2.0;
/// Where items partition the options, the bounded search is the better way to good solutions too.
const PARTITION_LUCK: f64 = 0.05;
/// A method keeps this part of its lasting share while the best solution is another's.
const RUNNER_UP: f64 = 0.25;

pub(super) struct Patience {
    spent: Work,
    improved_at: Work,
    /// The least work that shows whether it is of any use.
    trial: f64,
    lasting_luck: f64,
    /// The most that it asks for after its trial, however often it improves.
    improving_luck: f64,
    own_best: Cost,
    is_leading: bool,
}

impl Patience {
    /// `trial` is in work for each entry of the matrix.
    pub fn new(task: &Task, trial: f64) -> Self {
        let size = task.matrix().option_count() as f64 / MOST_PROVABLE;
        let lasting_luck = match task.subproblem.costs.is_empty() {
            true => 0.0,
            false if task.subproblem.partition().is_some() => PARTITION_LUCK,
            false => size.powi(3).min(MOST_LUCK),
        };
        let improving_luck = match task.subproblem.costs.is_empty() {
            true => 1.0,
            false => lasting_luck.clamp(PARTITION_LUCK, 1.0),
        };
        let trial = task.per_entry(trial);
        Self {
            spent: 0,
            improved_at: 0,
            trial,
            lasting_luck,
            improving_luck,
            own_best: Cost::MAX,
            is_leading: false,
        }
    }

    /// It has just found the best solution so far.
    pub fn reward(&mut self, sink: &Sink) {
        (self.improved_at, self.own_best) = (self.spent + sink.work, sink.cutoff + 1);
    }

    pub fn end_turn(&mut self, sink: &Sink) {
        self.spent += sink.work;
        self.is_leading = self.own_best <= sink.cutoff + 1;
    }

    pub fn luck(&self) -> f64 {
        let allowed = self.trial + (1.0 + WAIT) * self.improved_at as f64;
        let lasting = self.lasting_luck * if self.is_leading { 1.0 } else { RUNNER_UP };
        let most = if (self.spent as f64) < self.trial { 1.0 } else { self.improving_luck };
        (allowed / (self.spent + 1) as f64).powi(2).clamp(LEAST_LUCK, most).max(lasting)
    }
}
