//! The graph of each `connect` statement, and the numbering of the links.
//!
//! A link is an option. Links come after the placements, by statement and then by their cells.
//! Checkpoints store these numbers, so they must never change.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::beams::{Beam, Mode};
use super::budget::Budget;
use super::error::Result;
use super::geometry::Grid;
use super::motions::Map;
use super::options::Options;
use crate::matrix::OptionId;
use crate::problem::{CellId, Connection, Joining, KindId, Link, Problem, Terrain};

/// Each link becomes an option with two entries, and an edge in the engine's graphs.
const ENTRIES_PER_PAIR: u64 = 4;

pub(super) struct Network<'a> {
    pub statement: u32,
    pub rule: &'a Connection,
    /// The cells that may be among those connected, in order.
    pub cells: Vec<CellId>,
    /// The pairs of them that are neighbours, in order.
    pub pairs: Vec<Link>,
    /// An option for each pair. A region has none.
    pub links: Range<OptionId>,
}

pub(super) struct Networks<'a> {
    pub all: Vec<Network<'a>>,
    /// The options of all their links.
    pub links: Range<OptionId>,
    /// By kind: its loop or path.
    routes: Vec<Option<usize>>,
}

impl<'a> Networks<'a> {
    pub fn new(
        problem: &'a Problem,
        grid: &Grid,
        options: &Options,
        budget: &Budget,
    ) -> Result<Self> {
        let first = options.ids().end;
        let routes =
            (0..problem.kinds.len() as KindId).map(|kind| problem.route_of(kind)).collect();
        let mut networks = Self { all: Vec::new(), links: first..first, routes };
        for (statement, rule) in (0..).zip(&problem.connections) {
            budget.spend(grid.cell_count() + options.len())?;
            let is_member = |&cell: &CellId| match rule.kinds {
                Some(_) => options.on(cell).any(|option| rule.has_kind(options.kind(option))),
                None => problem.board.terrain[cell as usize] == Terrain::Open,
            };
            let cells: Vec<CellId> = grid.cells().filter(is_member).collect();
            let pairs = neighbours(grid, rule, &cells, budget)?;
            let start = networks.links.end;
            if rule.has_links() {
                networks.links.end += pairs.len() as OptionId;
            }
            let links = start..networks.links.end;
            networks.all.push(Network { statement, rule, cells, pairs, links });
        }
        Ok(networks)
    }

    /// The cells of every link, in the order of their options.
    pub fn linked_cells(&self) -> Vec<Link> {
        let linking = self.all.iter().filter(|network| network.rule.has_links());
        linking.flat_map(|network| &network.pairs).copied().collect()
    }

    /// The link to which a map takes this one. It goes to the loop or path that its pieces go to.
    pub fn moved(&self, link: OptionId, map: &Map) -> Option<OptionId> {
        let own = &self.all[self.all.partition_point(|network| network.links.end <= link)];
        let mut kinds = own.rule.kinds.iter().flat_map(FixedBitSet::ones);
        let other = kinds.find_map(|kind| self.routes[map.kind(kind as KindId)? as usize])?;
        let other = &self.all[other];
        let image = moved_pair(own.pairs[(link - own.links.start) as usize], map);
        Some(other.links.start + other.pairs.binary_search(&image).ok()? as OptionId)
    }

    /// Whether the map takes each statement to one that says the same.
    pub fn are_kept_by(&self, map: &Map, budget: &Budget) -> Result<bool> {
        budget.spend(self.all.iter().map(|it| it.cells.len() + 8 * it.pairs.len()).sum())?;
        let images = |map: &Map| -> Option<Vec<_>> {
            self.all.iter().map(|network| network.image(map)).sorted().collect()
        };
        Ok(images(map) == images(&Map::identity()))
    }
}

/// What a statement says, in a form that can be compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Image {
    form: Joining,
    kinds: Option<Vec<KindId>>,
    cells: Vec<CellId>,
    pairs: Vec<Link>,
}

impl Network<'_> {
    /// A cell's place in `cells`.
    pub fn vertex(&self, cell: CellId) -> Option<usize> {
        self.cells.binary_search(&cell).ok()
    }

    /// The pairs, as places in `cells`.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> + Clone {
        let vertex = |cell| self.vertex(cell).expect("a pair is of its own cells") as u32;
        self.pairs.iter().map(move |pair| pair.map(vertex))
    }

    /// The cells on which a path must end.
    pub fn ends(&self) -> &[CellId] {
        match &self.rule.form {
            Joining::Path(ends) => ends,
            Joining::Region | Joining::Loop => &[],
        }
    }

    fn image(&self, map: &Map) -> Option<Image> {
        let moved = |cells: &[CellId]| cells.iter().map(|&it| map.cell(it)).sorted().collect();
        let kinds = match &self.rule.kinds {
            Some(kinds) => Some(
                kinds.ones().map(|it| map.kind(it as KindId)).sorted().collect::<Option<_>>()?,
            ),
            None => None,
        };
        let form = match &self.rule.form {
            Joining::Path(ends) => Joining::Path(moved(ends)),
            other => other.clone(),
        };
        let pairs = self.pairs.iter().map(|&pair| moved_pair(pair, map)).sorted().collect();
        Some(Image { form, kinds, cells: moved(&self.cells), pairs })
    }
}

fn moved_pair(pair: Link, map: &Map) -> Link {
    let [a, b] = pair.map(|cell| map.cell(cell));
    [a.min(b), a.max(b)]
}

fn neighbours(
    grid: &Grid,
    rule: &Connection,
    cells: &[CellId],
    budget: &Budget,
) -> Result<Vec<Link>> {
    let beams = Beam::all(grid, Mode::Ride, &rule.moves);
    let both_ways = beams.iter().flat_map(|&beam| [beam, beam.reversed(grid)]);
    let beams: Vec<Beam> = both_ways.sorted().dedup().collect();
    let reach = beams.iter().map(|beam| beam.range as usize).sum();
    let mut is_member = FixedBitSet::with_capacity(grid.cell_count());
    is_member.extend(cells.iter().map(|&cell| cell as usize));
    let (mut pairs, mut later) = (Vec::new(), Vec::new());
    for &cell in cells {
        budget.spend(reach)?;
        let reached = beams.iter().flat_map(|beam| beam.cells(grid, cell));
        later.extend(reached.filter(|&other| other > cell && is_member[other as usize]));
        later.sort_unstable();
        later.dedup();
        budget
            .reserve(ENTRIES_PER_PAIR * (1 + later.len() as u64), "the neighbours of `connect`")?;
        pairs.extend(later.drain(..).map(|other| [cell, other]));
    }
    Ok(pairs)
}
