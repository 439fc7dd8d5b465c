//! Covers the leftover attacks greedily by large cliques, each a 0..=1 item.
//!
//! Each clique comes with its images under the graph's symmetries. Otherwise the greedy choices
//! would make the matrix less symmetric than the problem.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::classes::Classes;
use super::context::{Context, MOST_SYMMETRIC_OPTIONS};
use super::draft::{Draft, Role};
use super::error::Result;
use super::graph::{Leftovers, Node};
use super::motions::Motion;
use super::origin::Origin;
use crate::matrix::{Bounds, Occurrence};

pub(super) fn cover(
    context: &Context,
    classes: &Classes,
    mut graph: Leftovers,
    draft: &mut Draft,
) -> Result<()> {
    let mut symmetries = None;
    let mut occurrences = Vec::new();
    let mut write = |graph: &mut Leftovers, clique: &[Node]| {
        let degree = graph.neighbours(clique[0]).len();
        context.budget.spend(clique.len() * degree)?;
        graph.cover(clique);
        let count = classes.len() as u32;
        for &node in clique {
            let class = &classes.all[(node % count) as usize];
            for &kind in &class.kinds {
                let options = context.options.of_kind_on(kind, node / count);
                occurrences
                    .extend(options.map(|option| Occurrence::tinted(option, class.tint(kind))));
            }
        }
        context.budget.spend(occurrences.len())?;
        let origin = Origin::Clique(clique[0] / count);
        draft.push(origin, Bounds::SECONDARY, Role::Tile, &mut occurrences)
    };
    for node in graph.nodes() {
        context.budget.spend(graph.neighbours(node).len())?;
        while let Some(other) = first_open_edge(&graph, node) {
            let candidates = common_neighbours(&graph, node, other);
            if candidates.is_empty() {
                // The images of a lone edge are lone edges, and will be found as such.
                write(&mut graph, &[node, other])?;
                continue;
            }
            let clique = grow(context, &graph, [node, other], &candidates)?;
            let symmetries = match &symmetries {
                Some(known) => known,
                None => symmetries.insert(automorphisms(context, classes, &graph)?),
            };
            for image in orbit(context, clique, symmetries)? {
                write(&mut graph, &image)?;
            }
        }
    }
    Ok(())
}

fn first_open_edge(graph: &Leftovers, node: Node) -> Option<Node> {
    let mut edges = graph.edges(node);
    edges.find_map(|(other, open)| open.then_some(other))
}

fn common_neighbours(graph: &Leftovers, a: Node, b: Node) -> Vec<Node> {
    shared(graph.neighbours(a), graph.neighbours(b)).collect()
}

/// What two sorted lists have in common.
fn shared<'a>(left: &'a [Node], mut right: &'a [Node]) -> impl Iterator<Item = Node> {
    left.iter().copied().filter(move |&node| {
        while right.first().is_some_and(|&first| first < node) {
            right = &right[1..];
        }
        right.first() == Some(&node)
    })
}

/// A sorted, maximal clique around an edge. The candidates that keep most others come first,
/// and among them those that cover most.
fn grow(
    context: &Context,
    graph: &Leftovers,
    seed: [Node; 2],
    candidates: &[Node],
) -> Result<Vec<Node>> {
    let mut ranked = Vec::with_capacity(candidates.len());
    for &node in candidates {
        context.budget.spend(graph.neighbours(node).len())?;
        let kept = shared(candidates, graph.neighbours(node)).count();
        let edges = graph.edges(node);
        let gained = edges.filter(|(other, open)| *open && seed.contains(other));
        ranked.push((Reverse((kept, gained.count())), node));
    }
    ranked.sort_unstable();
    let mut clique = seed.to_vec();
    for (_, node) in ranked {
        let mut added = clique[seed.len()..].iter();
        if added.all(|&member| graph.are_adjacent(member, node)) {
            clique.push(node);
        }
    }
    clique.sort_unstable();
    Ok(clique)
}

/// Generators of the board's motions that map the graph to itself, as maps of nodes.
fn automorphisms(
    context: &Context,
    classes: &Classes,
    graph: &Leftovers,
) -> Result<Vec<Vec<Node>>> {
    if context.options.len() > MOST_SYMMETRIC_OPTIONS {
        return Ok(Vec::new());
    }
    let (board, count) = (&context.problem.board, classes.len() as u32);
    let mut maps = Vec::new();
    Motion::generators(board, |motion| {
        let moved = |node| motion.image(board, node / count) * count + node % count;
        let map: Vec<Node> = graph.nodes().map(moved).collect();
        for node in graph.nodes() {
            let neighbours = graph.neighbours(node);
            context.budget.spend(neighbours.len())?;
            let kept = |&other: &Node| graph.are_adjacent(map[node as usize], map[other as usize]);
            if !neighbours.iter().all(kept) {
                return Ok(false);
            }
        }
        maps.push(map);
        Ok(true)
    })?;
    Ok(maps)
}

fn orbit(context: &Context, clique: Vec<Node>, maps: &[Vec<Node>]) -> Result<Vec<Vec<Node>>> {
    let mut orbit = vec![clique];
    if maps.is_empty() {
        return Ok(orbit);
    }
    let mut seen: FxHashSet<_> = orbit.iter().cloned().collect();
    let mut next = 0;
    while next < orbit.len() {
        context.budget.spend(orbit[next].len() * maps.len())?;
        for map in maps {
            let mut image: Vec<_> = orbit[next].iter().map(|&node| map[node as usize]).collect();
            image.sort_unstable();
            if !seen.contains(&image) {
                seen.insert(image.clone());
                orbit.push(image);
            }
        }
        next += 1;
    }
    Ok(orbit)
}
