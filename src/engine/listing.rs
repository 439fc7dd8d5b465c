//! Streams every solution in the order of the ranks.
//!
//! Searching in that order would forgo the best choices, so the solutions with a given beginning
//! are collected by the usual search and sorted. Where there are too many for that, the
//! beginning is lengthened in each possible way.

use super::driver::drive;
use super::job::{Job, Patience};
use super::ledger::Ledger;
use super::partial::Partial;
use super::run::Question;
use super::sink::Want;
use crate::matrix::{Bounds, Cost, Entry, ItemId, Matrix, OptionId};
use crate::stop::Stopped;

/// Batches grow with the output, so the first solutions come soon and later ones cheaply.
const SMALLEST_BATCH: u64 = 1000;
const LARGEST_BATCH_OPTIONS: u64 = 4 << 20;

type Span = std::ops::Range<OptionId>;

/// The solutions with one option from each span, and no other option before `rest`.
#[derive(Clone)]
struct Beginning {
    spans: Vec<Span>,
    rest: OptionId,
}

/// The ways to lengthen a beginning that are still to come.
struct Fork {
    beginning: Beginning,
    next: OptionId,
}

impl Question<'_> {
    pub fn list_in_order(self, ceiling: Cost, ledger: &mut Ledger) -> Result<(), Stopped> {
        let end = self.matrix.option_count() as OptionId;
        let mut forks: Vec<Fork> = Vec::new();
        let mut next = Some(Beginning { spans: Vec::new(), rest: 0 });
        let mut listed = 0;
        while let Some(beginning) = next.take().or_else(|| self.advance(&mut forks)) {
            self.settings.stop.check()?;
            let largest =
                LARGEST_BATCH_OPTIONS / (beginning.spans.len() as u64 + u64::from(end.isqrt()) + 8);
            let Some(solutions) =
                self.collect(&beginning, ceiling, listed.min(largest).max(SMALLEST_BATCH), ledger)?
            else {
                // A solution that ends here comes before all that go on.
                let wide = beginning
                    .spans
                    .iter()
                    .find(|span| span.len() > 1)
                    .filter(|_| beginning.rest == end);
                next = wide.is_none().then(|| Beginning { rest: end, ..beginning.clone() });
                forks
                    .push(Fork { next: wide.map_or(beginning.rest, |span| span.start), beginning });
                continue;
            };
            for solution in solutions {
                listed += 1;
                ledger.outcome.sum += 1u32;
                if ledger.observer.solution(&solution).is_break()
                    || (listed % 256 == 0 && self.settings.stop.is_due())
                {
                    return Err(Stopped);
                }
            }
        }
        Ok(())
    }

    /// The next beginning in order: one more rank, or once all ranks are settled, one option for
    /// the first rank that has several.
    fn advance(self, forks: &mut Vec<Fork>) -> Option<Beginning> {
        let end = self.matrix.option_count() as OptionId;
        loop {
            let Fork { beginning, next } = forks.last_mut()?;
            let (mut longer, first) = (beginning.clone(), *next);
            let wide = longer
                .spans
                .iter_mut()
                .find(|span| span.len() > 1)
                .filter(|_| beginning.rest == end);
            match wide {
                Some(span) if first < span.end => (*span, *next) = (first..first + 1, first + 1),
                None if first < end => {
                    *next = (first..end)
                        .find(|&option| self.matrix.rank(option) != self.matrix.rank(first))
                        .unwrap_or(end);
                    longer.spans.push(first..*next);
                    longer.rest = *next;
                }
                _ => {
                    forks.pop();
                    continue;
                }
            }
            if self.may_fit(&longer) {
                return Some(longer);
            }
        }
    }

    /// A quick test on the spans that have one option.
    fn may_fit(self, beginning: &Beginning) -> bool {
        let mut partial = Partial::new(self.matrix);
        let mut certain = beginning.spans.iter().filter(|span| span.len() == 1);
        certain.all(|span| partial.fits(span.start).then(|| partial.add(span.start)).is_some())
    }

    /// The solutions with this beginning, in order, unless there are too many to wait for.
    fn collect(
        self,
        beginning: &Beginning,
        ceiling: Cost,
        most: u64,
        ledger: &mut Ledger,
    ) -> Result<Option<Vec<Vec<OptionId>>>, Stopped> {
        let narrowed = (beginning.rest > 0).then(|| narrow(self.matrix, beginning));
        let roots = self.everything();
        let job = Question { matrix: narrowed.as_ref().unwrap_or(self.matrix), ..self }
            .job(Want::Every, &roots);
        let patience = Patience {
            work: 100 * self.settings.quantum,
            solutions: 50.min(self.settings.quantum / 100).max(2),
            most_solutions: most,
        };
        let job = Job { ceiling, patience, slice: job.slice.min(200 * most), ..job };
        let finish = drive(&job, roots, ledger)?;
        let mut solutions = finish.found;
        Ok((!finish.gave_up).then(|| {
            let rank = |&option: &OptionId| self.matrix.rank(option);
            solutions.sort_unstable_by(|a, b| {
                a.iter().map(rank).cmp(b.iter().map(rank)).then_with(|| a.cmp(b))
            });
            solutions
        }))
    }
}

/// The matrix with a 1..=1 item for each span, and a barred one for the options passed over.
fn narrow(matrix: &Matrix, beginning: &Beginning) -> Matrix {
    let barred = matrix.items.len() as ItemId;
    let mut extra = vec![barred; beginning.rest as usize];
    for (span, item) in beginning.spans.iter().zip(barred + 1..) {
        extra[span.start as usize..span.end as usize].fill(item);
    }
    let entries = |option: OptionId| {
        matrix.options[option]
            .iter()
            .copied()
            .chain(extra.get(option as usize).copied().map(Entry::plain))
    };
    let spans = beginning.spans.iter().map(|_| Bounds::PRIMARY);
    Matrix {
        items: matrix.items.iter().copied().chain([Bounds { lo: 0, hi: 0 }]).chain(spans).collect(),
        options: matrix.option_ids().map(entries).collect(),
        costs: matrix.costs.clone(),
        balances: matrix.balances.clone(),
        ranks: matrix.ranks.clone(),
        ..Matrix::default()
    }
}
