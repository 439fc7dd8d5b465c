//! Keeps a random part of the best solution and searches the rest, again and again (Shaw's large
//! neighbourhood search, 1998).

use crate::engine::Outline;
use crate::engine::method::sink::{Sink, Want, Work};
use crate::engine::method::{Estimate, Method, Proposal, Step, Task};
use crate::engine::methods::search::relax::Relaxed;
use crate::engine::methods::search::search;
use crate::engine::methods::search::searcher::{OwnedSpace, Store, dive_work};
use crate::engine::model::root::{Decision, Root};
use crate::stop::Stopped;

/// With so many options no proof is near, and it has a full share for as long as it improves.
const LARGE: f64 = 5000.0;
const QUANTA_EACH: f64 = 4.0;
const LEAST_LUCK: f64 = 1.0 / 16.0;
const MOST_LUCK: f64 = 2.0;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let applies = task.want == Want::Cheapest
        && !task.subproblem.costs.is_empty()
        && task.matrix().balances.is_empty();
    let each = task.quanta(QUANTA_EACH).max(dive_work(task));
    applies.then(|| {
        Box::new(Neighbourhood {
            task: task.clone(),
            space: None,
            each,
            freed: 10.0,
            searches: 0,
            improved_at: 0,
        }) as _
    })
}

struct Neighbourhood<'m> {
    task: Task<'m>,
    space: Option<OwnedSpace<'m>>,
    /// The work of one search.
    each: f64,
    /// About how many options a search may replace.
    freed: f64,
    searches: u64,
    /// The search that last found a better solution.
    improved_at: u64,
}

impl<'m> Method<'m> for Neighbourhood<'m> {
    fn outline(&self) -> Outline {
        Outline::new("neighbourhood", "searches around the best solution", "they may improve it")
    }

    fn estimate(&self) -> Estimate {
        let size = self.task.matrix().option_count() as f64 / LARGE;
        let luck = if self.searches <= 2 * self.improved_at { size * size } else { 0.0 };
        Estimate::lucky(luck.clamp(LEAST_LUCK, MOST_LUCK), self.each)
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
        let kept = best.iter().copied().filter(|_| sink.rng.f64() >= odds);
        let around = root.child(&kept.map(Decision::Take).collect::<Vec<_>>(), 1.0);
        let rng = Some(sink.rng.fork());
        sink.budget = sink.work + self.each as Work;
        let rest = space.with_dependent_mut(|_, space| search(&mut **space, &around, sink, rng))?;
        self.searches += 1;
        if sink.best.is_some() {
            self.improved_at = self.searches;
        }
        self.freed = (self.freed * if rest.is_empty() { 1.2 } else { 0.8 }).clamp(1.0, 1e6);
        Ok(Step::Paused)
    }
}
