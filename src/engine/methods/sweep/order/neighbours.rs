//! Which options are near each other, as far as the matrix shows.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use crate::engine::methods::sweep::connections::times;
use crate::engine::methods::sweep::roles::Role;
use crate::engine::model::partial::Partial;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::connection::{Edges, VertexId};
use crate::matrix::{Connection, ItemId, Lists, Matrix, Occurrence, OptionId};

const MOST_ANCHOR_ROUNDS: usize = 8;

pub(super) struct Neighbours<'a> {
    pub matrix: &'a Matrix,
    /// Sets of options that are neighbours: those of an item, unless it is an amount that spans
    /// the matrix, and those at the two ends of an edge of a connection. Links are in none.
    pub groups: Lists<OptionId>,
    /// By option.
    pub groups_of: Lists<u32>,
    /// The usable options, with each component's side by side.
    pub natural: Vec<OptionId>,
    /// By option.
    pub component: Vec<u32>,
    /// By option: the placement with which it belongs. That is itself unless it is an auxiliary.
    pub anchors: Vec<OptionId>,
    /// Each link's option, and an option that occupies each of its ends.
    links: Vec<(OptionId, [OptionId; 2])>,
}

fn edges(connection: &Connection) -> impl Iterator<Item = [VertexId; 2]> {
    let pairs = if let Edges::Region(pairs) = &connection.edges { &pairs[..] } else { &[] };
    pairs.iter().copied().chain(connection.links().iter().map(|link| link.ends))
}

impl<'a> Neighbours<'a> {
    /// The groups leave out the options that no solution can have, if `skips_unusable`.
    pub fn new(subproblem: &'a Subproblem, roles: &[Role], skips_unusable: bool) -> Self {
        let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
        let (mut is_link, mut all_links) = (vec![false; matrix.option_count()], Vec::new());
        for connection in &matrix.connections {
            for link in connection.links() {
                let occupant = |end| connection.vertices[end].last().unwrap_or(&link.option);
                all_links.push((link.option, link.ends.map(|end| *occupant(end))));
                is_link[link.option as usize] = true;
            }
        }
        let largest_local = 2 * matrix.option_count().isqrt();
        let is_local = |&item: &ItemId| match (matrix.bounds(item).hi, roles[item as usize]) {
            (0, _) => false,
            (1, _) => true,
            (_, role) => role != Role::Idle && occurrences[item].len() <= largest_local,
        };
        let empty = Partial::new(matrix);
        let is_member = |&option: &OptionId| {
            !is_link[option as usize] && (!skips_unusable || empty.fits(option))
        };
        let mut groups = Lists::default();
        for item in matrix.item_ids().filter(is_local) {
            let options = occurrences[item].iter().map(|occurrence| occurrence.option);
            groups.push(options.filter(is_member));
        }
        for connection in &matrix.connections {
            for [from, to] in edges(connection) {
                groups.push(
                    connection.vertices[from].iter().merge(&connection.vertices[to]).copied(),
                );
            }
        }
        let groups_of = Lists::grouped(matrix.option_count(), || {
            let all = groups.iter().zip(0..);
            all.flat_map(|(options, group)| options.iter().map(move |&option| (option, group)))
        });
        let mut components = UnionFind::new(matrix.option_count());
        for pair in groups.iter().flat_map(|options| options.windows(2)) {
            components.union(pair[0], pair[1]);
        }
        let (component, anchors) = (components.into_labeling(), anchors(subproblem, &all_links));
        let mut natural = matrix.option_ids().filter(|&option| empty.fits(option)).collect_vec();
        natural.sort_by_key(|&option| (component[option as usize], anchors[option as usize]));
        Self { matrix, groups, groups_of, natural, component, anchors, links: all_links }
    }

    /// The natural order, with each component sorted by a key.
    pub fn sorted_by<K: Ord>(&self, key: impl Fn(OptionId) -> K) -> Vec<OptionId> {
        let mut options = self.natural.clone();
        options.sort_by_cached_key(|&option| (self.component[option as usize], key(option)));
        options
    }

    /// Rearranges an order so that each vertex of a loop or a path is settled at once: first its
    /// placement, then its auxiliaries, then its links to later vertices.
    pub fn gather_vertices(&self, order: &mut [OptionId]) {
        if self.links.is_empty() {
            return;
        }
        let times = times(self.matrix, order);
        let time = |option: OptionId| times[self.anchors[option as usize] as usize];
        let mut keys = self.matrix.option_ids().map(|it| (time(it), None, it)).collect_vec();
        for &(link, ends) in &self.links {
            let [from, to] = ends.map(time);
            keys[link as usize] = (from.min(to), Some(from.max(to)), link);
        }
        order.sort_by_key(|&option| keys[option as usize]);
    }
}

/// Auxiliaries have no ranks. Each follows the last placement in its smallest item that has any,
/// or else a neighbour that has found its place. An item whose links all meet at one vertex
/// belongs to that vertex.
fn anchors(subproblem: &Subproblem, links: &[(OptionId, [OptionId; 2])]) -> Vec<OptionId> {
    let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
    let (mut anchors, placements) =
        (Vec::from_iter(matrix.option_ids()), matrix.placement_ids().end);
    if matrix.auxiliaries == 0 {
        return anchors;
    }
    let mut ends = vec![None; matrix.option_count()];
    links.iter().for_each(|&(link, own)| ends[link as usize] = Some(own));
    let anchor = |occurrences: &[Occurrence]| {
        let own = &occurrences[..occurrences.partition_point(|it| it.option < placements)];
        let is_common = |end: &OptionId| {
            own.iter().all(|it| ends[it.option as usize].is_none_or(|ends| ends.contains(end)))
        };
        let last = own.last()?.option;
        ends[last as usize].map_or(Some(last), |ends| ends.into_iter().find(is_common))
    };
    let mut of_items: Vec<Option<OptionId>> = occurrences.iter().map(anchor).collect();
    let mut waiting: Vec<OptionId> = (placements..anchors.len() as OptionId).collect();
    for _ in 0..MOST_ANCHOR_ROUNDS {
        let known = of_items.clone();
        waiting.retain(|&option| {
            let items = || matrix.options[option].iter().map(|entry| entry.item);
            let near =
                items().filter_map(|item| Some((occurrences[item].len(), known[item as usize]?)));
            let Some((_, anchor)) = near.min_by_key(|&(size, anchor)| (size, !anchor)) else {
                return true;
            };
            anchors[option as usize] = anchor;
            items().for_each(|item| _ = of_items[item as usize].get_or_insert(anchor));
            false
        });
    }
    anchors
}
