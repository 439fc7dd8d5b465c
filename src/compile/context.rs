//! The problem in the terms that all the passes share.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::beams::Attacks;
use super::budget::Budget;
use super::error::Result;
use super::geometry::Grid;
use super::motions::{Map, PartialMap};
use super::networks::Networks;
use super::options::Options;
use crate::matrix::OptionId;
use crate::problem::{CellId, Problem};
use crate::stop::Stop;

/// Above this many options, looking for symmetries costs more than it is likely to save.
pub(super) const MOST_SYMMETRIC_OPTIONS: usize = 200_000;
/// Likewise for entries.
pub(super) const MOST_SYMMETRIC_ENTRIES: usize = 4 << 20;

/// What every pass reads.
pub(super) struct Context<'a> {
    pub problem: &'a Problem,
    pub grid: Grid<'a>,
    pub options: Arc<Options>,
    pub networks: Networks<'a>,
    /// One a piece.
    pub attacks: Vec<Attacks>,
    /// The kinds that stop rides, and that may be on the board.
    pub shields: FixedBitSet,
    pub budget: Budget<'a>,
}

impl<'a> Context<'a> {
    pub fn new(problem: &'a Problem, stop: &'a Stop) -> Result<Self> {
        let budget = Budget::new(stop);
        let grid = Grid::new(&problem.board);
        let options = Arc::new(Options::new(problem, &budget)?);
        let networks = Networks::new(problem, &grid, &options, &budget)?;
        let attacks = problem.pieces.iter().map(|piece| Attacks::new(&grid, piece)).collect();
        let mut shields = FixedBitSet::with_capacity(problem.kinds.len());
        shields.extend(problem.shields.ones().filter(|&kind| problem.kinds[kind].amount.most > 0));
        Ok(Self { problem, grid, options, networks, attacks, shields, budget })
    }

    pub fn cells(&self, option: OptionId) -> impl ExactSizeIterator<Item = CellId> + Clone {
        self.problem.cells(self.options.placement(option))
    }

    /// The options that tell solutions apart: the placements, and then the links.
    pub fn choices(&self) -> std::ops::Range<OptionId> {
        0..self.networks.links.end
    }

    /// The option to which a map takes this one.
    pub fn moved(&self, option: OptionId, map: &Map) -> Option<OptionId> {
        if self.networks.links.contains(&option) {
            return self.networks.moved(option, map);
        }
        self.options.find(map.placement(self.problem, self.options.placement(option))?)
    }

    pub fn all_moved(&self, map: &Map) -> Result<PartialMap> {
        self.budget.spend(self.choices().len())?;
        Ok(self.choices().map(|option| self.moved(option, map)).collect())
    }
}
