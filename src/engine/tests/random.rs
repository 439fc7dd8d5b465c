//! fastrand's generator, but with the same draws for any width of `usize`. The tests check that
//! their cases take every route, so each processor must get the same cases.

use std::ops::{Deref, DerefMut, RangeBounds};

use itertools::Itertools;

#[derive(Clone)]
pub struct Rng(fastrand::Rng);

impl Rng {
    pub fn with_seed(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn fork(&mut self) -> Self {
        Self(self.0.fork())
    }

    pub fn usize(&mut self, range: impl RangeBounds<usize>) -> usize {
        let widen = |end: &usize| *end as u64;
        self.0.u64((range.start_bound().map(widen), range.end_bound().map(widen))) as usize
    }

    pub fn choice<T>(&mut self, values: impl IntoIterator<Item = T>) -> Option<T> {
        let mut values = values.into_iter().collect_vec();
        (!values.is_empty()).then(|| values.swap_remove(self.usize(..values.len())))
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        (1..values.len()).for_each(|last| values.swap(last, self.usize(..=last)));
    }

    pub fn choose_multiple<T>(&mut self, values: impl Iterator<Item = T>, count: usize) -> Vec<T> {
        let mut values = values.collect_vec();
        self.shuffle(&mut values);
        values.truncate(count);
        values
    }
}

impl Deref for Rng {
    type Target = fastrand::Rng;

    fn deref(&self) -> &fastrand::Rng {
        &self.0
    }
}

impl DerefMut for Rng {
    fn deref_mut(&mut self) -> &mut fastrand::Rng {
        &mut self.0
    }
}
