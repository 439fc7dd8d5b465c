//! Structure in a matrix that several strategies look for.

use petgraph::unionfind::UnionFind;

use super::partial::Partial;
use crate::matrix::{Bounds, ItemId, Lists, Matrix, Occurrence, OptionId};

pub(crate) type Occurrences = Lists<Occurrence>;

/// How many first items the search for a partition tries.
const MOST_STARTS: usize = 8;

/// Tilings by 1..=1 items. A solution has one option from each item.
pub(crate) fn partitions<'a>(
    matrix: &'a Matrix,
    occurrences: &'a Occurrences,
) -> impl Iterator<Item = Vec<ItemId>> + 'a {
    tilings(matrix, occurrences, move |item| matrix.bounds(item) == Bounds::PRIMARY)
}

/// Sets of tiles such that each usable option holds exactly one, as far as a greedy search finds
/// them.
pub(crate) fn tilings<'a>(
    matrix: &'a Matrix,
    occurrences: &'a Occurrences,
    is_tile: impl Fn(ItemId) -> bool + Copy + 'a,
) -> impl Iterator<Item = Vec<ItemId>> + 'a {
    let empty = Partial::new(matrix);
    let usable: Vec<bool> = matrix.option_ids().map(|option| empty.fits(option)).collect();
    let tiles = move |option: OptionId| {
        matrix.options[option].iter().map(|e| e.item).filter(move |&item| is_tile(item))
    };
    let first = matrix.option_ids().find(|&option| usable[option as usize]);
    first.into_iter().flat_map(tiles).take(MOST_STARTS).filter_map(move |start| {
        let mut covered = vec![false; usable.len()];
        let mut blocked = vec![false; matrix.items.len()];
        let mut items = Vec::new();
        for option in matrix.option_ids().filter(|&option| usable[option as usize]) {
            if covered[option as usize] {
                continue;
            }
            let free = tiles(option).filter(|&item| !blocked[item as usize]);
            // The likeliest sibling of the last item has a number near to it.
            let last = items.last().copied().unwrap_or(start);
            let item = free.min_by_key(|&item: &ItemId| item.abs_diff(last))?;
            for &Occurrence { option, .. } in &occurrences[item] {
                covered[option as usize] = true;
                tiles(option).for_each(|other| blocked[other as usize] = true);
            }
            items.push(item);
        }
        Some(items)
    })
}

/// Whether at most one of the item's options can be taken.
pub(crate) fn is_exclusive(matrix: &Matrix, occurrences: &Occurrences, item: ItemId) -> bool {
    matrix.bounds(item).hi == 1 && occurrences[item].iter().all(|it| it.tint() == 0)
}

/// `is_exclusive`, by item.
pub(crate) fn exclusive_items(matrix: &Matrix, occurrences: &Occurrences) -> Vec<bool> {
    matrix.item_ids().map(|item| is_exclusive(matrix, occurrences, item)).collect()
}

/// The options, in sets that the given items connect.
pub(crate) fn connect(
    matrix: &Matrix,
    occurrences: &Occurrences,
    items: impl Iterator<Item = ItemId>,
) -> UnionFind<OptionId> {
    let mut sets = UnionFind::new(matrix.option_count());
    for pair in items.flat_map(|item| occurrences[item].windows(2)) {
        sets.union(pair[0].option, pair[1].option);
    }
    sets
}

/// Whether the matrix asks for options that each meet many needs, and may overlap in them.
pub(crate) fn is_covering(matrix: &Matrix) -> bool {
    matrix.items.iter().filter(|bounds| bounds.lo == 1 && bounds.hi == Bounds::UNLIMITED).count()
        > 1
}
