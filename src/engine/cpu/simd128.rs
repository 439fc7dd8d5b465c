//! The kernel's operations on 8 states at once, for WebAssembly. Its shuffle reads 16 bytes, so a
//! look-up reads each half of a table.

use std::arch::wasm32::*;

use super::shuffles::PACKINGS;
use super::{DE_BRUIJN, Simd, Table};

/// A module cannot detect features, so this file is compiled only when `simd128` is asked for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Simd128;

/// All ones in the places where `vector` is not zero.
#[inline(always)]
fn nonzero(vector: v128) -> v128 {
    u16x8_ne(vector, u16x8_splat(0))
}

/// Each element's number of bits.
#[inline(always)]
fn count_ones(vector: v128) -> v128 {
    u16x8_extadd_pairwise_u8x16(u8x16_popcnt(vector))
}

impl Simd for Simd128 {
    const WIDTH: usize = 8;
    type Vector = v128;
    /// The two bytes of each element's entry, counted from each half of the table.
    type Slots = [v128; 2];
    /// The shuffle, and how many are kept.
    type Packing = (v128, usize);

    #[inline(always)]
    fn zero(self) -> v128 {
        u16x8_splat(0)
    }

    #[inline(always)]
    fn load(self, from: &[u16]) -> v128 {
        // SAFETY: the slice is a whole vector long, and this load needs no alignment.
        unsafe { v128_load(from[..Self::WIDTH].as_ptr().cast()) }
    }

    #[inline(always)]
    fn and(self, left: v128, right: v128) -> v128 {
        v128_and(left, right)
    }

    #[inline(always)]
    fn or(self, left: v128, right: v128) -> v128 {
        v128_or(left, right)
    }

    #[inline(always)]
    fn bits_beyond(self, vector: v128, least: u16) -> v128 {
        u16x8_sub_sat(count_ones(vector), u16x8_splat(least))
    }

    #[inline(always)]
    fn min(self, left: v128, right: v128) -> v128 {
        u16x8_min(left, right)
    }

    #[inline(always)]
    fn split_lowest(self, vector: v128) -> (v128, v128) {
        let below = u16x8_sub(vector, u16x8_splat(1));
        (v128_andnot(vector, below), v128_and(vector, below))
    }

    #[inline(always)]
    fn slots(self, bits: v128) -> [v128; 2] {
        let slots = u16x8_shr(u16x8_mul(bits, u16x8_splat(DE_BRUIJN)), 12);
        let bytes = u16x8_add(u16x8_mul(slots, u16x8_splat(0x0202)), u16x8_splat(0x0100));
        [bytes, v128_xor(bytes, u8x16_splat(16))]
    }

    #[inline(always)]
    fn look_up(self, table: &Table, [low, high]: [v128; 2]) -> v128 {
        // A shuffle gives 0 for an index past 15, so each entry comes from just one half.
        v128_or(u8x16_swizzle(self.load(table), low), u8x16_swizzle(self.load(&table[8..]), high))
    }

    #[inline(always)]
    fn packing(self, vector: v128) -> Self::Packing {
        let kept = u16x8_bitmask(nonzero(vector));
        // SAFETY: each shuffle is 16 bytes long, and this load needs no alignment.
        let shuffle = unsafe { v128_load(PACKINGS[usize::from(kept)].as_ptr().cast()) };
        (shuffle, kept.count_ones() as usize)
    }

    #[inline(always)]
    fn packed_length(self, packing: Self::Packing) -> usize {
        packing.1
    }

    #[inline(always)]
    fn store_packed(self, vector: v128, packing: Self::Packing, to: &mut [u16]) {
        let to = to[..Self::WIDTH].as_mut_ptr().cast();
        // SAFETY: the slice is a whole vector long, and this store needs no alignment.
        unsafe { v128_store(to, u8x16_swizzle(vector, packing.0)) }
    }

    #[inline(always)]
    fn count_ones_where(self, vector: v128, condition: v128) -> u64 {
        let counts = count_ones(v128_and(vector, nonzero(condition)));
        // The counts add up to at most 128, so one product gathers them in its top 16 bits.
        let halves = u64x2_extract_lane::<0>(counts) + u64x2_extract_lane::<1>(counts);
        halves.wrapping_mul(0x0001_0001_0001_0001) >> 48
    }
}
