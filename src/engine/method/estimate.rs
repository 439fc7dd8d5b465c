//! What a method expects to need. It sets the method's share of the time, and never the answer.

/// All three numbers are amounts of work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    /// What is left to do, or infinity if the method cannot tell.
    pub work: f64,
    /// The least that its next turn costs, such as its set-up.
    pub next: f64,
    /// For how long it may well finish at any moment, whatever `work` says. The plan extends a
    /// trial each time the method improves the best solution, and backs off once it is over.
    pub trial: f64,
}

impl Estimate {
    /// A method is expected to need this many times what it costs to examine the task.
    const WORK_PER_EXAMINATION: f64 = 30.0;

    /// For a method that knows about how much is left.
    pub fn new(work: f64) -> Self {
        Self { work, next: 0.0, trial: 0.0 }
    }

    /// For a method that knows nothing until it has spent `next` on examining the task.
    pub fn unexamined(next: f64) -> Self {
        Self { next, ..Self::new(Self::WORK_PER_EXAMINATION * next) }
    }

    /// For a method that suits the task, but cannot tell when it will finish.
    pub fn open_ended(next: f64) -> Self {
        Self::on_trial(f64::INFINITY, next)
    }

    /// For a heuristic, which either helps within `trial` or probably never will.
    pub fn on_trial(trial: f64, next: f64) -> Self {
        Self { work: f64::INFINITY, next, trial }
    }

    /// For a method that seldom wins such a task. It gets the least share.
    pub fn unlikely(next: f64) -> Self {
        Self::on_trial(0.0, next)
    }
}
