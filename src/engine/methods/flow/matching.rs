//! Where each option joins an item of one side to an item of the other, a solution is a flow.
//!
//! Items are nodes, whose bounds are those of their arcs from the source or to the sink, and each
//! option is an arc for one unit. An item that all options hold bounds the whole flow. The units
//! that a lower bound asks for earn more than all costs together, so the cheapest flow has them if
//! any has. It is found by the primal-dual method: Dijkstra's algorithm moves the nodes' prices
//! until some path is free, and then all free paths are filled at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::network::{Network, sides};
use crate::engine::Outline;
use crate::engine::method::sink::{Sink, Work};
use crate::engine::method::{Estimate, Lease, Method, Proposal, Step, Task};
use crate::engine::model::root::Root;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::random::Rng;
use crate::matrix::{Bounds, Cost, ItemId, Lists, Mark, OptionId};
use crate::stop::{Stop, Stopped};

const BYTES_PER_OPTION: usize = 160;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let (task, memory) = (task.clone(), task.context.memory.lease());
    let rng = Rng::with_seed(task.settings().seed);
    Some(Box::new(Matching { task, memory, flow: None, rng }))
}

/// What an item is in the network.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Its bounds cannot be broken.
    Idle,
    Node,
    /// It bounds the whole flow.
    Total,
    Bars,
    /// It needs all its holders.
    Forces,
}

fn roles(subproblem: &Subproblem) -> Vec<Role> {
    let matrix = &*subproblem.matrix;
    let role = |(&Bounds { lo, hi }, &supply): (&Bounds, &u32)| match () {
        () if lo == 0 && hi >= supply => Role::Idle,
        () if hi == 0 => Role::Bars,
        () if lo >= supply => Role::Forces,
        () if supply as usize == matrix.option_count() => Role::Total,
        () => Role::Node,
    };
    matrix.items.iter().zip(subproblem.totals()).map(role).collect()
}

struct Flow {
    network: Network,
    /// Of each arc, and the negative for its reverse.
    costs: Vec<Cost>,
    /// With these, no arc that has room costs less than nothing.
    prices: Vec<Cost>,
    source: u32,
    sink: u32,
}

impl Flow {
    /// The options are the first arcs. `None` if the matrix is not of this kind.
    fn of(subproblem: &Subproblem) -> Option<Self> {
        let (matrix, roles) = (&*subproblem.matrix, roles(subproblem));
        let role = |item: ItemId| roles[item as usize];
        let items = |option: OptionId| matrix.options[option].iter().map(|entry| entry.item);
        let nodes = |option| items(option).filter(|&item| role(item) == Role::Node);
        let mut pairs = Vec::new();
        for option in matrix.option_ids() {
            let entries = &matrix.options[option];
            let mut binding = entries.iter().filter(|entry| role(entry.item) != Role::Idle);
            let mut ends = nodes(option);
            pairs.extend(ends.next().zip(ends.next()));
            if ends.next().is_some() || binding.any(|entry| entry.mark != Mark::PLAIN) {
                return None;
            }
        }
        let is_left = sides(matrix.items.len(), &pairs)?;
        let [source, drain, sink] = [0, 1, 2].map(|index| matrix.items.len() as u32 + index);
        let reward = 1 + subproblem.costs.iter().map(|cost| cost.abs()).sum::<Cost>();
        // Far more than any matrix within the limits needs, and safe to add up along any path.
        (reward < 1 << 92).then_some(())?;
        let mut arcs: Vec<(u32, u32, Cost, Cost)> = Vec::with_capacity(matrix.option_count());
        for option in matrix.option_ids() {
            let end = |left| nodes(option).find(|&item| is_left[item as usize] == left);
            let has = |wanted| Cost::from(items(option).any(|item| role(item) == wanted));
            let cost = subproblem.cost(option) - reward * has(Role::Forces);
            let (from, to) = (end(true).unwrap_or(source), end(false).unwrap_or(drain));
            arcs.push((from, to, 1 - has(Role::Bars), cost));
        }
        let mut bound = |from, to, Bounds { lo, hi }| {
            arcs.push((from, to, lo.into(), -reward));
            arcs.push((from, to, hi.saturating_sub(lo).into(), 0));
        };
        let mut total = Bounds { lo: 0, hi: Bounds::UNLIMITED };
        for (item, &bounds) in matrix.item_ids().zip(&matrix.items) {
            match role(item) {
                Role::Node if is_left[item as usize] => bound(source, item, bounds),
                Role::Node => bound(item, drain, bounds),
                Role::Total => {
                    total = Bounds { lo: total.lo.max(bounds.lo), hi: total.hi.min(bounds.hi) };
                }
                _ => {}
            }
        }
        bound(drain, sink, total);
        // A path has at most four arcs, so as many rounds give each node its distance.
        let mut prices = vec![0; sink as usize + 1];
        for &(from, to, _, cost) in (0..4).flat_map(|_| &arcs).filter(|arc| arc.2 > 0) {
            prices[to as usize] = prices[to as usize].min(prices[from as usize] + cost);
        }
        let network = Network::new(sink + 1, arcs.iter().map(|arc| (arc.0, arc.1, arc.2)));
        let costs = arcs.iter().flat_map(|arc| [arc.3, -arc.3]).collect();
        Some(Self { network, costs, prices, source, sink })
    }

    fn reduced_cost(&self, tail: u32, arc: u32) -> Cost {
        let head = self.network.heads[arc as usize];
        self.costs[arc as usize] + self.prices[tail as usize] - self.prices[head as usize]
    }

    /// Makes the cheapest path free. False if there is none.
    fn move_prices(&mut self) -> bool {
        let mut distances = vec![Cost::MAX; self.prices.len()];
        distances[self.source as usize] = 0;
        let mut queue = BinaryHeap::from([Reverse((0, self.source))]);
        while let Some(Reverse((distance, node))) = queue.pop() {
            if distance >= distances[self.sink as usize] {
                break;
            } else if distance > distances[node as usize] {
                continue;
            }
            for &arc in &self.network.leaving[node] {
                let head = self.network.heads[arc as usize];
                let further = distance + self.reduced_cost(node, arc);
                if self.network.room[arc as usize] > 0 && further < distances[head as usize] {
                    debug_assert!(further >= distance);
                    distances[head as usize] = further;
                    queue.push(Reverse((further, head)));
                }
            }
        }
        let most = distances[self.sink as usize];
        let has_path = most < Cost::MAX;
        for (price, distance) in self.prices.iter_mut().zip(distances).filter(|_| has_path) {
            *price += distance.min(most);
        }
        has_path
    }

    /// Fills the cheapest paths. False if none lowers the cost.
    fn improve(&mut self, rng: &mut Rng, stop: &Stop) -> Result<bool, Stopped> {
        if !self.move_prices()
            || self.prices[self.sink as usize] >= self.prices[self.source as usize]
        {
            return Ok(false);
        }
        let flow = &*self;
        let free = |node: u32| {
            let arcs = flow.network.leaving[node].iter().copied();
            arcs.filter(move |&arc| flow.reduced_cost(node, arc) == 0)
        };
        // The order of the arcs decides which of equally cheap flows is found.
        let (mut open, mut arcs) = (Lists::default(), Vec::new());
        for node in 0..=self.sink {
            arcs.extend(free(node));
            rng.shuffle(&mut arcs);
            open.push(arcs.drain(..));
        }
        self.network.fill((self.source, self.sink), &open, stop)?;
        Ok(true)
    }
}

struct Matching<'m> {
    task: Task<'m>,
    memory: Lease<'m>,
    flow: Option<Flow>,
    rng: Rng,
}

impl<'m> Method<'m> for Matching<'m> {
    fn outline(&self) -> Outline {
        Outline::new("matching", "cheapest flow", "each option joins items of two sides")
    }

    fn estimate(&self) -> Estimate {
        let round = self.task.per_entry(5.0);
        Estimate { next: round, ..Estimate::new(round) }
    }

    fn run(&mut self, _: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        let (subproblem, matrix) = (sink.subproblem, self.task.matrix());
        if self.flow.is_none() && self.memory.hold(BYTES_PER_OPTION * matrix.option_count()) {
            self.flow = Flow::of(subproblem);
        }
        sink.work += self.task.per_entry(1.0) as Work;
        let Some(flow) = &mut self.flow else {
            return Ok(Step::GaveUp);
        };
        while flow.improve(&mut self.rng, &self.task.settings().stop)? {
            sink.work += 8 * flow.costs.len() as Work;
            sink.steps += 1;
            if sink.is_spent() {
                return Ok(Step::Paused);
            }
        }
        let carries = |&option: &OptionId| flow.network.room[2 * option as usize + 1] > 0;
        let options: Vec<OptionId> = matrix.option_ids().filter(carries).collect();
        if matrix.is_solution(&options) {
            sink.record(&options, subproblem.total_cost(&options));
        }
        Ok(Step::Done(Vec::new()))
    }
}
