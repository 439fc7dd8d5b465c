//! Which search to run, and what it will cost.

use super::Planner;
use crate::engine::bits::Bits;
use crate::engine::relax::Relaxed;
use crate::engine::root::Root;
use crate::engine::route::{Method, Search};
use crate::engine::search::{Estimate, estimate};
use crate::engine::shape::is_covering;
use crate::engine::sink::{MILLISECOND, NO_CEILING, Sink, Want, Work};
use crate::engine::subproblem::Subproblem;
use crate::stop::Stopped;

/// The work of handing over one solution.
const LISTING_WORK: f64 = 100.0;

impl Planner<'_, '_> {
    /// Samples the search with and without bounds, and takes the cheaper.
    pub(super) fn best_search(
        &self,
        subproblem: &Subproblem,
    ) -> Result<(Method, Estimate), Stopped> {
        let matrix = &subproblem.matrix;
        let want = self.job.sink_want();
        let (plain, forecast) = self.plain_search(subproblem, want, self.root)?;
        let relaxed = Search { relaxed: true, ..plain };
        if !Relaxed::supports(matrix) || forecast.work < 10.0 * MILLISECOND as f64 {
            return Ok((Method::Search(plain), forecast));
        }
        if !subproblem.costs.is_empty() {
            let most = (forecast.work / 20.0).min(5.0 * MILLISECOND as f64) as Work;
            let pruned = self.sample(subproblem, relaxed, want, self.root, most)?;
            // Under a loose ceiling both look hopeless, but only bounds gain from a better solution.
            if pruned.work < forecast.work || forecast.work > 1e6 * MILLISECOND as f64 {
                return Ok((Method::Search(relaxed), pruned));
            }
        }
        // Whether bounds on an amount pay shows only deep in the tree, where no probe gets.
        let has_amount = matrix.items.iter().any(|bounds| bounds.lo > 1)
            && matrix.options.values().iter().all(|entry| entry.tint == 0);
        let takes_turns =
            has_amount && want.is_selective() && forecast.work > 1000.0 * MILLISECOND as f64;
        Ok((if takes_turns { Method::Turns(relaxed) } else { Method::Search(plain) }, forecast))
    }

    fn sample(
        &self,
        subproblem: &Subproblem,
        search: Search,
        want: Want,
        root: &Root,
        most: Work,
    ) -> Result<Estimate, Stopped> {
        // Without bounds, a ceiling kills nearly every probe and yet leaves a huge tree.
        let is_pruned =
            !subproblem.costs.is_empty() && (search.relaxed || is_covering(&subproblem.matrix));
        let (want, ceiling) = match want {
            _ if is_pruned => (want, self.job.ceiling),
            Want::Cheapest => (Want::First(1), NO_CEILING),
            _ => (want, NO_CEILING),
        };
        let mut sink = Sink::new(want, subproblem, ceiling, self.pulse);
        let mut space = search.space(subproblem, &mut sink)?;
        let most = sink.work + most;
        estimate(&mut *space, root, &mut sink, most)
    }

    /// The search without bounds. The kernel's steps are far cheaper than others, but its fixed
    /// order can need so many more that it loses.
    pub(super) fn plain_search(
        &self,
        subproblem: &Subproblem,
        want: Want,
        root: &Root,
    ) -> Result<(Search, Estimate), Stopped> {
        let search = Search {
            relaxed: false,
            kernel: false,
            ..Search::usual(subproblem, self.job.settings)
        };
        let forecast = self.sample(subproblem, search, want, root, 2 * MILLISECOND)?;
        if search.bits && want.takes_bulk(subproblem) && Bits::has_lanes(&subproblem.matrix) {
            let search = Search { kernel: true, ..search };
            let Estimate { steps, work, .. } =
                self.sample(subproblem, search, want, root, MILLISECOND / 2)?;
            if work < forecast.work {
                let listing =
                    if want == Want::Every { LISTING_WORK * forecast.solutions } else { 0.0 };
                return Ok((search, Estimate { steps, work: work + listing, ..forecast }));
            }
        }
        Ok((search, forecast))
    }
}
