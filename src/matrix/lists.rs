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
        // One place late, so that filling a list moves its start up to that of the next.
        let mut starts = vec![0; count + 2];
        pairs().for_each(|(list, _)| starts[list as usize + 2] += 1);
        for list in 1..=count {
            starts[list + 1] += starts[list];
        }
        let total = starts.pop().unwrap_or(0);
        let mut values = vec![T::default(); total as usize];
        pairs().for_each(|(list, value)| {
            let next = &mut starts[list as usize + 1];
            values[*next as usize] = value;
            *next += 1;
        });
        Self { starts, values }
    }

    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.values.extend(list);
        let end =
            u32::try_from(self.values.len()).expect("the limits keep lists below 2^32 values");
        self.starts.push(end);
    }

    pub fn append(&mut self, lists: &Self)
    where
        T: Copy,
    {
        let offset = self.values.len() as u32;
        self.starts.extend(lists.starts[1..].iter().map(|start| offset + start));
        self.values.extend_from_slice(&lists.values);
    }

    /// Keeps the values for which `keep`, which may change them, says so.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool)
    where
        T: Copy,
    {
        let (mut read, mut kept) = (0, 0);
        for end in &mut self.starts[1..] {
            for index in std::mem::replace(&mut read, *end as usize)..*end as usize {
                let mut value = self.values[index];
                if keep(&mut value) {
                    self.values[kept] = value;
                    kept += 1;
                }
            }
            *end = kept as u32;
        }
        self.values.truncate(kept);
        self.values.shrink_to_fit();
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
