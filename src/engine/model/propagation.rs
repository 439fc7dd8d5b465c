//! Finds what follows from the bounds alone, before any choice is made.

use super::partial::Partial;
use super::root::Decision;
use super::subproblem::Subproblem;
use crate::matrix::{Bounds, ItemId, OptionId};

/// Takes each option that an item cannot do without, and excludes each that no longer fits, again
/// and again. Every solution agrees with these decisions.
pub(crate) fn forced_decisions(subproblem: &Subproblem) -> Vec<Decision> {
    // Most matrices have nothing to start from, and this test needs no occurrence lists.
    let decides = |(bounds, &total): (&Bounds, &u32)| bounds.hi == 0 || bounds.lo >= total;
    let has_a_start = subproblem.matrix.items.iter().zip(subproblem.totals()).any(decides);
    if has_a_start { Propagation::new(subproblem).run() } else { Vec::new() }
}

struct Propagation<'s> {
    subproblem: &'s Subproblem<'s>,
    taken: Partial<'s>,
    is_live: Vec<bool>,
    /// By item: the weight of its live options, and the largest weight that it has.
    supply: Vec<u32>,
    heaviest: Vec<u32>,
    /// The items that have changed since they were looked at.
    changed: Vec<ItemId>,
    is_changed: Vec<bool>,
    decisions: Vec<Decision>,
}

impl<'s> Propagation<'s> {
    fn new(subproblem: &'s Subproblem) -> Self {
        let matrix = &*subproblem.matrix;
        let weights = subproblem.occurrences().iter().map(|list| list.iter().map(|it| it.weight()));
        Self {
            subproblem,
            taken: Partial::new(matrix),
            is_live: vec![true; matrix.option_count()],
            supply: subproblem.totals().to_vec(),
            heaviest: weights.map(|weights| weights.max().unwrap_or(0)).collect(),
            changed: matrix.item_ids().collect(),
            is_changed: vec![true; matrix.items.len()],
            decisions: Vec::new(),
        }
    }

    /// If an item cannot be satisfied, the decisions make that plain.
    fn run(mut self) -> Vec<Decision> {
        let subproblem = self.subproblem;
        while let Some(item) = self.changed.pop() {
            self.is_changed[item as usize] = false;
            let room = subproblem.matrix.bounds(item).hi.saturating_sub(self.taken.times(item));
            let heaviest = self.heaviest[item as usize];
            if self.supply[item as usize] > 0 && (room < heaviest || self.needs(item, heaviest)) {
                for occurrence in &subproblem.occurrences()[item] {
                    self.look_at(occurrence.option, self.needs(item, occurrence.weight()));
                }
            }
        }
        self.decisions
    }

    /// Whether the item would fall short without a live option of this weight.
    fn needs(&self, item: ItemId, weight: u32) -> bool {
        let lack = self.subproblem.matrix.bounds(item).lo.saturating_sub(self.taken.times(item));
        lack > 0 && self.supply[item as usize] < lack.saturating_add(weight)
    }

    fn look_at(&mut self, option: OptionId, is_needed: bool) {
        if !self.is_live[option as usize] {
            return;
        } else if !self.taken.fits(option) {
            self.decisions.push(Decision::Exclude(option));
        } else if is_needed {
            self.taken.add(option);
            self.decisions.push(Decision::Take(option));
        } else {
            return;
        }
        self.is_live[option as usize] = false;
        for entry in &self.subproblem.matrix.options[option] {
            self.supply[entry.item as usize] -= entry.weight();
            if !std::mem::replace(&mut self.is_changed[entry.item as usize], true) {
                self.changed.push(entry.item);
            }
        }
    }
}
