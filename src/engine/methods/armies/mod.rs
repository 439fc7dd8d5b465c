//! Armies: sets of options with an amount each, that clash only with those of other armies.
//!
//! All that matters of a solution is then which army has each contested item, since an army can
//! take every option whose items are its own. Deciding an item decides many options at once.

pub(crate) mod annealing;
pub(crate) mod branching;

use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Entry, ItemId, Lists, OptionId};

const MOST_ARMIES: usize = 8;

struct Armies {
    /// Each army's amount.
    amounts: Vec<ItemId>,
    /// By option.
    army_of: Vec<usize>,
    /// The holders of each item that several armies want.
    fronts: Lists<OptionId>,
}

impl Armies {
    fn of(subproblem: &Subproblem) -> Option<Self> {
        let matrix = &*subproblem.matrix;
        let is_balanced = |item| matrix.balances.iter().any(|&(a, b)| a == item || b == item);
        let is_amount = |&item: &ItemId| matrix.bounds(item).lo > 0 || is_balanced(item);
        let amounts: Vec<ItemId> = matrix.item_ids().filter(is_amount).collect();
        ((2..=MOST_ARMIES).contains(&amounts.len()) && !matrix.has_weights()).then_some(())?;
        matrix.options.values().iter().find(|entry| entry.tint() != 0)?;
        let occurrences = subproblem.occurrences();
        let army = |entries: &[Entry]| {
            let mut own =
                entries.iter().filter_map(|entry| amounts.binary_search(&entry.item).ok());
            own.next().filter(|_| own.next().is_none())
        };
        let army_of: Vec<usize> = matrix.options.iter().map(army).collect::<Option<_>>()?;
        let mut fronts = Lists::default();
        for item in matrix.item_ids().filter(|item| !is_amount(item)) {
            let (Bounds { hi, .. }, own) = (matrix.bounds(item), &occurrences[item]);
            if hi as usize >= own.len() {
                continue;
            }
            // Options must agree within an army, and never across two.
            let mut tints = [None; MOST_ARMIES];
            for (option, tint) in own.iter().map(|it| (it.option, it.tint())) {
                let earlier = tints[army_of[option as usize]].replace(tint);
                (hi == 1 && earlier.is_none_or(|it| it == tint && tint != 0)).then_some(())?;
            }
            let tints: Vec<u32> = tints.into_iter().flatten().collect();
            if (0..tints.len()).any(|at| tints[at] != 0 && tints[..at].contains(&tints[at])) {
                return None;
            }
            // A clash that a longer front has too would only hinder a change of that front.
            let is_implied = |other: &Entry| {
                let is_longer = occurrences[other.item].len() > own.len() && other.tint() != 0;
                let holds =
                    |option: OptionId| matrix.options[option].iter().any(|e| e.item == other.item);
                is_longer
                    && matrix.bounds(other.item).hi == 1
                    && own.iter().all(|holder| holds(holder.option))
            };
            if tints.len() > 1 && !matrix.options[own[0].option].iter().any(is_implied) {
                fronts.push(own.iter().map(|holder| holder.option));
            }
        }
        Some(Self { amounts, army_of, fronts })
    }

    /// The cheapest so many of each army's options among these.
    fn muster(
        &self,
        subproblem: &Subproblem,
        available: impl Iterator<Item = OptionId>,
        mut sizes: Vec<u32>,
    ) -> Vec<OptionId> {
        let mut options: Vec<OptionId> = available.collect();
        options.sort_by_key(|&option| subproblem.cost(option));
        options.retain(|&option| {
            let left = &mut sizes[self.army_of[option as usize]];
            std::mem::replace(left, left.saturating_sub(1)) > 0
        });
        options.sort_unstable();
        options
    }
}
