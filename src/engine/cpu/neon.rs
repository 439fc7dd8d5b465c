//! The kernel's operations on 8 states at once, for 64-bit Arm. One table instruction reads a
//! whole look-up table, and another packs a vector.

use std::arch::aarch64::*;

use super::shuffles::PACKINGS;
use super::{DE_BRUIJN, Simd, Table};

/// This file is compiled only for targets that always have NEON.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neon;

impl Simd for Neon {
    const WIDTH: usize = 8;
    type Vector = uint16x8_t;
    /// The two bytes of each element's entry.
    type Slots = uint8x16_t;
    /// The shuffle, and how many are kept.
    type Packing = (uint8x16_t, usize);

    #[inline(always)]
    fn zero(self) -> uint16x8_t {
        // SAFETY: the target has NEON.
        unsafe { vdupq_n_u16(0) }
    }

    #[inline(always)]
    fn load(self, from: &[u16]) -> uint16x8_t {
        // SAFETY: the target has NEON, and the slice is a whole vector long.
        unsafe { vld1q_u16(from[..Self::WIDTH].as_ptr()) }
    }

    #[inline(always)]
    fn and(self, left: uint16x8_t, right: uint16x8_t) -> uint16x8_t {
        // SAFETY: the target has NEON.
        unsafe { vandq_u16(left, right) }
    }

    #[inline(always)]
    fn or(self, left: uint16x8_t, right: uint16x8_t) -> uint16x8_t {
        // SAFETY: the target has NEON.
        unsafe { vorrq_u16(left, right) }
    }

    #[inline(always)]
    fn bits_beyond(self, vector: uint16x8_t, least: u16) -> uint16x8_t {
        // SAFETY: the target has NEON.
        unsafe {
            vqsubq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u16(vector))), vdupq_n_u16(least))
        }
    }

    #[inline(always)]
    fn min(self, left: uint16x8_t, right: uint16x8_t) -> uint16x8_t {
        // SAFETY: the target has NEON.
        unsafe { vminq_u16(left, right) }
    }

    #[inline(always)]
    fn split_lowest(self, vector: uint16x8_t) -> (uint16x8_t, uint16x8_t) {
        // SAFETY: the target has NEON.
        unsafe {
            let below = vsubq_u16(vector, vdupq_n_u16(1));
            (vbicq_u16(vector, below), vandq_u16(vector, below))
        }
    }

    #[inline(always)]
    fn slots(self, bits: uint16x8_t) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe {
            let slots = vshrq_n_u16::<12>(vmulq_n_u16(bits, DE_BRUIJN));
            vreinterpretq_u8_u16(vmlaq_n_u16(vdupq_n_u16(0x0100), slots, 0x0202))
        }
    }

    #[inline(always)]
    fn look_up(self, table: &Table, slots: uint8x16_t) -> uint16x8_t {
        // SAFETY: the target has NEON, and a table is 32 bytes long.
        unsafe { vreinterpretq_u16_u8(vqtbl2q_u8(vld1q_u8_x2(table.as_ptr().cast()), slots)) }
    }

    #[inline(always)]
    fn packing(self, vector: uint16x8_t) -> Self::Packing {
        // Each kept element adds its bit to the low byte of one sum, and 1 to the high byte.
        let marks = self.load(&[0x101, 0x102, 0x104, 0x108, 0x110, 0x120, 0x140, 0x180]);
        // SAFETY: the target has NEON, and each shuffle is 16 bytes long.
        unsafe {
            let [kept, count] =
                vaddvq_u16(vandq_u16(vtstq_u16(vector, vector), marks)).to_le_bytes();
            (vld1q_u8(PACKINGS[usize::from(kept)].as_ptr()), count.into())
        }
    }

    #[inline(always)]
    fn packed_length(self, packing: Self::Packing) -> usize {
        packing.1
    }

    #[inline(always)]
    fn store_packed(self, vector: uint16x8_t, packing: Self::Packing, to: &mut [u16]) {
        let to = to[..Self::WIDTH].as_mut_ptr().cast();
        // SAFETY: the target has NEON, and the slice is a whole vector long.
        unsafe { vst1q_u8(to, vqtbl1q_u8(vreinterpretq_u8_u16(vector), packing.0)) }
    }

    #[inline(always)]
    fn count_ones_where(self, vector: uint16x8_t, condition: uint16x8_t) -> u64 {
        // SAFETY: the target has NEON.
        unsafe {
            let kept = vandq_u16(vector, vtstq_u16(condition, condition));
            vaddlvq_u8(vcntq_u8(vreinterpretq_u8_u16(kept))).into()
        }
    }
}
