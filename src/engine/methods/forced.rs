//! What is left of a subproblem once the options that every solution has are taken.

use crate::engine::model::partial::Partial;
use crate::engine::model::root::Decision;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{ItemId, Occurrence, OptionId};

pub(super) struct Rest {
    pub subproblem: Subproblem<'static>,
    /// For each of its options, the number in the whole. They are in order, as are the taken ones.
    pub live: Vec<OptionId>,
    pub taken: Vec<OptionId>,
}

impl Rest {
    /// `None` if the decisions plainly leave no solution.
    pub fn after(whole: &Subproblem, mut taken: Vec<OptionId>) -> Option<Self> {
        taken.sort_unstable();
        let (subproblem, live) = whole.restrict(taken.iter().copied().map(Decision::Take))?;
        Some(Self { subproblem, live, taken })
    }

    /// The solution of the whole that has these options of the rest.
    pub fn complete(&self, options: &[OptionId]) -> Vec<OptionId> {
        let own = options.iter().map(|&option| self.live[option as usize]);
        let mut solution: Vec<OptionId> = own.chain(self.taken.iter().copied()).collect();
        solution.sort_unstable();
        // The taken options of a connection are among those of the rest too.
        solution.dedup();
        solution
    }
}

/// The holders of each item that needs all that it has left, again and again. Where there is no
/// solution, they may not fit together.
pub(super) fn forced(subproblem: &Subproblem) -> Vec<OptionId> {
    let matrix = &*subproblem.matrix;
    let mut supply = subproblem.totals().to_vec();
    // An item's supply counts its taken holders too.
    let needs_all = |&item: &ItemId| (1..=matrix.bounds(item).lo).contains(&supply[item as usize]);
    let mut tight: Vec<ItemId> = matrix.item_ids().filter(needs_all).collect();
    let mut is_decided = vec![false; matrix.option_count()];
    let (mut partial, mut taken) = (Partial::new(matrix), Vec::new());
    while let Some(item) = tight.pop() {
        for &Occurrence { option, .. } in &subproblem.occurrences()[item] {
            if std::mem::replace(&mut is_decided[option as usize], true) {
                continue;
            }
            partial.add(option);
            taken.push(option);
            let entries = matrix.options[option].iter();
            for full in entries.filter(|it| partial.times(it.item) == matrix.bounds(it.item).hi) {
                for other in &subproblem.occurrences()[full.item] {
                    let (rival, tint) = (other.option, other.tint());
                    let agrees = tint != 0 && tint == full.tint();
                    if agrees || std::mem::replace(&mut is_decided[rival as usize], true) {
                        continue;
                    }
                    for entry in &matrix.options[rival] {
                        let (supply, lo) =
                            (&mut supply[entry.item as usize], matrix.bounds(entry.item).lo);
                        *supply -= entry.weight();
                        tight.extend((lo > 0 && *supply == lo).then_some(entry.item));
                    }
                }
            }
        }
    }
    taken
}
