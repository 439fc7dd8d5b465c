//! Keeps a random part of the best solution and searches the rest, again and again (Shaw's large
//! neighbourhood search, 1998).

use crate::engine::Outline;
use crate::engine::method::sink::{Sink, Work};
use crate::engine::method::{Estimate, Method, Proposal, Step, Task};
use crate::engine::methods::search::relax::Relaxed;
use crate::engine::methods::search::search;
use crate::engine::methods::search::searcher::{OwnedSpace, Store, dive_work};
use crate::engine::model::root::{Decision, Root};
use crate::stop::Stopped;

/// The work of one search, in quanta.
const QUANTA_EACH: f64 = 4.0;
/// With so many options no proof is near, so it has a trial. On fewer it seldom helps.
const LARGE: usize = 2500;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let applies = !task.subproblem.costs.is_empty();
    let each = task.quanta(QUANTA_EACH).max(dive_work(task));
    applies.then(|| {
        Box::new(Neighbourhood { task: task.clone(), space: None, each, freed: 10.0 }) as _
    })
}

struct Neighbourhood<'m> {
    task: Task<'m>,
    space: Option<OwnedSpace<'m>>,
    /// The work of one search.
    each: f64,
    /// About how many options a search may replace.
    freed: f64,
}

impl<'m> Method<'m> for Neighbourhood<'m> {
    fn outline(&self) -> Outline {
        Outline::new("neighbourhood", "searches around the best solution", "they may improve it")
    }

    fn estimate(&self) -> Estimate {
        let is_large = self.task.matrix().option_count() >= LARGE;
        Estimate::on_trial(if is_large { 2.0 * self.each } else { 0.0 }, self.each)
    }

    fn run(&mut self, root: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        let Some(best) = sink.incumbent else {
            sink.work += self.each as Work;
            return Ok(Step::Paused);
        };
        let store =
            Store { bounded: Relaxed::supports(self.task.matrix()), ..Store::usual(&self.task) };
        let space = match &mut self.space {
            Some(space) => space,
            None => self.space.insert(store.space(&self.task, sink)?),
        };
        let odds = (self.freed / best.len() as f64).min(0.9);
        let kept = best.iter().copied().filter(|_| sink.rng.fraction() >= odds);
        let around = root.child(&kept.map(Decision::Take).collect::<Vec<_>>(), 1.0);
        let rng = Some(sink.rng.fork());
        sink.budget = sink.work + self.each as Work;
        let rest = space.with_dependent_mut(|_, space| search(&mut **space, &around, sink, rng))?;
        self.freed = (self.freed * if rest.is_empty() { 1.2 } else { 0.8 }).clamp(1.0, 1e6);
        Ok(Step::Paused)
    }
}
