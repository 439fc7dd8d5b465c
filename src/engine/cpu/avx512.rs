//! The kernel's operations on 32 states at once, with AVX-512's own look-up and packing.

use std::arch::x86_64::*;

use super::{DE_BRUIJN, Simd, Table};

/// Proof that the processor has the features that `run` names.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = super::avx2::Avx2::detect().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vpopcntdq");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl")]
        #[target_feature(enable = "avx512vbmi2,avx512bitalg,avx512vpopcntdq")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves the features.
        unsafe { enabled(work) }
    }
}

impl Simd for Avx512 {
    const WIDTH: usize = 32;
    type Vector = __m512i;
    type Slots = __m512i;
    type Packing = __mmask32;

    #[inline(always)]
    fn zero(self) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_setzero_si512() }
    }

    #[inline(always)]
    fn load(self, from: &[u16]) -> __m512i {
        // SAFETY: `self` proves the features, and the slice is a whole vector long.
        unsafe { _mm512_loadu_si512(from[..Self::WIDTH].as_ptr().cast()) }
    }

    #[inline(always)]
    fn and(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_and_si512(left, right) }
    }

    #[inline(always)]
    fn or(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_or_si512(left, right) }
    }

    #[inline(always)]
    fn bits_beyond(self, vector: __m512i, least: u16) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_subs_epu16(_mm512_popcnt_epi16(vector), _mm512_set1_epi16(least as i16)) }
    }

    #[inline(always)]
    fn min(self, left: __m512i, right: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_min_epu16(left, right) }
    }

    #[inline(always)]
    fn split_lowest(self, vector: __m512i) -> (__m512i, __m512i) {
        // SAFETY: `self` proves the features.
        unsafe {
            let below = _mm512_sub_epi16(vector, _mm512_set1_epi16(1));
            (_mm512_andnot_si512(below, vector), _mm512_and_si512(below, vector))
        }
    }

    #[inline(always)]
    fn slots(self, bits: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe {
            _mm512_srli_epi16::<12>(_mm512_mullo_epi16(bits, _mm512_set1_epi16(DE_BRUIJN as i16)))
        }
    }

    #[inline(always)]
    fn look_up(self, table: &Table, slots: __m512i) -> __m512i {
        // SAFETY: `self` proves the features, and a table is 32 bytes long.
        unsafe {
            _mm512_permutexvar_epi16(
                slots,
                _mm512_zextsi256_si512(_mm256_loadu_si256(table.as_ptr().cast())),
            )
        }
    }

    #[inline(always)]
    fn packing(self, vector: __m512i) -> __mmask32 {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_test_epi16_mask(vector, vector) }
    }

    #[inline(always)]
    fn packed_length(self, packing: __mmask32) -> usize {
        packing.count_ones() as usize
    }

    #[inline(always)]
    fn store_packed(self, vector: __m512i, packing: __mmask32, to: &mut [u16]) {
        let to = to[..Self::WIDTH].as_mut_ptr().cast();
        // SAFETY: `self` proves the features, and the slice is a whole vector long.
        unsafe { _mm512_storeu_si512(to, _mm512_mask_compress_epi16(vector, packing, vector)) }
    }

    #[inline(always)]
    fn count_ones_where(self, vector: __m512i, condition: __m512i) -> u64 {
        // SAFETY: `self` proves the features.
        unsafe {
            let kept = _mm512_maskz_mov_epi16(self.packing(condition), vector);
            _mm512_reduce_add_epi64(_mm512_popcnt_epi64(kept)) as u64
        }
    }
}
