//! A first solution without a search, so that a large problem has one to prune with and to show.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::method::once::{Finding, once};
use crate::engine::method::sink::Want;
use crate::engine::method::{Proposal, Task};
use crate::engine::model::partial::Partial;
use crate::engine::model::shape::is_covering;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::random::hash_pair;
use crate::engine::{Outline, Settings};
use crate::matrix::{Cost, Entry, Matrix, OptionId};
use crate::stop::{Stop, Stopped};

/// Options between two looks at the stop signal.
const POLL_INTERVAL: usize = 1024;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let outline = || Outline::new("greedy", "a greedy solution", "no solution can be better");
    let solve = |subproblem: &Subproblem, settings: &Settings| {
        Ok(cheap_solution(subproblem, settings.seed, &settings.stop)?
            .map_or(Finding::Nothing, Finding::Solution))
    };
    let is_cover = task.want == Want::First(1) && is_covering(task.matrix());
    (task.want == Want::Cheapest || is_cover).then(|| once(task, 20.0, outline, solve))
}

/// Meets the needs as cheaply as it can, then adds what lowers the cost. It never goes back, so
/// it may find nothing.
pub(crate) fn cheap_solution(
    subproblem: &Subproblem,
    seed: u64,
    stop: &Stop,
) -> Result<Option<Vec<OptionId>>, Stopped> {
    let matrix = &*subproblem.matrix;
    let mut needed = Selection::new(subproblem);
    if !needed.meet_needs(seed, stop)? {
        return Ok(None);
    }
    needed.drop_spares();
    stop.check()?;
    if subproblem.cost_floor() == 0 {
        return Ok(Some(needed.taken()).filter(|options| matrix.is_solution(options)));
    }
    let clashes = |option: OptionId| {
        let items = matrix.options[option].iter().map(|entry| entry.item);
        let cliques = items.filter(|&item| matrix.bounds(item).hi == 1);
        cliques.map(|item| u64::from(subproblem.totals()[item as usize]) - 1).sum::<u64>()
    };
    // The given order finds tight packings of small shapes; few clashes first suits long ones.
    let in_order = needed.clone().add_gains(|_| 1, stop)?;
    let lonely_first = needed.add_gains(|option| 1 + clashes(option), stop)?;
    let solutions = [in_order, lonely_first].into_iter();
    let solutions = solutions.filter(|options| matrix.is_solution(options));
    Ok(solutions.min_by_key(|options| subproblem.total_cost(options)))
}

/// A cost divided by `among`, with enough fraction to compare.
fn cost_each(cost: Cost, among: u64) -> Cost {
    cost.saturating_mul(1 << 24) / Cost::from(among)
}

#[derive(Clone)]
struct Selection<'m> {
    subproblem: &'m Subproblem<'m>,
    matrix: &'m Matrix,
    partial: Partial<'m>,
    is_taken: Vec<bool>,
}

impl<'m> Selection<'m> {
    fn new(subproblem: &'m Subproblem) -> Self {
        let matrix = &*subproblem.matrix;
        Self {
            subproblem,
            matrix,
            partial: Partial::new(matrix),
            is_taken: vec![false; matrix.option_count()],
        }
    }

    fn take(&mut self, option: OptionId) {
        self.partial.add(option);
        self.is_taken[option as usize] = true;
    }

    fn taken(&self) -> Vec<OptionId> {
        self.matrix.option_ids().filter(|&option| self.is_taken[option as usize]).collect()
    }

    /// Lower is better, and it only rises as others are taken. `None` if the option meets no need.
    fn offer(&self, option: OptionId, seed: u64) -> Option<(Cost, Reverse<u64>, u32, OptionId)> {
        self.partial.fits(option).then_some(())?;
        let items = self.matrix.options[option].iter().map(|entry| entry.item);
        let needs = items.filter(|&item| self.partial.times(item) < self.matrix.bounds(item).lo);
        let (needs, cost) = (needs.count() as u64, self.subproblem.cost(option));
        let price = || cost_each(cost, if cost > 0 { needs } else { 1 });
        // Without a seed, ties go by the given order, which gives regular and so tight covers.
        let lot = if seed == 0 { 0 } else { hash_pair(seed, option.into()) as u32 };
        (needs > 0).then(|| (price(), Reverse(needs), lot, option))
    }

    /// Chvátal's greedy cover. False if some need is left.
    fn meet_needs(&mut self, seed: u64, stop: &Stop) -> Result<bool, Stopped> {
        let offers = self.matrix.option_ids().filter_map(|option| self.offer(option, seed));
        let mut offers: BinaryHeap<_> = offers.map(Reverse).collect();
        for turn in 0.. {
            let Some(Reverse(old @ (.., option))) = offers.pop() else { break };
            match self.offer(option, seed) {
                Some(new) if new == old => self.take(option),
                new => offers.extend(new.map(Reverse)),
            }
            if turn % POLL_INTERVAL == 0 {
                stop.check()?;
            }
        }
        let mut items = self.matrix.item_ids();
        Ok(items.all(|item| self.partial.times(item) >= self.matrix.bounds(item).lo))
    }

    /// Later options can meet all the needs that an earlier one was taken for.
    fn drop_spares(&mut self) {
        let mut taken = self.taken();
        taken.sort_by_key(|&option| Reverse(self.subproblem.cost(option)));
        for option in taken.into_iter().filter(|&option| self.subproblem.cost(option) > 0) {
            let is_spare = |entry: &Entry| {
                self.partial.times(entry.item) - entry.weight() >= self.matrix.bounds(entry.item).lo
            };
            if self.matrix.options[option].iter().all(is_spare) {
                self.partial.remove(option);
                self.is_taken[option as usize] = false;
            }
        }
    }

    /// Adds each option of negative cost that fits, first those that gain most for their `size`.
    fn add_gains(
        mut self,
        size: impl Fn(OptionId) -> u64,
        stop: &Stop,
    ) -> Result<Vec<OptionId>, Stopped> {
        let Self { subproblem, matrix, .. } = self;
        let is_gain =
            |&option: &OptionId| subproblem.cost(option) < 0 && !self.is_taken[option as usize];
        let mut gains: Vec<OptionId> = matrix.option_ids().filter(is_gain).collect();
        stop.check()?;
        gains.sort_by_cached_key(|&option| cost_each(subproblem.cost(option), size(option)));
        for chunk in gains.chunks(POLL_INTERVAL) {
            stop.check()?;
            for &option in chunk {
                if self.partial.fits(option) {
                    self.take(option);
                }
            }
        }
        Ok(self.taken())
    }
}
