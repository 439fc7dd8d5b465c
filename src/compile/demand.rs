//! The terms of a counting argument: what a solution needs, and how much room some items have for it.

use super::draft::Draft;
use crate::matrix::ItemId;
use crate::problem::KindId;

/// Kinds whose amounts are added up, in order.
pub(super) type Team = Vec<KindId>;

#[derive(Default)]
pub(super) struct Findings {
    pub deductions: Vec<String>,
    pub impossible: Option<String>,
}

/// A set of options of which a solution needs so many.
pub(super) enum Demand {
    Team(Team),
    /// The holders of a `require` item.
    Group(ItemId),
}

/// An item, and how many options of a demand it accounts for.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub item: ItemId,
    pub held: u32,
}

/// What the shares of one layer or tiling allow of a demand.
#[derive(Clone, Copy)]
pub(super) struct Supply {
    pub least: u64,
    pub most: u64,
    /// The options in no share. Each adds one to `most`.
    pub loose: u64,
}

impl Supply {
    pub fn new(draft: &Draft, shares: &[Share], size: u64) -> Self {
        let (mut least, mut most, mut loose) = (0, 0, size);
        for &Share { item, held } in shares {
            let bounds = draft.item(item).bounds;
            if held as usize == draft.size(item) {
                least += u64::from(bounds.lo);
            }
            most += u64::from(bounds.hi.min(held));
            loose -= u64::from(held);
        }
        Self { least, most: most + loose, loose }
    }
}
