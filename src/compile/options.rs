//! The numbering of the placements. Checkpoints store these numbers, so it must never change.

use std::ops::Range;

use itertools::Either;

use super::budget::Budget;
use super::error::Result;
use crate::matrix::{Lists, OptionId};
use crate::problem::{CellId, KindId, Placement, Problem};

#[derive(Debug)]
pub(super) struct Options {
    count: usize,
    /// Every usable placement, in order, unless they are dense.
    placements: Vec<Placement>,
    /// For each cell, the first option that starts there or later; and then their number.
    starts: Vec<OptionId>,
    kinds: u32,
    /// Whether every kind may use every cell and none has a shape, so that no table is needed.
    dense: bool,
    /// With shapes: for each cell, the options that hold it, by kind.
    holding: Option<Lists<OptionId>>,
    /// For each kind, how many of its options hold a cell on average, and at least 1.
    loads: Vec<u64>,
}

impl Options {
    pub fn new(problem: &Problem, budget: &Budget) -> Result<Self> {
        let (cells, kinds) = (problem.board.terrain.len(), problem.kinds.len());
        let mut loads = Vec::with_capacity(kinds);
        let mut count = 0;
        for kind in &problem.kinds {
            let singles = kind.usable.count_ones(..);
            let sizes = kind.shaped.iter().flatten().map(|&it| problem.cells(it).len());
            let held = if kind.shaped.is_some() { sizes.sum() } else { singles };
            budget.reserve(held as u64, "the placements")?;
            loads.push(held.div_ceil(cells.max(1)).max(1) as u64);
            count += kind.shaped.as_ref().map_or(singles, Vec::len);
        }

        let has_shapes = problem.has_shapes();
        let dense = !has_shapes && count == cells * kinds;
        let cells = if dense { 0 } else { cells };
        let mut placements = Vec::with_capacity(if dense { 0 } else { count });
        let mut starts = Vec::with_capacity(cells + 1);
        let mut waiting: Vec<_> = problem.kinds.iter().map(|it| it.shaped.as_deref()).collect();
        for cell in 0..cells as CellId {
            budget.spend(kinds)?;
            starts.push(placements.len() as OptionId);
            for ((kind, details), waiting) in (0..).zip(&problem.kinds).zip(&mut waiting) {
                if let Some(waiting) = waiting {
                    let here = waiting.partition_point(|placement| placement.cell == cell);
                    placements.extend(waiting.split_off(..here).into_iter().flatten());
                } else if details.usable.contains(cell as usize) {
                    placements.push(Placement::single(cell, kind));
                }
            }
        }
        starts.push(count as OptionId);
        let holding = has_shapes.then(|| holders_by_cell(problem, &placements));
        budget.poll()?;
        Ok(Self { count, placements, starts, kinds: kinds as u32, dense, holding, loads })
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn ids(&self) -> Range<OptionId> {
        0..self.len() as OptionId
    }

    pub fn placement(&self, option: OptionId) -> Placement {
        match self.dense {
            true => Placement::single(option / self.kinds, option % self.kinds),
            false => self.placements[option as usize],
        }
    }

    /// Whether each option's number is its one cell's.
    pub fn are_cells(&self) -> bool {
        self.dense && self.kinds == 1
    }

    pub fn kind(&self, option: OptionId) -> KindId {
        self.placement(option).kind
    }

    pub fn has_shapes(&self) -> bool {
        self.holding.is_some()
    }

    /// For estimates: about how many options of these kinds hold one cell.
    pub fn load(&self, kinds: impl IntoIterator<Item = usize>) -> u64 {
        kinds.into_iter().map(|kind| self.loads[kind]).sum()
    }

    /// Its number, if it is usable.
    pub fn find(&self, placement: Placement) -> Option<OptionId> {
        if self.dense {
            return Some(placement.cell * self.kinds + placement.kind);
        }
        let Range { start, end } = self.starting_on(placement.cell);
        if end - start == self.kinds && !self.has_shapes() {
            return Some(start + placement.kind);
        }
        let found = self.placements[start as usize..end as usize].binary_search(&placement);
        found.ok().map(|offset| start + offset as OptionId)
    }

    fn starting_on(&self, cell: CellId) -> Range<OptionId> {
        match self.dense {
            true => cell * self.kinds..(cell + 1) * self.kinds,
            false => self.starts[cell as usize]..self.starts[cell as usize + 1],
        }
    }

    /// The options that hold a cell. No two of them can be taken together.
    pub fn on(&self, cell: CellId) -> impl Iterator<Item = OptionId> + Clone + use<'_> {
        match &self.holding {
            Some(holding) => Either::Left(holding[cell].iter().copied()),
            None => Either::Right(self.starting_on(cell)),
        }
    }

    /// Those of one kind.
    pub fn of_kind_on(&self, kind: KindId, cell: CellId) -> impl Iterator<Item = OptionId> {
        let Some(holding) = &self.holding else {
            return Either::Right(self.find(Placement::single(cell, kind)).into_iter());
        };
        let here = &holding[cell];
        let here = &here[here.partition_point(|&option| self.kind(option) < kind)..];
        Either::Left(here.iter().copied().take_while(move |&option| self.kind(option) == kind))
    }
}

fn holders_by_cell(problem: &Problem, placements: &[Placement]) -> Lists<OptionId> {
    let by_kind = Lists::grouped(problem.kinds.len(), || {
        placements.iter().zip(0..).map(|(placement, option)| (placement.kind, option))
    });
    Lists::grouped(problem.board.terrain.len(), || {
        by_kind.values().iter().flat_map(|&option: &OptionId| {
            problem.cells(placements[option as usize]).map(move |cell| (cell, option))
        })
    })
}
