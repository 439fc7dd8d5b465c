//! One case of a `.q` file with every name resolved and every expression evaluated.

use fixedbitset::FixedBitSet;

use crate::error::Warning;

/// A cell as `row * cols + col`, both from 0 at the top left.
pub(crate) type CellId = u32;
/// An index into [`Problem::kinds`].
pub(crate) type KindId = u32;

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub board: Board,
    /// The piece types in play.
    pub pieces: Vec<Piece>,
    /// Empty without a `colours` statement.
    pub colours: Vec<Colour>,
    /// In the order of the `place` statements, and by colour within one.
    pub kinds: Vec<Kind>,
    /// Sorted and without repeats. One that is not usable leaves no solution.
    pub fixed: Vec<Placement>,
    pub requirements: Vec<Requirement>,
    pub balances: Vec<Balance>,
    /// The open cells that must be occupied or attacked.
    pub cover: FixedBitSet,
    pub truces: Vec<Truce>,
    pub objective: Option<Sense>,
    pub goal: Goal,
    /// For pictures: each cell's region, from 0 in order of first appearance, by the first grid
    /// that is a `per` key. Empty without such a grid.
    pub regions: Vec<u32>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub rows: u32,
    pub cols: u32,
    pub topology: Topology,
    pub terrain: Vec<Terrain>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topology {
    Plane,
    /// Left and right are joined.
    Cylinder,
    Torus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Terrain {
    Open,
    Blocked,
    Wall,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    /// Lower case and singular.
    pub name: String,
    /// The symbol that its `piece` statement gives.
    pub symbol: Option<String>,
    /// Sorted, with one entry for each offset.
    pub moves: Vec<Move>,
}

/// One directed step, repeated. A leap is up to eight of these with a range of 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Move {
    pub down: i64,
    pub right: i64,
    /// The most repeats, at least 1; `u64::MAX` for any number.
    pub range: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    /// Lower case.
    Named(String),
    /// From 1.
    Numbered(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Kind {
    /// An index into [`Problem::pieces`].
    pub piece: usize,
    /// An index into [`Problem::colours`].
    pub colour: Option<usize>,
    pub amount: Amount,
    /// The open cells that its `place` statement allows.
    pub usable: FixedBitSet,
    /// The objective on each cell, 0 where not usable. Empty without an objective.
    pub weights: Vec<i64>,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Amount {
    pub least: u64,
    /// `u64::MAX` for no limit.
    pub most: u64,
}

/// Placements sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Placement {
    pub cell: CellId,
    pub kind: KindId,
}

/// A `require` statement with an amount: the amount holds in each of its groups.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    /// The statement as written, for messages.
    pub text: String,
    pub amount: Amount,
    pub groups: Vec<RequiredGroup>,
}

#[derive(Clone, Debug)]
pub(crate) struct RequiredGroup {
    /// The key and its value, such as "row 3"; empty without `per`.
    pub key: String,
    /// Sorted, and only those that are usable, so there may be none.
    pub placements: Vec<Placement>,
}

/// `require as many … as …`. The two sides may share kinds.
#[derive(Clone, Debug)]
pub(crate) struct Balance {
    /// The statement as written, for messages.
    pub text: String,
    pub left: Vec<KindId>,
    pub right: Vec<KindId>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Maximize,
    Minimize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Count,
    Distinct,
    Find(u64),
    All,
    /// `maximize` or `minimize`.
    Optimum,
}

impl Problem {
    /// Whether pieces of these two kinds may attack each other.
    pub fn ignores(&self, first: KindId, second: KindId) -> bool {
        let (first, second) = (first as usize, second as usize);
        let (a, b) = (&self.kinds[first], &self.kinds[second]);
        self.truces.iter().any(|truce| match truce {
            Truce::Between(left, right) => {
                (left[first] && right[second]) || (left[second] && right[first])
            }
            Truce::WithinColours => a.colour == b.colour,
            Truce::BetweenColours => a.colour != b.colour,
            Truce::WithinTypes => a.piece == b.piece,
            Truce::BetweenTypes => a.piece != b.piece,
        })
    }
}
