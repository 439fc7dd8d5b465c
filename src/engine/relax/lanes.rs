//! Lanes: disjoint sets of options, of which a solution has at most one each.

use crate::engine::shape::{Holders, is_exclusive, partition};
use crate::engine::subproblem::Subproblem;
use crate::matrix::{Cost, ItemId, Matrix};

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
    let mut lane_of = vec![NO_LANE; matrix.option_count()];
    for item in items {
        if holders[item].iter().all(|holder| lane_of[holder.0 as usize] == NO_LANE) {
            holders[item].iter().for_each(|holder| lane_of[holder.0 as usize] = item);
        }
    }
    lane_of
}

/// The bound with no prices, which any size of matrix can afford: each lane gives its cheapest
/// option, or none.
pub(in crate::engine) fn lane_bound(subproblem: &Subproblem) -> Cost {
    let matrix = &*subproblem.matrix;
    let (mut alone, mut cheapest) = (0, vec![0; matrix.items.len()]);
    for (option, lane) in matrix.option_ids().zip(lanes(matrix, &matrix.holders())) {
        let cost = subproblem.cost(option).min(0);
        match cheapest.get_mut(lane as usize) {
            Some(cheapest) => *cheapest = cost.min(*cheapest),
            None => alone += cost,
        }
    }
    alone + cheapest.iter().sum::<Cost>()
}
