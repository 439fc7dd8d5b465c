//! The engine's random numbers and its hash.
//!
//! Shards that run on different machines must cut a problem in the same way, and `--seed` must mean
//! the same everywhere. So these streams are part of the stored formats: never change them.

/// Wang Yi's wyrand generator.
#[derive(Clone, Debug)]
pub(crate) struct Rng(u64);

impl Rng {
    pub fn with_seed(seed: u64) -> Self {
        Self(seed)
    }

    /// Another generator, seeded by this one.
    pub fn fork(&mut self) -> Self {
        Self(self.word())
    }

    /// 64 random bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0x8bb8_4b93_962e_acc9);
        (product ^ product >> 64) as u64
    }

    /// Each number below `end` is exactly as likely (Lemire, 2019).
    #[inline]
    pub fn below(&mut self, end: u64) -> u64 {
        assert!(end > 0, "there is nothing to choose from");
        loop {
            let product = u128::from(self.word()) * u128::from(end);
            let remainder = product as u64;
            if remainder >= end || remainder >= end.wrapping_neg() % end {
                return (product >> 64) as u64;
            }
        }
    }

    /// A place in a list of this length. It is the same for any width of `usize`.
    #[inline]
    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    /// At least 0, and less than 1.
    pub fn fraction(&mut self) -> f64 {
        loop {
            let fraction = (self.word() >> 1) as f64 / (1u64 << 63) as f64;
            if fraction < 1.0 {
                return fraction;
            }
        }
    }

    pub fn choice<'a, T>(&mut self, values: &'a [T]) -> Option<&'a T> {
        (!values.is_empty()).then(|| &values[self.index(values.len())])
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        for last in 1..values.len() {
            values.swap(last, self.index(last + 1));
        }
    }
}

/// A hash of one number, with every bit mixed into every other.
pub(crate) fn scramble(value: u64) -> u64 {
    Rng::with_seed(value).word()
}

/// A quick hash of two numbers, in order.
pub(crate) fn hash_pair(first: u64, second: u64) -> u64 {
    const MULTIPLIER: u64 = 0xf135_7aea_2e62_a9c5;
    first.wrapping_mul(MULTIPLIER).wrapping_add(second).wrapping_mul(MULTIPLIER).rotate_left(26)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_streams_are_those_of_the_released_versions() {
        let mut rng = Rng::with_seed(1);
        let mut order = [0, 1, 2, 3, 4];
        let draws = (rng.word(), rng.below(1000), rng.fraction());
        rng.shuffle(&mut order);
        assert_eq!(
            (draws, order),
            ((0xa833bdcdb6d1beb1, 534, 0.23963517042566548), [2, 1, 0, 4, 3])
        );
        assert_eq!(hash_pair(1, 2), 0x650bc148fda4ac4);
    }
}
