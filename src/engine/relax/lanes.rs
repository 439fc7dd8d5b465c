//! Lanes: disjoint sets of options, of which a solution has at most one each.

use std::borrow::Cow;

use crate::engine::shape::{Holders, exclusive_items, is_exclusive, partition, tilings};
use crate::engine::subproblem::Subproblem;
use crate::matrix::{Cost, ItemId, Matrix, OptionId};

/// Marks an option that is a lane by itself.
pub(super) const NO_LANE: ItemId = ItemId::MAX;

/// Each option's lane: a partition if there is one, or else disjoint cliques, the largest first.
pub(super) fn lanes(matrix: &Matrix, holders: &Holders) -> Vec<ItemId> {
    let items = partition(matrix, holders).unwrap_or_else(|| {
        let mut items: Vec<ItemId> =
            matrix.item_ids().filter(|&item| is_exclusive(matrix, holders, item)).collect();
        items.sort_by_key(|&item| std::cmp::Reverse((matrix.bounds(item).lo, holders[item].len())));
        items
    });
    assign(matrix, holders, items)
}

/// Makes a lane of each item that meets no earlier one.
fn assign(matrix: &Matrix, holders: &Holders, items: Vec<ItemId>) -> Vec<ItemId> {
    let mut lane_of = vec![NO_LANE; matrix.option_count()];
    for item in items {
        if holders[item].iter().all(|holder| lane_of[holder.0 as usize] == NO_LANE) {
            holders[item].iter().for_each(|holder| lane_of[holder.0 as usize] = item);
        }
    }
    lane_of
}

/// The least total if each lane gives its cheapest option or none, and by item, each lane's part.
fn cheapest(
    matrix: &Matrix,
    lane_of: &[ItemId],
    cost: impl Fn(OptionId) -> Cost,
) -> (Cost, Vec<Cost>) {
    let (mut alone, mut parts) = (0, vec![0; matrix.items.len()]);
    for (option, &lane) in matrix.option_ids().zip(lane_of) {
        match parts.get_mut(lane as usize) {
            Some(part) => *part = cost(option).min(*part),
            None => alone += cost(option).min(0),
        }
    }
    (alone + parts.iter().sum::<Cost>(), parts)
}

/// The bound with no prices, which any size of matrix can afford.
pub(in crate::engine) fn lane_bound(subproblem: &Subproblem) -> Cost {
    let matrix = &*subproblem.matrix;
    cheapest(matrix, &lanes(matrix, &matrix.holders()), |option| subproblem.cost(option)).0
}

/// The matrix with a lower bound on each lane that no solution within the ceiling can leave
/// empty. Its symmetries hold only for those solutions.
pub(in crate::engine) fn tighten(matrix: &Matrix, ceiling: Cost) -> Cow<'_, Matrix> {
    let mut tight = Cow::Borrowed(matrix);
    if ceiling >= 0 {
        return tight;
    }
    let holders = matrix.holders();
    let exclusive = exclusive_items(matrix, &holders);
    let others = tilings(matrix, &holders, |item| exclusive[item as usize])
        .map(|items| assign(matrix, &holders, items));
    for lane_of in others.chain([lanes(matrix, &holders)]) {
        let (bound, parts) = cheapest(matrix, &lane_of, |option| matrix.cost(option));
        for (item, part) in parts.into_iter().enumerate() {
            if part < 0 && bound - part > ceiling && matrix.items[item].lo == 0 {
                tight.to_mut().items[item].lo = 1;
            }
        }
    }
    tight
}
