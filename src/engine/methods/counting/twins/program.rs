//! The order in which the vertices leave, and which of the others are twins at each moment.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::engine::methods::counting::graph::{Gauge, Graph};
use crate::matrix::Bounds;
use crate::stop::{Pace, Stopped};

/// No machine could make so many states.
const HOPELESS: f64 = 1e14;
/// Twins that are neighbours are looked for among so many kinds of edge.
const MOST_INNER_KINDS: usize = 4;

/// Some twins. A class has the number of one of its vertices.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Class {
    pub number: u32,
    pub size: u32,
    pub sort: u32,
}

#[derive(Clone, Debug, Hash)]
pub(super) enum Action {
    /// Makes a member the *pivot*.
    Pick(Class),
    /// Decides the pivot's edges to a class, which are of one kind.
    Meet(Class, u32),
    /// The pivot leaves, and then the first class of each pair joins the second.
    Close(Vec<(u32, u32)>),
    /// A component is done.
    Multiply,
}

/// Each with a guess at the states after it.
type Actions = Vec<(Action, f64)>;

pub(super) struct Program {
    pub actions: Actions,
}

impl Program {
    /// `None` if twins are too rare for it.
    pub fn new(graph: &Graph, pace: &Pace) -> Result<Option<Self>, Stopped> {
        let (mut actions, mut sides) = (Vec::new(), vec![None; graph.sort_of.len()]);
        let mut classes = Classes::new(graph);
        for first in 0..sides.len() as u32 {
            if sides[first as usize].is_some() {
                continue;
            }
            let vertices = component(graph, first, &mut sides);
            let mut best: Option<(f64, Actions)> = None;
            // Short lines first, since their neighbours then stay alike in the longer ones.
            for leading in [Some(false), Some(true), None].into_iter().take(vertices.len()) {
                let key = |&vertex: &u32| {
                    (sides[vertex as usize] != leading, graph.edges[vertex].len(), vertex)
                };
                let order: Vec<u32> = vertices.iter().copied().sorted_by_key(key).collect();
                let limit = best.as_ref().map_or(HOPELESS, |(states, _)| *states);
                best = classes.run(&order, limit, pace)?.or(best);
            }
            let Some((_, mut own)) = best else { return Ok(None) };
            actions.append(&mut own);
            actions.push((Action::Multiply, 1.0));
        }
        Ok(Some(Self { actions }))
    }
}

/// Gives each vertex a side, other than that of the neighbour which leads to it.
pub(in crate::engine::methods::counting) fn component(
    graph: &Graph,
    first: u32,
    sides: &mut [Option<bool>],
) -> Vec<u32> {
    let (mut vertices, mut next) = (vec![first], 0);
    sides[first as usize] = Some(false);
    while let Some(&vertex) = vertices.get(next) {
        for &(other, _) in &graph.edges[vertex] {
            if sides[other as usize].is_none() {
                sides[other as usize] = sides[vertex as usize].map(|side| !side);
                vertices.push(other);
            }
        }
        next += 1;
    }
    vertices
}

#[derive(Clone, Default)]
struct Vertex {
    is_gone: bool,
    /// The sum of the hashes of the edges that it still has.
    hash: u64,
    class: u32,
    /// Of the class that has its number.
    members: Vec<u32>,
    /// How many pivots have met that class.
    meetings: u32,
}

struct Classes<'g> {
    graph: &'g Graph,
    vertices: Vec<Vertex>,
    /// The classes that have members.
    live: Vec<u32>,
    /// The kinds of edge that twins may have between them, and `None`.
    inner_kinds: Vec<Option<u32>>,
}

fn hash(end: u32, kind: u32) -> u64 {
    let hash = FxBuildHasher.hash_one((end, kind));
    (hash ^ hash >> 29).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

impl<'g> Classes<'g> {
    fn new(graph: &'g Graph) -> Self {
        let kinds = graph.edges.values().iter().map(|&(_, kind)| kind).dedup().unique();
        let inner_kinds =
            [None].into_iter().chain(kinds.take(MOST_INNER_KINDS).map(Some)).collect();
        Self {
            graph,
            vertices: vec![Vertex::default(); graph.sort_of.len()],
            live: Vec::new(),
            inner_kinds,
        }
    }

    fn class(&self, number: u32) -> Class {
        let size = self.vertices[number as usize].members.len() as u32;
        Class { number, size, sort: self.graph.sort_of[number as usize] }
    }

    fn edges(&self, vertex: u32) -> impl Iterator<Item = &'g (u32, u32)> {
        self.graph.edges[vertex].iter().filter(|(other, _)| !self.vertices[*other as usize].is_gone)
    }

    /// Whether swapping them leaves the rest of the graph as it is.
    fn are_twins(&self, one: u32, other: u32) -> bool {
        let Graph { sort_of, loops, .. } = self.graph;
        let kind =
            |from: u32, to: u32| self.edges(from).find(|edge| edge.0 == to).map(|edge| edge.1);
        let others = |from: u32, but: u32| self.edges(from).filter(move |edge| edge.0 != but);
        sort_of[one as usize] == sort_of[other as usize]
            && loops[one] == loops[other]
            && kind(one, other) == kind(other, one)
            && others(one, other).eq(others(other, one))
    }

    /// Joins the classes that have become twins, and says which.
    fn merge(&mut self) -> Vec<(u32, u32)> {
        let (mut merges, mut firsts) = (Vec::new(), FxHashMap::default());
        for inner in self.inner_kinds.clone() {
            firsts.clear();
            for number in std::mem::take(&mut self.live) {
                let Some(&member) = self.vertices[number as usize].members.last() else { continue };
                let own = self.vertices[member as usize]
                    .hash
                    .wrapping_add(inner.map_or(0, |kind| hash(member, kind)));
                let key = (own, self.graph.sort_of[member as usize], &self.graph.loops[member]);
                let (first, its_member) = *firsts.entry(key).or_insert((number, member));
                if first == number || !self.are_twins(member, its_member) {
                    self.live.push(number);
                    continue;
                }
                let members = std::mem::take(&mut self.vertices[number as usize].members);
                members.iter().for_each(|&member| self.vertices[member as usize].class = first);
                let meetings = self.vertices[number as usize].meetings;
                let into = &mut self.vertices[first as usize];
                into.members.extend(members);
                into.meetings = into.meetings.max(meetings);
                merges.push((number, first));
            }
        }
        merges
    }

    /// The ways to share the members of the classes that were met among their levels.
    fn states(&self) -> f64 {
        let ways = |&number: &u32| {
            let (Class { size, sort, .. }, meetings) =
                (self.class(number), self.vertices[number as usize].meetings);
            let levels = |&Gauge { bounds: Bounds { lo, hi }, is_tinted }: &Gauge| match hi {
                _ if is_tinted => 3,
                Bounds::UNLIMITED => 1 + lo.min(meetings),
                _ => 1 + hi.min(meetings),
            };
            let levels =
                self.graph.sorts[sort as usize].0.iter().map(levels).fold(1, u32::saturating_mul);
            let (more, fewer) = (f64::from(size.max(levels - 1)), size.min(levels - 1).min(50));
            (1..=fewer).map(|nth| 1.0 + more / f64::from(nth)).product::<f64>()
        };
        self.live
            .iter()
            .filter(|&&number| self.vertices[number as usize].meetings > 0)
            .map(ways)
            .product()
    }

    /// The actions for a component and all their states, unless those pass the limit. A class
    /// leaves as a whole, at the turn of its first member.
    fn run(
        &mut self,
        order: &[u32],
        limit: f64,
        pace: &Pace,
    ) -> Result<Option<(f64, Actions)>, Stopped> {
        for &vertex in order {
            let edges = self.graph.edges[vertex].iter();
            let hash = edges.fold(0u64, |sum, &(other, kind)| sum.wrapping_add(hash(other, kind)));
            self.vertices[vertex as usize] =
                Vertex { hash, class: vertex, members: vec![vertex], ..Vertex::default() };
        }
        self.live = order.to_vec();
        self.merge();
        // Each class that leaves has all the others looked at.
        let edges: usize = order.iter().map(|&vertex| self.graph.edges[vertex].len()).sum();
        if self.live.len().pow(2) > 8 * edges + 1000 {
            return Ok(None);
        }
        let (mut actions, mut total) = (Vec::new(), 0.0);
        for &first in order {
            let number = self.vertices[first as usize].class;
            for _ in 0..self.class(number).size {
                let mut own = self.remove(number);
                let (states, is_last) = (self.states(), self.class(number).size == 0);
                own.push(Action::Close(if is_last { self.merge() } else { Vec::new() }));
                total += states * own.len() as f64;
                pace.advance(self.graph.edges[first].len() + self.live.len())?;
                actions.extend(own.into_iter().map(|action| (action, states)));
                if total >= limit {
                    return Ok(None);
                }
            }
        }
        Ok(Some((total, actions)))
    }

    /// The actions that decide all the edges of a member.
    fn remove(&mut self, number: u32) -> Vec<Action> {
        let mut actions = vec![Action::Pick(self.class(number))];
        let pivot = self.vertices[number as usize].members.pop().expect("the class has a member");
        self.vertices[pivot as usize].is_gone = true;
        // A loop is an edge to a vertex with no items, like the last.
        let none = self.graph.sort_of.len() - 1;
        for alike in self.graph.loops[pivot].chunk_by(|a, b| a == b) {
            let class = Class {
                number: u32::MAX,
                size: alike.len() as u32,
                sort: self.graph.sort_of[none],
            };
            actions.push(Action::Meet(class, alike[0]));
        }
        for (other, kind) in self.edges(pivot).copied().collect_vec() {
            let back = &self.graph.edges[other];
            let back = back[back.partition_point(|edge| edge.0 < pivot)].1;
            let Vertex { hash: sum, class, .. } = &mut self.vertices[other as usize];
            *sum = sum.wrapping_sub(hash(pivot, back));
            let class = *class;
            if self.vertices[class as usize].members[0] == other {
                self.vertices[class as usize].meetings += 1;
                actions.push(Action::Meet(self.class(class), kind));
            }
        }
        actions
    }
}
