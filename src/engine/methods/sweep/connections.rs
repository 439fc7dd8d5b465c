//! Works out, for an order of the options, when each vertex of a connection is on the frontier,
//! and what each decision does there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use itertools::Itertools;

use super::frontier::{Change, Event, Frontier, Occupation, SlotId};
use super::key::{Allocator, Field};
use crate::matrix::connection::{Edges, Link, VertexId};
use crate::matrix::{Connection, Lists, Matrix, OptionId};

/// By option: its place in an order, if it has one.
pub(super) fn times(matrix: &Matrix, order: &[OptionId]) -> Vec<Option<usize>> {
    let mut times = vec![None; matrix.option_count()];
    order.iter().enumerate().for_each(|(time, &option)| times[option as usize] = Some(time));
    times
}

/// A vertex is on the frontier from the decision at one time to that at another.
#[derive(Clone, Copy)]
pub(super) struct Stay {
    pub vertex: VertexId,
    pub first: usize,
    pub last: usize,
}

/// The stays of the vertices that have any, in the order of leaving.
pub(super) fn stays(connection: &Connection, times: &[Option<usize>]) -> Vec<Stay> {
    let mut stays: Vec<Option<Stay>> = vec![None; connection.vertices.len()];
    let mut include = |vertex: VertexId, option: OptionId| {
        if let Some(time) = times[option as usize] {
            let stay =
                stays[vertex as usize].get_or_insert(Stay { vertex, first: time, last: time });
            (stay.first, stay.last) = (stay.first.min(time), stay.last.max(time));
        }
    };
    for link in connection.links() {
        link.ends.iter().for_each(|&end| include(end, link.option));
    }
    if let Edges::Region(pairs) = &connection.edges {
        for (vertex, options) in (0..).zip(connection.vertices.iter()) {
            options.iter().for_each(|&option| include(vertex, option));
        }
        // An occupied vertex waits for the options of its neighbours.
        let own = stays.clone();
        for (vertex, neighbour) in pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            if let (Some(stay), Some(other)) =
                (&mut stays[vertex as usize], own[neighbour as usize])
            {
                stay.last = stay.last.max(other.last);
            }
        }
    }
    stays.into_iter().flatten().sorted_by_key(|stay| stay.last).collect()
}

/// What one decision does to the connections.
#[derive(Clone, Default)]
pub(super) struct Changes {
    pub if_taken: Vec<Arc<Change>>,
    /// These follow, whether the option is taken or not.
    pub departures: Vec<Arc<Change>>,
    /// Whether the next decision belongs to the same vertex of a loop or a path.
    pub continues: bool,
}

/// The changes by time, or none for a matrix without connections. `order` has every option.
pub(super) fn schedule(
    matrix: &Matrix,
    order: &[OptionId],
    allocator: &mut Allocator,
) -> Vec<Changes> {
    if matrix.connections.is_empty() {
        return Vec::new();
    }
    let (times, mut changes) = (times(matrix, order), vec![Changes::default(); order.len()]);
    for connection in &matrix.connections {
        let layout = Layout::new(connection, &times, allocator);
        match &connection.edges {
            Edges::Region(pairs) => layout.region(pairs, allocator, &mut changes),
            Edges::Loop(links) => layout.line(links, true, &mut changes),
            Edges::Path(links) => layout.line(links, false, &mut changes),
        }
    }
    changes
}

/// Where one connection's vertices are in the key.
struct Layout<'c> {
    connection: &'c Connection,
    times: &'c [Option<usize>],
    stays: Vec<Stay>,
    /// By vertex.
    slots: Vec<SlotId>,
    slot_count: usize,
    frontier: Arc<Frontier>,
}

impl<'c> Layout<'c> {
    fn new(
        connection: &'c Connection,
        times: &'c [Option<usize>],
        allocator: &mut Allocator,
    ) -> Self {
        let stays = stays(connection, times);
        let mut slots = vec![0; connection.vertices.len()];
        // Each slot, with the time at which its vertex leaves.
        let mut in_use: BinaryHeap<Reverse<(usize, SlotId)>> = BinaryHeap::new();
        for stay in stays.iter().sorted_by_key(|stay| stay.first) {
            let free = in_use.peek().is_some_and(|Reverse((last, _))| *last < stay.first);
            let reused = free.then(|| in_use.pop()).flatten();
            let slot = reused.map_or(in_use.len() + 1, |Reverse((_, slot))| slot);
            in_use.push(Reverse((stay.last, slot)));
            slots[stay.vertex as usize] = slot;
        }
        let slot_count = in_use.len();
        let largest_name = slot_count + usize::from(matches!(connection.edges, Edges::Path(_)));
        let fields = (0..slot_count).map(|_| allocator.allocate(largest_name.ilog2() + 1));
        let frontier = Arc::new(Frontier::new(&fields.collect_vec(), allocator.allocate(1)));
        Self { connection, times, stays, slots, slot_count, frontier }
    }

    fn time(&self, option: OptionId) -> usize {
        self.times[option as usize].expect("the order has every option")
    }

    fn change(&self, event: Event) -> Arc<Change> {
        Arc::new(Change { frontier: Arc::clone(&self.frontier), event })
    }

    fn line(&self, links: &[Link], is_loop: bool, changes: &mut [Changes]) {
        for link in links {
            let ends = link.ends.map(|end| self.slots[end as usize]);
            let event = Event::Link { ends, may_close: is_loop };
            changes[self.time(link.option)].if_taken.push(self.change(event));
        }
        let mut after_previous = 0;
        for &Stay { vertex, last, .. } in &self.stays {
            // A vertex leaves a loop with two links or none, so its slot is already empty.
            if !is_loop {
                let event = Event::LeavePath(self.slots[vertex as usize]);
                changes[last].departures.push(self.change(event));
            }
            let occupied = self.connection.vertices[vertex].iter().map(|&it| self.time(it)).max();
            let first = occupied.unwrap_or(last).max(after_previous).min(last);
            changes[first..last].iter_mut().for_each(|changes| changes.continues = true);
            after_previous = last + 1;
        }
    }

    fn region(&self, pairs: &[[VertexId; 2]], allocator: &mut Allocator, changes: &mut [Changes]) {
        let vertices = &self.connection.vertices;
        let flags: Vec<Field> = (0..self.slot_count).map(|_| allocator.allocate(1)).collect();
        let slot = |vertex: VertexId| self.slots[vertex as usize];
        let mut places = vec![0; vertices.len()];
        for (place, stay) in (0..).zip(&self.stays) {
            places[stay.vertex as usize] = place;
            let event = Event::LeaveRegion(slot(stay.vertex), flags[slot(stay.vertex) - 1]);
            changes[stay.last].departures.push(self.change(event));
        }
        let neighbours =
            Lists::grouped(vertices.len(), || pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]));
        let occupied_at = Lists::grouped(changes.len(), || {
            self.stays.iter().rev().flat_map(|&Stay { vertex, .. }| {
                vertices[vertex].iter().map(move |&option| (self.time(option) as u32, vertex))
            })
        });
        let (mut departures, mut has_arrived) =
            (vec![0; self.slot_count + 1], vec![false; vertices.len()]);
        for (own, changes) in occupied_at.iter().zip(changes).filter(|(own, _)| !own.is_empty()) {
            for &vertex in own {
                departures[slot(vertex)] = places[vertex as usize];
                has_arrived[vertex as usize] = true;
            }
            let near = own.iter().flat_map(|&vertex| &neighbours[vertex]).copied();
            let near = near.filter(|vertex| has_arrived[*vertex as usize] && !own.contains(vertex));
            changes.if_taken.push(self.change(Event::Occupy(Occupation {
                vertices: own.iter().map(|&it| (slot(it), flags[slot(it) - 1])).collect(),
                neighbours: near.map(slot).unique().collect(),
                departures: departures.clone(),
            })));
        }
    }
}
