//! One solution, complete in itself.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::layout::Layout;
use crate::matrix::OptionId;
use crate::problem::{CellId, Colour, KindId, Placement, Problem};

/// A solution with all that it takes to show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Found {
    pub value: Option<i128>,
    #[serde(rename = "shape")]
    pub choices: Choices,
    /// The chosen options' numbers in their file, where a dropped one makes those differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub numbers: Vec<u32>,
}

/// What a solution is made of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Choices {
    Board(Position),
    /// Each chosen option, with its own line where it came from text.
    Cover(Vec<(OptionId, String)>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Position {
    pub layout: Arc<Layout>,
    /// In reading order, each with its first cell.
    pub pieces: Vec<(CellId, KindId)>,
    /// The cells of each piece that has a shape, rising, and none for any other. The list is empty
    /// where the problem has no shapes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shapes: Vec<Vec<CellId>>,
}

/// A piece on the board. For one with a shape, the row and column are its first cell's.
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
    shape: &'a [CellId],
    cols: u32,
}

impl PlacedPiece<'_> {
    /// The row and column of each cell that it holds, from 1 and in reading order.
    ///
    /// ```
    /// let case = qsolve::Model::parse("board 2 x 1\nplace any dominoes\nmaximize pieces")?.case()?;
    /// let best = case.optimise(&qsolve::Options::new())?.best().unwrap();
    /// assert_eq!(best.pieces()[0].cells(), [(1, 1), (2, 1)]);
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn cells(&self) -> Vec<(u32, u32)> {
        match self.shape {
            [] => vec![(self.row, self.col)],
            cells => {
                cells.iter().map(|cell| (cell / self.cols + 1, cell % self.cols + 1)).collect()
            }
        }
    }

    /// Whether the piece is defined with a shape, even of one cell.
    pub fn has_shape(&self) -> bool {
        !self.shape.is_empty()
    }
}

impl Found {
    /// The chosen options, numbered from 0 as they were given.
    pub fn option_numbers(&self) -> Vec<u32> {
        match &self.choices {
            Choices::Board(_) => Vec::new(),
            Choices::Cover(options) if options.len() == self.numbers.len() => self.numbers.clone(),
            Choices::Cover(options) => options.iter().map(|&(id, _)| id).collect(),
        }
    }

    pub fn position(&self) -> Option<&Position> {
        match &self.choices {
            Choices::Board(position) => Some(position),
            Choices::Cover(_) => None,
        }
    }

    pub fn has_shapes(&self) -> bool {
        self.position().is_some_and(|position| !position.shapes.is_empty())
    }
}

impl Position {
    /// Of placements in reading order.
    pub fn new(layout: Arc<Layout>, problem: &Problem, placements: &[Placement]) -> Self {
        let shape = |&placement: &Placement| match problem.kinds[placement.kind as usize].shaped {
            Some(_) => problem.cells(placement).collect(),
            None => Vec::new(),
        };
        let shapes = problem.has_shapes().then(|| placements.iter().map(shape).collect());
        let pieces = placements.iter().map(|placement| (placement.cell, placement.kind)).collect();
        Self { layout, pieces, shapes: shapes.unwrap_or_default() }
    }

    /// Of pieces without shapes.
    pub fn plain(layout: Arc<Layout>, pieces: Vec<(CellId, KindId)>) -> Self {
        Self { layout, pieces, shapes: Vec::new() }
    }

    /// The cells of a piece's shape, or none.
    pub fn shape(&self, piece: usize) -> &[CellId] {
        self.shapes.get(piece).map_or(&[], |cells| cells)
    }

    /// The piece that holds each cell, by its place in `pieces`.
    pub fn holders(&self) -> Vec<Option<usize>> {
        let mut holders = vec![None; self.layout.terrain.len()];
        for (piece, (first, _)) in self.pieces.iter().enumerate() {
            for &cell in self.shape(piece).iter().chain([first]) {
                holders[cell as usize] = Some(piece);
            }
        }
        holders
    }

    /// The kind on each cell.
    pub fn kinds(&self) -> Vec<Option<usize>> {
        let kind = |holder: Option<usize>| Some(self.pieces[holder?].1 as usize);
        self.holders().into_iter().map(kind).collect()
    }

    /// For each cell, whether the two do not have the same piece on it.
    pub fn differences(&self, other: &Self) -> Vec<bool> {
        let differ = |holders| match holders {
            (Some(ours), Some(theirs)) => {
                (self.pieces[ours], self.shape(ours)) != (other.pieces[theirs], other.shape(theirs))
            }
            (ours, theirs) => ours != theirs,
        };
        self.holders().into_iter().zip(other.holders()).map(differ).collect()
    }

    pub fn placed(&self) -> impl Iterator<Item = PlacedPiece<'_>> {
        self.pieces.iter().enumerate().map(|(index, &(cell, kind))| {
            let (row, col) = self.layout.position(cell);
            let kind = self.layout.kinds[kind as usize];
            PlacedPiece {
                row: row + 1,
                col: col + 1,
                piece: &self.layout.pieces[kind.piece].name,
                colour: kind.colour.map(|colour| colour + 1),
                colour_name: self.layout.colour_of(kind).and_then(Colour::name),
                shape: self.shape(index),
                cols: self.layout.cols,
            }
        })
    }

    /// Whether every index is in range; a stored position may have been tampered with.
    pub fn is_sound(&self) -> bool {
        let layout = &self.layout;
        let fits = |&(cell, kind): &(CellId, KindId)| {
            (cell as usize) < layout.terrain.len() && (kind as usize) < layout.kinds.len()
        };
        layout.is_sound()
            && self.pieces.iter().all(fits)
            && self.pieces.is_sorted()
            && [0, self.pieces.len()].contains(&self.shapes.len())
            && self.shapes.iter().flatten().all(|&cell| (cell as usize) < layout.terrain.len())
    }
}
