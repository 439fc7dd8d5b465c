//! Choices that grow what is already there, so that the search builds joined things and does not
//! scatter pieces in the hope that they meet.

use super::Connected;
use super::graph::Form;
use crate::engine::methods::search::{Choice, Node};
use crate::matrix::OptionId;
use crate::matrix::connection::VertexId;

impl Connected<'_> {
    /// A better choice than the items' own, if there is one, with the option to try first.
    pub(super) fn growth(&mut self, own: Choice, node: &mut Node) -> Option<(Choice, OptionId)> {
        if let Some(link) = self.next_link(node) {
            return Some(link);
        }
        let borders = (0..self.graph.parts.len()).filter_map(|part| self.shortest_border(part));
        let outcomes = |choice: Choice| choice.among + 1 - choice.need;
        let (choice, option) = borders.min_by_key(|&(choice, _)| outcomes(choice))?;
        (own.need == 0 || outcomes(choice) <= outcomes(own)).then_some((choice, option))
    }

    fn live_links(&self, id: VertexId) -> impl Iterator<Item = (VertexId, OptionId)> {
        let links = self.graph.arcs[id].iter().filter_map(|arc| Some((arc.to, arc.option?)));
        links.filter(|&(_, option)| self.inner.is_live(option))
    }

    /// How many more links a vertex could have than it has room for.
    fn spare_links(&self, id: VertexId) -> i32 {
        self.live_links(id).count() as i32 + i32::from(self.graph.vertex(id).degree) - 2
    }

    /// Warnsdorff's rule (1823): link the vertex with the fewest links to spare to the neighbour
    /// with the fewest.
    fn next_link(&mut self, node: &mut Node) -> Option<(Choice, OptionId)> {
        let salt = node.rng.as_mut().map_or(0, |rng| rng.word() as u32);
        let (id, form) = self.most_constrained()?;
        let links = self.live_links(id);
        let (_, option) =
            links.min_by_key(|&(to, option)| (self.spare_links(to), option ^ salt))?;
        let among = self.live_links(id).count() as u32;
        // A path may end anywhere.
        let need = if form == Form::Loop { 2 - u32::from(self.graph.vertex(id).degree) } else { 0 };
        Some((Choice { need: need.min(among), among }, option))
    }

    /// The first of the vertices that lack a link, and have the fewest to spare.
    fn most_constrained(&mut self) -> Option<(VertexId, Form)> {
        let (mut best, mut fewest) = (None, i32::MAX);
        for part in self.graph.parts.iter().filter(|part| part.form != Form::Region) {
            // The items have already made the choices that leave less than this.
            let least = i32::from(part.form == Form::Loop);
            for id in part.vertices.clone() {
                let vertex = self.graph.vertex(id);
                self.work += 1;
                if !vertex.is_required || vertex.degree == 2 {
                    continue;
                }
                self.work += 3 * self.graph.arcs[id].len() as u64;
                let spare = self.spare_links(id);
                if spare < fewest && self.live_links(id).next().is_some() {
                    (best, fewest) = (Some((id, part.form)), spare);
                }
                if fewest <= least {
                    return best;
                }
            }
        }
        best
    }

    /// Of a region's occupied pieces, the one with the fewest options beside it. If there are
    /// several pieces, a solution has one of those options.
    fn shortest_border(&mut self, part: usize) -> Option<(Choice, OptionId)> {
        let graph = &self.graph;
        let part = Some(&graph.parts[part]).filter(|it| it.form == Form::Region)?;
        // By vertex: the first vertex of the last piece that it was found in or beside.
        let mut found_from = vec![VertexId::MAX; part.vertices.len()];
        let first = part.vertices.start;
        let (mut pieces, mut shortest, mut waiting) = (0, None, Vec::new());
        for start in part.vertices.clone().filter(|&id| graph.vertex(id).is_required) {
            if found_from[(start - first) as usize] != VertexId::MAX {
                continue;
            }
            found_from[(start - first) as usize] = start;
            waiting.push(start);
            let (mut among, mut option) = (0, None);
            while let Some(id) = waiting.pop() {
                self.work += 4 * graph.arcs[id].len() as u64;
                for arc in graph.arcs[id].iter() {
                    let found = &mut found_from[(arc.to - first) as usize];
                    if *found == start || arc.option.is_some_and(|it| !self.is_taken[it as usize]) {
                        continue;
                    }
                    *found = start;
                    if graph.vertex(arc.to).is_required {
                        waiting.push(arc.to);
                    } else {
                        among += self.live_occupants(arc.to).count() as u32;
                        option = option.or_else(|| self.live_occupants(arc.to).next());
                    }
                }
            }
            pieces += 1;
            shortest = shortest.into_iter().chain(option.map(|option| (among, option))).min();
        }
        shortest.map(|(among, option)| (Choice { need: u32::from(pieces > 1), among }, option))
    }
}
