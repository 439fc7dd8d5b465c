//! Steps across a board: its edges, its seams and its walls.

use std::iter::successors;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use itertools::Either;
use num_integer::gcd;

use super::error::Result;
use crate::problem::{Board, CellId, Terrain, Topology};

/// An offset that leads to another cell; across a seam, the shortest way there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    pub down: i64,
    pub right: i64,
}

impl Step {
    /// The number of king's moves that it takes.
    pub fn extent(self) -> u32 {
        self.down.abs().max(self.right.abs()) as u32
    }
}

/// One dimension of the board.
#[derive(Clone, Copy)]
struct Side {
    length: i64,
    wraps: bool,
}

impl Side {
    fn reduce(self, offset: i64) -> Option<i64> {
        if !self.wraps {
            return (-self.length < offset && offset < self.length).then_some(offset);
        }
        let ahead = offset.checked_rem_euclid(self.length)?;
        let behind = ahead - self.length;
        Some(if ahead > -behind { behind } else { ahead })
    }

    fn advance(self, position: i64, offset: i64) -> Option<i64> {
        let moved = position + offset;
        if (0..self.length).contains(&moved) {
            Some(moved)
        } else {
            self.wraps.then(|| moved.rem_euclid(self.length))
        }
    }

    /// How often the offset can be repeated before an edge, if it ever meets one.
    fn room(self, offset: i64) -> Option<i64> {
        (!self.wraps && offset != 0).then(|| (self.length - 1) / offset.abs())
    }

    /// How often the offset can be added to a position without leaving the side.
    fn steps_from(self, position: i64, offset: i64) -> u32 {
        let room = if offset > 0 { self.length - 1 - position } else { position };
        room.checked_div(offset.abs()).map_or(u32::MAX, |steps| steps as u32)
    }

    fn period(self, offset: i64) -> i64 {
        self.length / gcd(self.length, offset.abs())
    }
}

/// A row and a column.
type Point = (i64, i64);

pub(super) struct Grid<'a> {
    terrain: &'a [Terrain],
    vertical: Side,
    horizontal: Side,
    pub has_walls: bool,
}

impl<'a> Grid<'a> {
    pub fn new(board: &'a Board) -> Self {
        let side = |length, wraps| Side { length: i64::from(length), wraps };
        Self {
            terrain: &board.terrain,
            vertical: side(board.rows, board.topology == Topology::Torus),
            horizontal: side(board.cols, board.topology != Topology::Plane),
            has_walls: board.terrain.contains(&Terrain::Wall),
        }
    }

    pub fn cell_count(&self) -> usize {
        self.terrain.len()
    }

    pub fn cells(&self) -> Range<CellId> {
        0..self.cell_count() as CellId
    }

    /// `None` where the offset always leaves the board, or comes back to its own cell.
    pub fn step(&self, down: i64, right: i64) -> Option<Step> {
        let (down, right) = (self.vertical.reduce(down)?, self.horizontal.reduce(right)?);
        ((down, right) != (0, 0)).then_some(Step { down, right })
    }

    /// Where so many steps lead; `times` is not 0, and within the step's [`Self::span`].
    pub fn repeat(&self, step: Step, times: i64) -> Step {
        self.step(step.down * times, step.right * times)
            .expect("a step within its span leads to another cell")
    }

    pub fn reverse(&self, step: Step) -> Step {
        self.repeat(step, -1)
    }

    /// A number for each step, below four times the number of cells.
    pub fn number(&self, step: Step) -> usize {
        let (rows, cols) = (self.vertical.length, self.horizontal.length);
        ((step.down + rows) * 2 * cols + step.right + cols) as usize
    }

    /// The most cells that a ray of this step can attack.
    pub fn span(&self, step: Step) -> u32 {
        let cycle = || {
            let rows = self.vertical.period(step.down);
            let cols = self.horizontal.period(step.right);
            rows / gcd(rows, cols) * cols - 1
        };
        self.room(step).unwrap_or_else(cycle) as u32
    }

    /// Whether a ray of this step that meets no wall comes back to its own cell.
    pub fn closes(&self, step: Step) -> bool {
        self.room(step).is_none()
    }

    fn room(&self, step: Step) -> Option<i64> {
        let rooms = [self.vertical.room(step.down), self.horizontal.room(step.right)];
        rooms.into_iter().flatten().min()
    }

    fn cell(&self, (row, col): Point) -> CellId {
        (row * self.horizontal.length + col) as CellId
    }

    fn is_wall(&self, point: Point) -> bool {
        self.has_walls && self.terrain[self.cell(point) as usize] == Terrain::Wall
    }

    fn next(&self, (row, col): Point, step: Step) -> Option<Point> {
        let row = self.vertical.advance(row, step.down)?;
        let col = self.horizontal.advance(col, step.right)?;
        (!self.is_wall((row, col))).then_some((row, col))
    }

    /// The cells that a ray attacks from `start`, nearest first.
    pub fn ray(&self, start: CellId, step: Step) -> impl Iterator<Item = CellId> {
        let cols = self.horizontal.length as u32;
        let point = (i64::from(start / cols), i64::from(start % cols));
        if self.has_walls || self.vertical.wraps || self.horizontal.wraps {
            let points = successors(self.next(point, step), move |&at| self.next(at, step));
            return Either::Left(points.map(|at| self.cell(at)).take_while(move |&it| it != start));
        }
        let (down, right) = (self.vertical, self.horizontal);
        let length = down.steps_from(point.0, step.down).min(right.steps_from(point.1, step.right));
        let stride = self.cell((step.down, step.right));
        Either::Right((1..length + 1).map(move |it| start.wrapping_add(stride.wrapping_mul(it))))
    }

    /// Visits each orbit of the step, cut at walls, and says whether it closes into a cycle.
    pub fn segments(
        &self,
        step: Step,
        mut visit: impl FnMut(&[CellId], bool) -> Result<()>,
    ) -> Result<()> {
        let back = self.reverse(step);
        let may_close = self.closes(step);
        let mut seen = FixedBitSet::with_capacity(if may_close { self.cell_count() } else { 0 });
        let mut cells = Vec::new();
        // What the first pass leaves has no first cell, so it is made of cycles.
        for &closed in &[false, true][..=usize::from(may_close)] {
            for row in 0..self.vertical.length {
                for col in 0..self.horizontal.length {
                    let start = self.cell((row, col));
                    let begins = match closed {
                        false => self.next((row, col), back).is_none(),
                        true => !seen.contains(start as usize),
                    };
                    if !begins || self.is_wall((row, col)) {
                        continue;
                    }
                    cells.clear();
                    cells.push(start);
                    cells.extend(self.ray(start, step));
                    if may_close {
                        seen.extend(cells.iter().map(|&cell| cell as usize));
                    }
                    visit(&cells, closed)?;
                }
            }
        }
        Ok(())
    }
}
