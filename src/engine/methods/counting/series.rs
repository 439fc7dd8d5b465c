//! A count that is a long sum of independent terms, some of them negative. The sum may wrap
//! on its way, as long as its last value fits.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::{Calculation, Progress};
use crate::engine::method::sink::{Sink, Work};
use crate::engine::method::{Context, Estimate, Lease};
use crate::engine::model::digest::StateDigest;
use crate::matrix::Cost;
use crate::stop::{Stop, Stopped};

const LARGEST_BATCH: usize = 1 << 14;
/// With fewer terms for each, threads would often wait for the last one.
const TERMS_PER_THREAD: usize = 4;

type Value<'m> = Box<dyn Fn(&Stop) -> Result<i128, Stopped> + Send + 'm>;
pub(super) type Terms<'m> = Box<dyn Iterator<Item = Term<'m>> + Send + 'm>;

pub(super) struct Term<'m> {
    /// Of the solutions that it counts.
    cost: Cost,
    work: Work,
    value: Value<'m>,
}

impl<'m> Term<'m> {
    pub fn new(
        cost: Cost,
        work: f64,
        value: impl Fn(&Stop) -> Result<i128, Stopped> + Send + 'm,
    ) -> Self {
        Self { cost, work: 100 + work as Work, value: Box::new(value) }
    }

    pub fn constant(cost: Cost, value: i128) -> Self {
        Self::new(cost, 0.0, move |_| Ok(value))
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Sums {
    terms: usize,
    work: Work,
    by_cost: BTreeMap<Cost, i128>,
}

pub(super) struct Series<'m> {
    terms: Terms<'m>,
    /// Each count is its sum divided by this.
    divisor: i128,
    /// A guess at the work of all terms.
    work: f64,
    meaning: StateDigest,
    sums: Sums,
    /// So many of the next terms were added by an earlier run.
    stale: usize,
    /// Terms that are made and not added yet.
    waiting: VecDeque<Term<'m>>,
}

impl<'m> Series<'m> {
    /// The meaning must settle the terms and their order.
    pub fn new(terms: Terms<'m>, divisor: i128, work: f64, meaning: StateDigest) -> Self {
        let (sums, waiting) = Default::default();
        Self { terms, divisor, work, meaning, sums, stale: 0, waiting }
    }
}

impl Calculation for Series<'_> {
    fn estimate(&self) -> Estimate {
        let spent = self.sums.work as f64;
        Estimate::new((self.work - spent).max(spent / 4.0))
    }

    fn advance(
        &mut self,
        context: &Context,
        _: &mut Lease,
        sink: &mut Sink,
    ) -> Result<Progress, Stopped> {
        while self.stale > 0 && self.terms.next().is_some() {
            self.stale -= 1;
            sink.tick(100)?;
        }
        let threads = context.threads.count;
        let least = if threads > 1 && !sink.repeatable { TERMS_PER_THREAD * threads } else { 1 };
        while self.waiting.len() < least || (!sink.is_spent() && self.waiting.len() < LARGEST_BATCH)
        {
            let Some(term) = self.terms.next() else { break };
            sink.work += term.work;
            self.waiting.push_back(term);
        }
        if self.waiting.is_empty() {
            let count = |(&cost, &sum): (&Cost, &i128)| {
                assert!(sum >= 0 && sum % self.divisor == 0, "the terms add up to a count");
                (sum > 0).then(|| (cost, (sum / self.divisor).unsigned_abs().into()))
            };
            return Ok(Progress::Finished(self.sums.by_cost.iter().filter_map(count).collect()));
        }
        let stop = &context.settings.stop;
        let mut batch: Vec<_> = self.waiting.iter_mut().map(|term| (term, Err(Stopped))).collect();
        context.threads.each(&mut batch, |(term, value)| *value = (term.value)(stop));
        let values: Vec<i128> = batch.into_iter().map_while(|(_, value)| value.ok()).collect();
        for (term, value) in self.waiting.drain(..values.len()).zip(values) {
            let sum = self.sums.by_cost.entry(term.cost).or_default();
            *sum = sum.wrapping_add(value);
            self.sums.terms += 1;
            self.sums.work += term.work;
            sink.steps += 1;
        }
        if self.waiting.is_empty() { Ok(Progress::Paused) } else { Err(Stopped) }
    }

    fn save(&self) -> String {
        self.meaning.pack(&self.sums)
    }

    fn restore(&mut self, state: &str) {
        self.sums = self.meaning.unpack(state).unwrap_or_default();
        self.stale = self.sums.terms;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Settings;
    use crate::engine::method::Task;
    use crate::engine::method::sink::Want;
    use crate::engine::model::subproblem::Subproblem;
    use crate::matrix::Matrix;

    #[test]
    fn a_sum_may_wrap_on_its_way() {
        let (matrix, settings) = (Matrix::default(), Settings::default());
        let context = Context::new(&matrix, &settings, 1);
        let task = Task::new(&context, Subproblem::of(&matrix), Want::Count);
        let terms = [i128::MAX, 6, -i128::MAX].into_iter().map(|value| Term::constant(0, value));
        let mut series = Series::new(Box::new(terms), 2, 1.0, StateDigest::of(0));
        let mut advance =
            || series.advance(&context, &mut context.memory.lease(), &mut task.sink());
        assert!(matches!(advance(), Ok(Progress::Paused)));
        assert!(matches!(advance(), Ok(Progress::Finished(it)) if it == [(0, 3u32.into())]));
    }
}
