//! A loop or a path of a solution, as the cells along it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::problem::{CellId, Connection, Joining, Link, Placement};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Route {
    /// A path starts at its first end in reading order. A loop starts at its first cell, and goes
    /// on to the earlier of that cell's neighbours.
    pub cells: Vec<CellId>,
    pub is_loop: bool,
}

impl Route {
    /// Follows the links of a solution that has passed the checker. A region has no route.
    pub fn of(connection: &Connection, placements: &[Placement], links: &[Link]) -> Option<Self> {
        if !connection.has_links() {
            return None;
        }
        let linked = links.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).into_group_map();
        let neighbours = |cell: CellId| linked.get(&cell).into_iter().flatten().copied();
        let own = placements.iter().filter(|it| connection.has_kind(it.kind)).map(|it| it.cell);
        let first = own.min_by_key(|&cell| (neighbours(cell).count(), cell))?;
        let (mut cells, mut previous, mut last) = (vec![first], first, first);
        while let Some(next) = neighbours(last).filter(|&it| it != previous && it != first).min() {
            cells.push(next);
            (previous, last) = (last, next);
        }
        Some(Self { cells, is_loop: connection.form == Joining::Loop })
    }

    /// The cells that are linked to the one at this index, in reading order.
    pub fn neighbours(&self, index: usize) -> Vec<CellId> {
        let count = self.cells.len();
        let before = (self.is_loop || index > 0).then(|| (index + count - 1) % count);
        let after = (self.is_loop || index + 1 < count).then(|| (index + 1) % count);
        before.into_iter().chain(after).map(|index| self.cells[index]).sorted().collect()
    }

    /// Each link, in the order of the cells.
    pub fn steps(&self) -> impl Iterator<Item = (CellId, CellId)> {
        let back = self.cells.first().filter(|_| self.is_loop);
        self.cells.iter().chain(back).copied().tuple_windows()
    }
}
