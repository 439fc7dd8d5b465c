//! Methods that count by calculation, where the matrix has a structure for it.

mod complement;
mod few;
mod graph;
mod matchings;
pub(crate) mod pairs;
mod permanent;
mod series;
mod twins;

use std::sync::Arc;

use num_bigint::BigUint;

use crate::engine::Outline;
use crate::engine::method::sink::{Sink, Want, Work};
use crate::engine::method::{Context, Estimate, Lease, Method, Proposal, Step, Task};
use crate::engine::methods::remainder::Remainder;
use crate::engine::model::root::Root;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::Cost;
use crate::stop::Stopped;

/// The count of one subproblem by cost, in progress.
pub(crate) trait Calculation: Send {
    fn estimate(&self) -> Estimate;

    /// Goes on until the sink's budget is spent. The sink only counts its work.
    fn advance(
        &mut self,
        context: &Context,
        lease: &mut Lease,
        sink: &mut Sink,
    ) -> Result<Progress, Stopped>;

    fn save(&self) -> String;

    /// Comes before the first turn. A state with another meaning is ignored.
    fn restore(&mut self, state: &str);
}

pub(crate) enum Progress {
    Paused,
    /// Costs that have solutions, without the offset, and their numbers.
    Finished(Vec<(Cost, BigUint)>),
    OutOfMemory,
}

/// `None` if the subproblem lacks the structure.
type Examined<'m> = Result<Option<Box<dyn Calculation + 'm>>, Stopped>;

struct Technique {
    kind: &'static str,
    action: &'static str,
    reason: &'static str,
    /// About what `examine` needs for each entry of the matrix.
    work: f64,
    /// Each option of the subproblem is usable, and each item has enough holders.
    examine: for<'m> fn(&Arc<Subproblem<'m>>, &Context, &mut Lease) -> Examined<'m>,
}

pub(crate) fn few<'m>(task: &Task<'m>) -> Proposal<'m> {
    Counter::propose(task, &few::TECHNIQUE).filter(|_| few::may_apply(&task.subproblem))
}

pub(crate) fn twins<'m>(task: &Task<'m>) -> Proposal<'m> {
    Counter::propose(task, &twins::TECHNIQUE)
}

pub(crate) fn complement<'m>(task: &Task<'m>) -> Proposal<'m> {
    Counter::propose(task, &complement::TECHNIQUE)
}

pub(crate) fn permanent<'m>(task: &Task<'m>) -> Proposal<'m> {
    Counter::propose(task, &permanent::TECHNIQUE).filter(|_| permanent::may_apply(&task.subproblem))
}

/// Whether a calculation takes a few seconds at most, to judge by the matrix alone. Any cut into
/// roots would then only spoil the structure.
pub(crate) fn is_quick(subproblem: &Subproblem, context: &Context) -> Result<bool, Stopped> {
    let Some((rest, _)) = subproblem.restrict(std::iter::empty()) else { return Ok(true) };
    let (rest, mut lease) = (Arc::new(rest), context.memory.lease());
    for technique in [twins::TECHNIQUE, complement::TECHNIQUE, permanent::TECHNIQUE] {
        if (technique.examine)(&rest, context, &mut lease)?
            .is_some_and(|it| it.estimate().work < 5e9)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Applies a technique to what is left at each root.
struct Counter<'m> {
    task: Task<'m>,
    technique: &'static Technique,
    /// An earlier run's state, until there is a calculation to take it.
    saved: Option<String>,
    /// With the cost of the options that the root has taken.
    in_hand: Option<(Box<dyn Calculation + 'm>, Cost)>,
    lease: Lease<'m>,
}

impl<'m> Counter<'m> {
    fn propose(task: &Task<'m>, technique: &'static Technique) -> Proposal<'m> {
        let lease = task.context.memory.lease();
        let counter = || Self { task: task.clone(), technique, saved: None, in_hand: None, lease };
        (task.want == Want::Count).then(|| Box::new(counter()) as _)
    }

    /// What is left once the forced options are taken too. `None` if that has no solution.
    fn remainder(&self, root: &Root, sink: &mut Sink) -> Option<Arc<Subproblem<'m>>> {
        let whole = &self.task.subproblem;
        if Remainder::is_needless(whole, root) {
            return Some(Arc::clone(whole));
        }
        sink.work += self.task.per_entry(100.0) as Work;
        Some(Arc::new(Remainder::at(whole, root)?.subproblem))
    }
}

impl<'m> Method<'m> for Counter<'m> {
    fn outline(&self) -> Outline {
        Outline::new(self.technique.kind, self.technique.action, self.technique.reason)
    }

    fn estimate(&self) -> Estimate {
        let look = self.task.per_entry(self.technique.work);
        match &self.in_hand {
            Some((calculation, _)) => calculation.estimate(),
            None if self.saved.is_some() => Estimate::new(look),
            None => Estimate::unexamined(look),
        }
    }

    fn run(&mut self, root: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        let Some((calculation, taken_cost)) = &mut self.in_hand else {
            let Some(rest) = self.remainder(root, sink) else {
                return Ok(Step::Done(Vec::new()));
            };
            sink.work += self.task.per_entry(self.technique.work) as Work;
            let examined = (self.technique.examine)(&rest, self.task.context, &mut self.lease)?;
            let Some(mut calculation) = examined else {
                return Ok(Step::GaveUp);
            };
            self.saved.take().inspect(|state| calculation.restore(state));
            self.in_hand = Some((calculation, rest.offset - sink.subproblem.offset));
            return Ok(Step::Paused);
        };
        let counts = match calculation.advance(self.task.context, &mut self.lease, sink)? {
            Progress::Paused => return Ok(Step::Paused),
            Progress::OutOfMemory => return Ok(Step::GaveUp),
            Progress::Finished(counts) => counts,
        };
        for (cost, count) in counts {
            if cost + *taken_cost <= sink.cutoff {
                sink.add_at(cost + *taken_cost, count);
            }
        }
        self.in_hand = None;
        self.lease.hold(0);
        Ok(Step::Done(Vec::new()))
    }

    fn save(&self) -> Option<String> {
        let own = self.in_hand.as_ref().map(|(calculation, _)| calculation.save());
        own.or_else(|| self.saved.clone())
    }

    fn restore(&mut self, state: String) {
        self.saved = Some(state);
    }
}
