//! An assignment of options to bit positions, with a bitset for each item and each tint.

use crate::engine::model::bitset::ones;
use crate::matrix::{Entry, Matrix, OptionId};

pub(super) const ABSENT: OptionId = OptionId::MAX;

/// Numbers the bitsets of a layout: first the items', then one for each tint of an item.
pub(super) struct Rows {
    count: usize,
    /// For each entry of the matrix, its tint's row, or 0 without a tint.
    tint_rows: Vec<u32>,
}

impl Rows {
    pub fn new(matrix: &Matrix) -> Self {
        let entries = matrix.options.values();
        let mut tinted: Vec<&Entry> = entries.iter().filter(|entry| entry.tint() != 0).collect();
        tinted.sort_unstable();
        tinted.dedup();
        let row = |entry| {
            tinted.binary_search(&entry).map_or(0, |index| (matrix.items.len() + index) as u32)
        };
        Self {
            count: matrix.items.len() + tinted.len(),
            tint_rows: entries.iter().map(row).collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }
}

#[derive(Default)]
pub(super) struct Layout {
    /// The length of each bitset.
    pub words: usize,
    /// The option at each position, or `ABSENT`.
    pub options: Vec<OptionId>,
    /// Only valid for the options that are here.
    positions: Vec<u32>,
    rows: Vec<u64>,
    /// For each position, the options that can be taken with it; filled when first needed.
    compatible: Vec<u64>,
    has_compatible: Vec<bool>,
}

impl Layout {
    /// Lays out `self.options`, reusing the allocations.
    #[inline(always)]
    pub fn arrange(&mut self, matrix: &Matrix, rows: &Rows) {
        self.words = match self.options.len().div_ceil(64) {
            0 | 1 => 1,
            2 => 2,
            words => words.next_multiple_of(4),
        };
        let words = self.words;
        self.positions.resize(matrix.option_count(), 0);
        self.rows.clear();
        self.rows.resize(rows.count * words, 0);
        self.has_compatible.clear();
        self.has_compatible.resize(self.options.len(), false);
        if self.compatible.len() < self.options.len() * words {
            self.compatible = vec![0; self.options.len() * words];
        }
        for (position, &option) in
            self.options.iter().enumerate().filter(|&(_, &option)| option != ABSENT)
        {
            self.positions[option as usize] = position as u32;
            let (word, bit) = (position / 64, 1 << (position % 64));
            let tint_rows = &rows.tint_rows[matrix.options.span(option)];
            for (entry, &tint_row) in matrix.options[option].iter().zip(tint_rows) {
                self.rows[entry.item as usize * words + word] |= bit;
                if tint_row != 0 {
                    self.rows[tint_row as usize * words + word] |= bit;
                }
            }
        }
    }

    #[inline(always)]
    pub fn position(&self, option: OptionId) -> Option<usize> {
        let position = self.positions[option as usize] as usize;
        (self.options.get(position) == Some(&option)).then_some(position)
    }

    #[inline(always)]
    pub fn push_options(&self, positions: impl Iterator<Item = u64>, options: &mut Vec<OptionId>) {
        for position in ones(positions) {
            options.push(self.options[position]);
        }
    }

    /// The options that hold an item.
    #[inline(always)]
    pub fn occurrences(&self, item: usize) -> &[u64] {
        &self.rows[item * self.words..][..self.words]
    }

    /// All the items' bitsets, end to end.
    pub fn rows(&self) -> &[u64] {
        &self.rows
    }

    /// The other options that share no item with an upper bound of 1 with the one at `position`.
    #[inline(always)]
    pub fn compatible(&mut self, position: usize, matrix: &Matrix, rows: &Rows) -> &[u64] {
        let words = self.words;
        let compatible = &mut self.compatible[position * words..][..words];
        if !std::mem::replace(&mut self.has_compatible[position], true) {
            let option = self.options[position];
            compatible.fill(u64::MAX);
            compatible[position / 64] ^= 1 << (position % 64);
            let tint_rows = &rows.tint_rows[matrix.options.span(option)];
            for (entry, &tint_row) in matrix.options[option].iter().zip(tint_rows) {
                if matrix.bounds(entry.item).hi != 1 {
                    continue;
                }
                let occurrences = &self.rows[entry.item as usize * words..][..words];
                if tint_row == 0 {
                    compatible
                        .iter_mut()
                        .zip(occurrences)
                        .for_each(|(word, holder)| *word &= !holder);
                } else {
                    let agreeing = &self.rows[tint_row as usize * words..][..words];
                    for ((word, holder), agrees) in
                        compatible.iter_mut().zip(occurrences).zip(agreeing)
                    {
                        *word &= !holder | agrees;
                    }
                }
            }
        }
        compatible
    }
}
