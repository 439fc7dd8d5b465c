//! The instructions that differ between processors, chosen once at run time.
//!
//! All of the crate's unsafe code is in this folder. It rests on one rule: a value of `Avx2` or
//! `Avx512` exists only after its features were detected, so holding one proves that its
//! instructions are safe to run.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod shuffles;
#[cfg(target_feature = "simd128")]
mod simd128;

use std::sync::OnceLock;

/// An entry for each bit of a 16-bit set.
pub(crate) type Table = [u16; 16];

/// A de Bruijn sequence: its top four bits differ for each of the 16 shifts.
const DE_BRUIJN: u16 = 0x09AF;

/// Where a [`Table`] keeps the entry for a single bit.
#[inline(always)]
pub(crate) fn slot(bit: u16) -> usize {
    usize::from(bit.wrapping_mul(DE_BRUIJN) >> 12)
}

/// Operations on `WIDTH` 16-bit sets at once.
pub(crate) trait Simd: Copy {
    const WIDTH: usize;
    type Vector: Copy;
    type Slots: Copy;
    /// Which elements to keep.
    type Packing: Copy;

    fn zero(self) -> Self::Vector;
    fn load(self, from: &[u16]) -> Self::Vector;
    fn and(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;
    fn or(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;
    /// Each element's number of bits less `least`, or 0 if it has no more.
    fn bits_beyond(self, vector: Self::Vector, least: u16) -> Self::Vector;
    fn min(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;
    /// Each element's lowest bit, and its other bits.
    fn split_lowest(self, vector: Self::Vector) -> (Self::Vector, Self::Vector);
    fn slots(self, bits: Self::Vector) -> Self::Slots;
    fn look_up(self, table: &Table, slots: Self::Slots) -> Self::Vector;
    /// Keeps the places where `vector` is not zero.
    fn packing(self, vector: Self::Vector) -> Self::Packing;
    fn packed_length(self, packing: Self::Packing) -> usize;
    /// Writes the kept elements side by side, and may overwrite `WIDTH` in all.
    fn store_packed(self, vector: Self::Vector, packing: Self::Packing, to: &mut [u16]);
    /// The bits of `vector` in the places where `condition` is not zero.
    fn count_ones_where(self, vector: Self::Vector, condition: Self::Vector) -> u64;
}

/// Work that is written once for every kind of vector.
pub(crate) trait Task {
    type Output;
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

#[derive(Clone, Copy, Debug)]
enum Level {
    Portable,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

/// A set of instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(Level);

impl Cpu {
    /// From the plainest to the fastest.
    pub fn all() -> Vec<Self> {
        let levels = [
            Some(Level::Portable),
            #[cfg(all(
                target_arch = "aarch64",
                target_feature = "neon",
                target_endian = "little"
            ))]
            Some(Level::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Level::Simd128),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Level::Avx512),
        ];
        levels.into_iter().flatten().map(Self).collect()
    }

    /// The fastest, unless the variable `QSOLVE_CPU` names another that this processor has.
    pub fn chosen() -> Self {
        static CHOSEN: OnceLock<Cpu> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let (all, name) = (Self::all(), std::env::var("QSOLVE_CPU").unwrap_or_default());
            *all.iter().find(|cpu| cpu.name() == name).unwrap_or(&all[all.len() - 1])
        })
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Level::Neon => "neon",
            #[cfg(target_feature = "simd128")]
            Level::Simd128 => "simd128",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "avx512",
        }
    }

    /// Runs `work`, compiled with these instructions as far as it is inlined.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            Level::Portable => work(),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Level::Neon => work(),
            #[cfg(target_feature = "simd128")]
            Level::Simd128 => work(),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(simd) => simd.run(work),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(simd) => simd.run(work),
        }
    }

    #[inline(never)]
    pub(crate) fn vectorise<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            Level::Portable => task.run(portable::Portable),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Level::Neon => task.run(neon::Neon),
            #[cfg(target_feature = "simd128")]
            Level::Simd128 => task.run(simd128::Simd128),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(simd) => simd.run(
                #[inline(always)]
                || task.run(simd),
            ),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(simd) => simd.run(
                #[inline(always)]
                || task.run(simd),
            ),
        }
    }
}
