//! Takes the options that every solution must have, and drops those that then cannot be taken.
//!
//! A puzzle's givens often decide most of its matrix in this way. What is left is smaller for every
//! method, and may fall into parts.

use std::borrow::Cow;

use super::partial::Partial;
use super::root::Decision;
use super::subproblem::Subproblem;
use crate::matrix::{Bounds, Entry, ItemId, OptionId};

/// A copy of the matrix pays only if at least one in so many options is decided.
const WORTHWHILE_SHARE: usize = 8;

/// The same solutions on fewer options, if much is decided. One last option, which is forced,
/// stands for all that were taken.
pub(crate) fn presolve(subproblem: &Subproblem) -> Option<Subproblem<'static>> {
    let matrix = &*subproblem.matrix;
    let decides = |(bounds, &total): (&Bounds, &u32)| bounds.hi == 0 || bounds.lo >= total;
    matrix.items.iter().zip(subproblem.totals()).any(decides).then_some(())?;
    let decisions = Propagation::new(subproblem).run();
    (decisions.len() * WORTHWHILE_SHARE >= matrix.option_count()).then_some(())?;
    let (rest, live) = subproblem.restrict(decisions.into_iter())?;

    let (mut smaller, mut costs) = (rest.matrix.into_owned(), rest.costs);
    let mut origin = rest.origin.unwrap_or_default();
    smaller.symmetries = subproblem.symmetries_within(&live);
    if !rest.taken.is_empty() {
        smaller.options.push([Entry::plain(smaller.items.len() as ItemId)]);
        smaller.items.push(Bounds::PRIMARY);
        smaller.auxiliaries += 1;
        origin.push(rest.taken);
        costs.extend((!costs.is_empty()).then_some(0));
    }
    let mut smaller = Subproblem::priced(Cow::Owned(smaller), costs).standing_for(origin);
    smaller.offset += rest.offset;
    Some(smaller)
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
