//! Local search that stays cheaper than the best solution, and mends one broken bound at a time.
//!
//! Bounds that stay broken grow heavier, so the search turns to them at the expense of easy ones.
//! It follows the row weighting of Gao and others (2015) for covers, and knows only bounds and
//! costs, so that it serves packings and mixtures as well.

use super::violations::{Bag, Flip, Violations, flip_to};
use crate::engine::Outline;
use crate::engine::method::sink::{Sink, Work};
use crate::engine::method::{Estimate, Lease, Method, Proposal, Step, Task};
use crate::engine::model::root::Root;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Cost, OptionId};
use crate::stop::Stopped;

/// A step chooses among at most so many ways to lower the cost.
const MOST_COMPARED: usize = 3000;
/// A flip is not undone for a random number of steps, up to this.
const LONGEST_TABU: u64 = 3;
/// Its tables have a place for each unit of a weight.
const HEAVIEST: u32 = 64;
const BYTES_PER_ENTRY: usize = 64;
/// The work, for each entry of the matrix, that shows whether it is of any use.
const TRIAL: f64 = 700.0;
/// With more placements than this a proof is unlikely, so it is the best solution that matters.
const MOST_PROVABLE: usize = 1000;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let weights = task.matrix().options.values().iter().map(|entry| entry.weight());
    (weights.max() <= Some(HEAVIEST)).then_some(())?;
    let subproblem = &task.subproblem;
    // Where items partition the options, the bounded search finds better solutions than this does.
    let trial = match subproblem.costs.is_empty() {
        false if subproblem.partition().is_some() => 0.0,
        false if task.matrix().placement_ids().len() > MOST_PROVABLE => f64::INFINITY,
        _ => task.per_entry(TRIAL),
    };
    let memory = task.context.memory.lease();
    Some(Box::new(Weighting { task: task.clone(), trial, memory, walk: None }))
}

struct Walk {
    violations: Violations,
    cost: Cost,
    /// The possible flips that lower the cost.
    savings: Bag,
    /// By option: one over the size of its cost, and the step of its last flip.
    scales: Vec<f32>,
    flipped_at: Vec<u64>,
    steps: u64,
    /// The smallest size of a cost, other than 0.
    least_cost: Cost,
    /// The cost of the last solution that it found or started from.
    known: Cost,
}

impl Walk {
    fn new(subproblem: &Subproblem) -> Self {
        let matrix = &*subproblem.matrix;
        let sizes = || matrix.option_ids().map(|option| subproblem.cost(option).abs());
        let least = sizes().filter(|&size| size > 0).min().unwrap_or(1);
        let mut savings = Bag::new(2 * matrix.option_count());
        for option in matrix.option_ids() {
            savings.set(flip_to(option, true), subproblem.cost(option) < 0);
        }
        Self {
            violations: Violations::new(matrix, subproblem.occurrences()),
            cost: 0,
            savings,
            scales: sizes().map(|size| 1.0 / size.max(least) as f32).collect(),
            flipped_at: vec![0; matrix.option_count()],
            steps: 2 * LONGEST_TABU,
            least_cost: least,
            known: Cost::MAX,
        }
    }

    fn flip(&mut self, flip: Flip, subproblem: &Subproblem) {
        let cost = subproblem.cost(flip / 2) * if flip & 1 == 1 { 1 } else { -1 };
        self.violations.flip(flip);
        self.cost += cost;
        self.savings.set(flip, false);
        self.savings.set(flip ^ 1, cost > 0);
        self.flipped_at[flip as usize / 2] = self.steps;
    }

    fn jump(&mut self, solution: &[OptionId], subproblem: &Subproblem) {
        for option in subproblem.matrix.option_ids() {
            let flip = flip_to(option, solution.binary_search(&option).is_ok());
            if self.violations.can_flip(flip) {
                self.flip(flip, subproblem);
            }
        }
        self.known = self.cost;
    }

    /// The flip that does least harm for its cost, and of those the one that has waited longest.
    /// One that would undo a flip of the last `tabu` steps comes last.
    fn best(&self, flips: impl Iterator<Item = Flip>, tabu: u64) -> Option<Flip> {
        let (mut best, mut least, mut oldest) = (None, f32::INFINITY, u64::MAX);
        for flip in flips {
            let option = flip as usize / 2;
            let harm = self.violations.effects[flip as usize] as f32 * self.scales[option];
            if harm <= least {
                let flipped_at = self.flipped_at[option];
                let harm = if flipped_at + tabu > self.steps { f32::MAX } else { harm };
                if (harm, flipped_at) < (least, oldest) {
                    (best, least, oldest) = (Some(flip), harm, flipped_at);
                }
            }
        }
        best
    }

    fn tabu(sink: &mut Sink) -> u64 {
        2 + sink.rng.below(LONGEST_TABU)
    }

    /// False if the cost can fall no further.
    fn save(&mut self, tabu: u64, sink: &mut Sink) -> bool {
        let savings = &self.savings.members;
        let looks = savings.len().min(MOST_COMPARED);
        let start = sink.rng.index(savings.len().max(1));
        let (wrapped, from_start) = savings.split_at(start);
        let direct = looks.min(from_start.len());
        let best =
            self.best(from_start[..direct].iter().chain(&wrapped[..looks - direct]).copied(), tabu);
        sink.work += 20 + 2 * looks as Work;
        best.map(|flip| self.flip(flip, sink.subproblem)).is_some()
    }

    /// False if some bound cannot be kept at all.
    fn mend(&mut self, sink: &mut Sink) -> bool {
        let broken = &self.violations.broken.members;
        let remedies = self.violations.remedies(broken[sink.rng.index(broken.len())]);
        sink.work += 20 + 2 * remedies.len() as Work;
        let possible = remedies.filter(|&flip| self.violations.can_flip(flip));
        let best = self.best(possible, Self::tabu(sink));
        best.map(|flip| self.flip(flip, sink.subproblem)).is_some()
    }

    /// False if there is nothing more to find.
    fn step(&mut self, sink: &mut Sink) -> bool {
        sink.work += std::mem::take(&mut self.violations.work);
        let is_solution = self.violations.broken.members.is_empty();
        if self.cost > sink.cutoff {
            return self.save(1, sink);
        } else if is_solution {
            let is_taken = |&option: &OptionId| self.violations.is_taken[option as usize];
            let options: Vec<_> = sink.subproblem.matrix.option_ids().filter(is_taken).collect();
            debug_assert!(sink.subproblem.matrix.is_solution(&options));
            sink.work += self.scales.len() as Work;
            sink.record(&options, self.cost);
            self.known = self.cost;
            return !sink.is_full();
        }
        self.violations.reweigh();
        self.steps += 1;
        // Making room first lets the mending flip be the one that sees the whole exchange.
        if sink.cutoff - self.cost < self.least_cost {
            self.save(Self::tabu(sink), sink);
        }
        self.violations.broken.members.is_empty() || self.mend(sink)
    }
}

struct Weighting<'m> {
    task: Task<'m>,
    trial: f64,
    memory: Lease<'m>,
    walk: Option<Walk>,
}

impl<'m> Method<'m> for Weighting<'m> {
    fn outline(&self) -> Outline {
        Outline::new("weighting", "local search", "bounds that stay broken grow heavier")
    }

    fn estimate(&self) -> Estimate {
        let setup = if self.walk.is_none() { self.task.per_entry(50.0) } else { 0.0 };
        Estimate::on_trial(self.trial, setup + self.task.quanta(0.5))
    }

    fn run(&mut self, _: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        let (subproblem, matrix) = (sink.subproblem, self.task.matrix());
        let size = matrix.options.values().len() + matrix.option_count();
        if !self.memory.hold(BYTES_PER_ENTRY * size) {
            return Ok(Step::GaveUp);
        }
        let walk = self.walk.get_or_insert_with(|| {
            sink.work += self.task.per_entry(30.0) as Work;
            Walk::new(subproblem)
        });
        if let Some(best) = sink.incumbent.filter(|best| subproblem.total_cost(best) < walk.known) {
            walk.jump(best, subproblem);
        }
        loop {
            if !walk.step(sink) {
                return Ok(Step::GaveUp);
            }
            sink.steps += 1;
            sink.poll()?;
            if sink.is_spent() {
                return Ok(Step::Paused);
            }
        }
    }
}
