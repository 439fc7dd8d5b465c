//! What a run has learnt so far, and the one place that speaks to its observer.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::root::{Decision, Root};
use super::sink::Work;
use super::variant::Variant;
use super::{Best, Observer, Outcome, Outline, Progress, Snapshot, Stage, Task};
use crate::matrix::Cost;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// A plan with more parts than this shows only the first.
const MOST_OUTLINES: usize = 16;

pub(super) struct Ledger<'o> {
    pub observer: &'o mut dyn Observer,
    pub outcome: Outcome,
    /// The roots of the run or shard, as each stage begins with them.
    pub whole: Vec<Root>,
    /// The progress of a sweep, which stays pending until it is all done.
    pub unfinished_share: f64,
    /// Of all jobs so far.
    pub work: Work,
    save_every: Option<Duration>,
    last_progress: Instant,
    last_save: Instant,
}

impl<'o> Ledger<'o> {
    pub fn new(observer: &'o mut dyn Observer, save_every: Option<Duration>) -> Self {
        let (outcome, now) = (Outcome { divisor: 1, ..Outcome::default() }, Instant::now());
        Self {
            observer,
            outcome,
            whole: Vec::new(),
            unfinished_share: 0.0,
            work: 0,
            save_every,
            last_progress: now,
            last_save: now,
        }
    }

    pub fn best_cost(&self) -> Option<Cost> {
        self.outcome.best.as_ref().map(|best| best.cost)
    }

    pub fn offer(&mut self, solution: Best) {
        if self.best_cost().is_none_or(|best| solution.cost < best) {
            self.outcome.best = Some(solution);
        }
    }

    pub fn note(&mut self, outline: Outline) {
        let parts = &mut self.outcome.plan.parts;
        if let Some(part) = parts.iter_mut().find(|part| part.action == outline.action) {
            *part = outline;
        } else if parts.len() < MOST_OUTLINES {
            parts.push(outline);
        }
    }

    pub fn report_if_due<'r>(&mut self, pending: impl Iterator<Item = &'r Root>) {
        if self.last_progress.elapsed() >= PROGRESS_INTERVAL {
            self.last_progress = Instant::now();
            let share = (1.0 + self.unfinished_share - pending.map(|root| root.share).sum::<f64>())
                .clamp(0.0, 1.0);
            let progress = Progress { share, count: self.outcome.count(), best: self.best_cost() };
            self.observer.progress(&progress);
        }
    }

    pub fn is_save_due(&self) -> bool {
        self.save_every.is_some_and(|interval| self.last_save.elapsed() >= interval)
    }

    /// `stage` is `None` between stages, when no work is pending but the whole.
    pub fn save<'r>(
        &mut self,
        variants: &[Variant],
        stage: Option<Stage>,
        pending: impl Iterator<Item = &'r Root>,
    ) -> ControlFlow<()> {
        if self.save_every.is_none() {
            return ControlFlow::Continue(());
        }
        let Outcome { sum, divisor, cut, best, bound, .. } = &self.outcome;
        let between = Stage::Optimising { ceiling: bound.map(|bound| bound - 1) };
        let snapshot = Snapshot {
            stage: stage.unwrap_or(between),
            sum: if stage == Some(Stage::Counting) { sum.clone() } else { BigUint::ZERO },
            divisor: *divisor,
            cut: *cut,
            best: best.clone(),
            bound: *bound,
            pending: pending
                .filter(|_| stage.is_some())
                .map(|root| spell(root, variants))
                .collect(),
            whole: self.whole.iter().map(|root| spell(root, variants)).collect(),
        };
        let flow = self.observer.save(&snapshot);
        self.last_save = Instant::now();
        flow
    }
}

fn spell(root: &Root, variants: &[Variant]) -> Task {
    let Variant { fixed_by, amounts } = variants[root.variant].clone();
    let (mut take, mut exclude) = (Vec::new(), Vec::new());
    for decision in root.decisions() {
        match decision {
            Decision::Take(option) => take.push(option),
            Decision::Exclude(option) => exclude.push(option),
        }
    }
    Task { fixed_by, amounts, take, exclude, weight: root.weight, share: root.share }
}
