//! Many short lists in one allocation.

use std::ops::{Index, Range};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], values: Vec::new() }
    }
}

impl<T> Lists<T> {
    /// Sorts `(list, value)` pairs into `count` lists, keeping their order. Reads them twice.
    pub fn grouped<I>(count: usize, pairs: impl Fn() -> I) -> Self
    where
        T: Copy + Default,
        I: Iterator<Item = (u32, T)>,
    {
        let mut starts = vec![0; count + 1];
        pairs().for_each(|(list, _)| starts[list as usize + 1] += 1);
        for list in 0..count {
            starts[list + 1] += starts[list];
        }
        let mut next = starts.clone();
        let mut values = vec![T::default(); starts[count] as usize];
        pairs().for_each(|(list, value)| {
            values[next[list as usize] as usize] = value;
            next[list as usize] += 1;
        });
        Self { starts, values }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.values.extend(list);
        let end =
            u32::try_from(self.values.len()).expect("the limits keep lists below 2^32 values");
        self.starts.push(end);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The values of all lists, end to end.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Where a list lies in [`Self::values`].
    pub fn span(&self, list: u32) -> Range<usize> {
        self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len() as u32).map(|list| &self[list])
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    fn index(&self, list: u32) -> &[T] {
        &self.values[self.span(list)]
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}
