//! One solution, complete in itself.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::route::Route;
use crate::matrix::OptionId;
use crate::problem::{CellId, Colour, KindId, Link, Placement, Problem};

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
    /// One for each loop or path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<Route>,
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
    /// Its place along its loop or path, from 1, where it is on one.
    pub place: Option<usize>,
    shape: &'a [CellId],
    links: [Option<CellId>; 2],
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
            cells => cells.iter().map(|&cell| self.coordinates(cell)).collect(),
        }
    }

    /// The row and column of each piece that it is linked to, from 1 and in reading order.
    ///
    /// ```
    /// let text = "board 2\nplace any stones\nconnect stones as a loop\nmaximize stones";
    /// let case = qsolve::Model::parse(text)?.case()?;
    /// let best = case.optimise(&qsolve::Options::new())?.best().unwrap();
    /// assert_eq!(best.pieces()[0].links(), [(1, 2), (2, 1)]);
    /// # Ok::<(), qsolve::Error>(())
    /// ```
    pub fn links(&self) -> Vec<(u32, u32)> {
        self.links.iter().flatten().map(|&cell| self.coordinates(cell)).collect()
    }

    fn coordinates(&self, cell: CellId) -> (u32, u32) {
        (cell / self.cols + 1, cell % self.cols + 1)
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
    /// Of a solution, with its placements in reading order.
    pub fn new(
        layout: Arc<Layout>,
        problem: &Problem,
        placements: &[Placement],
        links: &[Link],
    ) -> Self {
        let shape = |&placement: &Placement| match problem.kinds[placement.kind as usize].shaped {
            Some(_) => problem.cells(placement).collect(),
            None => Vec::new(),
        };
        let shapes = problem.has_shapes().then(|| placements.iter().map(shape).collect());
        let pieces = placements.iter().map(|placement| (placement.cell, placement.kind)).collect();
        let routes = problem.connections.iter().filter_map(|it| Route::of(it, placements, links));
        Self { layout, pieces, shapes: shapes.unwrap_or_default(), routes: routes.collect() }
    }

    /// Of pieces without shapes.
    pub fn plain(layout: Arc<Layout>, pieces: Vec<(CellId, KindId)>) -> Self {
        Self { layout, pieces, shapes: Vec::new(), routes: Vec::new() }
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

    /// For the cell of each linked piece: its route, and its index there.
    pub fn stops(&self) -> FxHashMap<CellId, (&Route, usize)> {
        let stops = self.routes.iter().flat_map(|route| {
            route.cells.iter().enumerate().map(move |(index, &cell)| (cell, (route, index)))
        });
        stops.collect()
    }

    /// For each cell, whether the two do not have the same piece on it, with the same links.
    pub fn differences(&self, other: &Self) -> Vec<bool> {
        let [our_links, their_links]: [Vec<_>; 2] =
            [self, other].map(|it| it.placed().map(|piece| piece.links).collect());
        let differ = |holders| match holders {
            (Some(ours), Some(theirs)) => {
                (self.pieces[ours], self.shape(ours), our_links[ours])
                    != (other.pieces[theirs], other.shape(theirs), their_links[theirs])
            }
            (ours, theirs) => ours != theirs,
        };
        self.holders().into_iter().zip(other.holders()).map(differ).collect()
    }

    pub fn placed(&self) -> impl Iterator<Item = PlacedPiece<'_>> {
        let stops = self.stops();
        self.pieces.iter().enumerate().map(move |(index, &(cell, kind))| {
            let stop = stops.get(&cell);
            let links = stop.map_or(Vec::new(), |&(route, index)| route.neighbours(index));
            let (row, col) = self.layout.position(cell);
            let kind = self.layout.kinds[kind as usize];
            PlacedPiece {
                row: row + 1,
                col: col + 1,
                piece: &self.layout.pieces[kind.piece].name,
                colour: kind.colour.map(|colour| colour + 1),
                colour_name: self.layout.colour_of(kind).and_then(Colour::name),
                place: stop.map(|&(_, index)| index + 1),
                shape: self.shape(index),
                links: [0, 1].map(|nth| links.get(nth).copied()),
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
        let has_piece = |cell: &CellId| self.pieces.binary_search_by_key(cell, |it| it.0).is_ok();
        layout.is_sound()
            && self.pieces.iter().all(fits)
            && self.pieces.is_sorted()
            && [0, self.pieces.len()].contains(&self.shapes.len())
            && self.shapes.iter().flatten().all(|&cell| (cell as usize) < layout.terrain.len())
            && self.routes.iter().flat_map(|route| &route.cells).all(has_piece)
    }
}
