//! The connections of a matrix as one graph, and what the options taken so far make of it.

use std::ops::Range;

use itertools::Itertools;

use crate::matrix::connection::{Edges, VertexId};
use crate::matrix::{Connection, Lists, Matrix, OptionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Region,
    Loop,
    Path,
}

/// One direction of an edge.
#[derive(Clone, Copy, Default)]
pub(super) struct Arc {
    pub to: VertexId,
    /// It exists only if this is taken: a link, or an option that occupies both its vertices.
    pub option: Option<OptionId>,
}

/// One connection. The vertices of all are numbered together.
pub(super) struct Part {
    pub form: Form,
    pub vertices: Range<VertexId>,
    /// How many of them every solution below occupies.
    pub required: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    part: u32,
    /// Whether it is occupied or linked.
    pub is_required: bool,
    /// How many of its links are taken.
    pub degree: u8,
    /// If it is an end of a chain of links: the other end, and the number of vertices.
    other_end: VertexId,
    length: u32,
}

pub(super) struct Graph {
    pub parts: Vec<Part>,
    pub vertices: Vec<Vertex>,
    /// By vertex.
    pub arcs: Lists<Arc>,
    pub occupants: Lists<OptionId>,
    /// By option: the vertices that it occupies, and the pairs that it links.
    occupied: Lists<VertexId>,
    linked: Lists<[VertexId; 2]>,
    /// Vertices as they were before a change.
    trail: Vec<(VertexId, Vertex)>,
}

impl Graph {
    pub fn new(matrix: &Matrix) -> Self {
        let (mut parts, mut vertices) = (Vec::new(), Vec::new());
        let (mut occupants, mut edges, mut links) = (Lists::default(), Vec::new(), Vec::new());
        for (part, connection) in (0..).zip(&matrix.connections) {
            let first = occupants.len() as VertexId;
            occupants.append(&connection.vertices);
            let own = first..occupants.len() as VertexId;
            let alone =
                |id| Vertex { part, is_required: false, degree: 0, other_end: id, length: 1 };
            vertices.extend(own.clone().map(alone));
            let shifted = |ends: [VertexId; 2]| ends.map(|end| first + end);
            let form = match &connection.edges {
                Edges::Region(pairs) => {
                    edges.extend(pairs.iter().map(|&pair| (shifted(pair), None)));
                    edges
                        .extend(inner_edges(connection, pairs).map(|(e, o)| (shifted(e), Some(o))));
                    Form::Region
                }
                Edges::Loop(_) => Form::Loop,
                Edges::Path(_) => Form::Path,
            };
            links.extend(connection.links().iter().map(|link| (link.option, shifted(link.ends))));
            parts.push(Part { form, vertices: own, required: 0 });
        }
        edges.extend(links.iter().map(|&(option, ends)| (ends, Some(option))));
        let arcs = Lists::grouped(vertices.len(), || {
            edges.iter().flat_map(|&([a, b], option)| {
                [(a, Arc { to: b, option }), (b, Arc { to: a, option })]
            })
        });
        let occupied = Lists::grouped(matrix.option_count(), || {
            (0..).zip(occupants.iter()).flat_map(|(id, all)| all.iter().map(move |&it| (it, id)))
        });
        let linked = Lists::grouped(matrix.option_count(), || links.iter().copied());
        Self { parts, vertices, arcs, occupants, occupied, linked, trail: Vec::new() }
    }

    pub fn vertex(&self, id: VertexId) -> Vertex {
        self.vertices[id as usize]
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (id, old) in self.trail.drain(mark..).rev() {
            let new = std::mem::replace(&mut self.vertices[id as usize], old);
            self.parts[old.part as usize].required -= u32::from(new.is_required != old.is_required);
        }
    }

    /// Adds to `barred` the links that would now close a loop too soon. False if this one does.
    pub fn take(&mut self, option: OptionId, barred: &mut Vec<OptionId>) -> bool {
        for index in self.occupied.span(option) {
            self.require(self.occupied.values()[index]);
        }
        self.linked.span(option).all(|index| self.link(self.linked.values()[index], barred))
    }

    /// The vertex, to be changed.
    fn require(&mut self, id: VertexId) -> &mut Vertex {
        let vertex = &mut self.vertices[id as usize];
        self.trail.push((id, *vertex));
        self.parts[vertex.part as usize].required += u32::from(!vertex.is_required);
        vertex.is_required = true;
        vertex
    }

    fn link(&mut self, ends: [VertexId; 2], barred: &mut Vec<OptionId>) -> bool {
        ends.into_iter().for_each(|end| self.require(end).degree += 1);
        let [from, to] = ends.map(|end| self.vertex(end));
        let part = &self.parts[from.part as usize];
        let whole_loop = (part.form == Form::Loop).then_some(part.required);
        if from.degree > 2 || to.degree > 2 {
            return false;
        } else if from.other_end == ends[1] {
            return whole_loop == Some(from.length);
        }
        let (first, last, length) = (from.other_end, to.other_end, from.length + to.length);
        for (end, other_end) in [(first, last), (last, first)] {
            let vertex = self.require(end);
            (vertex.other_end, vertex.length) = (other_end, length);
        }
        if whole_loop != Some(length) {
            let closing = self.arcs[first].iter().filter(|arc| arc.to == last);
            barred.extend(closing.filter_map(|arc| arc.option));
        }
        true
    }
}

/// Edges that join the vertices of each option that occupies several, where the pairs do not.
fn inner_edges(
    connection: &Connection,
    pairs: &[[VertexId; 2]],
) -> impl Iterator<Item = ([VertexId; 2], OptionId)> {
    let vertices = (0..).zip(connection.vertices.iter());
    let occupied = vertices.flat_map(|(id, options)| options.iter().map(move |&it| (it, id)));
    let chains = occupied.sorted_unstable().tuple_windows().filter(|(a, b)| a.0 == b.0);
    let pairs: rustc_hash::FxHashSet<_> = pairs.iter().copied().collect();
    chains.map(|(a, b)| ([a.1, b.1], a.0)).filter(move |(ends, _)| !pairs.contains(ends))
}
