//! What a puzzle's setter would print on the board, worked out from the rules.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::problem::{
    CellId, Colour, Diagram, Joining, KindId, Problem, Scope, Terrain, Topology, Total, Window,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Markings {
    /// Whether the board is a puzzle's plain grid, and no chessboard.
    pub is_grid: bool,
    /// The pieces that the problem states, in reading order.
    pub givens: Vec<(CellId, KindId)>,
    pub cages: Vec<Cage>,
    /// The totals of the runs that begin beside a cell, as in a Kakuro.
    pub runs: Vec<Run>,
    /// Neighbours of which the first must have the smaller digit.
    pub signs: Vec<[CellId; 2]>,
    /// What blocked cells and walls stand for.
    pub labels: Vec<(CellId, String)>,
    /// Whether the pieces are just one connected area, as the inside of a Slitherlink's loop is.
    pub is_area: bool,
    /// Whether the top is joined to the bottom, and the left to the right.
    pub joined: [bool; 2],
}

/// Neighbouring cells, in reading order, whose pieces add up to a total.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cage {
    pub cells: Vec<CellId>,
    pub total: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub cell: CellId,
    pub is_down: bool,
    pub total: i64,
}

/// Whether the kinds are the numbered colours of one piece, and so are digits.
pub(super) fn are_digits(pieces: usize, colours: &[Colour]) -> bool {
    pieces == 1 && colours.len() > 1 && colours[0].name().is_none()
}

impl Markings {
    /// `is_puzzle` says that the board has regions, clues or totals.
    pub fn of(problem: &Problem, is_puzzle: bool) -> Self {
        let has_digits = are_digits(problem.pieces.len(), &problem.colours);
        let attacks = problem.pieces.iter().any(|piece| {
            !(piece.moves.is_empty()
                && piece.hops.is_empty()
                && piece.overs.is_empty()
                && piece.lame.is_empty())
        });
        let mut steps = problem.connections.iter().flat_map(|connection| &connection.moves);
        let leaps = steps.any(|step| {
            step.down.unsigned_abs() > 1 || step.right.unsigned_abs() > 1 || step.range > 1
        });
        let is_region =
            problem.connections.iter().any(|it| it.form == Joining::Region && it.has_kind(0));
        let (cages, runs) = (cages(problem), runs(problem));
        let is_puzzle = is_puzzle || has_digits || !cages.is_empty() || !runs.is_empty();
        let topology = problem.board.topology;
        Self {
            is_grid: is_puzzle || problem.has_shapes() || !(attacks || leaps),
            givens: givens(problem, has_digits),
            cages,
            runs,
            signs: if has_digits { signs(problem) } else { Vec::new() },
            labels: problem.appearance.labels.clone(),
            is_area: is_region
                && problem.kinds.len() == 1
                && !(attacks || leaps || problem.has_shapes()),
            joined: [topology == Topology::Torus, topology != Topology::Plane],
        }
    }

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_given(&self, cell: CellId) -> bool {
        self.givens.binary_search_by_key(&cell, |given| given.0).is_ok()
    }

    /// Whether every index is in range; a stored layout may have been tampered with.
    pub fn is_sound(&self, cells: u64, kinds: usize) -> bool {
        let caged = self.cages.iter().flat_map(|cage| &cage.cells);
        let others =
            self.runs.iter().map(|run| &run.cell).chain(self.labels.iter().map(|it| &it.0));
        let mut named = caged
            .chain(others)
            .chain(self.signs.iter().flatten())
            .chain(self.givens.iter().map(|it| &it.0));
        named.all(|&cell| u64::from(cell) < cells)
            && self.givens.iter().all(|it| (it.1 as usize) < kinds)
    }
}

fn givens(problem: &Problem, has_digits: bool) -> Vec<(CellId, KindId)> {
    let mut givens = problem.fixed.iter().map(|it| (it.cell, it.kind)).collect_vec();
    for connection in &problem.connections {
        let kind = connection.kinds.iter().flat_map(|kinds| kinds.ones()).exactly_one().ok();
        if let (Joining::Path(ends), Some(kind)) = (&connection.form, kind) {
            givens.extend(ends.iter().map(|&end| (end, kind as KindId)));
        }
    }
    // Where the digits must fill the board, a cell that allows only one has been given it.
    let open = problem.board.terrain.iter().positions(|&it| it == Terrain::Open).collect_vec();
    let needed =
        problem.kinds.iter().fold(0, |sum: u64, kind| sum.saturating_add(kind.amount.least));
    if has_digits && !problem.has_shapes() && needed == open.len() as u64 {
        let only =
            |cell| problem.kinds.iter().positions(|it| it.usable.contains(cell)).exactly_one().ok();
        givens.extend(
            open.into_iter().filter_map(|cell| Some((cell as CellId, only(cell)? as KindId))),
        );
    }
    givens.sort_unstable();
    givens.dedup_by_key(|given| given.0);
    givens
}

/// Each total that must have one value, with that value and its cells.
fn exact_totals(problem: &Problem) -> impl Iterator<Item = (&Total, i64, Vec<CellId>)> {
    let totals = problem.sums.iter().flat_map(|sum| &sum.totals).filter(|_| !problem.has_shapes());
    totals.filter_map(|total| {
        let value = total.amount.least.filter(|_| total.amount.least == total.amount.most)?;
        Some((total, value, total.terms.iter().map(|term| term.0.cell).dedup().collect()))
    })
}

/// Cages are drawn only if no two of them overlap.
fn cages(problem: &Problem) -> Vec<Cage> {
    let is_cage = |total: &Total| matches!(total.scope, Scope::Cells) && !total.name.is_empty();
    let cages =
        exact_totals(problem).filter(|(total, _, cells)| is_cage(total) && !cells.is_empty());
    let cages = cages.map(|(_, total, cells)| Cage { cells, total }).collect_vec();
    let is_whole = |cage: &Cage| is_in_one_piece(&cage.cells, problem.board.cols);
    let are_apart = cages.iter().flat_map(|cage| &cage.cells).all_unique();
    if are_apart && cages.iter().all(is_whole) { cages } else { Vec::new() }
}

fn is_in_one_piece(cells: &[CellId], cols: u32) -> bool {
    let mut sets = petgraph::unionfind::UnionFind::new(cells.len());
    let mut joins = 0;
    for (index, &cell) in cells.iter().enumerate() {
        let later = [cell + cols].into_iter().chain(((cell + 1) % cols != 0).then_some(cell + 1));
        for other in later.filter_map(|other| cells.binary_search(&other).ok()) {
            joins += usize::from(sets.union(index, other));
        }
    }
    joins + 1 == cells.len()
}

fn runs(problem: &Problem) -> Vec<Run> {
    let run = |(total, value, cells): (&Total, i64, Vec<CellId>)| {
        let Scope::AroundCell(cell) = total.scope else { return None };
        let follows = |step: u32| {
            cells.iter().zip(1..).all(|(&it, n)| it.checked_sub(cell) == step.checked_mul(n))
        };
        let is_down = follows(problem.board.cols);
        (!cells.is_empty() && (is_down || follows(1))).then_some(Run {
            cell,
            is_down,
            total: value,
        })
    };
    exact_totals(problem).filter_map(run).collect()
}

/// The patterns that read two neighbours, and allow just one order of any two different digits.
fn signs(problem: &Problem) -> Vec<[CellId; 2]> {
    let (cols, occupants) = (problem.board.cols, &problem.patterns.occupants);
    let digits = |cell: CellId| {
        (1..).zip(occupants[cell as usize].iter().map(|it| problem.kinds[it.kind as usize].colour))
    };
    let sign = |window: &Window| {
        let &[first, second] = &window.reads[..] else { return None };
        let is_beside = first.abs_diff(second) == 1 && first / cols == second / cols;
        (is_beside || first.abs_diff(second) == cols).then_some(())?;
        let fillings = digits(first).cartesian_product(digits(second)).filter(|(a, b)| a.1 != b.1);
        let mut rises = fillings.map(|(a, b)| allows(&window.diagram, [a.0, b.0]) == (a.1 < b.1));
        rises
            .all_equal_value()
            .ok()
            .map(|rises| if rises { [first, second] } else { [second, first] })
    };
    problem.patterns.rules.iter().flat_map(|rule| &rule.windows).filter_map(sign).collect()
}

fn allows(diagram: &Diagram, symbols: [usize; 2]) -> bool {
    let layers = diagram.layers.iter();
    layers.fold(diagram.start, |state, layer| layer.next[state as usize][symbols[layer.position]])
        == Diagram::ALLOWED
}
