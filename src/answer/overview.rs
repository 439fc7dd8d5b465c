//! What all the solutions show together, cell by cell.

use std::sync::Arc;

use num_bigint::BigUint;

use super::found::Position;
use super::layout::Layout;
use crate::engine::Forced;

/// A heat map, or the forced cells.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Overview {
    pub places: Places,
    /// One for each place.
    pub values: Values,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Places {
    /// The cells of a board, in reading order.
    Cells(Arc<Layout>),
    /// The options of an exact-cover problem, each with its own line where it came from text.
    Options(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Values {
    /// How many solutions have a piece there, and how many there are in all.
    Heat(Vec<BigUint>, BigUint),
    /// A label is a kind.
    Forced(Vec<Forced>),
}

/// What all the solutions have on one cell, or of one option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// No solution has a piece there.
    Empty,
    /// Every solution has this one of [`Case::kinds`](crate::Case::kinds) there. For an option,
    /// which every solution then has, it is 0.
    Kind(usize),
    /// The solutions differ.
    Open,
}

impl From<Forced> for Certainty {
    fn from(forced: Forced) -> Self {
        match forced {
            Forced::Nothing => Self::Empty,
            Forced::Label(kind) => Self::Kind(kind as usize),
            Forced::Open => Self::Open,
        }
    }
}

impl Overview {
    /// Values for the places, a row at a time. An option is a row by itself.
    pub fn rows<'v, T>(&self, values: &'v [T]) -> impl Iterator<Item = &'v [T]> + use<'v, T> {
        values.chunks(self.layout().map_or(1, |layout| layout.cols.max(1) as usize))
    }

    pub fn layout(&self) -> Option<&Arc<Layout>> {
        match &self.places {
            Places::Cells(layout) => Some(layout),
            Places::Options(_) => None,
        }
    }

    /// The board with the pieces that are forced. A shape is there cell by cell.
    pub fn position(&self) -> Option<Position> {
        let mut pieces = Vec::new();
        if let Values::Forced(cells) = &self.values {
            for (cell, forced) in (0..).zip(cells) {
                if let &Forced::Label(kind) = forced {
                    pieces.push((cell, kind));
                }
            }
        }
        Some(Position::plain(Arc::clone(self.layout()?), pieces))
    }
}
