//! The `require` and `ignore` statements.

use fixedbitset::FixedBitSet;

use super::{CellId, KindId, Move, Placement};

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Amount {
    pub least: u64,
    /// `u64::MAX` for no limit.
    pub most: u64,
}

/// A `require` statement that counts pieces on cells: each of its groups has a bound.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    /// The statement as written, for messages.
    pub text: String,
    /// The amount of every group, unless it names the cell. The fingerprint needs it even where
    /// there is no group.
    pub shared_amount: Option<Amount>,
    pub groups: Vec<RequiredGroup>,
}

/// With shapes, the groups of one key can overlap: a ship lies in several rows.
#[derive(Clone, Debug)]
pub(crate) struct RequiredGroup<A = Amount> {
    /// The key and its value, such as "row 3"; empty without `per`.
    pub key: String,
    /// If the key is a bare `row` or `col`.
    pub line: Option<Line>,
    pub amount: A,
    /// Sorted, and only those that are usable, so there may be none.
    pub placements: Vec<Placement>,
    /// For `cells of`: how many times each placement counts. Empty if each counts once.
    pub times: Vec<u32>,
}

/// From 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Line {
    Row(u32),
    Col(u32),
}

/// `require … attacking`, `attacked by` or `around each …`: each target has a bound.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    /// The statement as written, for messages.
    pub text: String,
    /// The kinds that are counted.
    pub counted: FixedBitSet,
    /// For `cells of`: their cells that attack, are attacked or are reached count, one by one.
    pub counts_cells: bool,
    pub relation: Relation,
    pub targets: Targets,
}

/// How the pieces that are counted stand to a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Attacking,
    /// Only for [`Targets::Pieces`].
    AttackedBy,
    /// These reach them from one of the target's cells. Walls stop the lines, and pieces do not.
    Around {
        moves: Vec<Move>,
        /// Whether the target's own cells are reached too.
        here: bool,
    },
}

/// Sorted, each with its amount.
#[derive(Clone, Debug)]
pub(crate) enum Targets<A = Amount> {
    /// Blocked cells and walls may be among them.
    Cells(Vec<(CellId, A)>),
    /// Open cells, each a target while no piece holds it.
    EmptyCells(Vec<(CellId, A)>),
    /// Usable placements, each a target while it is in the solution. It never counts itself.
    Pieces(Vec<(Placement, A)>),
}

/// `require as many … as …`. The two sides may share kinds.
#[derive(Clone, Debug)]
pub(crate) struct Balance {
    /// The statement as written, for messages.
    pub text: String,
    pub left: Vec<KindId>,
    pub right: Vec<KindId>,
    /// Whether each side says `cells of` and has shapes, so that a placement counts its size.
    pub counts_cells: [bool; 2],
}

/// An `ignore attacks` statement.
#[derive(Clone, Debug)]
pub(crate) enum Truce {
    /// Sets of kinds; `within` a group has the same set twice.
    Between(FixedBitSet, FixedBitSet),
    WithinColours,
    BetweenColours,
    WithinTypes,
    BetweenTypes,
}
