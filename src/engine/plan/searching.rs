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

/// The kernel takes more steps than the search that is sampled, but each is far cheaper.
const KERNEL_WORK_PER_STEP: f64 = 1.5;

impl Planner<'_, '_> {
    /// Samples the search with and without bounds, and takes the cheaper.
    pub(super) fn best_search(
        &self,
        subproblem: &Subproblem,
    ) -> Result<(Method, Estimate), Stopped> {
        let matrix = &subproblem.matrix;
        let plain = Search { relaxed: false, ..Search::usual(subproblem, self.job.settings) };
        let relaxed = Search { relaxed: true, ..plain };
        let want = self.job.sink_want();
        let forecast = self.sample(subproblem, plain, want, self.root, 3 * MILLISECOND)?;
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

    pub(super) fn sample(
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
        let ceiling = if is_pruned { self.job.ceiling } else { NO_CEILING };
        let mut sink = Sink::new(want, subproblem, ceiling, self.pulse);
        let mut space = search.space(subproblem, &mut sink)?;
        let most = sink.work + most;
        let mut forecast = estimate(&mut *space, root, &mut sink, most)?;
        if search.bits && sink.takes_bulk() && Bits::has_lanes(&subproblem.matrix) {
            forecast.work = forecast.steps * KERNEL_WORK_PER_STEP
                + if want == Want::Every { 100.0 * forecast.solutions } else { 0.0 };
        }
        Ok(forecast)
    }
}
