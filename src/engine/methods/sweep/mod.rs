//! Decides the options in a fixed order, a layer at a time, and merges the partial solutions
//! that have the same future (the transfer-matrix, or frontier, method).
//!
//! It counts and optimises without visiting solutions, in time that grows with the number of
//! states and not with the answer.

mod bucket;
mod connections;
mod cut;
mod diagram;
mod frontier;
mod key;
mod layer;
mod order;
mod pass;
mod phase;
mod program;
mod roles;
mod step;
mod trail;
mod values;

use rustc_hash::FxHashSet;

pub(crate) use self::cut::cut;
pub(crate) use self::diagram::Diagram;
pub(crate) use self::order::Order;
use self::pass::LEAST_MEMORY;
pub(crate) use self::pass::{Pass, Progress};
use crate::engine::method::sink::{Sink, Want, Work};
use crate::engine::method::{Estimate, Lease, Method, Proposal, Step, Task};
use crate::engine::model::root::{Decision, Root};
use crate::engine::{Outline, Strategy};
use crate::matrix::{Cost, OptionId};
use crate::stop::Stopped;

/// Refining an order is this many times the work of finding the usual one.
const REFINING: f64 = 10.0;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let (finding_work, bytes) = Order::needs(&task.subproblem)?;
    let (task, lease, orders) = (task.clone(), task.context.memory.lease(), Vec::new());
    let mut sweep =
        Sweep { task, finding_work, orders, may_refine: false, saved: None, in_hand: None, lease };
    if sweep.task.settings().strategy == Strategy::Sweep {
        sweep.find_usual_order().ok().filter(|()| !sweep.orders.is_empty())?;
        sweep.refine().ok()?;
    } else if bytes > sweep.lease.room().max(4 * LEAST_MEMORY) {
        return None;
    }
    Some(Box::new(sweep))
}

struct Sweep<'m> {
    task: Task<'m>,
    finding_work: f64,
    /// Any refined order and then the usual one, once they have been looked for.
    orders: Vec<Order>,
    /// Whether it is still to look for a refined order.
    may_refine: bool,
    /// An earlier run's table, until there is a pass to take it.
    saved: Option<String>,
    in_hand: Option<Remainder>,
    lease: Lease<'m>,
}

/// What is left of the subproblem at a root.
struct Remainder {
    pass: Pass,
    /// The number in the whole subproblem of each of its options.
    options: Vec<OptionId>,
    taken_cost: Cost,
}

impl Sweep<'_> {
    /// There is none if the task is too wide.
    fn find_usual_order(&mut self) -> Result<(), Stopped> {
        self.orders.extend(Order::find(&self.task.subproblem, &self.task.settings().stop)?);
        self.may_refine = self.orders.iter().any(Order::is_worth_refining);
        Ok(())
    }

    fn refine(&mut self) -> Result<(), Stopped> {
        let Some(usual) = self.orders.first().filter(|_| self.may_refine) else { return Ok(()) };
        // Shards are cut so that they share out the usual order's states, and not those of another.
        let shards = self.task.settings().shard.map_or(1.0, |shard| f64::from(shard.of));
        let pays = |refined: &Order| {
            shards == 1.0 || refined.log_states() + shards.log2() < usual.log_states()
        };
        let refined = usual.refined(&self.task.subproblem, &self.task.settings().stop)?;
        self.orders.splice(..0, refined.filter(pays));
        self.may_refine = false;
        Ok(())
    }

    /// A saved table goes on in the order in which it was made.
    fn begin(&self, root: &Root, sink: &mut Sink) -> Option<Remainder> {
        if let Some(state) = &self.saved {
            for order in &self.orders {
                let mut remainder = self.remainder(order, root, sink)?;
                if remainder.pass.restore(state) {
                    return Some(remainder);
                }
            }
        }
        self.remainder(&self.orders[0], root, sink)
    }

    fn remainder(&self, order: &Order, root: &Root, sink: &mut Sink) -> Option<Remainder> {
        sink.work += 100 * sink.subproblem.matrix.options.values().len() as Work;
        let (rest, options) = sink.subproblem.restrict(root.decisions())?;
        let taken_cost = rest.offset - sink.subproblem.offset;
        let pass = Pass::new(rest, order.among(&options), self.task.context.modulus, sink);
        Some(Remainder { pass, options, taken_cost })
    }
}

impl<'m> Method<'m> for Sweep<'m> {
    fn outline(&self) -> Outline {
        let name = self.orders.first().map_or("in some order", |order| order.name);
        let reason = "it merges partial solutions that have the same future";
        Outline {
            steps: self.orders.first().map(|order| order.log_states().exp2()),
            ..Outline::new("sweep", format!("sweep, with the options {name}"), reason)
        }
    }

    fn estimate(&self) -> Estimate {
        let set_up = self.task.per_entry(100.0);
        match (self.orders.first(), &self.in_hand) {
            (_, Some(remainder)) => remainder.pass.estimate(self.lease.room()),
            // An earlier run thought it worth its turns, and a look will tell.
            _ if self.saved.is_some() => Estimate::new(set_up),
            (Some(order), None) if self.may_refine => {
                let next = REFINING * self.finding_work * self.task.quanta(1e-6);
                // A sweep often wins a count, and there even a hopeless order deserves the try.
                let usual = Estimate { next, ..order.estimate() };
                if self.task.want == Want::Count { Estimate::new(next) } else { usual }
            }
            (Some(order), None) => Estimate { next: set_up, ..order.estimate() },
            (None, None) => Estimate::unexamined(self.finding_work * self.task.quanta(1e-6)),
        }
    }

    fn run(&mut self, root: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        if self.orders.is_empty() {
            self.find_usual_order()?;
            sink.work += self.finding_work as Work;
            return Ok(if self.orders.is_empty() { Step::GaveUp } else { Step::Paused });
        } else if self.may_refine {
            self.refine()?;
            sink.work += (REFINING * self.finding_work) as Work;
            return Ok(Step::Paused);
        }
        if self.in_hand.is_none() {
            (self.in_hand, self.saved) = (self.begin(root, sink), None);
        }
        let Some(remainder) = &mut self.in_hand else {
            return Ok(Step::Done(Vec::new()));
        };
        let rest = match remainder.pass.advance(self.task.context, &mut self.lease, sink)? {
            Progress::Paused => return Ok(Step::Paused),
            Progress::Finished => remainder.finish(root, sink),
            Progress::Full => remainder.halves(root),
        };
        self.in_hand = None;
        self.lease.hold(0);
        Ok(Step::Done(rest))
    }

    fn save(&self) -> Option<String> {
        self.in_hand.as_ref().map(|remainder| remainder.pass.save()).or_else(|| self.saved.clone())
    }

    fn restore(&mut self, state: String) {
        self.saved = Some(state);
    }
}

impl Remainder {
    /// Splits the root at the latest option that it leaves open. With connections, a remainder
    /// still has the options that its root takes.
    fn halves(&self, root: &Root) -> Vec<Root> {
        let decided: FxHashSet<OptionId> = root.decisions().map(Decision::option).collect();
        let options = self.pass.options_so_far().iter().map(|&it| self.options[it as usize]);
        let option = options.rev().find(|option| !decided.contains(option));
        let option = option.expect("without a choice there is one state, and that always fits");
        let halves = [(Decision::Take(option), 0.3), (Decision::Exclude(option), 0.7)];
        halves.map(|(decision, part)| root.child(&[decision], part)).into()
    }

    /// Fills the sink, and returns roots for what else it wants.
    fn finish(&self, root: &Root, sink: &mut Sink) -> Vec<Root> {
        if sink.want != Want::Count {
            let report = |(cost, found): (Cost, Vec<_>)| {
                self.report(root, &found, cost + self.taken_cost, sink)
            };
            return self.pass.cheapest().map(report).unwrap_or_default();
        }
        // A count's cutoff is the least cost there is, so only the cheapest can be within it.
        for (cost, count) in self.pass.counts() {
            if cost + self.taken_cost <= sink.cutoff {
                sink.add_at(cost + self.taken_cost, count);
            }
        }
        Vec::new()
    }

    /// Gives the sink the cheapest solution. If it wants more, returns roots for all the others:
    /// each agrees with this solution up to some option, and differs there (Lawler, 1972).
    fn report(&self, root: &Root, found: &[OptionId], cost: Cost, sink: &mut Sink) -> Vec<Root> {
        let mut decided: FxHashSet<OptionId> = root.decisions().map(Decision::option).collect();
        let found = found.iter().map(|&option| self.options[option as usize]);
        let found: Vec<OptionId> = found.filter(|&option| decided.insert(option)).collect();
        let taken = root.decisions().filter(|decision| matches!(decision, Decision::Take(_)));
        let solution: Vec<OptionId> =
            taken.map(Decision::option).chain(found.iter().copied()).collect();
        if sink.want == Want::Cheapest {
            sink.offer(&solution, cost);
            return Vec::new();
        }
        sink.record(&solution, cost);
        if cost > sink.cutoff || sink.is_full() {
            return Vec::new();
        }
        let mut path: Vec<Decision> = found.into_iter().map(Decision::Take).collect();
        let extras = sink.subproblem.restrict(root.decisions().chain(path.iter().copied()));
        let extras = extras.into_iter().flat_map(|(_, live)| live);
        path.extend(extras.filter(|option| !decided.contains(option)).map(Decision::Exclude));
        let (end, share) = (root.child(&path, 1.0), root.share / (path.len() + 1) as f64);
        let turn = |(index, decision): (usize, &Decision)| {
            end.turn_off(root.depth() + index, decision.opposite(), share)
        };
        path.iter().enumerate().rev().map(turn).collect()
    }
}
