//! What to branch on, once the prices have said what each option would add to the bound.

use std::cmp::Reverse;

use super::Relaxed;
use crate::engine::methods::search::{Choice, Node};
use crate::matrix::{ItemId, OptionId};

/// Keeps a product of guesses from vanishing, so that the other factor still breaks ties.
const NEVER_ZERO: f32 = 0.001;

/// A guess at the subtree below an option. It is small if the option uses up the gap, and up to
/// five times larger if the relaxation takes that option anyway, since the bound then stays put.
fn subtree_size(gap_left: f32, frequency: f32) -> f32 {
    (gap_left * gap_left + NEVER_ZERO) * (1.0 + 4.0 * frequency * frequency)
}

impl Relaxed<'_> {
    fn live_columns(&self) -> impl Iterator<Item = (usize, OptionId)> + '_ {
        let columns = self.dual.options.iter().copied().enumerate();
        columns.filter(|&(_, option)| self.inner.is_live(option))
    }

    /// Pushes the column that the relaxation is least sure of, weighted by how much it decides.
    pub(super) fn branch_on_doubt(&self, node: &mut Node) -> Choice {
        let doubt = |(column, option): (usize, OptionId)| {
            let frequency = self.dual.frequency[column];
            let items =
                self.priced[option].iter().filter(|entry| self.numbers[entry.item as usize] != 0);
            (option, (frequency * (1.0 - frequency) + NEVER_ZERO) * (1 + items.count()) as f32)
        };
        let most_doubtful = self.live_columns().map(doubt).max_by(|a, b| a.1.total_cmp(&b.1));
        node.candidates.extend(most_doubtful.map(|(option, _)| option));
        Choice::FREE
    }

    /// Of the items that need one more option, pushes the holders of the one whose subtrees look
    /// smallest.
    pub(super) fn branch_on_item(&mut self, gap: i64, node: &mut Node) -> Option<Choice> {
        let mut sizes = std::mem::take(&mut self.subtree_sizes);
        sizes.clear();
        sizes.resize(self.matrix.items.len(), 0.0);
        for (column, option) in self.live_columns() {
            let gap_left = 1.0 - self.dual.penalties[column] as f32 / (gap as f32 + 1.0);
            let size = subtree_size(gap_left, self.dual.frequency[column]);
            self.matrix.options[option].iter().for_each(|entry| sizes[entry.item as usize] += size);
        }
        let needs_one = |&item: &ItemId| {
            sizes[item as usize] > 0.0
                && self.matrix.bounds(item).lo == self.partial.times(item) + 1
        };
        let items = self.matrix.item_ids().filter(needs_one);
        let item = items.min_by_key(|&item| sizes[item as usize].to_bits());
        self.subtree_sizes = sizes;
        let item = item?;
        let holds = |option: OptionId| self.matrix.options[option].iter().any(|e| e.item == item);
        let mut occurrences: Vec<_> =
            self.live_columns().filter(|&(_, option)| holds(option)).collect();
        match node.rng.as_mut() {
            Some(rng) => rng.shuffle(&mut occurrences),
            None => occurrences.reverse(),
        }
        occurrences.sort_by_key(|&(column, _)| Reverse(self.dual.penalties[column]));
        node.candidates.extend(occurrences.iter().map(|&(_, option)| option));
        Some(Choice { need: 1, among: occurrences.len() as u32 })
    }
}
