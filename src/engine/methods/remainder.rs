//! What is left of a subproblem at a root, once the options that all its solutions have are taken.

use crate::engine::model::partial::Partial;
use crate::engine::model::root::{Decision, Root};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, ItemId, Occurrence, OptionId};

pub(super) struct Remainder {
    pub subproblem: Subproblem<'static>,
    /// For each of its options, the number in the whole.
    live: Vec<OptionId>,
    taken: Vec<OptionId>,
}

impl Remainder {
    /// `None` if the root plainly has no solution.
    pub fn at(whole: &Subproblem, root: &Root) -> Option<Self> {
        let (mut subproblem, mut live) = whole.restrict(root.decisions())?;
        let forced = forced(&subproblem).into_iter().map(|option| live[option as usize]);
        let mut taken: Vec<OptionId> = forced.collect();
        if !taken.is_empty() {
            let forced = taken.iter().copied().map(Decision::Take);
            (subproblem, live) = whole.restrict(root.decisions().chain(forced))?;
        }
        let by_root = root.decisions().filter(|decision| matches!(decision, Decision::Take(_)));
        taken.extend(by_root.map(Decision::option));
        Some(Self { subproblem, live, taken })
    }

    /// Whether the remainder would be the whole, which then need not be copied.
    pub fn is_needless(whole: &Subproblem, root: &Root) -> bool {
        let (matrix, empty) = (&whole.matrix, Partial::new(&whole.matrix));
        let has_a_choice = |(&Bounds { lo, hi }, &total)| lo == 0 || (lo <= hi && lo < total);
        root.is_whole()
            && matrix.items.iter().zip(whole.totals()).all(has_a_choice)
            && matrix.option_ids().all(|option| empty.fits(option))
    }

    /// The solution of the whole that has these options of the remainder.
    pub fn complete(&self, options: &[OptionId]) -> Vec<OptionId> {
        let own = options.iter().map(|&option| self.live[option as usize]);
        let mut solution: Vec<OptionId> = own.chain(self.taken.iter().copied()).collect();
        solution.sort_unstable();
        // The taken options of a connection are among those of the remainder too.
        solution.dedup();
        solution
    }
}

/// Takes all the options of each item that needs all that it has left, again and again. Where there is no
/// solution, they may not fit together.
fn forced(subproblem: &Subproblem) -> Vec<OptionId> {
    let matrix = &*subproblem.matrix;
    let mut totals = subproblem.totals().to_vec();
    // An item's total counts its taken options too.
    let needs_all = |&item: &ItemId| (1..=matrix.bounds(item).lo).contains(&totals[item as usize]);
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
                    let (other, tint) = (other.option, other.tint());
                    let agrees = tint != 0 && tint == full.tint();
                    if agrees || std::mem::replace(&mut is_decided[other as usize], true) {
                        continue;
                    }
                    for entry in &matrix.options[other] {
                        let (totals, lo) =
                            (&mut totals[entry.item as usize], matrix.bounds(entry.item).lo);
                        *totals -= entry.weight();
                        tight.extend((lo > 0 && *totals == lo).then_some(entry.item));
                    }
                }
            }
        }
    }
    taken
}
