//! What a method is given, and what it must offer in return.
//!
//! A new one is a [`Method`] and a row in `plan::table`. The plan gives it turns of counted
//! work beside the others, so it never needs to know whether it is the best one.

mod estimate;
mod features;
pub(crate) mod once;
mod resources;
pub(crate) mod sink;

use std::sync::Arc;

pub(crate) use self::estimate::Estimate;
pub(crate) use self::features::Feature;
pub(crate) use self::resources::{Lease, Memory, Threads};
use self::sink::{Sink, Want, Work};
use super::model::root::Root;
use super::model::subproblem::Subproblem;
use super::{Outline, Settings};
use crate::matrix::{Cost, Lists, Matrix, OptionId};
use crate::stop::Stopped;

/// One way to solve a task, a root at a time.
///
/// Where the task is `repeatable`, its work and its solutions may not depend on the threads, the
/// processor or the clock. A `save` must be sound even after `run` was stopped.
pub(crate) trait Method<'m>: Send {
    fn outline(&self) -> Outline;

    /// It speaks of the current root. Once the method can be forked, it speaks of all the roots.
    fn estimate(&self) -> Estimate;

    /// Works on the root until the sink's budget is spent. Slow set-up belongs here too.
    fn run(&mut self, root: &Root, sink: &mut Sink) -> Result<Step, Stopped>;

    /// A copy for another thread. Only a method that will never pause again may give one.
    fn fork(&self) -> Option<Box<dyn Method<'m> + 'm>> {
        None
    }

    /// What it has learnt of the root on which it paused.
    fn save(&self) -> Option<String> {
        None
    }

    /// Comes before the first `run`. A state that it cannot use is ignored.
    fn restore(&mut self, _state: String) {}
}

pub(crate) type Proposal<'m> = Option<Box<dyn Method<'m> + 'm>>;

pub(crate) enum Step {
    /// Its next turn is on the same root.
    Paused,
    /// The root is finished, except for these parts of it, which are queued as new roots.
    Done(Vec<Root>),
    /// It cannot finish. Where several solutions are wanted, a method that has listed one may not
    /// give up.
    GaveUp,
}

/// What all the tasks of a run share.
pub(crate) struct Context<'m> {
    /// Solutions are reported in its options, and at its costs.
    pub matrix: &'m Matrix,
    pub settings: &'m Settings,
    /// Counts are needed only modulo this, which is below 2^63.
    pub modulus: Option<u64>,
    pub threads: Threads,
    pub memory: Memory,
}

impl<'m> Context<'m> {
    /// The sum will be divided by `divisor` before the modulus applies.
    pub fn new(matrix: &'m Matrix, settings: &'m Settings, divisor: u32) -> Self {
        let modulus = settings.modulus.and_then(|modulus| modulus.checked_mul(divisor.into()));
        Self {
            matrix,
            settings,
            modulus: modulus.filter(|&modulus| modulus < 1 << 63),
            threads: Threads::new(settings.threads),
            memory: Memory::new(settings.memory),
        }
    }
}

/// Turns listed solutions into a count.
pub(crate) trait Weigher: Send + Sync {
    fn weigh(&self, solutions: &Lists<OptionId>, sink: &mut Sink) -> Result<(), Stopped>;
    fn work_per_solution(&self) -> Work;
    /// Whether a solution weighs as much as its images.
    fn is_symmetric(&self) -> bool;
}

/// What is wanted of some of a subproblem's solutions.
#[derive(Clone)]
pub(crate) struct Task<'m> {
    pub context: &'m Context<'m>,
    pub subproblem: Arc<Subproblem<'m>>,
    pub roots: Arc<[Root]>,
    pub want: Want,
    /// Solutions that cost more than this are skipped. When counting or listing the optimal
    /// solutions, it is the optimum itself.
    pub cutoff: Cost,
    /// Where present, every solution is wanted, and the plan counts them by this.
    pub weigher: Option<Arc<dyn Weigher + 'm>>,
    /// Whether the output depends on the order of events.
    pub repeatable: bool,
}

impl<'m> Task<'m> {
    /// Solutions are found one for each orbit, and the others as their images, while all that are
    /// wanted can have no more options than this.
    const MOST_IMAGE_OPTIONS: u64 = 1 << 24;

    pub fn new(context: &'m Context<'m>, subproblem: Subproblem<'m>, want: Want) -> Self {
        Self {
            context,
            subproblem: Arc::new(subproblem),
            roots: Arc::new([Root::whole()]),
            want,
            cutoff: sink::NO_CUTOFF,
            weigher: None,
            repeatable: want.is_selective(),
        }
    }

    pub fn wanting(&self, want: Want) -> Self {
        let repeatable = self.repeatable || want.is_selective();
        Self { want, weigher: None, repeatable, ..self.clone() }
    }

    pub fn on(&self, subproblem: Subproblem<'m>) -> Self {
        Self { subproblem: Arc::new(subproblem), ..self.clone() }
    }

    pub fn within(&self, roots: impl Into<Arc<[Root]>>) -> Self {
        Self { roots: roots.into(), ..self.clone() }
    }

    pub fn is_whole(&self) -> bool {
        matches!(&*self.roots, [root] if root.is_whole())
    }

    pub fn settings(&self) -> &'m Settings {
        self.context.settings
    }

    pub fn matrix(&self) -> &Matrix {
        &self.subproblem.matrix
    }

    /// So many units of the budgets, each about a millisecond.
    pub fn quanta(&self, quanta: f64) -> f64 {
        quanta * self.settings().quantum as f64
    }

    /// The work of so many nanoseconds on each entry of the matrix. It shrinks with the quantum.
    pub fn per_entry(&self, work: f64) -> f64 {
        let entries = self.matrix().options.values().len() + self.matrix().option_count();
        self.quanta(work * entries as f64 / sink::MILLISECOND as f64)
    }

    /// Whether one solution may stand for all of its images.
    pub fn may_use_symmetry(&self) -> bool {
        let suits = match self.want {
            Want::Count | Want::Cheapest | Want::First(1) => true,
            Want::First(most) => {
                let options = most.saturating_mul(self.matrix().option_count() as u64);
                options <= Self::MOST_IMAGE_OPTIONS && self.matrix().auxiliaries == 0
            }
            Want::Every => self.weigher.as_ref().is_some_and(|weigher| weigher.is_symmetric()),
        };
        suits && self.settings().symmetry
    }

    pub fn sink(&self) -> Sink<'_> {
        let settings = self.settings();
        let mut sink = Sink::new(self.want, &self.subproblem, self.cutoff, &settings.stop);
        sink.by_cost = settings.by_cost;
        sink.repeatable = self.repeatable;
        sink.solution_work +=
            self.weigher.as_ref().map_or(0, |weigher| weigher.work_per_solution());
        sink
    }
}
