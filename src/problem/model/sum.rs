//! The `sum` statements.

use super::{CellId, Line, Placement};

/// The values that a total may have. Both ends are included, and either may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Interval {
    pub least: Option<i64>,
    pub most: Option<i64>,
}

impl Interval {
    pub fn contains(self, total: i128) -> bool {
        self.least.is_none_or(|least| total >= least.into())
            && self.most.is_none_or(|most| total <= most.into())
    }
}

/// A `sum` statement, or one round of it.
#[derive(Clone, Debug)]
pub(crate) struct Sum {
    /// The statement as written, for messages.
    pub text: String,
    /// Whether the amount names the cell or the kind, as a puzzle's clues do.
    pub amount_varies: bool,
    pub totals: Vec<Total>,
}

/// One total that a `sum` bounds: that of a row, a cage, or the cells around a clue.
#[derive(Clone, Debug)]
pub(crate) struct Total {
    /// Such as "row 3", "cage A" or "the cells around d4"; empty if the statement has only one.
    pub name: String,
    pub scope: Scope,
    pub amount: Interval,
    /// Each usable placement that counts, in order, with what it adds. That may be 0.
    pub terms: Vec<(Placement, i64)>,
}

/// What a total is taken over, and so when it applies.
#[derive(Clone, Debug)]
pub(crate) enum Scope {
    /// The cells that are selected, or those with one value of a key.
    Cells,
    /// The same, where the key is a bare `row` or `col`.
    Line(Line),
    /// What some moves reach from a cell, such as the run after a Kakuro's clue.
    AroundCell(CellId),
    /// It applies only while no piece holds this cell.
    AroundEmptyCell(CellId),
    /// It applies only while one of these is in the solution. They all take the same cells.
    AroundPiece(Vec<Placement>),
}
