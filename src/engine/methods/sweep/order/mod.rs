//! The order in which a sweep decides the options, which settles how many states it needs.
//!
//! A few orders are proposed from the structure of the matrix, and the narrowest is kept.

mod neighbours;
mod proposals;
mod widths;

use std::ops::Range;

use self::neighbours::Neighbours;
use self::proposals::Proposal;
use self::widths::{Measure, Widths};
use super::program::set_up_bytes;
use super::roles::{Role, roles};
use crate::engine::method::Estimate;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Cost, OptionId};
use crate::stop::{Stop, Stopped};

const WORK_PER_STATE: f64 = 10.0;
/// The lists of clashes number their entries in 32 bits.
const MOST_PAIRS: u64 = 1 << 31;
/// A narrower sweep is over at once, and no order would save a wider one.
const REFINED_WIDTHS: Range<f64> = 18.0..300.0;

#[derive(Clone)]
pub(crate) struct Order {
    pub name: &'static str,
    pub options: Vec<OptionId>,
    /// For each option, a guess at the logarithm of the states after it.
    pub widths: Vec<f32>,
    log_states: f64,
}

impl Order {
    fn new(name: &'static str, options: Vec<OptionId>, widths: Vec<f32>) -> Self {
        let peak = widths.iter().copied().fold(0.0, f32::max);
        let relative: f64 = widths.iter().map(|&width| f64::from(width - peak).exp2()).sum();
        Self { name, options, widths, log_states: f64::from(peak) + relative.max(1.0).log2() }
    }

    /// The work of looking for an order, and the bytes of that or of setting up a sweep. `None`
    /// if a sum of the costs may not fit a word.
    pub fn needs(subproblem: &Subproblem) -> Option<(f64, usize)> {
        let matrix = &*subproblem.matrix;
        let costs: Cost = subproblem.costs.iter().map(|cost| cost.abs()).sum();
        let items = roles(subproblem, true).into_iter().zip(subproblem.totals());
        let cliques = items.filter(|(role, _)| *role == Role::Clique);
        let pairs: u64 = cliques.map(|(_, &size)| u64::from(size).pow(2)).sum();
        let work = 30.0 * pairs as f64 + 200.0 * matrix.options.values().len() as f64;
        (costs < Cost::from(i64::MAX) && pairs <= MOST_PAIRS)
            .then(|| (work, set_up_bytes(matrix, pairs as usize)))
    }

    /// The best of the usual orders, or `None` if the subproblem is too wide for any sweep.
    ///
    /// Stored shards were cut along this order, so it must stay as it is. Better ideas belong in
    /// [`Self::refined`].
    pub fn find(subproblem: &Subproblem, stop: &Stop) -> Result<Option<Self>, Stopped> {
        if Self::needs(subproblem).is_none() {
            return Ok(None);
        }
        let roles = roles(subproblem, true);
        let (neighbours, widths) =
            (Neighbours::new(subproblem, &roles, false), Widths::new(subproblem, &roles));
        let measure =
            if subproblem.matrix.connections.is_empty() { Measure::Rough } else { Measure::Fine };
        Self::narrowest(proposals::usual(&neighbours, stop)?, &widths, measure, stop)
    }

    pub fn is_worth_refining(&self) -> bool {
        REFINED_WIDTHS.contains(&self.log_states)
    }

    /// The best of more orders, with finer widths, if this one is worth refining.
    pub fn refined(&self, subproblem: &Subproblem, stop: &Stop) -> Result<Option<Self>, Stopped> {
        if !self.is_worth_refining() {
            return Ok(None);
        }
        let roles = roles(subproblem, true);
        let neighbours = Neighbours::new(subproblem, &roles, true);
        let own = (self.name, self.options.clone());
        let others = proposals::usual(&neighbours, stop)?.into_iter();
        let all = [own].into_iter().chain(others).chain(proposals::grown(&neighbours));
        Self::narrowest(all, &Widths::new(subproblem, &roles), Measure::Fine, stop)
    }

    fn narrowest(
        proposals: impl IntoIterator<Item = Proposal>,
        widths: &Widths,
        measure: Measure,
        stop: &Stop,
    ) -> Result<Option<Self>, Stopped> {
        let mut best: Option<Self> = None;
        for (name, options) in proposals {
            stop.check()?;
            let Some(widths) = widths.of(&options, measure) else { continue };
            let order = Self::new(name, options, widths);
            // The guess is rough, so a later proposal must be clearly better.
            if best.as_ref().is_none_or(|best| order.log_states < best.log_states - 0.5) {
                best = Some(order);
            }
        }
        Ok(best)
    }

    /// Dead ends and narrow amounts merge more states than the widths foresee, but seldom leave
    /// less than the square root.
    pub fn estimate(&self) -> Estimate {
        Estimate::new(WORK_PER_STATE * (0.75 * self.log_states()).min(450.0).exp2())
    }

    /// The same order for some of the options, which are rising and get new numbers.
    pub(super) fn among(&self, options: &[OptionId]) -> Self {
        let renumber =
            |(option, &width)| Some((options.binary_search(option).ok()? as OptionId, width));
        let (options, widths) = self.options.iter().zip(&self.widths).filter_map(renumber).unzip();
        Self::new(self.name, options, widths)
    }

    /// A guess at the states of all later layers, and of the largest. It goes by how far the
    /// widths overstate this layer, and by `slope`: the bits that each option has lately added.
    pub(super) fn states_after(&self, layer: usize, states: usize, slope: f64) -> (f64, f64) {
        let (now, actual) = (f64::from(self.widths[layer]).max(1.0), (states.max(1) as f64).log2());
        let stride = (self.widths.len() - layer) / 200 + 1;
        let later =
            self.widths[layer + 1..].iter().enumerate().step_by(stride).map(|(ahead, &width)| {
                let growth = (f64::from(width) - now) * (actual / now).min(1.0);
                let by_widths = actual + if growth > 0.0 { 0.7 * growth } else { growth };
                let by_slope = actual + 0.7 * slope * ahead.min(2 * layer) as f64;
                by_widths.max(by_slope.min(actual.midpoint(width.into()))).min(300.0).exp2() + 200.0
            });
        later.fold((0.0, 0.0), |(sum, most), states| {
            (sum + states * stride as f64, states.max(most))
        })
    }

    /// Each option, with a guess at the part of the work that is done after it.
    pub(super) fn progress(&self) -> impl Iterator<Item = (OptionId, f64)> {
        let peak = self.widths.iter().copied().fold(0.0, f32::max);
        let states = move |&width: &f32| (1u64 << 30 >> ((peak - width) as u32).min(30)) as f64;
        let all: f64 = self.widths.iter().map(states).sum();
        let done = self.widths.iter().scan(0.0, move |done, width| {
            *done += states(width);
            Some(*done / all)
        });
        self.options.iter().copied().zip(done)
    }

    /// A guess at the logarithm of the states of all layers.
    pub fn log_states(&self) -> f64 {
        self.log_states
    }
}
