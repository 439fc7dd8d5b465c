//! Finds the items that can be the kernel's lanes, and the bounds that they do not imply.

use itertools::Itertools;

use super::kernel::MOST_LANES;
use crate::engine::model::partial::Partial;
use crate::engine::model::shape::{Occurrences, exclusive_items, partitions, tilings};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, ItemId, Matrix};

pub(super) struct Tiling {
    /// Each usable option holds exactly one of these.
    pub lanes: Vec<ItemId>,
    pub unimplied: Vec<ItemId>,
    /// Another such set of 1..=1 items, of which none shares two options with a lane; or none.
    pub across: Vec<ItemId>,
}

impl Tiling {
    pub fn find(subproblem: &Subproblem) -> Option<Self> {
        let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
        let Some(lanes) = subproblem.partition() else {
            return Self::with_optional_lanes(matrix, occurrences);
        };
        let across = partitions(matrix, occurrences)
            .find(|other| is_across(matrix, occurrences, lanes, other));
        let (unimplied, across) =
            (unimplied(matrix, occurrences, lanes), across.unwrap_or_default());
        Some(Self { unimplied, across, lanes: lanes.to_vec() })
    }

    fn with_optional_lanes(matrix: &Matrix, occurrences: &Occurrences) -> Option<Self> {
        let exclusive = exclusive_items(matrix, occurrences);
        let is_lane = |item: ItemId| exclusive[item as usize] && matrix.bounds(item).lo <= 1;
        let lanes = tilings(matrix, occurrences, is_lane)
            .min_by_key(Vec::len)
            .filter(|lanes| lanes.len() <= MOST_LANES)?;
        let is_unimplied = |item: &ItemId| !is_clash(matrix.bounds(*item)) && !lanes.contains(item);
        let unimplied = matrix.item_ids().filter(is_unimplied).collect();
        Some(Self { unimplied, lanes, across: Vec::new() })
    }
}

fn is_across(
    matrix: &Matrix,
    occurrences: &Occurrences,
    lanes: &[ItemId],
    other: &[ItemId],
) -> bool {
    let mut lane_of = vec![None; matrix.option_count()];
    for &lane in lanes {
        occurrences[lane].iter().for_each(|holder| lane_of[holder.option as usize] = Some(lane));
    }
    let lanes_of =
        |&item: &ItemId| occurrences[item].iter().filter_map(|it| lane_of[it.option as usize]);
    other.iter().all(|item| lanes_of(item).all_unique())
}

/// Whether keeping clashes apart keeps these bounds.
fn is_clash(bounds: Bounds) -> bool {
    matches!(bounds, Bounds { lo: 0, hi: 0 | 1 | Bounds::UNLIMITED })
}

/// The items whose bounds do not follow from taking one option a lane without a clash.
fn unimplied(matrix: &Matrix, occurrences: &Occurrences, lanes: &[ItemId]) -> Vec<ItemId> {
    let empty = Partial::new(matrix);
    let usable = |lane: ItemId| {
        occurrences[lane].iter().map(|holder| holder.option).filter(|&option| empty.fits(option))
    };
    // The least and the most weight that a choice of one option a lane puts on some items.
    let held = |is_member: &dyn Fn(ItemId) -> bool| {
        lanes.iter().fold((0, 0), |(least, most), &lane| {
            let entries = usable(lane).map(|option| {
                matrix.options[option]
                    .iter()
                    .filter(|e| is_member(e.item))
                    .map(|e| e.weight() as usize)
                    .sum()
            });
            let (fewest, greatest) =
                entries.fold((usize::MAX, 0), |(a, b), count| (a.min(count), b.max(count)));
            (least + fewest.min(greatest), most + greatest)
        })
    };
    // No 1..=1 item is held twice, so enough entries among them means that each is held.
    let is_primary = |item: ItemId| matrix.bounds(item) == Bounds::PRIMARY;
    let primaries_implied =
        held(&is_primary).0 >= matrix.item_ids().filter(|&item| is_primary(item)).count();
    let is_implied = |item: ItemId| match matrix.bounds(item) {
        bounds if is_clash(bounds) => true,
        Bounds::PRIMARY if primaries_implied || lanes.contains(&item) => true,
        Bounds { lo, hi } => {
            let (least, most) = held(&|other| other == item);
            least >= lo as usize && (hi == 1 || most <= hi as usize)
        }
    };
    matrix.item_ids().filter(|&item| !is_implied(item)).take(lanes.len()).collect()
}
