//! The solution checker.

use super::{Board, CellId, Piece, Placement, Problem};

/// The rule that a set of placements breaks, as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Violation(pub String);

/// The objective's total (0 without one), if the placements, in any order, are a solution.
pub(crate) fn check(_problem: &Problem, _placements: &[Placement]) -> Result<i128, Violation> {
    todo!()
}

/// The cells that a piece attacks from `from`, sorted. Blocked cells are among them; walls are not.
pub(crate) fn attacked_cells(_board: &Board, _piece: &Piece, _from: CellId) -> Vec<CellId> {
    todo!()
}
