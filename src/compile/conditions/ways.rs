//! One attack at a time: what must hold for a piece on one cell to attack another cell.
//!
//! This says anything, but for long beams it is far larger than a scan.

use fixedbitset::FixedBitSet;

use super::logic::{Logic, Signal};
use crate::compile::beams::{Beam, LameLeap, Mode};
use crate::compile::error::Result;
use crate::compile::geometry::Grid;
use crate::problem::CellId;

#[derive(Clone, Copy)]
pub(super) enum Way {
    /// No piece can stop it.
    Sure,
    /// From a cell to the last of a beam.
    Along(CellId, Beam),
    /// The cell must be empty.
    Through(CellId),
}

/// A cell, and the way between it and the one that was asked about.
pub(super) type Contact = (CellId, Way);

impl Way {
    /// That the pieces leave it open. Rides stop at `shields`.
    pub fn is_open(self, logic: &mut Logic, shields: &FixedBitSet) -> Result<Signal> {
        let (from, beam) = match self {
            Self::Sure => return Ok(Signal::Always),
            Self::Through(cell) => return logic.empty(cell),
            Self::Along(from, beam) => (from, beam),
        };
        let line = beam.cells(&logic.context.grid, from);
        let between: Vec<_> = line.take(beam.range as usize - 1).collect();
        match beam.mode {
            Mode::Ride => {
                logic.none_of(between.iter().map(|&cell| logic.held_by(shields, cell)).collect())
            }
            Mode::Hop => only_the_last_is_occupied(logic, &between),
            Mode::Over => {
                let mut one = Signal::NEVER;
                for (index, &cell) in between.iter().enumerate() {
                    let empty = logic.empty(cell)?;
                    let earlier = logic.both(&one, &empty)?;
                    let here = only_the_last_is_occupied(logic, &between[..=index])?;
                    one = Signal::union([&earlier, &here]);
                }
                Ok(one)
            }
        }
    }
}

fn only_the_last_is_occupied(logic: &mut Logic, cells: &[CellId]) -> Result<Signal> {
    let (&last, before) = cells.split_last().expect("a hurdle lies before the attacked cell");
    let mut faults: Vec<_> = before.iter().map(|&cell| logic.occupied(cell)).collect();
    faults.push(logic.empty(last)?);
    logic.none_of(faults)
}

/// What it costs in entries to ask about each cell of a beam from one cell.
pub(super) fn entries_for(beam: Beam) -> u64 {
    let range = u64::from(beam.range);
    range * (range / 2 + 10)
}

/// The cells that a beam may attack from one cell.
pub(super) fn from_cell(grid: &Grid, beam: Beam, from: CellId) -> impl Iterator<Item = Contact> {
    let cells = beam.cells(grid, from).zip(1..).skip(beam.mode.nearest() as usize - 1);
    cells.map(move |(to, range)| (to, Way::Along(from, Beam { range, ..beam })))
}

/// The cells from which a beam may attack one cell, which is no wall.
pub(super) fn to_cell(grid: &Grid, beam: Beam, to: CellId) -> impl Iterator<Item = Contact> {
    let cells = beam.reversed(grid).cells(grid, to).zip(1..).skip(beam.mode.nearest() as usize - 1);
    cells.map(move |(from, range)| (from, Way::Along(from, Beam { range, ..beam })))
}

pub(super) fn leap_from(grid: &Grid, leap: LameLeap, from: CellId) -> Option<Contact> {
    leap.cells(grid, from).map(|(to, via)| (to, Way::Through(via)))
}

pub(super) fn leap_to(grid: &Grid, leap: LameLeap, to: CellId) -> Option<Contact> {
    let from = grid.ray(to, grid.reverse(leap.step())).next()?;
    leap_from(grid, leap, from).map(|(_, way)| (from, way))
}
