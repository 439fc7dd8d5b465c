//! The kernel's operations on 16 states at once. AVX2 can only shuffle bytes within each half of
//! a vector, so a look-up is two shuffles, and packing goes half by half through a table.

use std::arch::x86_64::*;

use super::shuffles::PACKINGS;
use super::{DE_BRUIJN, Simd, Table};

/// Proof that the processor has the features that `run` names.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

#[derive(Clone, Copy)]
pub(super) struct Packing {
    shuffle: __m256i,
    /// How many are kept of the lower half.
    lower: usize,
    total: usize,
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves the features.
        unsafe { enabled(work) }
    }
}

impl Simd for Avx2 {
    const WIDTH: usize = 16;
    type Vector = __m256i;
    /// The shuffles for a table's first and second eight entries.
    type Slots = (__m256i, __m256i);
    type Packing = Packing;

    #[inline(always)]
    fn zero(self) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_setzero_si256() }
    }

    #[inline(always)]
    fn load(self, from: &[u16]) -> __m256i {
        // SAFETY: `self` proves the features, and the slice is a whole vector long.
        unsafe { _mm256_loadu_si256(from[..Self::WIDTH].as_ptr().cast()) }
    }

    #[inline(always)]
    fn and(self, left: __m256i, right: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_and_si256(left, right) }
    }

    #[inline(always)]
    fn or(self, left: __m256i, right: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_or_si256(left, right) }
    }

    #[inline(always)]
    fn bits_beyond(self, vector: __m256i, least: u16) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe {
            let in_nibble = _mm256_broadcastsi128_si256(_mm_setr_epi8(
                0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,
            ));
            let nibbles = _mm256_set1_epi8(15);
            let low = _mm256_shuffle_epi8(in_nibble, self.and(vector, nibbles));
            let high =
                _mm256_shuffle_epi8(in_nibble, self.and(_mm256_srli_epi16::<4>(vector), nibbles));
            let bits = _mm256_maddubs_epi16(_mm256_add_epi8(low, high), _mm256_set1_epi8(1));
            _mm256_subs_epu16(bits, _mm256_set1_epi16(least as i16))
        }
    }

    #[inline(always)]
    fn min(self, left: __m256i, right: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_min_epu16(left, right) }
    }

    #[inline(always)]
    fn split_lowest(self, vector: __m256i) -> (__m256i, __m256i) {
        // SAFETY: `self` proves the features.
        unsafe {
            let below = _mm256_sub_epi16(vector, _mm256_set1_epi16(1));
            (_mm256_andnot_si256(below, vector), _mm256_and_si256(below, vector))
        }
    }

    #[inline(always)]
    fn slots(self, bits: __m256i) -> Self::Slots {
        // SAFETY: `self` proves the features.
        unsafe {
            let slots = _mm256_srli_epi16::<12>(_mm256_mullo_epi16(
                bits,
                _mm256_set1_epi16(DE_BRUIJN as i16),
            ));
            // Bytes 2s and 2s + 1, plus 0x70: past 15 the top bit is set, which shuffles in a zero.
            let first = _mm256_add_epi16(
                _mm256_mullo_epi16(slots, _mm256_set1_epi16(0x0202)),
                _mm256_set1_epi16(0x7170),
            );
            (first, _mm256_xor_si256(first, _mm256_set1_epi8(i8::MIN)))
        }
    }

    #[inline(always)]
    fn look_up(self, table: &Table, slots: Self::Slots) -> __m256i {
        // SAFETY: `self` proves the features, and each half of a table is 16 bytes long.
        unsafe {
            let first = _mm256_broadcastsi128_si256(_mm_loadu_si128(table[..8].as_ptr().cast()));
            let second = _mm256_broadcastsi128_si256(_mm_loadu_si128(table[8..].as_ptr().cast()));
            _mm256_or_si256(
                _mm256_shuffle_epi8(first, slots.0),
                _mm256_shuffle_epi8(second, slots.1),
            )
        }
    }

    #[inline(always)]
    fn packing(self, vector: __m256i) -> Packing {
        // SAFETY: `self` proves the features, and each shuffle is 16 bytes long.
        unsafe {
            let empty = _mm256_cmpeq_epi16(vector, self.zero());
            let kept = !_mm256_movemask_epi8(_mm256_packs_epi16(empty, empty)) as u32;
            let (lower, upper) = (kept as u8, (kept >> 16) as u8);
            let shuffles = [upper, lower].map(|half| PACKINGS[usize::from(half)].as_ptr().cast());
            Packing {
                shuffle: _mm256_loadu2_m128i(shuffles[0], shuffles[1]),
                lower: lower.count_ones() as usize,
                total: (lower.count_ones() + upper.count_ones()) as usize,
            }
        }
    }

    #[inline(always)]
    fn packed_length(self, packing: Packing) -> usize {
        packing.total
    }

    #[inline(always)]
    fn store_packed(self, vector: __m256i, packing: Packing, to: &mut [u16]) {
        let to = to[..Self::WIDTH].as_mut_ptr();
        // SAFETY: `self` proves the features. Each store writes 8 elements, and the second starts
        // at most 8 into the 16 of the slice, since `lower` counts the bits of a byte.
        unsafe {
            let packed = _mm256_shuffle_epi8(vector, packing.shuffle);
            _mm_storeu_si128(to.cast(), _mm256_castsi256_si128(packed));
            _mm_storeu_si128(to.add(packing.lower).cast(), _mm256_extracti128_si256::<1>(packed));
        }
    }

    #[inline(always)]
    fn count_ones_where(self, vector: __m256i, condition: __m256i) -> u64 {
        // SAFETY: `self` proves the features, and any 32 bytes are four valid `u64`.
        let words: [u64; 4] = unsafe {
            std::mem::transmute(_mm256_andnot_si256(
                _mm256_cmpeq_epi16(condition, self.zero()),
                vector,
            ))
        };
        words.iter().map(|word| u64::from(word.count_ones())).sum()
    }
}
