//! One case of a `.q` file with every name resolved and every expression evaluated.

mod connection;
mod goal;
mod pattern;
mod piece;
mod rule;
mod sum;

use fixedbitset::FixedBitSet;
use itertools::Either;
use serde::{Deserialize, Serialize};

use crate::text::Warning;
pub(crate) use connection::{Connection, Joining, Link};
pub(crate) use goal::{CellMap, Equivalence, Field, Goal, Print, Sense};
pub(crate) use pattern::{Diagram, Layer, Occupant, Pattern, Patterns, State, Window};
pub(crate) use piece::{LameStep, Move, Piece, Shape};
pub(crate) use rule::{
    Amount, Balance, Line, Relation, RequiredGroup, Requirement, Tally, Targets, Truce,
};
pub(crate) use sum::{Interval, Scope, Sum, Total};

/// A cell as `row * cols + col`, both from 0 at the top left.
pub(crate) type CellId = u32;
/// An index into [`Problem::kinds`].
pub(crate) type KindId = u32;
/// An index into [`Problem::footprints`].
pub(crate) type FootprintId = u32;

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub board: Board,
    /// The piece types in play.
    pub pieces: Vec<Piece>,
    /// Empty without a `colours` statement.
    pub colours: Vec<Colour>,
    /// In the order of the `place` statements, and by colour within one.
    pub kinds: Vec<Kind>,
    /// Each set of cells that a placement takes, as rising differences from its first cell. A shape
    /// that crosses a joined edge has a footprint of its own there. They are sorted and without
    /// repeats, so the first is `[0]`, and a kind on some cells is one placement.
    pub footprints: Vec<Vec<u32>>,
    /// A piece of the kind holds the cell. Sorted, without repeats, and each of one cell.
    pub fixed: Vec<Placement>,
    pub requirements: Vec<Requirement>,
    pub tallies: Vec<Tally>,
    pub sums: Vec<Sum>,
    pub patterns: Patterns,
    pub balances: Vec<Balance>,
    pub connections: Vec<Connection>,
    /// The open cells that must be occupied or attacked.
    pub cover: FixedBitSet,
    pub truces: Vec<Truce>,
    /// The kinds that stop rides and rays.
    pub shields: FixedBitSet,
    /// Each of these must take a solution to itself. None is the identity.
    pub symmetric: Vec<CellMap>,
    /// What `count distinct under` names. Nothing means the board's turns and flips.
    pub under: Option<Equivalence>,
    pub objective: Option<Sense>,
    /// Whether the weights are those of `count by`. There is then no objective.
    pub by: bool,
    pub modulus: Option<u64>,
    pub goal: Goal,
    pub print: Option<Print>,
    pub appearance: Appearance,
    pub warnings: Vec<Warning>,
}

/// What pictures show of the file, beyond its rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Appearance {
    /// The ways in which keys divide the board: each cell's region, from 0 in reading order.
    pub divisions: Vec<Vec<u32>>,
    /// Each cell's entry in a grid that a key names without dividing the board. Empty without one.
    pub entries: Vec<String>,
    /// What the board's grid calls its blocked cells and walls.
    pub labels: Vec<(CellId, String)>,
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

/// Stored solutions and JSON have it as a bare name or number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Colour {
    /// Lower case.
    Named(String),
    /// From 1.
    Numbered(u32),
}

impl Colour {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Numbered(_) => None,
        }
    }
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
    /// If its piece has shapes: every usable placement, sorted.
    pub shaped: Option<Vec<Placement>>,
    /// The objective or the `by` expression, if there is one: in step with `shaped`, or else on
    /// each cell, with 0 where that is not usable.
    pub weights: Vec<i64>,
}

/// Placements sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Placement {
    /// The first of its cells in reading order.
    pub cell: CellId,
    pub kind: KindId,
    pub footprint: FootprintId,
}

impl Placement {
    /// The footprint of one cell.
    pub const SINGLE: FootprintId = 0;

    pub fn single(cell: CellId, kind: KindId) -> Self {
        Self { cell, kind, footprint: Self::SINGLE }
    }
}

impl Problem {
    /// A board with nothing to place on it.
    pub fn new(board: Board) -> Self {
        Self {
            cover: FixedBitSet::with_capacity(board.terrain.len()),
            board,
            pieces: Vec::new(),
            colours: Vec::new(),
            kinds: Vec::new(),
            footprints: vec![vec![0]],
            fixed: Vec::new(),
            requirements: Vec::new(),
            tallies: Vec::new(),
            sums: Vec::new(),
            patterns: Patterns::default(),
            balances: Vec::new(),
            connections: Vec::new(),
            truces: Vec::new(),
            shields: FixedBitSet::new(),
            symmetric: Vec::new(),
            under: None,
            objective: None,
            by: false,
            modulus: None,
            goal: Goal::Count,
            print: None,
            appearance: Appearance::default(),
            warnings: Vec::new(),
        }
    }

    pub fn has_shapes(&self) -> bool {
        self.kinds.iter().any(|kind| kind.shaped.is_some())
    }

    pub fn has_sums_or_patterns(&self) -> bool {
        !(self.sums.is_empty() && self.patterns.rules.is_empty())
    }

    pub fn piece_of(&self, kind: KindId) -> &Piece {
        &self.pieces[self.kinds[kind as usize].piece]
    }

    /// In reading order.
    pub fn cells(&self, placement: Placement) -> impl ExactSizeIterator<Item = CellId> + Clone {
        let footprint = &self.footprints[placement.footprint as usize];
        footprint.iter().map(move |offset| placement.cell + offset)
    }

    /// A kind's usable placements, sorted.
    pub fn placements_of(&self, kind: KindId) -> impl Iterator<Item = Placement> {
        let Kind { usable, shaped, .. } = &self.kinds[kind as usize];
        match shaped {
            Some(placements) => Either::Left(placements.iter().copied()),
            None => Either::Right(usable.ones().map(move |it| Placement::single(it as u32, kind))),
        }
    }

    pub fn is_usable(&self, placement: Placement) -> bool {
        self.weight_index(placement).is_some()
    }

    /// 0 without an objective or `by`, and for a placement that is not usable.
    pub fn weight(&self, placement: Placement) -> i64 {
        let weights = &self.kinds[placement.kind as usize].weights;
        self.weight_index(placement).and_then(|index| weights.get(index)).map_or(0, |&it| it)
    }

    /// Where a usable placement stands in its kind's weights.
    fn weight_index(&self, placement: Placement) -> Option<usize> {
        let (kind, cell) = (&self.kinds[placement.kind as usize], placement.cell as usize);
        match &kind.shaped {
            Some(placements) => placements.binary_search(&placement).ok(),
            None => (placement.footprint == Placement::SINGLE && kind.usable.contains(cell))
                .then_some(cell),
        }
    }

    /// A kind on some cells, in any order, if they make a known footprint. It may not be usable.
    pub fn placement_on(&self, kind: KindId, cells: &[CellId]) -> Option<Placement> {
        let cell = *cells.iter().min()?;
        let mut offsets: Vec<_> = cells.iter().map(|other| other - cell).collect();
        offsets.sort_unstable();
        let footprint = self.footprints.binary_search(&offsets).ok()? as FootprintId;
        Some(Placement { cell, kind, footprint })
    }

    /// Whether pieces of these two kinds may attack each other. The checker has its own reading.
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
