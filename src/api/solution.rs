//! One solution, complete in itself.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::layout::{Colour, Layout};
use crate::matrix::OptionId;
use crate::problem::{CellId, KindId};

/// A solution that has passed the problem's own checker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution(pub(crate) Found);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Found {
    pub value: Option<i128>,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    Board(Position),
    /// Each chosen option, with its own line where it came from text.
    Cover(Vec<(OptionId, String)>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Position {
    pub layout: Arc<Layout>,
    /// In reading order.
    pub pieces: Vec<(CellId, KindId)>,
}

/// A piece on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlacedPiece<'a> {
    /// From 1 at the top.
    pub row: u32,
    /// From 1 at the left.
    pub col: u32,
    /// The piece's name, in lower case and singular.
    pub piece: &'a str,
    /// The colour's number, from 1 in the order declared.
    pub colour: Option<usize>,
    /// The colour's name, where it has one.
    pub colour_name: Option<&'a str>,
}

impl Solution {
    /// The objective, or the total cost, where the problem has one.
    pub fn value(&self) -> Option<i128> {
        self.0.value
    }

    /// The pieces in reading order. An exact-cover problem has none.
    pub fn pieces(&self) -> Vec<PlacedPiece<'_>> {
        match &self.0.shape {
            Shape::Board(position) => position.placed().collect(),
            Shape::Cover(_) => Vec::new(),
        }
    }

    /// The chosen options of an exact-cover problem, numbered from 0. A board has none.
    pub fn options(&self) -> Vec<usize> {
        match &self.0.shape {
            Shape::Board(_) => Vec::new(),
            Shape::Cover(options) => options.iter().map(|(id, _)| *id as usize).collect(),
        }
    }
}

impl Position {
    pub fn placed(&self) -> impl Iterator<Item = PlacedPiece<'_>> {
        self.pieces.iter().map(|&(cell, kind)| {
            let (row, col) = self.layout.position(cell);
            let kind = self.layout.kinds[kind as usize];
            PlacedPiece {
                row: row + 1,
                col: col + 1,
                piece: &self.layout.pieces[kind.piece].name,
                colour: kind.colour.map(|colour| colour + 1),
                colour_name: self.layout.colour_of(kind).and_then(Colour::name),
            }
        })
    }

    /// For each row, each of its cells with the kind that stands there.
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = (usize, Option<usize>)>> {
        let cols = self.layout.cols;
        (0..self.layout.rows).map(move |row| {
            let start = self.pieces.partition_point(|&(cell, _)| cell < row * cols);
            let mut pieces = self.pieces[start..].iter().peekable();
            (row * cols..(row + 1) * cols).map(move |cell| {
                let piece = pieces.next_if(|piece| piece.0 == cell);
                (cell as usize, piece.map(|&(_, kind)| kind as usize))
            })
        })
    }

    /// Whether every index is in range; a stored position may have been tampered with.
    pub fn is_sound(&self) -> bool {
        let layout = &self.layout;
        let fits = |&(cell, kind): &(CellId, KindId)| {
            (cell as usize) < layout.terrain.len() && (kind as usize) < layout.kinds.len()
        };
        layout.is_sound() && self.pieces.iter().all(fits) && self.pieces.is_sorted()
    }
}
