//! The ways to pick which lanes give an option.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::engine::random::Rng;

pub(super) struct Picks {
    pub lanes: usize,
    /// So many of the first lanes are in every pick.
    needed: usize,
    /// How many of the others a pick may have.
    extras: RangeInclusive<usize>,
}

impl Picks {
    /// `sizes` bounds the lanes of a pick, the needed ones included.
    pub fn new(lanes: usize, needed: usize, sizes: RangeInclusive<usize>) -> Self {
        let (least, most) = (needed.max(*sizes.start()), lanes.min(*sizes.end()));
        let extras =
            if least <= most { least - needed..=most - needed } else { RangeInclusive::new(1, 0) };
        Self { lanes, needed, extras }
    }

    fn count_with(&self, extras: usize) -> u64 {
        num_integer::binomial((self.lanes - self.needed) as u64, extras as u64)
    }

    pub fn count(&self) -> u64 {
        self.extras.clone().map(|extras| self.count_with(extras)).sum()
    }

    pub fn all(&self) -> impl Iterator<Item = Vec<usize>> {
        let extras = self.extras.clone();
        let extras = extras.flat_map(|extras| (self.needed..self.lanes).combinations(extras));
        extras.map(|extras| (0..self.needed).chain(extras).collect())
    }

    /// Each is equally likely. There must be one.
    pub fn random(&self, rng: &mut Rng) -> Vec<usize> {
        let (mut index, mut extras) = (rng.below(self.count()), *self.extras.start());
        while let Some(later) = index.checked_sub(self.count_with(extras)) {
            (index, extras) = (later, extras + 1);
        }
        let mut lanes: Vec<usize> = (0..self.lanes).collect();
        rng.shuffle(&mut lanes[self.needed..]);
        lanes.truncate(self.needed + extras);
        lanes
    }
}
