//! The kernel's operations in plain Rust, for any processor.

use std::array::from_fn;

use super::{Simd, Table, slot};

const WIDTH: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Portable;

impl Simd for Portable {
    const WIDTH: usize = WIDTH;
    type Vector = [u16; WIDTH];
    type Slots = [u8; WIDTH];
    /// Where each element goes, and how many are kept. A dropped one is overwritten by the next.
    type Packing = ([u8; WIDTH], usize);

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        [0; WIDTH]
    }

    #[inline(always)]
    fn load(self, from: &[u16]) -> Self::Vector {
        from_fn(|index| from[index])
    }

    #[inline(always)]
    fn and(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        from_fn(|index| left[index] & right[index])
    }

    #[inline(always)]
    fn or(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        from_fn(|index| left[index] | right[index])
    }

    #[inline(always)]
    fn bits_beyond(self, vector: Self::Vector, least: u16) -> Self::Vector {
        vector.map(|set| (set.count_ones() as u16).saturating_sub(least))
    }

    #[inline(always)]
    fn min(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        from_fn(|index| left[index].min(right[index]))
    }

    #[inline(always)]
    fn split_lowest(self, vector: Self::Vector) -> (Self::Vector, Self::Vector) {
        (vector.map(|set| set & set.wrapping_neg()), vector.map(|set| set & set.wrapping_sub(1)))
    }

    #[inline(always)]
    fn slots(self, bits: Self::Vector) -> Self::Slots {
        bits.map(|bit| slot(bit) as u8)
    }

    #[inline(always)]
    fn look_up(self, table: &Table, slots: Self::Slots) -> Self::Vector {
        slots.map(|slot| table[usize::from(slot) % table.len()])
    }

    #[inline(always)]
    fn packing(self, vector: Self::Vector) -> Self::Packing {
        let mut kept = 0;
        let places = vector.map(|set| {
            kept += u8::from(set != 0);
            kept - u8::from(set != 0)
        });
        (places, kept.into())
    }

    #[inline(always)]
    fn packed_length(self, packing: Self::Packing) -> usize {
        packing.1
    }

    #[inline(always)]
    fn store_packed(self, vector: Self::Vector, packing: Self::Packing, to: &mut [u16]) {
        let to = &mut to[..WIDTH];
        (0..WIDTH).for_each(|index| to[usize::from(packing.0[index]) % WIDTH] = vector[index]);
    }

    #[inline(always)]
    fn count_ones_where(self, vector: Self::Vector, condition: Self::Vector) -> u64 {
        let kept = (0..WIDTH).filter(|&index| condition[index] != 0);
        kept.map(|index| u64::from(vector[index].count_ones())).sum()
    }
}
