//! What the plain items already say about single cells. Sums and patterns are smaller and tighter
//! when they can take it for granted.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::logic::{Logic, Signal};
use crate::compile::context::Context;
use crate::compile::draft::Draft;
use crate::compile::error::Result;
use crate::compile::index::Index;
use crate::matrix::{Entry, OptionId};
use crate::problem::CellId;

pub(super) struct Facts<'a> {
    context: &'a Context<'a>,
    draft: &'a Draft,
    index: &'a Index,
    /// The cells that hold a piece in every solution.
    full: FixedBitSet,
    /// The options that are in no solution.
    ruled_out: FixedBitSet,
}

impl<'a> Facts<'a> {
    pub fn new(context: &'a Context<'a>, draft: &'a Draft, index: &'a Index) -> Result<Self> {
        let mut full = FixedBitSet::with_capacity(context.grid.cell_count());
        let mut ruled_out = FixedBitSet::with_capacity(context.options.len());
        for item in draft.live_ids() {
            context.budget.spend(draft.size(item))?;
            let (bounds, occurrences) = (draft.item(item).bounds, &draft.occurrences[item]);
            let too_heavy = occurrences.iter().filter(|it| it.weight() > bounds.hi);
            ruled_out.extend(too_heavy.map(|it| it.option as usize));
            let Some(first) = occurrences.first().filter(|_| bounds.lo > 0) else { continue };
            // One of these options is needed. If they all hold some cell, no other option can.
            let all_hold = |&cell: &CellId| {
                occurrences.iter().all(|it| context.cells(it.option).contains(&cell))
            };
            for cell in context.cells(first.option).filter(all_hold) {
                full.insert(cell as usize);
                let is_other =
                    |it: &OptionId| occurrences.binary_search_by_key(it, |it| it.option).is_err();
                ruled_out.extend(context.options.on(cell).filter(is_other).map(|it| it as usize));
            }
        }
        Ok(Self { context, draft, index, full, ruled_out })
    }

    pub fn is_full(&self, cell: CellId) -> bool {
        self.full.contains(cell as usize)
    }

    pub fn is_possible(&self, option: OptionId) -> bool {
        !self.ruled_out.contains(option as usize)
    }

    /// The options that may hold a cell.
    pub fn on(&self, cell: CellId) -> impl Iterator<Item = OptionId> {
        self.context.options.on(cell).filter(|&option| self.is_possible(option))
    }

    /// Whether one item lets at most one of these options be taken.
    pub fn are_exclusive(&self, options: &[OptionId]) -> bool {
        let holds = |option: OptionId, entry: &Entry| {
            let entries = &self.index.entries[option];
            let found = entries.binary_search_by_key(&entry.item, |it| it.item);
            found.is_ok_and(|index| entries[index].tint() == 0)
        };
        let excludes = |entry: &Entry| {
            self.draft.item(entry.item).bounds.hi <= 1 && options.iter().all(|&it| holds(it, entry))
        };
        options.len() < 2 || self.index.entries[options[0]].iter().any(excludes)
    }

    /// That none of these options holds the cell. They are sorted.
    pub fn otherwise(
        &self,
        logic: &mut Logic,
        cell: CellId,
        options: &[OptionId],
    ) -> Result<Signal> {
        if self.context.options.has_shapes() && !self.is_full(cell) {
            return logic.not(&Signal::one_of(options.iter().copied()));
        }
        // In this form, all the rules on a cell share one auxiliary.
        let others = Signal::one_of(self.on(cell).filter(|it| options.binary_search(it).is_err()));
        let empty = if self.is_full(cell) { Signal::NEVER } else { logic.empty(cell)? };
        Ok(Signal::union([&others, &empty]))
    }
}
