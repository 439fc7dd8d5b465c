//! The `connect` statement.

use fixedbitset::FixedBitSet;

use super::{CellId, KindId, Move, Problem};

/// Two cells, in reading order, whose pieces follow each other on a loop or a path.
pub(crate) type Link = [CellId; 2];

#[derive(Clone, Debug)]
pub(crate) struct Connection {
    /// The statement as written, for messages.
    pub text: String,
    /// The kinds that are connected, or `None` for the empty cells.
    pub kinds: Option<FixedBitSet>,
    /// Two cells are neighbours if one of these leads from either to the other.
    pub moves: Vec<Move>,
    pub form: Joining,
}

/// A loop or a path is of kinds without shapes, and no kind is in two of them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Joining {
    Region,
    Loop,
    /// Each of these cells, which are sorted, is an end of it.
    Path(Vec<CellId>),
}

impl Connection {
    /// Whether it is a loop or a path.
    pub fn has_links(&self) -> bool {
        self.form != Joining::Region
    }

    pub fn has_kind(&self, kind: KindId) -> bool {
        self.kinds.as_ref().is_some_and(|kinds| kinds.contains(kind as usize))
    }
}

impl Problem {
    /// The loop or path that a kind belongs to, as an index into [`Self::connections`].
    pub fn route_of(&self, kind: KindId) -> Option<usize> {
        self.connections.iter().position(|it| it.has_links() && it.has_kind(kind))
    }
}
