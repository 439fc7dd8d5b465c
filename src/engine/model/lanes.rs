//! Lanes: disjoint sets of options, of which a solution has at most one each.

use super::shape::{Occurrences, exclusive_items, is_exclusive, tilings};
use super::subproblem::Subproblem;
use crate::matrix::{Cost, ItemId, Matrix};

/// Marks an option that is a lane by itself.
pub(crate) const NO_LANE: ItemId = ItemId::MAX;

/// Each option's lane: a partition if there is one, or else disjoint cliques, the largest first.
pub(crate) fn lanes(subproblem: &Subproblem) -> Vec<ItemId> {
    let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
    let items = subproblem.partition().map(<[_]>::to_vec).unwrap_or_else(|| {
        let mut items: Vec<ItemId> =
            matrix.item_ids().filter(|&item| is_exclusive(matrix, occurrences, item)).collect();
        items.sort_by_key(|&item| {
            std::cmp::Reverse((matrix.bounds(item).lo, occurrences[item].len()))
        });
        items
    });
    assign(matrix, occurrences, items)
}

/// Makes a lane of each item that meets no earlier one.
fn assign(matrix: &Matrix, occurrences: &Occurrences, items: Vec<ItemId>) -> Vec<ItemId> {
    let mut lane_of = vec![NO_LANE; matrix.option_count()];
    for item in items {
        if occurrences[item].iter().all(|holder| lane_of[holder.option as usize] == NO_LANE) {
            occurrences[item].iter().for_each(|holder| lane_of[holder.option as usize] = item);
        }
    }
    lane_of
}

/// The least total if each lane gives its cheapest option or none, and by item, each lane's part.
fn cheapest(subproblem: &Subproblem, lane_of: &[ItemId]) -> (Cost, Vec<Cost>) {
    let (matrix, cost) = (&subproblem.matrix, |option| subproblem.cost(option));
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
pub(crate) fn lane_bound(subproblem: &Subproblem) -> Cost {
    cheapest(subproblem, &lanes(subproblem)).0
}

/// The subproblem with a lower bound on each lane that no solution within the cutoff can leave
/// empty, if there is such a lane. Its symmetries hold only for those solutions.
pub(crate) fn tighten(subproblem: &Subproblem, cutoff: Cost) -> Option<Subproblem<'static>> {
    let cutoff = cutoff - subproblem.offset;
    if cutoff >= 0 {
        return None;
    }
    let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
    let mut items = matrix.items.clone();
    let exclusive = exclusive_items(matrix, occurrences);
    let others = tilings(matrix, occurrences, |item| exclusive[item as usize])
        .map(|items| assign(matrix, occurrences, items));
    for lane_of in others.chain([lanes(subproblem)]) {
        let (bound, parts) = cheapest(subproblem, &lane_of);
        for (bounds, part) in items.iter_mut().zip(parts) {
            if part < 0 && bound - part > cutoff {
                bounds.lo = bounds.lo.max(1);
            }
        }
    }
    let is_tighter = items != matrix.items;
    is_tighter
        .then(|| subproblem.with(Matrix { items, ..matrix.clone() }, subproblem.costs.clone()))
}
