//! A side constraint on a matrix: the options of a solution must hang together in a graph.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::{Lists, OptionId};

pub(crate) type VertexId = u32;

/// The vertices that a solution occupies are all joined, or there are none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Connection {
    /// By vertex: the options that occupy it, in order. The items allow at most one of them. An
    /// option that occupies several vertices joins them.
    pub vertices: Lists<OptionId>,
    pub edges: Edges,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Edges {
    /// Each pair is joined whenever both of its vertices are occupied.
    Region(Vec<[VertexId; 2]>),
    /// The items give each occupied vertex two links, and any other none.
    Loop(Vec<Link>),
    /// Likewise, but the two ends have one link each, and a lone vertex has none.
    Path(Vec<Link>),
}

/// An edge that joins its ends if the solution has its option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub option: OptionId,
    pub ends: [VertexId; 2],
}

impl Connection {
    /// A region has none.
    pub fn links(&self) -> &[Link] {
        match &self.edges {
            Edges::Region(_) => &[],
            Edges::Loop(links) | Edges::Path(links) => links,
        }
    }

    pub fn edge_count(&self) -> usize {
        match &self.edges {
            Edges::Region(pairs) => pairs.len(),
            Edges::Loop(links) | Edges::Path(links) => links.len(),
        }
    }

    /// The options that occupy a vertex or are a link, perhaps more than once.
    pub fn options(&self) -> impl Iterator<Item = OptionId> {
        self.vertices.values().iter().copied().chain(self.links().iter().map(|link| link.option))
    }

    /// The same with other numbers, which keep the order. An option without one is never taken.
    pub fn renumbered(&self, number: impl Fn(OptionId) -> Option<OptionId>) -> Self {
        let occupants = self.vertices.iter().map(|all| all.iter().filter_map(|&it| number(it)));
        let renumber = |link: &Link| Some(Link { option: number(link.option)?, ..*link });
        let links = self.links().iter().filter_map(renumber).collect();
        let edges = match &self.edges {
            Edges::Region(pairs) => Edges::Region(pairs.clone()),
            Edges::Loop(_) => Edges::Loop(links),
            Edges::Path(_) => Edges::Path(links),
        };
        Self { vertices: occupants.collect(), edges }
    }

    /// Whether these options, which satisfy the items, also satisfy the connection.
    pub fn holds(&self, options: &[OptionId]) -> bool {
        let chosen: rustc_hash::FxHashSet<OptionId> = options.iter().copied().collect();
        let occupant =
            |options: &[OptionId]| options.iter().copied().find(|it| chosen.contains(it));
        let occupants: Vec<Option<OptionId>> = self.vertices.iter().map(occupant).collect();
        let joined: Vec<[VertexId; 2]> = match &self.edges {
            Edges::Region(pairs) => pairs.clone(),
            Edges::Loop(links) | Edges::Path(links) => links
                .iter()
                .filter(|link| chosen.contains(&link.option))
                .map(|link| link.ends)
                .collect(),
        };
        let mut sets = UnionFind::new(options.iter().max().map_or(0, |&last| last as usize + 1));
        for [from, to] in joined {
            if let (Some(from), Some(to)) = (occupants[from as usize], occupants[to as usize]) {
                sets.union(from, to);
            }
        }
        occupants.iter().flatten().map(|&option| sets.find_mut(option)).all_equal()
    }
}
