//! The numbers that a board shows for linked pieces.
//!
//! A number gives a piece's place along a loop or a path, but not its kind. Where there are
//! several kinds, each way to read the numbers is tried until one is a solution.

use itertools::Itertools;

use crate::answer::Route;
use crate::problem::{self, CellId, Joining, KindId, Link, Placement, Problem};

/// The cells that may be looked at, over all readings of one board.
const MOST_STEPS: usize = 20_000_000;

/// A piece as a text gives it, with the cells that it is linked to.
#[derive(Clone)]
pub(super) struct Piece {
    pub placement: Placement,
    pub links: Vec<CellId>,
}

impl From<Placement> for Piece {
    fn from(placement: Placement) -> Self {
        Self { placement, links: Vec::new() }
    }
}

/// The total of the weights, or the rule that the pieces break.
pub(super) fn check(problem: &Problem, pieces: &[Piece]) -> Result<i128, String> {
    let directed = pieces.iter().flat_map(|it| it.links.iter().map(|&to| [it.placement.cell, to]));
    let directed: Vec<Link> = directed.sorted_unstable().collect();
    if let Some(link) = directed.iter().find(|&&[a, b]| directed.binary_search(&[b, a]).is_err()) {
        let [from, to] = link.map(|cell| problem.board.cell_name(cell));
        return Err(format!("{from} is linked to {to}, but {to} is not linked to {from}"));
    }
    let links: Vec<Link> = directed.into_iter().filter(|[from, to]| from <= to).collect();
    let placements: Vec<Placement> = pieces.iter().map(|piece| piece.placement).collect();
    problem::check(problem, &placements, &links).map_err(|violation| violation.0)
}

/// A cell that shows a number.
pub(super) struct Numbered {
    cell: CellId,
    place: usize,
    /// The kinds that it may hold. `None` is an empty cell that shows its clue.
    readings: Vec<Option<KindId>>,
}

impl Numbered {
    /// `others` is what the number may stand for, if not for a linked piece.
    pub fn new(problem: &Problem, cell: CellId, place: usize, others: Vec<Option<KindId>>) -> Self {
        let is_linked = |&kind: &KindId| problem.route_of(kind).is_some();
        let mut kinds: Vec<KindId> = (0..problem.kinds.len() as KindId).filter(is_linked).collect();
        let ends_here = |kind| {
            let route = problem.route_of(kind).map(|route| &problem.connections[route].form);
            matches!(route, Some(Joining::Path(ends)) if ends.contains(&cell))
        };
        let is_usable = |kind| problem.is_usable(Placement::single(cell, kind));
        let is_fixed = |kind| problem.fixed.binary_search(&Placement::single(cell, kind)).is_ok();
        for test in [&is_usable as &dyn Fn(KindId) -> bool, &is_fixed, &ends_here] {
            if kinds.iter().any(|&kind| test(kind)) {
                kinds.retain(|&kind| test(kind));
            }
        }
        Self { cell, place, readings: kinds.into_iter().map(Some).chain(others).collect() }
    }
}

/// The pieces of a reading that is a solution, with the value if one is claimed; or else those of
/// the first reading. `plain` has the pieces that show no number.
pub(super) fn interpret(
    problem: &Problem,
    plain: Vec<Piece>,
    mut numbered: Vec<Numbered>,
    value: Option<i128>,
) -> Result<Vec<Piece>, String> {
    numbered.sort_by_key(|it| (it.place, it.readings.len()));
    let routes = vec![Vec::new(); problem.connections.len()];
    let mut reading = Reading { problem, numbered: &numbered, chosen: Vec::new(), routes };
    let (mut first, mut deepest, mut next, mut steps) = (None, 0, 0, 0);
    while steps < MOST_STEPS {
        steps += 1;
        deepest = deepest.max(reading.chosen.len());
        if reading.chosen.len() == numbered.len() {
            let pieces = [plain.clone(), reading.pieces()].concat();
            if check(problem, &pieces).is_ok_and(|total| value.is_none_or(|it| it == total)) {
                return Ok(pieces);
            }
            steps += 10 * problem.board.terrain.len();
            first.get_or_insert(pieces);
        } else if reading.advance(std::mem::take(&mut next)) {
            continue;
        }
        let Some(undone) = reading.retreat() else {
            return first.ok_or_else(|| stray(problem, &numbered[deepest]));
        };
        next = undone + 1;
    }
    Err("these numbers do not say which piece is which; `--format json` does".to_owned())
}

fn stray(problem: &Problem, Numbered { cell, place, .. }: &Numbered) -> String {
    let cell = problem.board.cell_name(*cell);
    match place {
        1 => format!("the 1 on {cell} starts one loop or path too many"),
        _ => format!("no {} leads to the {place} on {cell}", place - 1),
    }
}

struct Reading<'a> {
    problem: &'a Problem,
    numbered: &'a [Numbered],
    /// For each of the first numbered cells, an index into its readings.
    chosen: Vec<usize>,
    /// By connection: its pieces so far, in order.
    routes: Vec<Vec<Placement>>,
}

impl Reading<'_> {
    /// Reads the next cell in the first way, from `least` on, that continues a loop or a path.
    fn advance(&mut self, least: usize) -> bool {
        let Numbered { cell, place, ref readings } = self.numbered[self.chosen.len()];
        for (index, &kind) in readings.iter().enumerate().skip(least) {
            if let Some((kind, route)) = kind.and_then(|it| Some((it, self.problem.route_of(it)?)))
            {
                let (rule, pieces) = (&self.problem.connections[route], &mut self.routes[route]);
                let follows = |last: &Placement| self.problem.are_neighbours(rule, last.cell, cell);
                if pieces.len() + 1 != place || !pieces.last().is_none_or(follows) {
                    continue;
                }
                pieces.push(Placement::single(cell, kind));
            }
            self.chosen.push(index);
            return true;
        }
        false
    }

    /// Forgets the last cell, and tells how it was read.
    fn retreat(&mut self) -> Option<usize> {
        let index = self.chosen.pop()?;
        let kind = self.numbered[self.chosen.len()].readings[index];
        if let Some(route) = kind.and_then(|kind| self.problem.route_of(kind)) {
            self.routes[route].pop();
        }
        Some(index)
    }

    fn pieces(&self) -> Vec<Piece> {
        let read = self.numbered.iter().zip(&self.chosen);
        let read =
            read.filter_map(|(it, &way)| Some(Placement::single(it.cell, it.readings[way]?)));
        let unlinked = read.filter(|it| self.problem.route_of(it.kind).is_none());
        let mut pieces: Vec<Piece> = unlinked.map(Piece::from).collect();
        for (placements, rule) in self.routes.iter().zip(&self.problem.connections) {
            let cells = placements.iter().map(|placement| placement.cell).collect();
            let route =
                Route { cells, is_loop: rule.form == Joining::Loop && placements.len() > 2 };
            let piece = |(index, &placement)| Piece { placement, links: route.neighbours(index) };
            pieces.extend(placements.iter().enumerate().map(piece));
        }
        pieces
    }
}
