//! Decides the options in a fixed order, a layer at a time, and merges the partial solutions
//! that have the same future (the transfer-matrix, or frontier, method).
//!
//! It counts and optimises without visiting solutions, in time that grows with the number of
//! states and not with the answer.

mod order;
mod program;
mod step;
mod table;
mod values;

use std::sync::PoisonError;

pub(super) use self::order::Order;
use self::program::Program;
use self::table::Table;
use self::values::{CheapestWays, NO_COST, Values, Ways, Witness, number};
use super::job::Job;
use super::root::{Decision, Root};
use super::sink::{Sink, Want, Work};
use super::subproblem::Subproblem;
use crate::matrix::{Cost, OptionId};
use crate::stop::{Stop, Stopped};

/// Any limit allows this much, so that a sweep can always go on.
const LEAST_MEMORY: usize = 16 << 10;

pub(super) enum Swept {
    /// The sink has the root's solutions, but for those in these roots.
    Done(Vec<Root>),
    /// The table passed the memory limit at this option.
    Full(OptionId),
    /// It would take more work than it was given.
    TooSlow,
}

pub(super) struct Sweeper<'a> {
    pub order: &'a Order,
    pub job: &'a Job<'a>,
}

/// What is left of a subproblem at a root.
struct Remainder {
    subproblem: Subproblem<'static>,
    /// The number in the whole subproblem of each option.
    options: Vec<OptionId>,
    order: Vec<OptionId>,
    widths: Vec<f32>,
    budget: Work,
    /// The root's part of the job.
    share: f64,
}

impl Sweeper<'_> {
    /// The best order, unless there is none within `budget` or a sum of costs may not fit a word.
    pub fn order(
        subproblem: &Subproblem,
        budget: f64,
        stop: &Stop,
    ) -> Result<Option<Order>, Stopped> {
        let fits =
            subproblem.costs.iter().map(|cost| cost.abs()).sum::<Cost>() < Cost::from(i64::MAX);
        if fits { Order::find(&subproblem.matrix, budget, stop) } else { Ok(None) }
    }

    /// Sweeps the root, or cuts it in two where its table does not fit.
    pub fn run(&self, root: &Root, sink: &mut Sink) -> Result<Vec<Root>, Stopped> {
        Ok(match self.attempt(root, sink, Work::MAX)? {
            Swept::Done(rest) => rest,
            Swept::Full(option) => vec![
                root.child(&[Decision::Take(option)], 0.3),
                root.child(&[Decision::Exclude(option)], 0.7),
            ],
            Swept::TooSlow => unreachable!("the budget has no end"),
        })
    }

    pub fn attempt(&self, root: &Root, sink: &mut Sink, budget: Work) -> Result<Swept, Stopped> {
        let _turn = self.job.table_turn.lock().unwrap_or_else(PoisonError::into_inner);
        let swept = self.sweep(root, sink, budget);
        sink.advance(0.0);
        swept
    }

    fn sweep(&self, root: &Root, sink: &mut Sink, budget: Work) -> Result<Swept, Stopped> {
        sink.work += 100 * sink.subproblem.matrix.options.values().len() as Work;
        let Some(rest) = self.remainder(root, sink, budget) else {
            return Ok(Swept::Done(Vec::new()));
        };
        let memory = self.job.settings.memory.max(LEAST_MEMORY);
        let taken_cost = rest.subproblem.offset - sink.subproblem.offset;
        let cost_of = |value: &[u64]| Cost::from(NO_COST) - Cost::from(value[0]) + taken_cost;
        if sink.want != Want::Count {
            let mut table = Table::new(Witness::default(), memory);
            return rest.sweep(&mut table, sink, |table, sink| {
                let total = table.total();
                if total[0] == 0 {
                    Vec::new()
                } else {
                    rest.report(root, &table.values.options(&total), cost_of(&total), sink)
                }
            });
        }
        if rest.subproblem.costs.is_empty() {
            return rest.sweep(&mut Table::new(Ways, memory), sink, |table, sink| {
                if taken_cost <= sink.ceiling {
                    sink.add_large(number(&table.total()));
                }
                Vec::new()
            });
        }
        // A count's ceiling is the least cost there is, so only the cheapest can be within it.
        rest.sweep(&mut Table::new(CheapestWays, memory), sink, |table, sink| {
            let total = table.total();
            if cost_of(&total) <= sink.ceiling {
                sink.add_large(number(&total[1..]));
            }
            Vec::new()
        })
    }

    fn remainder(&self, root: &Root, sink: &Sink, budget: Work) -> Option<Remainder> {
        let (subproblem, options) = sink.subproblem.restrict(root.decisions())?;
        let renumber =
            |(option, &width)| Some((options.binary_search(option).ok()? as OptionId, width));
        let (order, widths): (Vec<_>, _) =
            self.order.options.iter().zip(&self.order.widths).filter_map(renumber).unzip();

        Some(Remainder { subproblem, options, order, widths, budget, share: root.share })
    }
}

impl Remainder {
    fn sweep<V: Values>(
        &self,
        table: &mut Table<V>,
        sink: &mut Sink,
        finish: impl FnOnce(&mut Table<V>, &mut Sink) -> Vec<Root>,
    ) -> Result<Swept, Stopped> {
        let mut next_forecast = 256;
        for step in Program::new(&self.subproblem.matrix, &self.order) {
            let layer = step.last;
            if !table.advance(&step, &self.subproblem, sink)? {
                return Ok(Swept::Full(self.options[step.option as usize]));
            }
            if table.states() > 10_000 {
                sink.advance(self.share * layer as f64 / self.widths.len() as f64);
            }
            let mut work = sink.work as f64;
            if table.states() >= next_forecast {
                next_forecast = table.states() * 3 / 2;
                work += self.forecast(layer, table.states()) * table.work_per_state() as f64;
            }
            if self.budget != Work::MAX && work > self.budget as f64 {
                return Ok(Swept::TooSlow);
            }
        }
        Ok(Swept::Done(finish(table, sink)))
    }

    /// A low guess at the states still to come, from the order's widths and how far they
    /// overstate this layer.
    fn forecast(&self, layer: usize, states: usize) -> f64 {
        let (now, actual) = (f64::from(self.widths[layer]).max(1.0), (states as f64).log2());
        let later = self.widths[layer + 1..].iter().map(|&width| {
            let growth = (f64::from(width) - now) * (actual / now).min(1.0);
            (actual + if growth > 0.0 { 0.7 * growth } else { growth }).exp2()
        });
        later.sum()
    }

    /// Gives the sink the cheapest solution. If it wants more, returns roots for all the others:
    /// each agrees with this solution up to some option, and differs there (Lawler, 1972).
    fn report(&self, root: &Root, found: &[OptionId], cost: Cost, sink: &mut Sink) -> Vec<Root> {
        let found: Vec<OptionId> =
            found.iter().map(|&option| self.options[option as usize]).collect();
        let taken = root.decisions().filter(|decision| matches!(decision, Decision::Take(_)));
        let solution: Vec<OptionId> =
            taken.map(Decision::option).chain(found.iter().copied()).collect();
        if sink.want == Want::Cheapest {
            sink.offer(&solution, cost);
            return Vec::new();
        }
        sink.record(&solution, cost);
        if cost > sink.ceiling || sink.is_full() {
            return Vec::new();
        }
        let mut path: Vec<Decision> = found.into_iter().map(Decision::Take).collect();
        let extras = sink.subproblem.restrict(root.decisions().chain(path.iter().copied()));
        path.extend(extras.into_iter().flat_map(|(_, live)| live).map(Decision::Exclude));
        let (end, share) = (root.child(&path, 1.0), root.share / (path.len() + 1) as f64);
        let turn = |(index, decision): (usize, &Decision)| {
            end.turn_off(root.depth() + index, decision.opposite(), share)
        };
        path.iter().enumerate().rev().map(turn).collect()
    }
}
