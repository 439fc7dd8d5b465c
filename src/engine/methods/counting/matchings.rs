//! Recognises a graph whose solutions are the matchings between two sides.

use itertools::Itertools;

use super::graph::{Effect, Graph, Totals};
use super::twins::component;
use crate::matrix::Cost;

pub(super) struct Matchings {
    /// The vertices of each side, rising.
    pub sides: [Vec<u32>; 2],
    /// By vertex of the first side: its neighbours, rising, each with the options between them.
    pub edges: Vec<Vec<(u32, u64)>>,
    /// The sizes that a matching may have, each with its cost.
    pub sizes: Vec<(usize, Cost)>,
}

impl Matchings {
    pub fn of(graph: &Graph) -> Option<Self> {
        let count = graph.sort_of.len() - 1;
        let mut side_of = vec![None; count + 1];
        (graph.loops.values().is_empty() && component(graph, 0, &mut side_of).len() == count)
            .then_some(())?;
        let crosses = |(vertex, edges): (usize, &[(u32, u32)])| {
            edges.iter().all(|edge| side_of[edge.0 as usize] != side_of[vertex])
        };
        graph.edges.iter().enumerate().all(crosses).then_some(())?;
        let (left, right): (Vec<u32>, Vec<u32>) =
            (0..count as u32).partition(|&it| side_of[it as usize] == Some(false));
        let is_needed = |side: &[u32]| {
            let sort =
                side.iter().map(|&vertex| graph.sort_of[vertex as usize]).all_equal_value().ok()?;
            let [gauge] = graph.sorts[sort as usize].0[..] else { return None };
            (gauge.bounds.hi == 1 && !gauge.is_tinted).then_some(gauge.bounds.lo == 1)
        };
        let needed = [is_needed(&left)?, is_needed(&right)?];
        let taking = |&(_, kind): &(u32, u32)| match graph.kinds[kind as usize][..] {
            [(Effect { ends: [1, 1], totals }, ways), (none, 1)] if none == Effect::default() => {
                Some((totals, ways))
            }
            _ => None,
        };
        let kinds = graph.edges.values().iter().unique_by(|edge| edge.1).map(taking);
        let each = kinds.map(|kind| Some(kind?.0)).all_equal_value().ok()??;
        let edges = |&vertex: &u32| {
            graph.edges[vertex].iter().filter_map(|edge| Some((edge.0, taking(edge)?.1))).collect()
        };
        let lengths = [left.len(), right.len()];
        let totals = std::iter::successors(Some(Totals::default()), |&so_far| {
            graph.amounts.add_totals(so_far, each)
        });
        let is_allowed = |&(size, totals): &(usize, Totals)| {
            graph.amounts.are_met(totals) && (0..2).all(|it| !needed[it] || size == lengths[it])
        };
        let sizes = (0..=lengths[0].min(lengths[1])).zip(totals).filter(is_allowed);
        let sizes = sizes.map(|(size, totals)| (size, totals.cost.into())).collect();
        Some(Self { edges: left.iter().map(edges).collect(), sides: [left, right], sizes })
    }

    /// The options between a vertex of the first side, by its place there, and each of the second.
    pub fn row(&self, place: usize) -> impl Iterator<Item = u64> {
        let mut edges = self.edges[place].iter().peekable();
        self.sides[1].iter().map(move |&to| edges.next_if(|it| it.0 == to).map_or(0, |it| it.1))
    }

    /// The most options between two vertices.
    pub fn most_ways(&self) -> u64 {
        self.edges.iter().flatten().map(|edge| edge.1).max().unwrap_or(0)
    }
}
