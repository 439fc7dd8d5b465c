//! The regions, loops and paths of `connect`.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::line;
use super::{Position, Verdict, Violation};
use crate::problem::model::{CellId, Connection, Joining, Link, Problem, Terrain};
use crate::problem::names::counted;

impl Problem {
    pub fn are_neighbours(&self, connection: &Connection, a: CellId, b: CellId) -> bool {
        self.reached(connection, a).contains(&b) || self.reached(connection, b).contains(&a)
    }

    fn reached(&self, connection: &Connection, from: CellId) -> impl Iterator<Item = CellId> {
        connection.moves.iter().flat_map(move |step| line(&self.board, from, step))
    }
}

impl Position<'_> {
    pub(super) fn connections(&self, links: &[Link]) -> Verdict {
        links.iter().try_for_each(|&link| self.link(link))?;
        for connection in &self.problem.connections {
            let verdict = match connection.form {
                Joining::Region => self.region(connection),
                Joining::Loop | Joining::Path(_) => self.loop_or_path(connection, links),
            };
            verdict.map_err(|why| Violation(format!("`{}` is broken: {why}", connection.text)))?;
        }
        self.link_symmetries(links)
    }

    /// Whether the cell is among those that must be connected.
    fn is_member(&self, connection: &Connection, cell: CellId) -> bool {
        match self.occupant(cell) {
            Some(piece) => connection.has_kind(piece.kind),
            None => {
                connection.kinds.is_none()
                    && self.problem.board.terrain[cell as usize] == Terrain::Open
            }
        }
    }

    fn members(&self, connection: &Connection) -> Vec<CellId> {
        let cells = 0..self.occupied.len() as CellId;
        cells.filter(|&cell| self.is_member(connection, cell)).collect()
    }

    fn region(&self, connection: &Connection) -> Result<(), String> {
        let members = self.members(connection);
        let joins = members.iter().flat_map(|&cell| {
            let neighbours = self.problem.reached(connection, cell);
            let first_of_piece = self.occupant(cell).map(|piece| piece.cell);
            let joined = neighbours.filter(|&it| self.is_member(connection, it));
            joined.chain(first_of_piece).map(move |other| [cell, other])
        });
        self.all_joined(&members, joins)
    }

    fn all_joined(
        &self,
        members: &[CellId],
        joins: impl Iterator<Item = [CellId; 2]>,
    ) -> Result<(), String> {
        let mut parts = UnionFind::new(self.occupied.len());
        for [from, to] in joins {
            parts.union(from, to);
        }
        match members.iter().find(|&&cell| !parts.equiv(cell, members[0])) {
            Some(&cell) => {
                let [first, other] = [members[0], cell].map(|it| self.problem.board.cell_name(it));
                Err(format!("{other} is not joined to {first}"))
            }
            None => Ok(()),
        }
    }

    /// A link is between two neighbours of one loop or path.
    fn link(&self, link @ [from, to]: Link) -> Verdict {
        let mut linking = self.problem.connections.iter().filter(|it| it.has_links());
        let owner = linking.find(|it| link.iter().all(|&cell| self.is_member(it, cell)));
        let why = match owner {
            None => "they do not hold pieces of one loop or path".to_owned(),
            Some(it) if self.problem.are_neighbours(it, from, to) => return Ok(()),
            Some(it) => format!("they are not neighbours in `{}`", it.text),
        };
        let [from, to] = link.map(|cell| self.problem.board.cell_name(cell));
        Err(Violation(format!("{from} and {to} are linked, but {why}")))
    }

    fn loop_or_path(&self, connection: &Connection, links: &[Link]) -> Result<(), String> {
        let name = |cell| self.problem.board.cell_name(cell);
        let members = self.members(connection);
        let own = || links.iter().copied().filter(|link| self.is_member(connection, link[0]));
        let mut neighbours = FxHashMap::<CellId, FxHashSet<CellId>>::default();
        for [from, to] in own() {
            neighbours.entry(from).or_default().insert(to);
            neighbours.entry(to).or_default().insert(from);
        }
        let degree = |cell: CellId| neighbours.get(&cell).map_or(0, FxHashSet::len);
        if members.is_empty() {
            return Err("there is no piece to link".to_owned());
        }
        let allowed = if connection.form == Joining::Loop { 2..=2 } else { 0..=2 };
        if let Some(&cell) = members.iter().find(|&&cell| !allowed.contains(&degree(cell))) {
            return Err(format!("{} has {}", name(cell), counted(degree(cell) as u64, "link")));
        }
        self.all_joined(&members, own())?;
        let Joining::Path(ends) = &connection.form else {
            return Ok(());
        };
        let is_end = |cell: CellId| self.is_member(connection, cell) && degree(cell) < 2;
        if !members.iter().copied().any(is_end) {
            return Err("its links close a loop".to_owned());
        }
        match ends.iter().find(|&&cell| !is_end(cell)) {
            Some(&cell) => Err(format!("the path does not end on {}", name(cell))),
            None => Ok(()),
        }
    }

    fn link_symmetries(&self, links: &[Link]) -> Verdict {
        let all: FxHashSet<Link> = links.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
        for (map, link) in itertools::iproduct!(&self.problem.symmetric, links) {
            if !all.contains(&link.map(|cell| map.images[cell as usize])) {
                let [from, to] = link.map(|cell| self.problem.board.cell_name(cell));
                return Err(Violation(format!(
                    "the board is not symmetric under {}: the link from {from} to {to} has no twin",
                    map.name
                )));
            }
        }
        Ok(())
    }
}
