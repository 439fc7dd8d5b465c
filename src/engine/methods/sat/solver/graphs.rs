//! Connections, kept by cuts that are added as they are needed.
//!
//! The vertices and edges that are not false fall into regions. If two regions each have a true
//! vertex, then one of those two must be false, or something on the border between them must be
//! true. That clause is a cut. A loop that closes too soon is such a region too, since the items
//! make every other link at its vertices false.

use super::trail::Trail;
use super::{Literal, Work};
use crate::engine::methods::sat::formula::Graph;

const WORK_PER_EDGE: Work = 4;

struct Region {
    vertices: Vec<u32>,
    /// Its true vertex that was set first.
    anchor: u32,
}

/// A cut for each stray region. All their literals are false.
pub(super) fn cuts(graph: &Graph, trail: &Trail, work: &mut Work) -> Vec<Vec<Literal>> {
    let pass = WORK_PER_EDGE * (graph.edges.values().len() + graph.vertices.len()) as Work;
    let mut regions = regions(graph, trail);
    *work += pass * regions.len().max(1) as Work;
    regions.sort_by_key(|region| region.vertices.len());
    let Some(largest) = regions.pop() else { return Vec::new() };
    regions.iter().map(|stray| cut(graph, trail, stray, largest.anchor)).collect()
}

/// The regions that have a true vertex.
fn regions(graph: &Graph, trail: &Trail) -> Vec<Region> {
    let literal = |vertex: u32| graph.vertices[vertex as usize];
    let mut is_closed: Vec<bool> = graph.vertices.iter().map(|&it| trail.is_false(it)).collect();
    let mut regions = Vec::new();
    for start in 0..graph.vertices.len() as u32 {
        if !is_closed[start as usize] && trail.is_true(literal(start)) {
            let vertices = flood(graph, start, &mut is_closed, |edge| !trail.is_false(edge));
            let true_ones = vertices.iter().copied().filter(|&it| trail.is_true(literal(it)));
            let anchor = true_ones.min_by_key(|&it| trail.assignment(literal(it)).position);
            regions.push(Region { anchor: anchor.unwrap_or(start), vertices });
        }
    }
    regions
}

/// Closes the vertices that can be reached from the start through open ones, and lists them.
fn flood(
    graph: &Graph,
    start: u32,
    is_closed: &mut [bool],
    may_cross: impl Fn(Literal) -> bool,
) -> Vec<u32> {
    let (mut reached, mut next) = (vec![start], 0);
    is_closed[start as usize] = true;
    while let Some(&vertex) = reached.get(next) {
        next += 1;
        for &(neighbour, edge) in &graph.edges[vertex] {
            if !is_closed[neighbour as usize] && may_cross(edge) {
                is_closed[neighbour as usize] = true;
                reached.push(neighbour);
            }
        }
    }
    reached
}

/// The cut between a region and a true vertex outside it. It has only the part of the border
/// that faces that vertex, and not the rims of the region's holes.
fn cut(graph: &Graph, trail: &Trail, stray: &Region, target: u32) -> Vec<Literal> {
    let literal = |vertex: u32| graph.vertices[vertex as usize];
    let mut is_inside = vec![false; graph.vertices.len()];
    stray.vertices.iter().for_each(|&vertex| is_inside[vertex as usize] = true);
    // A neighbour behind an edge that is not false is itself false, and belongs to the border.
    let mut is_barred = is_inside.clone();
    for &(neighbour, edge) in stray.vertices.iter().flat_map(|&vertex| &graph.edges[vertex]) {
        is_barred[neighbour as usize] |= !trail.is_false(edge);
    }
    let mut clause = vec![!literal(stray.anchor), !literal(target)];
    for vertex in flood(graph, target, &mut is_barred.clone(), |_| true) {
        for &(neighbour, edge) in &graph.edges[vertex] {
            if is_inside[neighbour as usize] {
                clause.push(edge);
            } else if is_barred[neighbour as usize] {
                clause.push(literal(neighbour));
            }
        }
    }
    clause.sort_unstable();
    clause.dedup();
    clause
}
