//! The ways into a draft to which no item will be added: by option, and by an item's holders.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::context::Context;
use super::draft::{Draft, normalize};
use super::error::Result;
use super::origin::Origin;
use crate::matrix::{Bounds, Entry, ItemId, Lists, Matrix, Occurrence, OptionId};

/// The entries of so many options fit in a processor's cache.
const BLOCK_OPTIONS: usize = 1 << 14;
/// Each block visits every item, which must find about this many holders there to be worth it.
const HOLDERS_PER_VISIT: usize = 4;
const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;

pub(super) struct Index {
    /// Each option's entries.
    pub entries: Lists<Entry>,
    /// The first item with each list of holders, under the list's hash or the next free number.
    by_holders: FxHashMap<u64, ItemId>,
    /// For each item, the first with the same holders, or itself if it has none.
    pub firsts: Vec<ItemId>,
}

impl Index {
    pub fn new(context: &Context, draft: &Draft) -> Result<Self> {
        let entries = transposed(context, draft)?;
        let by_holders = FxHashMap::with_capacity_and_hasher(draft.items.len(), FxBuildHasher);
        let mut index = Self { entries, by_holders, firsts: Vec::with_capacity(draft.items.len()) };
        for item in draft.ids() {
            context.budget.spend(draft.size(item))?;
            let first = index.find(draft, &draft.occurrences[item]).unwrap_or_else(|free| {
                if draft.size(item) > 0 {
                    index.by_holders.insert(free, item);
                }
                item
            });
            index.firsts.push(first);
        }
        Ok(index)
    }

    /// The first item with exactly these holders, or else the key for one.
    fn find(&self, draft: &Draft, occurrences: &[Occurrence]) -> std::result::Result<ItemId, u64> {
        // The terms of a sum need not wait for each other.
        let mix = |it: &Occurrence| {
            let word = (u64::from(it.tint() ^ it.weight()) << 32 | u64::from(it.option))
                .wrapping_mul(SCATTER);
            (word ^ word >> 29).wrapping_mul(SCATTER)
        };
        let mut key = occurrences.iter().map(mix).fold(occurrences.len() as u64, u64::wrapping_add);
        while let Some(&item) = self.by_holders.get(&key) {
            if &draft.occurrences[item] == occurrences {
                return Ok(item);
            }
            key = key.wrapping_add(1);
        }
        Err(key)
    }

    /// The first item whose holders are the images of this item's, up to the names of tints.
    pub fn image(
        &self,
        draft: &Draft,
        item: ItemId,
        map: impl Fn(OptionId) -> Option<OptionId>,
    ) -> Option<ItemId> {
        let mut occurrences = draft.occurrences[item].to_vec();
        for occurrence in &mut occurrences {
            occurrence.option = map(occurrence.option)?;
        }
        occurrences.sort_unstable();
        normalize(&mut occurrences);
        self.find(draft, &occurrences).ok()
    }
}

impl Draft {
    /// The matrix of the live items. If `impossible`, it also gets an item that nothing holds.
    pub fn finish(
        self,
        context: &Context,
        index: Index,
        impossible: bool,
    ) -> Result<(Matrix, Vec<Origin>)> {
        drop(self.occurrences);
        let mut matrix = Matrix { auxiliaries: self.auxiliaries, ..Matrix::default() };
        let mut origins = Vec::new();
        let mut numbers = Vec::with_capacity(self.items.len());
        for item in self.items {
            numbers.push(item.live.then_some(origins.len() as ItemId));
            if item.live {
                matrix.items.push(item.bounds);
                origins.push(item.origin);
            }
        }
        if impossible {
            matrix.items.push(Bounds::PRIMARY);
            origins.push(Origin::Contradiction);
        }
        context.budget.poll()?;
        matrix.options = index.entries;
        matrix
            .options
            .retain(|entry| numbers[entry.item as usize].map(|it| entry.item = it).is_some());
        let number = |item: ItemId| numbers[item as usize].expect("balanced items are kept");
        let balances = self.balances.into_iter();
        matrix.balances = balances.map(|(a, b)| (number(a), number(b))).collect();
        Ok((matrix, origins))
    }
}

/// Each option's entries. A long item scatters its holders over all of memory, so the options are
/// taken a block at a time.
fn transposed(context: &Context, draft: &Draft) -> Result<Lists<Entry>> {
    let most_blocks =
        draft.occurrences.values().len() / (HOLDERS_PER_VISIT * draft.items.len()).max(1);
    let length = BLOCK_OPTIONS.max(draft.options.div_ceil(most_blocks.max(1)));
    let mut rests: Vec<&[Occurrence]> = draft.occurrences.iter().collect();
    let (mut entries, mut insides) = (Lists::default(), Vec::new());
    for start in (0..draft.options).step_by(length) {
        let end = draft.options.min(start + length) as OptionId;
        insides.clear();
        for (item, rest) in (0..).zip(&mut rests) {
            let count = match rest.last() {
                Some(last) if last.option >= end => {
                    rest.iter().take_while(|occurrence| occurrence.option < end).count()
                }
                _ => rest.len(),
            };
            insides.extend(rest.split_off(..count).filter(|_| count > 0).map(|it| (item, it)));
        }
        let block = Lists::grouped(end as usize - start, || {
            // A stop cuts the grouping short, and the poll after it discards the result.
            let running = insides.chunks(256).filter(|_| !context.budget.stop.is_due());
            running.flatten().flat_map(|&(item, occurrences)| {
                let entry = move |it: &Occurrence| {
                    (it.option - start as OptionId, Entry { item, mark: it.mark })
                };
                occurrences.iter().map(entry)
            })
        });
        context.budget.poll()?;
        if block.len() == draft.options {
            return Ok(block);
        }
        entries.append(&block);
    }
    Ok(entries)
}
