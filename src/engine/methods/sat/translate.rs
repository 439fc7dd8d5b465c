//! A matrix as a formula. Variable `i` says that option `i` is taken.
//!
//! An item becomes a clause, a group or a sum, so the formula is about as large as the matrix.
//! Further variables name facts that are worth learning about, such as "this row has a queen" or
//! "the digit in this cell is at least 5".

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::formula::{Formula, Graph, Literal, Term, Weight};
use crate::engine::model::shape::{Occurrences, exclusive_items};
use crate::matrix::connection::{Edges, VertexId};
use crate::matrix::{Bounds, Connection, ItemId, Lists, Matrix, OptionId};
use crate::stop::{Pace, Stopped};

/// If a primary item has this many options, a decision on one of them takes it, whatever value it
/// last had. That rules out all the others at once, where leaving it out would rule out nothing.
const MANY_CHOICES: usize = 5;

/// A total over the options: a constant, and terms with positive weights.
#[derive(Default)]
pub(super) struct Total {
    pub least: Weight,
    pub terms: Vec<Term>,
}

/// The formula, and the cost of a solution. `costs` has one for each option, or none.
pub(super) fn translate(
    matrix: &Matrix,
    occurrences: &Occurrences,
    costs: &[Weight],
    pace: &Pace,
) -> Result<(Formula, Total), Stopped> {
    // Taking an option settles a primary item, where leaving one out tells little.
    let settles_item = |option: OptionId| {
        matrix.options[option].iter().any(|entry| matrix.bounds(entry.item) == Bounds::PRIMARY)
    };
    let phases = matrix.option_ids().map(settles_item).collect();
    let settles_much = |&option: &OptionId| {
        let mut items = matrix.options[option].iter().map(|entry| entry.item);
        items
            .any(|it| matrix.bounds(it) == Bounds::PRIMARY && occurrences[it].len() >= MANY_CHOICES)
    };
    // With costs, the values of the best solution are the better guide.
    let eager = matrix.placement_ids().filter(|_| costs.is_empty()).filter(settles_much);
    let eager = eager.map(|option| option as usize).collect();
    let mut formula = Formula { phases, eager, ..Formula::default() };
    let truth = formula.fresh();
    formula.clauses.push([truth]);
    let is_exclusive = exclusive_items(matrix, occurrences);
    let names = FxHashMap::default();
    let mut translator = Translator { matrix, occurrences, is_exclusive, formula, truth, names };
    for item in matrix.item_ids() {
        pace.advance(occurrences[item].len())?;
        translator.item(item);
    }
    for &(left, right) in &matrix.balances {
        let negated = translator.weights(right).into_iter().map(|(option, it)| (option, -it));
        let difference = translator.total(translator.weights(left).into_iter().chain(negated));
        translator.bound(difference, 0, 0);
    }
    matrix.connections.iter().for_each(|connection| translator.connection(connection));
    let cost = translator.total(matrix.option_ids().zip(costs.iter().copied()));
    Ok((translator.formula, cost))
}

struct Translator<'m> {
    matrix: &'m Matrix,
    occurrences: &'m Occurrences,
    /// By item: whether at most one of its options can be taken.
    is_exclusive: Vec<bool>,
    formula: Formula,
    /// It is always true.
    truth: Literal,
    /// The literals that `any` has made.
    names: FxHashMap<Vec<Literal>, Literal>,
}

impl Translator<'_> {
    fn weights(&self, item: ItemId) -> Vec<(OptionId, Weight)> {
        self.occurrences[item].iter().map(|it| (it.option, it.weight().into())).collect()
    }

    fn item(&mut self, item: ItemId) {
        if self.occurrences[item].iter().any(|it| it.tint() != 0) {
            return self.tinted_item(item);
        }
        let (Bounds { lo, hi }, weights) = (self.matrix.bounds(item), self.weights(item));
        let is_count = weights.iter().all(|&(_, weight)| weight == 1);
        let total = if hi <= 1 || (lo <= 1 && is_count) {
            let terms = weights.iter().map(|&(option, weight)| (Literal::positive(option), weight));
            Total { least: 0, terms: terms.collect() }
        } else {
            self.total(weights)
        };
        self.bound(total, lo.into(), hi.into());
    }

    /// Options that agree on a tint count as one.
    fn tinted_item(&mut self, item: ItemId) {
        let by_tint = self.occurrences[item].iter().sorted_by_key(|it| it.tint()).collect_vec();
        let mut total = Total::default();
        for set in by_tint.chunk_by(|a, b| a.tint() == b.tint() && a.tint() != 0) {
            let is_used = self.any(set.iter().map(|it| Literal::positive(it.option)));
            total.terms.push((is_used, set[0].weight().into()));
        }
        let Bounds { lo, hi } = self.matrix.bounds(item);
        self.bound(total, lo.into(), hi.into());
    }

    /// A literal that is true just if one of these is.
    fn any(&mut self, literals: impl IntoIterator<Item = Literal>) -> Literal {
        let literals = literals.into_iter().sorted_unstable().collect_vec();
        if let [only] = literals[..] {
            return only;
        }
        *self.names.entry(literals).or_insert_with_key(|literals| {
            let any = self.formula.fresh();
            literals.iter().for_each(|&literal| self.formula.clauses.push([!literal, any]));
            self.formula.clauses.push(literals.iter().copied().chain([!any]));
            any
        })
    }

    fn bound(&mut self, Total { least, terms }: Total, lo: Weight, hi: Weight) {
        let greatest = least + terms.iter().map(|&(_, weight)| weight).sum::<Weight>();
        let negated = terms.iter().map(|&(literal, weight)| (!literal, weight)).collect();
        self.formula.at_most(negated, greatest - lo);
        self.formula.at_most(terms, hi - least);
    }

    /// The total weight of the options taken. Each lane adds only one of its weights, which shows
    /// the solver a pigeonhole argument that it would not find.
    fn total(&mut self, weights: impl IntoIterator<Item = (OptionId, Weight)>) -> Total {
        let mut merged = FxHashMap::<OptionId, Weight>::default();
        weights.into_iter().for_each(|(option, it)| *merged.entry(option).or_default() += it);
        merged.retain(|_, weight| *weight != 0);
        let mut total = Total::default();
        for (lane, is_always_used) in self.lanes(merged.keys().copied().sorted().collect()) {
            let weights = lane.iter().map(|option| merged[option]);
            let base = if is_always_used { weights.min().unwrap_or(0) } else { 0 };
            let above = |sign: Weight| {
                let terms = lane.iter().map(|it| (Literal::positive(*it), merged[it] - base));
                terms.map(|(literal, it)| (literal, sign * it)).filter(|it| it.1 > 0).collect()
            };
            total.least += base;
            total.terms.extend(self.ladder(above(1)));
            for (literal, weight) in self.ladder(above(-1)) {
                total.least -= weight;
                total.terms.push((!literal, weight));
            }
        }
        total
    }

    /// Restates terms of which at most one is true. Weights of 2, 3 and 7 become "at least 2",
    /// "at least 3" and "at least 7", which add 2, 1 and 4.
    fn ladder(&mut self, mut terms: Vec<Term>) -> Vec<Term> {
        terms.sort_unstable_by_key(|&(_, weight)| Reverse(weight));
        let mut rungs: Vec<Term> = Vec::new();
        for equals in terms.chunk_by(|a, b| a.1 == b.1) {
            let weight = equals[0].1;
            let higher = rungs.last_mut().map(|(literal, step)| {
                *step -= weight;
                *literal
            });
            rungs.push((self.any(equals.iter().map(|it| it.0).chain(higher)), weight));
        }
        rungs
    }

    /// Sorts options into sets that exclude each other, and says whether each is a whole primary
    /// item. Those come first, and then the largest.
    fn lanes(&self, options: Vec<OptionId>) -> Vec<(Vec<OptionId>, bool)> {
        let mut members = FxHashMap::<ItemId, Vec<OptionId>>::default();
        for &option in &options {
            let items = self.matrix.options[option].iter().map(|entry| entry.item);
            for item in items.filter(|&item| self.is_exclusive[item as usize]) {
                members.entry(item).or_default().push(option);
            }
        }
        let rank = |item: ItemId, size: usize| {
            let is_whole = self.matrix.bounds(item).lo == 1 && size == self.occurrences[item].len();
            (is_whole, size, Reverse(item))
        };
        let mut queue: BinaryHeap<_> =
            members.iter().map(|(&item, options)| rank(item, options.len())).collect();
        let (mut lanes, mut placed) = (Vec::new(), FxHashSet::default());
        while let Some((is_whole, size, Reverse(item))) = queue.pop() {
            let lane = members.entry(item).or_default();
            lane.retain(|option| !placed.contains(option));
            if lane.len() == size {
                placed.extend(lane.iter().copied());
                lanes.push((std::mem::take(lane), is_whole));
            } else if lane.len() > 1 {
                queue.push(rank(item, lane.len()));
            }
        }
        let alone = options.into_iter().filter(|option| !placed.contains(option));
        lanes.extend(alone.map(|option| (vec![option], false)));
        lanes
    }

    fn connection(&mut self, connection: &Connection) {
        let occupied =
            |options: &[OptionId]| self.any(options.iter().map(|&it| Literal::positive(it)));
        let vertices = connection.vertices.iter().map(occupied).collect_vec();
        let mut edges: Vec<([VertexId; 2], Literal)> = match &connection.edges {
            Edges::Region(pairs) => pairs.iter().map(|&ends| (ends, self.truth)).collect(),
            Edges::Loop(links) | Edges::Path(links) => {
                links.iter().map(|link| (link.ends, Literal::positive(link.option))).collect()
            }
        };
        edges.extend(edges_within_options(connection));
        let edges = Lists::grouped(vertices.len(), || {
            edges.iter().flat_map(|&([a, b], literal)| [(a, (b, literal)), (b, (a, literal))])
        });
        self.formula.graphs.push(Graph { vertices, edges });
    }
}

/// An option joins the vertices that it occupies. It needs an edge only for a vertex that is not
/// already a neighbour of an earlier one.
fn edges_within_options(connection: &Connection) -> Vec<([VertexId; 2], Literal)> {
    let neighbours: FxHashSet<[VertexId; 2]> = match &connection.edges {
        Edges::Region(pairs) => pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect(),
        Edges::Loop(_) | Edges::Path(_) => FxHashSet::default(),
    };
    let by_vertex = connection.vertices.iter().zip(0..);
    let pairs = by_vertex.flat_map(|(options, vertex)| options.iter().map(move |&it| (it, vertex)));
    let mut edges = Vec::new();
    for own in pairs.sorted_unstable().collect_vec().chunk_by(|a, b| a.0 == b.0) {
        let (option, first) = own[0];
        let mut joined = vec![first];
        let mut left = own[1..].iter().map(|it| it.1).collect_vec();
        while !left.is_empty() {
            let touches = |&it: &VertexId| joined.iter().any(|&by| neighbours.contains(&[by, it]));
            let touching = left.iter().position(touches);
            let vertex = left.remove(touching.unwrap_or(0));
            edges.extend(touching.is_none().then(|| ([first, vertex], Literal::positive(option))));
            joined.push(vertex);
        }
    }
    edges
}
