//! What can still be joined: one depth-first walk that also finds the cut vertices (Hopcroft and
//! Tarjan, 1973).

use super::Connected;
use super::graph::Form;
use crate::matrix::connection::VertexId;

const UNSEEN: u32 = 0;
const IMPOSSIBLE: u32 = u32::MAX;

/// Scratch space for the walk.
#[derive(Default)]
pub(super) struct Walk {
    /// By vertex: its place in the walk, from 1.
    places: Vec<u32>,
    stack: Vec<Visit>,
}

struct Visit {
    vertex: VertexId,
    /// How many of its arcs have been followed.
    followed: u32,
    /// The earliest place that an arc from it or from below it leads to.
    earliest: u32,
    /// Whether it or a vertex below it is required.
    leads_to_required: bool,
}

/// What a walk shows, the most useful last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finding {
    Nothing,
    /// Every way between two required vertices passes this one.
    Needed(VertexId),
    /// Options that cannot be joined to the rest have been ruled out.
    Pruned,
    Hopeless,
}

impl Connected<'_> {
    pub(super) fn examine(&mut self, part: usize) -> Finding {
        let (graph, mut walk) = (&self.graph, std::mem::take(&mut self.walk));
        let vertices = graph.parts[part].vertices.clone();
        let Some(root) = vertices.clone().find(|&id| graph.vertex(id).is_required) else {
            self.walk = walk;
            return Finding::Nothing;
        };
        walk.places.resize(graph.vertices.len(), UNSEEN);
        for id in vertices.clone() {
            let is_possible =
                graph.vertex(id).is_required || self.live_occupants(id).next().is_some();
            walk.places[id as usize] = if is_possible { UNSEEN } else { IMPOSSIBLE };
        }
        let (mut finding, arcs) = self.walk_from(root, graph.parts[part].form, &mut walk);
        self.work += 6 * vertices.len() as u64 + 4 * arcs;
        for id in vertices.filter(|&id| walk.places[id as usize] == UNSEEN) {
            if finding == Finding::Hopeless || self.graph.vertex(id).is_required {
                finding = Finding::Hopeless;
                break;
            }
            self.barred.extend(&self.graph.occupants[id]);
            finding = if self.exclude_barred() { Finding::Pruned } else { Finding::Hopeless };
        }
        self.walk = walk;
        finding
    }

    /// Gives a place to each vertex that the root may be joined to. Also counts the arcs.
    fn walk_from(&self, root: VertexId, form: Form, walk: &mut Walk) -> (Finding, u64) {
        let Walk { places, stack } = walk;
        let graph = &self.graph;
        let visit = |vertex, earliest| {
            let leads_to_required = graph.vertex(vertex).is_required;
            Visit { vertex, followed: 0, earliest, leads_to_required }
        };
        let (mut finding, mut seen, mut arcs) = (Finding::Nothing, 1, 0);
        places[root as usize] = seen;
        stack.push(visit(root, seen));
        while let Some(top) = stack.last_mut() {
            if let Some(arc) = graph.arcs[top.vertex].get(top.followed as usize) {
                top.followed += 1;
                arcs += 1;
                let place = &mut places[arc.to as usize];
                if *place >= top.earliest || !arc.option.is_none_or(|it| self.is_possible(it)) {
                    continue;
                } else if *place == UNSEEN {
                    seen += 1;
                    *place = seen;
                    stack.push(visit(arc.to, seen));
                } else {
                    top.earliest = *place;
                }
                continue;
            }
            let (Some(child), Some(parent)) = (stack.pop(), stack.last_mut()) else { break };
            parent.earliest = parent.earliest.min(child.earliest);
            parent.leads_to_required |= child.leads_to_required;
            let is_cut = child.earliest >= places[parent.vertex as usize] && parent.vertex != root;
            if is_cut && child.leads_to_required {
                if form == Form::Loop {
                    // A loop would have to pass through it twice.
                    finding = Finding::Hopeless;
                } else if !graph.vertex(parent.vertex).is_required {
                    finding = finding.max(Finding::Needed(parent.vertex));
                }
            }
        }
        (finding, arcs)
    }
}
