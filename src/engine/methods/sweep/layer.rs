//! Some of the states between two steps of a sweep.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::values::Kind;

/// A state is a record: its key, and then a value for each degree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Shape {
    /// The words of a key,
    pub words: usize,
    /// and of a value.
    pub width: usize,
    pub degrees: Range<i64>,
}

impl Shape {
    pub fn record(&self) -> usize {
        self.offset(self.degrees.end.max(self.degrees.start))
    }

    /// Where a degree's value begins in a record.
    pub fn offset(&self, degree: i64) -> usize {
        self.words + (degree - self.degrees.start) as usize * self.width
    }

    /// The least shape that has room for both.
    pub fn join(self, other: Self) -> Self {
        let (own, others) = (self.degrees, other.degrees);
        Self {
            words: self.words.max(other.words),
            width: self.width.max(other.width),
            degrees: own.start.min(others.start)..own.end.max(others.end),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Layer {
    pub shape: Shape,
    pub records: Vec<u64>,
}

impl Layer {
    /// The one state in which nothing is decided.
    pub fn first(kind: Kind) -> Self {
        let shape = Shape { words: 1, width: kind.start().len(), degrees: 0..1 };
        Self { shape, records: [&[0], kind.start()].concat() }
    }

    pub fn states(&self) -> usize {
        self.records.len() / self.shape.record()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.records[..])
    }

    pub fn key(&self, state: usize) -> &[u64] {
        &self.records[state * self.shape.record()..][..self.shape.words]
    }

    #[inline]
    pub fn value(&self, state: u32, degree: i64) -> &[u64] {
        let start = state as usize * self.shape.record() + self.shape.offset(degree);
        &self.records[start..start + self.shape.width]
    }

    #[inline]
    pub fn value_mut(&mut self, state: u32, degree: i64) -> &mut [u64] {
        let start = state as usize * self.shape.record() + self.shape.offset(degree);
        &mut self.records[start..start + self.shape.width]
    }

    /// Each value that stands for some partial solution, with its key and its degree.
    pub fn values(&self) -> impl Iterator<Item = (&[u64], i64, &[u64])> {
        let all = self.records.chunks_exact(self.shape.record()).flat_map(|record| {
            let (key, values) = record.split_at(self.shape.words);
            let values = self.shape.degrees.clone().zip(values.chunks_exact(self.shape.width));
            values.map(move |(degree, value)| (key, degree, value))
        });
        all.filter(|(_, _, value)| !is_none(value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut [u64]> {
        let Shape { words, width, .. } = self.shape;
        let records = self.records.chunks_exact_mut(self.shape.record());
        records.flat_map(move |record| record[words..].chunks_exact_mut(width))
    }

    pub fn reset(&mut self, shape: Shape) {
        self.shape = shape;
        self.records.clear();
    }

    /// Copies states of another layer, padding what is shorter there. Degrees that this layer
    /// lacks must have no values.
    pub fn append(&mut self, other: &Self, states: impl ExactSizeIterator<Item = usize>) {
        let (own, from, start) = (&self.shape, &other.shape, self.records.len());
        let (length, from_length) = (own.record(), from.record());
        self.records.resize(start + states.len() * length, 0);
        let sources = states.map(|state| &other.records[state * from_length..][..from_length]);
        let pairs = self.records[start..].chunks_exact_mut(length).zip(sources);
        if own == from {
            // A call to copy so few words would cost more than they do.
            return match length {
                2 => pairs.for_each(|(into, source)| into[..2].copy_from_slice(&source[..2])),
                3 => pairs.for_each(|(into, source)| into[..3].copy_from_slice(&source[..3])),
                _ => pairs.for_each(|(into, source)| into.copy_from_slice(source)),
            };
        }
        let first = own.degrees.start.max(from.degrees.start);
        let count = (first..own.degrees.end.min(from.degrees.end)).count();
        for (into, source) in pairs {
            into[..from.words].copy_from_slice(&source[..from.words]);
            let values = &source[from.offset(first)..][..count * from.width];
            let into = &mut into[own.offset(first)..];
            if own.width == from.width {
                into[..values.len()].copy_from_slice(values);
                continue;
            }
            for (into, value) in into.chunks_mut(own.width).zip(values.chunks(from.width)) {
                into[..from.width].copy_from_slice(value);
            }
        }
    }

    /// A copy without spare room, and without the degrees at either end that no state has.
    pub fn trimmed(&self) -> Self {
        let mut shape = self.shape.clone();
        let is_used = |degree: &i64| {
            let mut records = self.records.chunks_exact(self.shape.record());
            records.any(|record| !is_none(&record[self.shape.offset(*degree)..][..shape.width]))
        };
        let mut used = self.shape.degrees.clone().filter(is_used);
        let Some(first) = used.next() else {
            return Self { shape, records: Vec::new() };
        };
        shape.degrees = first..used.next_back().unwrap_or(first) + 1;
        if shape == self.shape {
            return Self { shape, records: self.records.clone() };
        }
        let mut copy = Self { shape, records: Vec::new() };
        copy.append(self, 0..self.states());
        copy
    }
}

#[inline(always)]
pub(super) fn is_none(values: &[u64]) -> bool {
    values.iter().all(|&word| word == 0)
}
