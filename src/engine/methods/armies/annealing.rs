//! Hands one front after another to a different army, to make the smallest army large.
//!
//! A change for the worse is kept with odds that fall as a round goes on (simulated annealing).

use super::Armies;
use crate::engine::Outline;
use crate::engine::method::sink::{Sink, Want, Work};
use crate::engine::method::{Estimate, Method, Proposal, Step, Task};
use crate::engine::model::root::Root;
use crate::matrix::OptionId;
use crate::stop::Stopped;

/// The changes tried for each front in the first round. Each round is a little longer.
const FIRST_ROUND: f64 = 30.0;
const ROUND_GROWTH: f64 = 1.02;
/// The loss that is commonly accepted at the start of a round, as a part of a front's options.
const HEAT: f64 = 0.05;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let armies = Armies::of(&task.subproblem).filter(|armies| armies.fronts.len() > 0)?;
    let mut sizes = vec![0; armies.amounts.len()];
    armies.army_of.iter().for_each(|&army| sizes[army] += 1);
    let is_balanced = !task.matrix().balances.is_empty();
    let need = |&item| if is_balanced { 0 } else { task.matrix().bounds(item).lo as i32 };
    let mut annealing = Annealing {
        trial: task.per_entry(3000.0),
        owners: vec![NOBODY; armies.fronts.len()],
        blocks: vec![0; armies.army_of.len()],
        needs: armies.amounts.iter().map(need).collect(),
        sizes,
        best: -1,
        round: FIRST_ROUND * armies.fronts.len() as f64,
        left: 0.0,
        armies,
    };
    annealing.armies.fronts.values().iter().for_each(|&option| {
        let blocks = &mut annealing.blocks[option as usize];
        annealing.sizes[annealing.armies.army_of[option as usize]] -= i32::from(*blocks == 0);
        *blocks += 1;
    });
    Some(Box::new(annealing))
}

const NOBODY: usize = usize::MAX;

struct Annealing {
    armies: Armies,
    /// By front.
    trial: f64,
    owners: Vec<usize>,
    /// By option: its fronts that are not its army's.
    blocks: Vec<u32>,
    /// By army: the options that it has and needs.
    sizes: Vec<i32>,
    needs: Vec<i32>,
    /// The most that every army has had to spare.
    best: i32,
    /// The changes in this round, and those still to try.
    round: f64,
    left: f64,
}

impl Annealing {
    fn hand_over(&mut self, front: usize, to: usize) {
        let from = std::mem::replace(&mut self.owners[front], to);
        for &option in &self.armies.fronts[front as u32] {
            let (army, blocks) =
                (self.armies.army_of[option as usize], &mut self.blocks[option as usize]);
            let was_free = *blocks == 0;
            *blocks = *blocks + u32::from(army == from) - u32::from(army == to);
            self.sizes[army] += i32::from(*blocks == 0) - i32::from(was_free);
        }
    }

    fn spares(&self) -> impl Iterator<Item = i32> {
        self.sizes.iter().zip(&self.needs).map(|(size, need)| size - need)
    }

    /// The smallest army alone would not see most changes. A mean of inverse cubes sees them all, and
    /// still cares most for the smallest.
    fn merit(&self) -> f64 {
        let most = self.needs.iter().copied().max().unwrap_or(0);
        let inverses = self.spares().map(|spare| f64::from(spare + most + 1).powi(-3));
        (inverses.sum::<f64>() / self.sizes.len() as f64).cbrt().recip()
    }

    fn offer(&self, sink: &mut Sink) {
        let (subproblem, matrix) = (sink.subproblem, &sink.subproblem.matrix);
        let bounds = self.armies.amounts.iter().map(|&item| matrix.bounds(item));
        let common = bounds.clone().fold(self.best as u32, |common, bounds| common.min(bounds.hi));
        let sizes =
            bounds.map(|bounds| if matrix.balances.is_empty() { bounds.lo } else { common });
        let available = matrix.option_ids().filter(|&option| self.blocks[option as usize] == 0);
        let options: Vec<OptionId> = self.armies.muster(subproblem, available, sizes.collect());
        sink.work += 4 * (matrix.items.len() + matrix.option_count()) as Work;
        if matrix.is_solution(&options) {
            sink.record(&options, subproblem.total_cost(&options));
        }
    }
}

impl<'m> Method<'m> for Annealing {
    fn outline(&self) -> Outline {
        Outline::new("annealing", "annealing of tints", "only different armies clash")
    }

    fn estimate(&self) -> Estimate {
        Estimate::on_trial(self.trial, 0.0)
    }

    fn run(&mut self, _: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        let (fronts, armies) = (self.owners.len(), self.sizes.len());
        let length = self.armies.fronts.values().len() / fronts;
        let mut merit = self.merit();
        loop {
            if self.left <= 0.0 {
                (0..fronts).for_each(|front| self.hand_over(front, sink.rng.index(armies)));
                self.round *= ROUND_GROWTH;
                (self.left, merit) = (self.round, self.merit());
            }
            self.left -= 1.0;
            let front = sink.rng.index(fronts);
            let owner = self.owners[front];
            self.hand_over(front, (owner + 1 + sink.rng.index(armies - 1)) % armies);
            let (changed, heat) = (self.merit(), HEAT * length as f64 * self.left / self.round);
            let spare = self.spares().min().unwrap_or(0);
            if spare > self.best {
                self.best = spare;
                self.offer(sink);
            }
            if changed >= merit + heat * sink.rng.fraction().ln() {
                merit = changed;
            } else {
                self.hand_over(front, owner);
            }
            sink.work += 60 + 5 * length as Work;
            sink.steps += 1;
            sink.poll()?;
            if sink.want != Want::Cheapest && sink.is_full() {
                return Ok(Step::GaveUp);
            } else if sink.is_spent() {
                return Ok(Step::Paused);
            }
        }
    }
}
