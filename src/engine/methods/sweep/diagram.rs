//! A whole sweep as a decision diagram: its states are the nodes, and its moves the edges.
//!
//! Each path from the first layer to the last is a solution, and the sweep has counted the paths
//! that lead to each node. So going backwards finds the solution with a given number. Counting
//! the paths that lead on from each node as well gives the solutions that use each edge.
//!
//! Only some layers are stored. A walk backwards makes the others again, a segment at a time,
//! which costs one more sweep and needs about the square root of the memory.

use std::ops::Range;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::bucket::{Bucket, Dense, Edge, Failure, Terms};
use super::layer::{Layer, Shape};
use super::order::Order;
use super::program::{Program, Totals};
use super::step::{MOST_MOVES, Move, Step};
use super::values::{Kind, add, add_product, number};
use crate::engine::method::sink::Work;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::OptionId;
use crate::stop::{Pace, Stop, Stopped};

/// The solutions of a subproblem, or the cheapest ones if it has costs.
pub(crate) struct Diagram {
    kind: Kind,
    option_count: usize,
    /// For each option that the steps decide, its number in the subproblem.
    options: Vec<OptionId>,
    steps: Vec<Step>,
    /// The first step of each segment, and the layer before it.
    segments: Vec<(usize, Layer)>,
    /// The nodes of the last layer at which solutions end, with their numbers of solutions.
    ends: Vec<(Node, BigUint)>,
    total: BigUint,
}

/// A state of a layer, and one of its degrees.
#[derive(Clone, Copy)]
struct Node {
    state: u32,
    degree: i64,
}

/// One step, with the layers on either side of it.
struct Level<'d> {
    kind: Kind,
    moves: &'d [Move],
    /// By move.
    edges: &'d [Vec<Edge>],
    before: &'d Layer,
    after: &'d Layer,
}

impl Diagram {
    /// `None` if the subproblem has balances, or if the diagram and a walk through it would need
    /// more than about so many bytes.
    pub fn new(
        subproblem: &Subproblem,
        most_bytes: usize,
        stop: &Stop,
    ) -> Result<Option<Self>, Stopped> {
        let fits = Order::needs(subproblem).is_some_and(|(_, bytes)| bytes <= most_bytes);
        if !fits || !subproblem.matrix.balances.is_empty() {
            return Ok(None);
        }
        let mut diagram = Self {
            kind: if subproblem.costs.is_empty() { Kind::Ways } else { Kind::CheapestWays },
            option_count: subproblem.matrix.option_count(),
            options: Vec::new(),
            steps: Vec::new(),
            segments: Vec::new(),
            ends: Vec::new(),
            total: BigUint::ZERO,
        };
        let Some((rest, options)) = subproblem.restrict(std::iter::empty()) else {
            return Ok(Some(diagram));
        };
        let Some(order) = Order::find(subproblem, stop)? else { return Ok(None) };
        let order = order.refined(subproblem, stop)?.unwrap_or(order).among(&options);
        diagram.options = options;
        match diagram.sweep(Program::new(&rest, &order.options, Totals::Ignored), most_bytes, stop)
        {
            Ok(()) => Ok(Some(diagram)),
            Err(Failure::Large) => Ok(None),
            Err(Failure::Stopped) => Err(Stopped),
        }
    }

    fn sweep(&mut self, program: Program, most_bytes: usize, stop: &Stop) -> Result<(), Failure> {
        let mut bucket = Bucket::default();
        bucket.layer = Layer::first(self.kind);
        // What is stored, and what a walk needs for the segment in hand and for the largest.
        let (mut stored, mut segment, mut largest) = (program.bytes(), usize::MAX, 0);
        let mut program = program.peekable();
        while let Some(mut step) = program.next() {
            let most_moves = (bucket.layer.states() / 16).clamp(4, MOST_MOVES);
            while program.peek().is_some_and(|next| step.absorb(next, most_moves)) {
                program.next();
            }
            if segment > stored {
                self.segments.push((self.steps.len(), bucket.layer.clone()));
                (stored, segment) = (stored + bucket.layer.bytes(), 0);
            }
            let room = most_bytes.checked_sub(stored.saturating_add(largest));
            self.advance(&mut bucket, &step, room.ok_or(Failure::Large)?, stop)?;
            segment += bucket.layer.bytes() + bucket.edge_count * size_of::<Edge>();
            // The counts that go backwards take two more layers, of longer numbers.
            largest = largest.max(segment.saturating_add(bucket.layer.bytes().saturating_mul(4)));
            stored += step.bytes();
            self.steps.push(step);
            if bucket.layer.records.is_empty() {
                break;
            }
        }
        let last = &bucket.layer;
        let nodes = (0..last.states() as u32)
            .flat_map(|state| last.shape.degrees.clone().map(move |degree| Node { state, degree }));
        let split = |node: Node| self.kind.split(last.value(node.state, node.degree));
        let best = nodes.clone().map(|node| split(node).0).max();
        let cheapest = nodes.filter(|&node| Some(split(node).0) == best);
        self.ends = cheapest.map(|node| (node, number(split(node).1))).collect();
        self.total = self.ends.iter().map(|(_, count)| count).sum();
        Ok(())
    }

    fn advance(
        &self,
        bucket: &mut Bucket,
        step: &Step,
        most_bytes: usize,
        stop: &Stop,
    ) -> Result<(), Failure> {
        bucket.reshape(Shape { words: step.words(), ..bucket.layer.shape.clone() });
        let terms = Terms {
            kind: self.kind,
            dense: Dense::whole(step.bits, bucket.layer.states()),
            most_states: 1 << 30,
            most_bytes,
            most_work: Work::MAX,
            stop,
        };
        bucket.advance(std::slice::from_ref(step), terms)
    }

    /// Visits the levels from the last to the first.
    fn walk_back(
        &self,
        stop: &Stop,
        mut visit: impl FnMut(&Level) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let (mut end, mut bucket) = (self.steps.len(), Bucket::default());
        for (start, first) in self.segments.iter().rev() {
            let steps = &self.steps[*start..end];
            let (mut layers, mut edges) = (vec![first.clone()], Vec::new());
            bucket.layer.clone_from(first);
            for step in steps {
                bucket.edges = Some(Vec::new());
                // The step has fitted once, so only the stop can end it.
                self.advance(&mut bucket, step, usize::MAX, stop).map_err(|_| Stopped)?;
                edges.extend(bucket.edges.take());
                layers.push(bucket.layer.clone());
            }
            for ((step, edges), sides) in steps.iter().zip(&edges).zip(layers.windows(2)).rev() {
                let (before, after) = (&sides[0], &sides[1]);
                visit(&Level { kind: self.kind, moves: &step.moves, edges, before, after })?;
            }
            end = *start;
        }
        Ok(())
    }

    #[cfg(test)]
    pub fn total(&self) -> &BigUint {
        &self.total
    }

    /// By option: the number of solutions that have it.
    pub fn option_counts(&self, stop: &Stop) -> Result<Vec<BigUint>, Stopped> {
        let mut counts = vec![BigUint::ZERO; self.option_count];
        // No count of paths to or from a node passes the total, unless it is multiplied by 0.
        let width = self.total.iter_u64_digits().len().max(1);
        let onwards_from = |layer: &Layer| {
            let shape = Shape { words: 1, width, degrees: layer.shape.degrees.clone() };
            Layer { records: vec![0; layer.states() * shape.record()], shape }
        };
        let (mut onwards, pace) = (None, Pace::new(stop));
        self.walk_back(stop, |level| {
            let after = onwards.take().unwrap_or_else(|| {
                let mut last = onwards_from(level.after);
                self.ends.iter().for_each(|(end, _)| last.value_mut(end.state, end.degree)[0] = 1);
                last
            });
            let before = onwards.insert(onwards_from(level.before));
            for (each, edges) in level.moves.iter().zip(level.edges) {
                let (mut through, degrees) = (vec![0; width], level.degrees(each));
                for &edge in edges {
                    for degree in degrees.clone() {
                        let Some(paths) = level.paths(each, edge, degree) else { continue };
                        let further = after.value(edge.to, degree + each.rise);
                        add(before.value_mut(edge.from, degree), further);
                        if !each.taken.is_empty() {
                            add_product(&mut through, paths, further);
                        }
                    }
                    pace.advance(1)?;
                }
                for &option in &each.taken {
                    counts[self.options[option as usize] as usize] += number(&through);
                }
            }
            Ok(())
        })?;
        Ok(counts)
    }

    /// The solution with each of these numbers, which are below the total. Each call walks through
    /// the whole diagram once, so ask for all of them together.
    pub fn solutions(
        &self,
        indices: &[BigUint],
        stop: &Stop,
    ) -> Result<Vec<Vec<OptionId>>, Stopped> {
        // Each is at a node, and wants the path to it that has a certain number.
        let mut walkers: Vec<(Node, BigUint)> = indices.iter().map(|it| self.end_of(it)).collect();
        let (mut solutions, pace) = (vec![Vec::new(); indices.len()], Pace::new(stop));
        self.walk_back(stop, |level| {
            let mut waiting: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
            let mut is_visited = vec![false; level.after.states()];
            for (walker, (node, _)) in walkers.iter().enumerate() {
                waiting.entry(node.state).or_default().push(walker);
                is_visited[node.state as usize] = true;
            }
            for (each, edges) in level.moves.iter().zip(level.edges) {
                pace.advance(edges.len())?;
                for &edge in edges.iter().filter(|edge| is_visited[edge.to as usize]) {
                    let here = waiting.entry(edge.to).or_default();
                    pace.advance(here.len())?;
                    here.retain(|&walker| {
                        let goes = level.step_back(each, edge, &mut walkers[walker]);
                        let taken = each.taken.iter().filter(|_| goes);
                        solutions[walker].extend(taken.map(|&it| self.options[it as usize]));
                        !goes
                    });
                }
            }
            Ok(())
        })?;
        solutions.iter_mut().for_each(|solution| solution.sort_unstable());
        Ok(solutions)
    }

    /// Where the solution with this number ends, and its number among those that end there.
    fn end_of(&self, index: &BigUint) -> (Node, BigUint) {
        let mut index = index.clone();
        for (node, count) in &self.ends {
            if index < *count {
                return (*node, index);
            }
            index -= count;
        }
        panic!("the number of a solution is below the total")
    }
}

impl Level<'_> {
    /// The degrees from which a move leads to one that the next layer has.
    fn degrees(&self, each: &Move) -> Range<i64> {
        let (before, after) = (&self.before.shape.degrees, &self.after.shape.degrees);
        before.start.max(after.start - each.rise)..before.end.min(after.end - each.rise)
    }

    /// The number of paths to the start of an edge, unless there is a cheaper way to its end.
    #[inline]
    fn paths(&self, each: &Move, edge: Edge, degree: i64) -> Option<&[u64]> {
        let (merit, paths) = self.kind.split(self.before.value(edge.from, degree));
        let best = || self.kind.split(self.after.value(edge.to, degree + each.rise)).0;
        (self.kind == Kind::Ways || merit.wrapping_add_signed(-each.cost) == best())
            .then_some(paths)
    }

    /// Moves a walker back along an edge if its path is among those that use the edge, and
    /// otherwise takes their number off its index.
    fn step_back(&self, each: &Move, edge: Edge, (node, index): &mut (Node, BigUint)) -> bool {
        let degree = node.degree - each.rise;
        let paths = self.degrees(each).contains(&degree).then(|| self.paths(each, edge, degree));
        let paths = paths.flatten().map_or(BigUint::ZERO, number);
        let goes = *index < paths;
        if goes {
            *node = Node { state: edge.from, degree };
        } else {
            *index -= paths;
        }
        goes
    }
}
