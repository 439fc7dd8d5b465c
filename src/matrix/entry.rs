//! The cells of the matrix, as an option sees them and as an item does.

use super::{ItemId, OptionId};

/// All the weights on one item add up to less than this, so that no count of it overflows.
pub(crate) const WEIGHT_LIMIT: u32 = 1 << 31;

/// How an option holds an item: once, with a weight, or with a tint. It is one word, because the
/// entries are most of a large problem's memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Mark(u32);

impl Mark {
    pub const PLAIN: Self = Self(0);

    /// Only a 0..=1 item takes tints. Options that agree on one share the item. Tint 0 is none.
    pub fn tinted(tint: u32) -> Self {
        debug_assert!(tint < WEIGHT_LIMIT);
        Self(tint)
    }

    pub fn weighted(weight: u32) -> Self {
        debug_assert!((1..WEIGHT_LIMIT).contains(&weight));
        if weight == 1 { Self::PLAIN } else { Self(WEIGHT_LIMIT | weight) }
    }

    #[inline]
    pub fn tint(self) -> u32 {
        if self.0 < WEIGHT_LIMIT { self.0 } else { 0 }
    }

    /// What taking the option adds to the item's count.
    #[inline]
    pub fn weight(self) -> u32 {
        if self.0 < WEIGHT_LIMIT { 1 } else { self.0 - WEIGHT_LIMIT }
    }
}

/// An item that an option holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Entry {
    pub item: ItemId,
    pub mark: Mark,
}

/// An option that holds an item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Occurrence {
    pub option: OptionId,
    pub mark: Mark,
}

macro_rules! marked {
    ($name:ident, $id:ident) => {
        impl $name {
            pub fn plain($id: u32) -> Self {
                Self { $id, mark: Mark::PLAIN }
            }

            pub fn tinted($id: u32, tint: u32) -> Self {
                Self { $id, mark: Mark::tinted(tint) }
            }

            pub fn weighted($id: u32, weight: u32) -> Self {
                Self { $id, mark: Mark::weighted(weight) }
            }

            #[inline]
            pub fn tint(self) -> u32 {
                self.mark.tint()
            }

            #[inline]
            pub fn weight(self) -> u32 {
                self.mark.weight()
            }
        }
    };
}

marked!(Entry, item);
marked!(Occurrence, option);

pub(crate) fn total_weight(occurrences: &[Occurrence]) -> u32 {
    occurrences.iter().map(|it| it.weight()).sum()
}
